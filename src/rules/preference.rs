//! What a recipient has asked for. Among their preferences, the most specific wins.

use super::route::Route;
use super::schedule::Schedule;
use crate::model::Time;
use serde::{Deserialize, Serialize};

/// The kinds that a preference is about.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Scope {
    Kind(String),
    Category(String),
    All,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Preference {
    pub scope: Scope,
    /// `None` is every channel.
    pub channel: Option<String>,
    pub enabled: Option<bool>,
    pub digest: Option<Schedule>,
    /// When `enabled` was last set or removed.
    pub decided_at: Option<Time>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Choice {
    pub enabled: Option<bool>,
    pub digest: Option<Schedule>,
    /// The scope of the preference that set `enabled`: `kind`, `category` or `all`.
    pub decided_by: Option<&'static str>,
}

impl Scope {
    fn covers(&self, kind: &str, category: Option<&str>) -> bool {
        match self {
            Self::Kind(name) => name == kind,
            Self::Category(name) => Some(name.as_str()) == category,
            Self::All => true,
        }
    }

    fn name(&self) -> &'static str {
        match self {
            Self::Kind(_) => "kind",
            Self::Category(_) => "category",
            Self::All => "all",
        }
    }
}

impl Preference {
    fn is_on(&self, channel: &str) -> bool {
        self.channel.as_deref().is_none_or(|own| own == channel)
    }
}

/// Of two preferences that are equally specific, the earlier in the list wins.
pub fn resolve(preferences: &[Preference], kind: &str, category: Option<&str>, channel: &str) -> Choice {
    let best = |says: fn(&Preference) -> bool| {
        let apply =
            preferences.iter().filter(|p| says(p) && p.scope.covers(kind, category) && p.is_on(channel));
        apply.min_by_key(|p| (&p.scope, p.channel.is_none()))
    };
    let switch = best(|p| p.enabled.is_some());
    Choice {
        enabled: switch.and_then(|p| p.enabled),
        digest: best(|p| p.digest.is_some()).and_then(|p| p.digest),
        decided_by: switch.map(|p| p.scope.name()),
    }
}

pub fn allows(choice: &Choice, route: &Route, required: bool) -> bool {
    route.enabled && (required || choice.enabled.unwrap_or(!route.opt_in))
}

/// The recipient's schedule, or else the route's.
pub fn digest(choice: &Choice, route: &Route, required: bool) -> Schedule {
    choice.digest.filter(|_| !required).or(route.digest).unwrap_or_default()
}

/// What to switch off on `channel` for a link to `scope` that was made at `issued_at`: the scope, and any
/// kind in it that an older preference would keep on. What was chosen since is left alone.
pub fn unsubscribing(
    preferences: &[Preference],
    scope: &Scope,
    channel: &str,
    issued_at: Time,
    category_of: impl Fn(&str) -> Option<String>,
) -> Vec<Scope> {
    let here = || preferences.iter().filter(|p| p.is_on(channel));
    let chosen_since = |scope: &Scope| {
        here().any(|p| p.scope == *scope && p.enabled != Some(false) && p.decided_at > Some(issued_at))
    };
    if chosen_since(scope) {
        return Vec::new();
    }
    let within = |inner: &Scope| matches!(inner, Scope::Kind(kind) if scope.covers(kind, category_of(kind).as_deref()));
    let kept_on = here().filter(|p| p.enabled == Some(true)).map(|p| &p.scope);
    let mut scopes: Vec<_> =
        kept_on.filter(|inner| within(inner) && !chosen_since(inner)).chain([scope]).cloned().collect();
    scopes.sort();
    scopes.dedup();
    scopes
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::prelude::*;

    fn at(second: i64) -> Time {
        Time::from_timestamp(second, 0).unwrap()
    }

    fn switch(scope: Scope, channel: Option<&str>, enabled: bool, second: i64) -> Preference {
        let (channel, decided_at) = (channel.map(Into::into), Some(at(second)));
        Preference { scope, channel, enabled: Some(enabled), digest: None, decided_at }
    }

    /// Each way to speak of replies by email, most specific first.
    fn ladder() -> Vec<(Scope, Option<&'static str>)> {
        let scopes = [Scope::Kind("reply".into()), Scope::Category("social".into()), Scope::All];
        scopes.into_iter().flat_map(|scope| [(scope.clone(), Some("email")), (scope, None)]).collect()
    }

    fn some_switches(random: &mut StdRng) -> Vec<Preference> {
        let mut rungs = ladder();
        rungs.retain(|_| random.random());
        rungs
            .into_iter()
            .map(|(scope, on)| switch(scope, on, random.random(), random.random_range(0..20)))
            .collect()
    }

    fn enabled(preferences: &[Preference], channel: &str) -> Option<bool> {
        resolve(preferences, "reply", Some("social"), channel).enabled
    }

    #[test]
    fn the_most_specific_wins_in_any_order() {
        let mut random = StdRng::seed_from_u64(1);
        for _ in 0..500 {
            let mut preferences = some_switches(&mut random);
            let expected = preferences.first().and_then(|p| p.enabled);
            preferences.push(switch(Scope::Kind("like".into()), Some("email"), random.random(), 0));
            preferences.push(switch(Scope::Kind("reply".into()), Some("sms"), random.random(), 0));
            preferences.shuffle(&mut random);
            assert_eq!(enabled(&preferences, "email"), expected, "{preferences:?}");
        }
    }

    #[test]
    fn unsubscribing_stops_one_channel_unless_it_was_chosen_since() {
        let mut random = StdRng::seed_from_u64(2);
        for _ in 0..2000 {
            let before = some_switches(&mut random);
            let category = Scope::Category("social".into());
            let off = unsubscribing(&before, &category, "email", at(10), |_| Some("social".into()));
            let off = off.into_iter().map(|scope| switch(scope, Some("email"), false, 30));
            let after: Vec<_> = off.chain(before.clone()).collect();
            let later = |p: &&Preference| p.scope != Scope::All && p.decided_at > Some(at(10));
            let chosen: Vec<_> = before.iter().filter(later).filter(|p| p.enabled == Some(true)).collect();
            if chosen.is_empty() {
                assert_eq!(enabled(&after, "email"), Some(false), "{before:?}");
            } else if chosen[0] == &before[0] {
                assert_eq!(enabled(&after, "email"), Some(true), "{before:?}");
            }
            assert_eq!(enabled(&after, "sms"), enabled(&before, "sms"));
        }
    }
}
