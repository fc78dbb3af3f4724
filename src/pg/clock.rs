//! The notification clock: real time, unless a test has moved it.

use super::cache::Cache;
use crate::model::Time;
use chrono::{SubsecRound, TimeDelta, Utc};

pub fn now() -> Time {
    thread_local! {
        static OFFSET: Cache<(), TimeDelta> = Cache::default();
    }
    let load = || super::as_owner(|_| super::read_one("select clock_offset from installation", &[]));
    real() + OFFSET.with(|offset| offset.get(&(), || load().unwrap_or_default()))
}

/// To the microsecond, so that a time is the same after it has been stored.
pub fn real() -> Time {
    Utc::now().trunc_subsecs(6)
}

pub fn set(to: Time) {
    super::execute("update installation set clock_offset = $1", &[&(to - real())]);
}
