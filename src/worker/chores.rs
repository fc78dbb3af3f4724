//! Work that goes by the clock and not by the queue: reminders, changed rules, watermarks and retention.

use super::link::Link;
use super::logging::Complaints;
use crate::delivery::{reconsider, retention};
use crate::inbox::watermarks::{self, Progress};
use crate::model::{Result, Time};
use crate::sources;
use chrono::TimeDelta;

const REST: TimeDelta = TimeDelta::minutes(1);
const AFTER_LOCK: TimeDelta = TimeDelta::seconds(1);
const AFTER_FAILURE: TimeDelta = TimeDelta::seconds(30);

struct Chore {
    /// Does one bounded pass, and says when the next is due.
    pass: fn(Time) -> Result<Option<Time>>,
    due: Time,
    last_at: Time,
}

pub struct Chores {
    reminders: Chore,
    reviews: Chore,
    watermarks: Chore,
    retention: Chore,
}

impl Chores {
    pub fn new() -> Self {
        let chore = |pass| Chore { pass, due: Time::MIN_UTC, last_at: Time::MIN_UTC };
        let reviews = |now| Ok(Some(next(reconsider::review(), now)));
        let retention = |now| Ok(Some(next(retention::sweep(now), now)));
        let watermarks = |now| match watermarks::sweep() {
            Progress::Made => Ok(Some(now)),
            Progress::Blocked => Ok(Some(now + AFTER_LOCK)),
            Progress::NoneLeft => Ok(None),
        };
        Self {
            reminders: chore(sources::sweep),
            reviews: chore(reviews),
            watermarks: chore(watermarks),
            retention: chore(retention),
        }
    }

    /// Retention can wait until the worker is here for something else.
    pub fn next_due(&self) -> Time {
        self.reminders.due.min(self.watermarks.due)
    }

    /// After a change that may have given them work.
    pub fn hasten(&mut self) {
        for chore in [&mut self.reminders, &mut self.reviews, &mut self.watermarks] {
            chore.due = Time::MIN_UTC;
        }
    }

    /// True if any has more to do.
    pub fn run_due(&mut self, link: &mut Link, complaints: &mut Complaints) -> bool {
        let mut more = false;
        for chore in [&mut self.reminders, &mut self.reviews, &mut self.watermarks, &mut self.retention] {
            if link.sending && chore.is_due(link.now()) {
                link.transaction(|now| chore.run(now)).unwrap_or_else(|error| complaints.of(&error));
                more |= chore.is_due(link.now());
            }
        }
        more
    }
}

impl Chore {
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

fn next(has_more: bool, now: Time) -> Time {
    if has_more { now } else { now + REST }
}
