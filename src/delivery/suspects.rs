//! Finds a delivery that keeps failing or crashing the worker, by handling them one at a time.

use super::expand;
use super::step::{SLICE, Step};
use super::waiting;
use crate::model::states::{Priority, Reason};
use crate::pg::{self, sql};
use uuid::Uuid;

/// More deliveries than one step takes from the head of every queue.
pub const CAUTION: usize = 3 * SLICE;
/// A row is set aside when the worker has failed or crashed on it alone this often. A server that keeps crashing
/// for other reasons does catch a harmless one twice.
const MOST_STRIKES: i32 = 3;

impl Step<'_> {
    /// Marks the next delivery before it is handled alone, so that the mark outlives a crash.
    pub fn accuse(&mut self) -> Option<Uuid> {
        let suspect = self.next_suspect()?;
        self.handled += 1;
        if pg::query_one::<i32>(sql!("delivery/waiting", "accuse"), &[&suspect])? <= MOST_STRIKES {
            return Some(suspect);
        }
        for mut delivery in
            pg::query(sql!("delivery/waiting", "cancel"), &[&vec![suspect]], waiting::from_row)
        {
            tracing::warn!("delivery {} is set aside, as the worker kept failing on it", delivery.id);
            delivery.last_error = Some("set aside: the worker kept failing on it; see the server log".into());
            self.advance.ended.push((delivery, Reason::Exhausted));
        }
        None
    }

    /// What is in the outbox is written out undecided, as only a row can bear a mark.
    fn next_suspect(&mut self) -> Option<Uuid> {
        let (now, orders) = (self.advance.now, self.take_singles());
        let mut jobs = self.absorb(expand::expand_singles(&orders, now));
        let mut next = self.due(now, 1).pop();
        for (lane, priority) in self.lines_of(&Priority::ALL) {
            next = next.or_else(|| self.next_in_line(lane, priority, 1).pop());
        }
        if let Some(order) = next.is_none().then(|| self.next_fan_outs().into_iter().next()).flatten() {
            jobs.extend(self.take_slice(order, SLICE));
        }
        jobs.into_iter().for_each(|(delivery, _)| self.advance.wait(now, delivery));
        next
    }
}
