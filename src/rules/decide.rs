//! The one ordered list of rules that says what becomes of a delivery.

use super::gathering::Gathering;
use super::preference::{self, Choice};
use super::quiet_hours::QuietHours;
use super::route::Route;
use super::schedule::Slot;
use crate::model::Time;
use crate::model::states::Reason;
use chrono_tz::Tz;
use std::iter;

#[derive(Clone, Copy)]
pub struct Facts<'a> {
    pub withdrawn: bool,
    pub read: bool,
    pub source: Option<&'a str>,
    /// When it was published, or its `send_at` if that is later.
    pub shows_at: Time,
    pub expires_at: Option<Time>,
    pub required: bool,
    pub urgent: bool,
    pub route: &'a Route,
    pub choice: &'a Choice,
    pub has_provider: bool,
    pub has_address: bool,
    pub suppressed: bool,
    pub zone: Tz,
    pub quiet_hours: Option<QuietHours>,
    /// It has left once already, so it has been gathered and counted against the throttle.
    pub sealed: bool,
    pub retry_at: Option<Time>,
    pub gathering: Option<Gathering>,
    pub last_digest: Option<Slot>,
    /// Its digest or batch is leaving now, with whatever was ready by this time.
    pub closes: Option<Time>,
    /// When this kind was last sent to the recipient on this channel.
    pub sent: &'a [Time],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Decision {
    Skip(Reason),
    Wait(Time),
    Gather(Time),
    Send,
}

type Rule = fn(&Facts, Time) -> Option<Decision>;

const RULES: &[(&str, Rule)] = &[
    ("withdrawn", |facts, _| skip(facts.withdrawn, Reason::Withdrawn)),
    ("expires_at", |facts, now| skip(facts.expires_at.is_some_and(|at| at <= now), Reason::Expired)),
    // What holds when it shows is what counts.
    ("send_at", |facts, now| wait(Some(facts.shows_at), now)),
    ("route", |facts, _| skip(!facts.route.admits(facts.source), Reason::Disabled)),
    ("preference", |f, _| skip(!preference::allows(f.choice, f.route, f.required), Reason::OptedOut)),
    ("provider", |facts, _| skip(!facts.has_provider, Reason::ChannelUnavailable)),
    ("address", |facts, _| skip(!facts.has_address, Reason::NoAddress)),
    ("suppression", |facts, _| skip(facts.suppressed, Reason::Suppressed)),
    ("delay", |facts, now| wait((!facts.sealed).then_some(facts.ready_at()), now)),
    ("retry", |facts, now| wait(facts.retry_at, now)),
    ("unless_read", |f, _| {
        skip(f.read && (f.route.unless_read || f.gathering.is_some()), Reason::AlreadyRead)
    }),
    ("digest", |facts, now| {
        gather(facts, now).filter(|_| matches!(facts.gathering, Some(Gathering::Digest(_))))
    }),
    ("batch_window", gather),
    ("quiet_hours", |facts, now| wait(facts.quiet_ends(now), now)),
    ("throttle", throttle),
];

/// Returns the decision, and the name of the rule that made it.
pub fn decide(facts: &Facts, now: Time) -> (Decision, &'static str) {
    let first = RULES.iter().find_map(|(name, rule)| Some((rule(facts, now)?, *name)));
    first.unwrap_or((Decision::Send, "default"))
}

/// The decision now, and the one at the end of each wait, if nothing changes meanwhile.
pub fn forecast(facts: &Facts, now: Time) -> impl Iterator<Item = (Decision, &'static str)> {
    iter::successors(Some(decide(facts, now)), |(decision, _)| Some(decide(facts, decision.until()?)))
}

impl Decision {
    pub fn until(self) -> Option<Time> {
        match self {
            Self::Wait(until) | Self::Gather(until) => Some(until),
            Self::Skip(_) | Self::Send => None,
        }
    }
}

impl Facts<'_> {
    pub fn ready_at(&self) -> Time {
        self.shows_at + self.route.delay
    }

    /// If it takes a digest or batch out now: how late others may have been ready and still leave with it.
    pub fn closing(&self, now: Time) -> Option<Time> {
        let gathering = self.gathering.filter(|_| decide(self, now).0 == Decision::Send)?;
        let closes = gathering.closes(self.ready_at(), self.zone, now)?;
        // It stays open for as long as quiet hours hold it.
        Some(self.quiet_ends(closes).map_or(closes, |end| end.min(now)))
    }

    fn quiet_ends(&self, now: Time) -> Option<Time> {
        self.quiet_hours.filter(|_| !self.urgent)?.ends(now, self.zone)
    }
}

fn skip(applies: bool, reason: Reason) -> Option<Decision> {
    applies.then_some(Decision::Skip(reason))
}

fn wait(until: Option<Time>, now: Time) -> Option<Decision> {
    until.filter(|until| *until > now).map(Decision::Wait)
}

fn gather(facts: &Facts, now: Time) -> Option<Decision> {
    let due = facts.gathering?.due(facts.ready_at(), facts.zone, facts.last_digest)?;
    let taken_along = facts.closes.is_some_and(|closes| facts.ready_at() <= closes);
    (due > now && !taken_along).then_some(Decision::Gather(due))
}

fn throttle(facts: &Facts, now: Time) -> Option<Decision> {
    let (most, window) = facts.route.throttle.filter(|_| !facts.sealed)?;
    skip(facts.sent.iter().filter(|sent| **sent > now - window).count() >= most, Reason::Throttled)
}
