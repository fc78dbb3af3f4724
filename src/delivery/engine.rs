//! Drives delivery for one caller, and remembers between transactions where to look next.

use super::advance::{Addressed, Advance};
use super::lanes::{Lanes, Outlet};
use super::log::{self, Ending};
use super::parcel::{self, Parcel};
use super::record::{self, Reply};
use super::step::{ClosedReminders, Cursors, SLICE, Step};
use super::suspects::Inquiry;
use super::waiting::{self, Waiting};
use super::{capture, line};
use crate::model::Time;
use crate::model::states::Priority;
use easy_ping_providers::Mode;
use std::collections::{HashMap, HashSet};
use uuid::Uuid;

pub struct Engine {
    lanes: Lanes,
    cursors: Cursors,
    inquiry: Inquiry,
}

#[derive(Default)]
pub struct Progress {
    pub parcels: Vec<Parcel>,
    /// Deliveries and changes handled. After a step that handled none, the engine can sleep.
    pub handled: usize,
    pub singles: usize,
}

impl Engine {
    /// It finds nothing until the first `survey`.
    pub fn new(closed: ClosedReminders) -> Self {
        let (timers, next_due) = ((Time::MIN_UTC, Uuid::nil()), Time::MAX_UTC);
        let cursors =
            Cursors { closed, singles: None, fan_outs: None, fed_at: HashMap::new(), timers, next_due };
        Self { lanes: Lanes::default(), cursors, inquiry: Inquiry::new() }
    }

    /// After a rollback, forgets all but whom it suspects.
    pub fn start_over(&mut self) {
        *self = Self { inquiry: self.inquiry.clone(), ..Self::new(self.cursors.closed) };
    }

    /// After a failure that some row may have caused, handles deliveries one at a time for a while.
    pub fn take_care(&mut self) {
        self.inquiry.open();
    }

    /// Looks from the start for work that woke nobody. `held` are the worker's own parcels.
    pub fn survey(&mut self, held: Option<&[Uuid]>, now: Time) {
        self.published(Uuid::nil(), true);
        (self.cursors.timers, self.cursors.next_due) = ((Time::MIN_UTC, Uuid::nil()), Time::MIN_UTC);
        self.cursors.fed_at.clear();
        self.lanes.forget_external();
        self.lanes.lines.values_mut().for_each(line::Line::rewind);
        for key in line::all() {
            self.lanes.lines.entry(key).or_default();
        }
        while let Some(recovered) = parcel::recover(held, now) {
            self.store(&recovered, now);
        }
    }

    /// A transaction that began earlier may commit later, behind the cursor.
    pub fn published(&mut self, from: Uuid, fan_out: bool) {
        self.cursors.singles = Some(self.cursors.singles.map_or(from, |cursor| cursor.min(from)));
        if fan_out {
            self.cursors.fan_outs.get_or_insert_default();
        }
    }

    /// Whether the next step is likely to be a long one.
    pub fn has_backlog(&self) -> bool {
        self.cursors.fan_outs.is_some() || !self.lanes.lines.is_empty()
    }

    pub fn has_singles(&self) -> bool {
        self.cursors.singles.is_some()
    }

    pub fn may_have_work(&self, now: Time) -> bool {
        self.has_singles()
            || self.has_backlog()
            || self.cursors.next_due <= now
            || self.inquiry.has_suspects()
    }

    /// Whether it has put anything back to wait, which the worker needs to hear of.
    pub fn has_stored(&self) -> bool {
        self.cursors.next_due < Time::MAX_UTC
    }

    pub fn next_due(&self, now: Time) -> Time {
        let inquiry = self.inquiry.resumes_in().map_or(Time::MAX_UTC, |wait| now + wait);
        self.lanes.next_release(now).min(self.cursors.next_due).min(inquiry)
    }

    /// Returns the parcels that are locked, whose replies must be offered again.
    pub fn record(&mut self, replies: &[Reply], now: Time) -> HashSet<Uuid> {
        let (waiting, locked) = record::record(replies, &mut self.lanes, now);
        self.store(&waiting, now);
        locked
    }

    pub fn step(&mut self, outlet: &dyn Outlet, now: Time) -> Progress {
        let (mut singles, mut inquiry) = (0, self.inquiry.clone());
        let (sealed, handled) = self.with_step(outlet, now, |step| {
            if inquiry.is_open() {
                inquiry.advance(step);
            } else {
                step.lines(&[Priority::Urgent, Priority::Single]);
                let horizon;
                (singles, horizon) = step.singles();
                step.lines(&[Priority::Bulk]);
                step.fan_outs();
                // Last, so that a digest takes along what has just been expanded.
                step.timers(horizon);
            }
        });
        let parcels = parcel::pack(sealed, now);
        // Last, so that a lock that stops this step earns the suspect no second strike.
        self.inquiry = inquiry;
        Progress { parcels, handled, singles }
    }

    /// Seals up to `outlet`'s room from a provider's lines, for a sender other than the worker.
    pub fn claim(&mut self, lane: Uuid, last_tenant: &str, outlet: &dyn Outlet, now: Time) -> Vec<Addressed> {
        while let Some(recovered) = parcel::recover(None, now) {
            self.store(&recovered, now);
        }
        self.lanes.lines =
            Priority::ALL.map(|priority| ((lane, priority), line::Line::after(last_tenant))).into();
        // Some that it takes may be skipped, which leaves room for more.
        let fill = |step: &mut Step| loop {
            let before = step.handled;
            step.lines(&Priority::ALL);
            if step.handled == before || step.handled > 2 * SLICE {
                break;
            }
        };
        self.with_step(outlet, now, fill).0
    }

    /// Stores what `work` decided. Returns what is still to be sent, and how much it handled.
    fn with_step(
        &mut self,
        outlet: &dyn Outlet,
        now: Time,
        work: impl FnOnce(&mut Step),
    ) -> (Vec<Addressed>, usize) {
        let advance = Advance::new(&mut self.lanes, outlet, now);
        let mut step = Step { advance, cursors: &mut self.cursors, handled: 0 };
        work(&mut step);
        let Step { advance: Advance { ended, waiting, sealed, .. }, handled, .. } = step;
        let (captured, sealed): (Vec<_>, _) =
            sealed.into_iter().partition(|(p, _)| p.provider.mode == Mode::Capture);
        capture::keep(&captured, now);
        log::write(
            &Vec::from_iter(ended.iter().map(|(delivery, reason)| Ending::new(delivery, Some(*reason)))),
            now,
        );
        self.store(&waiting, now);
        (sealed, handled)
    }

    fn store(&mut self, rows: &[Waiting], now: Time) {
        waiting::store(rows, now);
        for Waiting { delivery, due_at, lane } in rows {
            self.cursors.expect(*due_at);
            if let Some(lane) = lane {
                self.lanes.lines.entry((*lane, delivery.priority)).or_default().joined_by(delivery.id);
            }
        }
    }
}
