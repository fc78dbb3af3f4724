//! How many messages a claim may take from an external provider, by its `rate` and `concurrency`.

use super::lanes::{Outlet, Room};
use super::paces::{Key, Paces};
use crate::catalog::providers::Configured;
use crate::model::Time;
use crate::pg::{self, sql};
use chrono::TimeDelta;

pub struct Allowance<'a> {
    provider: &'a Configured,
    wanted: usize,
    rate: Option<Rate>,
}

struct Rate {
    gap: TimeDelta,
    /// Turns before this time have been used, or have lapsed.
    used_until: Time,
}

/// A limit holds only if each claim sees the one before, so under any they go one at a time.
/// False if another's transaction keeps this one waiting.
pub fn take_turn(channel: &str) -> bool {
    let limited = pg::query_one(sql!("delivery/external", "is_limited"), &[&channel]) == Some(true);
    !limited
        || pg::attempt_briefly(|| Ok(pg::execute(sql!("delivery/external", "take_turn"), &[&channel])))
            .is_ok()
}

impl<'a> Allowance<'a> {
    pub fn new(provider: &'a Configured, wanted: usize, now: Time) -> Self {
        let rate = provider.provider.rate.map(|rate| {
            let (gap, key) = (TimeDelta::microseconds((1e6 / rate) as i64), key(provider));
            let paces = Paces::load(&provider.tenant, &provider.provider.channel, &[&key]);
            let stored = paces.times(Some(&key)).first().copied().unwrap_or(Time::MIN_UTC);
            Rate { gap, used_until: stored.clamp(now - lifetime(gap), now) }
        });
        let turns = rate.as_ref().map_or(wanted, |Rate { gap, used_until }| {
            let micros = |span: TimeDelta| span.num_microseconds().unwrap_or(i64::MAX);
            (micros(now - *used_until) / micros(*gap)) as usize
        });
        Self { provider, wanted: wanted.min(turns), rate }
    }

    pub fn spend(&self, claimed: usize, now: Time) {
        if let Some(Rate { gap, used_until }) = self.rate.as_ref().filter(|_| claimed > 0) {
            let mut paces = Paces::default();
            paces.note(&key(self.provider), vec![*used_until + *gap * claimed as i32], now + lifetime(*gap));
            paces.save(&self.provider.tenant, &self.provider.provider.channel);
        }
    }
}

impl Outlet for Allowance<'_> {
    fn room(&self, provider: &Configured) -> Room {
        if provider.id != self.provider.id {
            return Room::default();
        }
        let count = || pg::read_one::<i64>("select count(*) from parcels where lane = $1", &[&provider.id]);
        let leased = pg::transaction::with_latest_snapshot(count).unwrap_or_default() as usize;
        let room = self.wanted.min(provider.provider.concurrency.saturating_sub(leased));
        Room { express: room, bulk: room, idle: leased == 0, ..Room::default() }
    }
}

/// Senders poll, so unused turns keep for a second, and at least one does.
fn lifetime(gap: TimeDelta) -> TimeDelta {
    gap.max(TimeDelta::seconds(1))
}

fn key(provider: &Configured) -> Key {
    (String::new(), format!("rate {}", provider.id))
}
