//! Work that goes by the clock and not by the queue: reminders and retention.

use super::link::Link;
use super::logging::Complaints;
use crate::delivery::retention;
use crate::model::{Result, Time};
use crate::sources;
use chrono::TimeDelta;

const RETENTION_EVERY: TimeDelta = TimeDelta::minutes(1);
const AFTER_FAILURE: TimeDelta = TimeDelta::seconds(30);

pub struct Chore {
    /// Does one bounded pass, and says when the next is due.
    pass: fn(Time) -> Result<Option<Time>>,
    due: Time,
    last_at: Time,
}

pub struct Chores {
    pub reminders: Chore,
    retention: Chore,
}

impl Chores {
    pub fn new() -> Self {
        let chore = |pass| Chore { pass, due: Time::MIN_UTC, last_at: Time::MIN_UTC };
        let retention = |now| Ok(Some(if retention::sweep(now) { now } else { now + RETENTION_EVERY }));
        Self { reminders: chore(sources::sweep), retention: chore(retention) }
    }

    /// True if any has more to do.
    pub fn run_due(&mut self, link: &mut Link, complaints: &mut Complaints) -> bool {
        let mut more = false;
        for chore in [&mut self.reminders, &mut self.retention] {
            if link.sending && chore.is_due(link.now()) {
                link.transaction(|now| chore.run(now)).unwrap_or_else(|error| complaints.of(&error));
                more |= chore.is_due(link.now());
            }
        }
        more
    }
}

impl Chore {
    pub fn due(&self) -> Time {
        self.due
    }

    pub fn hasten(&mut self) {
        self.due = Time::MIN_UTC;
    }

    /// The test clock may have been set back past the last pass.
    fn is_due(&self, now: Time) -> bool {
        self.due <= now || now < self.last_at
    }

    fn run(&mut self, now: Time) -> Result<()> {
        (self.due, self.last_at) = (now + AFTER_FAILURE, now);
        self.due = (self.pass)(now)?.unwrap_or(Time::MAX_UTC);
        Ok(())
    }
}
