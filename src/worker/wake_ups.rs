//! Tells listeners which inboxes have changed, in one NOTIFY however many commits there were.

use crate::catalog::installation::{self, wake_key_text};
use crate::model::Time;
use crate::pg::shared::{Bounded, HINTS};
use crate::pg::{self, sql};

pub type Hints = Bounded<u64, HINTS>;

pub struct WakeUps {
    /// Alarms up to this time have been heard. A copy may not delete them.
    heard_until: Time,
    pub next_alarm: Time,
    /// The hints of prepared transactions, to repeat as each one ends.
    pub deferred: Hints,
    prepared: Vec<String>,
}

/// In a transaction of its own, since its commit queues on a cluster-wide lock.
pub fn notify(hints: &Hints) {
    let keys = || Vec::from_iter(hints.items().iter().map(|key| wake_key_text(*key))).join(",");
    let payload = if hints.overflowed { "*".into() } else { keys() };
    pg::execute("select pg_catalog.pg_notify('easy_ping', $1)", &[&payload]);
}

impl WakeUps {
    pub fn new() -> Self {
        Self {
            heard_until: Time::MIN_UTC,
            next_alarm: Time::MIN_UTC,
            deferred: Hints::default(),
            prepared: Vec::new(),
        }
    }

    /// Adds those whose inbox has changed by the clock.
    pub fn hear_alarms(&mut self, hints: &mut Hints, now: Time) {
        let may_write = installation::get().may_send();
        let from = if may_write { Time::MIN_UTC } else { self.heard_until };
        for key in pg::query(sql!("worker/wake_ups", "due"), &[&from, &now, &(HINTS as i64 + 1)], |row| {
            row.at::<Option<i64>>(0)
        }) {
            match key {
                Some(key) => hints.add(key.cast_unsigned()),
                None => hints.overflowed = true,
            }
        }
        if may_write {
            pg::execute(sql!("worker/wake_ups", "clear"), &[&now]);
        }
        self.heard_until = now;
        self.next_alarm = pg::query_one(sql!("worker/wake_ups", "next"), &[&now]).unwrap_or(Time::MAX_UTC);
    }

    /// True if a prepared transaction may have committed since the last look.
    pub fn watch_prepared(&mut self, hints: &mut Hints) -> bool {
        let prepared = pg::query(sql!("worker/wake_ups", "prepared"), &[], |row| row.at::<String>(0));
        // Nobody told us what those from before this worker's time hold.
        self.deferred.overflowed |= self.deferred.is_empty() && !prepared.is_empty();
        let ended = prepared.is_empty()
            || self.prepared.is_empty()
            || self.prepared.iter().any(|xid| !prepared.contains(xid));
        if ended {
            hints.merge(&self.deferred);
        }
        if prepared.is_empty() {
            self.deferred.clear();
        }
        self.prepared = prepared;
        ended
    }

    pub fn is_watching(&self) -> bool {
        !self.prepared.is_empty()
    }
}
