//! Decides which reminder to go through next. Its progress is only in memory, as a pass is safe to repeat.

use super::pass::{LONGEST_REST, Pass};
use super::rule::{self, Stored};
use crate::model::{Result, Time};
use crate::pg::{self, sql};
use chrono::TimeDelta;
use std::cell::Cell;
use std::collections::HashMap;
use std::ops::Range;
use uuid::Uuid;

const SHORTEST_REST: TimeDelta = TimeDelta::seconds(5);
/// Looking for rows that were added or changed may take about this share of the worker's time.
const REST_PER_WORK: u32 = 300;

#[derive(Default)]
struct Progress {
    current: Option<Pass>,
    /// By edition. A clock outside the range, even before it, calls for another pass.
    resting: HashMap<Uuid, Range<Time>>,
}

thread_local! {
    static PROGRESS: Cell<Progress> = Cell::default();
}

/// Does one bounded step, and returns when it next has work: `now` or earlier if there is more at once.
pub fn sweep(now: Time) -> Result<Option<Time>> {
    let rules = rule::all();
    let enabled: Vec<_> = rules.iter().filter(|stored| stored.rule.enabled).collect();
    let mut progress = PROGRESS.take();
    let current =
        progress.current.take().filter(|pass| enabled.iter().any(|s| s.edition == pass.stored.edition));
    let pass = current.or_else(|| {
        let first = enabled.iter().min_by_key(|stored| progress.next(stored, now))?;
        (progress.next(first, now) <= now).then(|| Pass::new((*first).clone(), now))
    });
    if let Some(mut pass) = pass {
        // Should the step end the whole transaction, the other reminders still get their turn.
        progress.resting.insert(pass.stored.edition, now..now + SHORTEST_REST);
        PROGRESS.set(progress);
        let more = pass.step(now);
        progress = PROGRESS.take();
        if more { progress.current = Some(pass) } else { progress.finish(&pass, enabled.len()) }
    }
    if progress.resting.len() > 2 * enabled.len() {
        progress.resting =
            enabled.iter().filter_map(|stored| progress.resting.remove_entry(&stored.edition)).collect();
    }
    let soonest = enabled.iter().map(|stored| progress.next(stored, now)).min();
    let next = if progress.current.is_some() { Some(now) } else { soonest };
    PROGRESS.set(progress);
    Ok(next)
}

/// Has the next sweeps go through every reminder, however lately they did.
pub fn rewind() {
    PROGRESS.take();
}

impl Progress {
    fn next(&self, stored: &Stored, now: Time) -> Time {
        let rest = self.resting.get(&stored.edition).filter(|rest| rest.start <= now);
        rest.map_or(Time::UNIX_EPOCH.min(now), |rest| rest.end)
    }

    fn finish(&mut self, pass: &Pass, rules: usize) {
        let Stored { rule, edition, .. } = &*pass.stored;
        // Reminders share the time, but a few don't slow each other.
        let rest = pass.reading.saturating_mul(REST_PER_WORK).saturating_mul(rules.div_ceil(10) as u32);
        let rest = TimeDelta::from_std(rest).unwrap_or(LONGEST_REST).clamp(SHORTEST_REST, LONGEST_REST);
        let until = pass.upcoming.unwrap_or(Time::MAX_UTC).min(pass.started + rest);
        self.resting.insert(*edition, pass.started..until);
        let fault = pass.fault.as_ref().map(|error| format!("{:.500}", error.message));
        pg::execute(sql!("sources/reminders", "note"), &[&rule.name, &rule.tenant, edition, &fault]);
    }
}
