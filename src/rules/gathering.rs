//! How deliveries come to leave together: in a digest, or in a batch of one kind and subject.

use super::preference::{self, Choice};
use super::route::Route;
use super::schedule::{Schedule, Slot};
use crate::model::Time;
use crate::model::identity::digest;
use chrono::TimeDelta;
use chrono_tz::Tz;

/// Past this many, the rest of a digest or batch go in the next one.
pub const MOST_GATHERED: usize = 20_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gathering {
    Digest(Schedule),
    Batch(TimeDelta),
}

impl Gathering {
    pub fn of(route: &Route, choice: &Choice, required: bool) -> Option<Self> {
        match preference::digest(choice, route, required) {
            Schedule::Off => route.batch_window.map(Self::Batch),
            schedule => Some(Self::Digest(schedule)),
        }
    }

    /// Those with one name leave together. Digests go by cadence and not by hour, so that changing
    /// the hour can't give a day two.
    pub fn name(self, kind: &str, subject: Option<&str>) -> String {
        match self {
            Self::Digest(Schedule::Daily(_)) => "daily".into(),
            Self::Digest(Schedule::Weekly(..)) => "weekly".into(),
            Self::Digest(_) => "hourly".into(),
            Self::Batch(_) => format!("batch {:x}", digest(&[kind, subject.unwrap_or_default()])),
        }
    }

    pub fn due(self, ready_at: Time, zone: Tz, last_digest: Option<Slot>) -> Option<Time> {
        match self {
            Self::Digest(schedule) => schedule.next(ready_at, zone, last_digest).map(|slot| slot.at),
            Self::Batch(window) => Some(ready_at + window),
        }
    }

    /// For one that is due: how late an item may have been ready and still leave with it.
    pub fn closes(self, ready_at: Time, zone: Tz, now: Time) -> Option<Time> {
        self.slot(zone, now).map(|slot| slot.at).or(self.due(ready_at, zone, None))
    }

    /// The period that a digest sent now uses up.
    pub fn slot(self, zone: Tz, now: Time) -> Option<Slot> {
        match self {
            Self::Digest(schedule) => schedule.latest(now, zone),
            Self::Batch(_) => None,
        }
    }
}
