//! The worker's transactions, and what it learnt of the database in the last one.

use crate::catalog::installation;
use crate::model::{Result, Time};
use crate::pg;
use chrono::TimeDelta;

#[derive(Clone, Copy, Default)]
pub struct Link {
    /// Whether it may change and send anything.
    pub sending: bool,
    /// How far the notification clock is from real time.
    clock_offset: TimeDelta,
}

impl Link {
    /// Runs `body` in a transaction, with the notification clock's time.
    pub fn transaction<T>(&mut self, body: impl FnOnce(Time) -> Result<T>) -> Result<T> {
        pg::transaction::run(|| {
            pg::as_owner(|_| {
                installation::get().check_version()?;
                let value = body(pg::clock::now())?;
                // Last, since `body` may have heard of a change.
                self.clock_offset = pg::clock::now() - pg::clock::real();
                self.sending = installation::get().may_send();
                Ok(value)
            })
        })
    }

    /// The notification clock, outside a transaction.
    pub fn now(&self) -> Time {
        pg::clock::real() + self.clock_offset
    }
}
