//! Counts the workers in a row that followed a crash and did not last. The count is in a table, so
//! that it outlives a restart of the server.

use super::link::Link;
use crate::model::Result;
use crate::pg;

#[derive(PartialEq)]
pub enum FalseStarts {
    Uncounted,
    Counted,
    Forgiven,
}

impl FalseStarts {
    pub fn new(after_crash: bool) -> Self {
        if after_crash { Self::Uncounted } else { Self::Forgiven }
    }

    /// Counts this start, in a transaction. True, once, if the one before it was false too.
    pub fn keep_happening(&mut self) -> bool {
        if *self != Self::Uncounted {
            return false;
        }
        *self = Self::Counted;
        pg::query_one::<i32>("update false_starts set count = count + 1 returning count", &[]) > Some(1)
    }

    /// For a worker that has lasted, or leaves in good order.
    pub fn forgive(&mut self, link: &mut Link) -> Result<()> {
        if *self == Self::Counted {
            link.transaction(|_| Ok(pg::execute("update false_starts set count = 0", &[])))?;
            *self = Self::Forgiven;
        }
        Ok(())
    }
}
