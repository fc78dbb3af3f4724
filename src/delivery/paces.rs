//! When recipients last got a digest or a throttled kind, and what claims have used of a rate, for one
//! tenant and channel.

use crate::model::Time;
use crate::pg::{self, sql};
use crate::rules::schedule::Slot;
use chrono::TimeDelta;
use std::collections::HashMap;

/// A recipient, and what is being paced.
pub type Key = (String, String);

#[derive(Default)]
pub struct Paces {
    times: HashMap<Key, Vec<Time>>,
    /// What has changed, and how long each matters.
    changed: HashMap<Key, Time>,
}

impl Paces {
    pub fn load(tenant: &str, channel: &str, keys: &[&Key]) -> Self {
        if keys.is_empty() {
            return Self::default();
        }
        let (recipients, names) = (pg::column(keys, |key| &key.0), pg::column(keys, |key| &key.1));
        let rows =
            pg::query(sql!("delivery/paces", "load"), &[&tenant, &channel, &recipients, &names], |row| {
                ((row.get("recipient"), row.get("name")), row.get("times"))
            });
        Self { times: rows.into_iter().collect(), changed: HashMap::new() }
    }

    pub fn times(&self, key: Option<&Key>) -> &[Time] {
        key.and_then(|key| self.times.get(key)).map_or(&[], Vec::as_slice)
    }

    /// Stored as the time that it was due, and the start of its period on the recipient's clock.
    pub fn last_digest(&self, key: Option<&Key>) -> Option<Slot> {
        let &[at, period] = self.times(key) else { return None };
        Some(Slot { at, period: period.naive_utc() })
    }

    pub fn note(&mut self, key: &Key, times: Vec<Time>, matters_until: Time) {
        self.times.insert(key.clone(), times);
        self.changed.insert(key.clone(), matters_until);
    }

    pub fn note_digest(&mut self, key: &Key, slot: Slot) {
        self.note(key, vec![slot.at, slot.period.and_utc()], slot.at + TimeDelta::days(15));
    }

    pub fn note_sent(&mut self, key: &Key, window: TimeDelta, now: Time) {
        let times = self.times.entry(key.clone()).or_default();
        times.retain(|sent| *sent > now - window);
        times.push(now);
        self.changed.insert(key.clone(), now + window);
    }

    pub fn save(&self, tenant: &str, channel: &str) {
        let changed: Vec<_> = self.changed.iter().collect();
        let times: Vec<_> = (changed.iter())
            .flat_map(|(key, until)| self.times[*key].iter().map(move |at| (*key, *until, at)))
            .collect();
        if !times.is_empty() {
            let (recipients, names) = (pg::column(&times, |t| &t.0.0), pg::column(&times, |t| &t.0.1));
            let (until, at) = (pg::column(&times, |t| t.1), pg::column(&times, |t| t.2));
            pg::execute(
                sql!("delivery/paces", "save"),
                &[&tenant, &channel, &recipients, &names, &until, &at],
            );
        }
    }
}
