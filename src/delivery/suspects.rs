//! Finds a delivery that keeps failing or crashing the worker, by handling them one at a time.

use super::expand;
use super::step::{SLICE, Step};
use super::waiting;
use crate::model::states::{Priority, Reason};
use crate::pg::{self, sql};
use std::collections::BTreeSet;
use std::time::{Duration, Instant};
use uuid::Uuid;

/// More deliveries than one step takes from the head of every queue.
const CAUTION: usize = 3 * SLICE;
/// A row is set aside when the worker has failed or crashed on it alone this often.
const MOST_STRIKES: i32 = 3;
/// A server that keeps dying soon after it starts must not be blamed on the row at the head of the queue.
const PROBATION: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub struct Inquiry {
    /// How many more deliveries to handle one at a time.
    caution: usize,
    /// The one that has been marked, and is to be handled next.
    suspect: Option<Uuid>,
    /// Those with a strike, which wait until this process has lasted.
    held_over: BTreeSet<Uuid>,
    started: Instant,
}

impl Inquiry {
    pub fn new() -> Self {
        Self { caution: 0, suspect: None, held_over: BTreeSet::new(), started: Instant::now() }
    }

    pub fn open(&mut self) {
        (self.caution, self.suspect) = (CAUTION, None);
    }

    pub fn is_open(&self) -> bool {
        self.caution > 0 || self.has_suspects()
    }

    pub fn has_suspects(&self) -> bool {
        self.suspect.is_some() || !self.held_over.is_empty()
    }

    /// How long until it has a row to try, if it is holding any over.
    pub fn resumes_in(&self) -> Option<Duration> {
        self.held_over.first().map(|_| PROBATION.saturating_sub(self.started.elapsed()))
    }

    /// Marks a delivery in one step and handles it alone in the next, so that the mark outlives a crash.
    pub fn advance(&mut self, step: &mut Step) {
        if let Some(suspect) = self.suspect.take() {
            step.handled += 1;
            return step.waiting(&[suspect]);
        }
        let has_lasted = self.started.elapsed() >= PROBATION;
        let next = has_lasted.then(|| self.held_over.pop_first()).flatten().or_else(|| step.next_suspect());
        match next {
            Some(id) if has_lasted || !has_strikes(id) => self.suspect = step.accuse(id),
            Some(id) => step.handled += usize::from(self.held_over.insert(id)),
            None => {}
        }
        self.caution = if step.handled == 0 { 0 } else { self.caution.saturating_sub(1) };
    }
}

fn has_strikes(id: Uuid) -> bool {
    pg::query_one("select strikes > 0 from waiting where id = $1", &[&id]) == Some(true)
}

impl Step<'_> {
    fn accuse(&mut self, suspect: Uuid) -> Option<Uuid> {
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
