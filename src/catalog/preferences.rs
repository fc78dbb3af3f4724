//! Stores what recipients have chosen, and says what that comes to for each kind and channel.

use super::kinds::{self, Kind};
use super::{routes, typed};
use crate::model::states::{INBOX, LIVE};
use crate::model::{Error, Result, Time, limits};
use crate::pg::{self, cache::Cache, sql};
use crate::rules::preference::{self, Preference, Scope};
use crate::rules::schedule::Schedule;
use std::rc::Rc;

/// A list for each of `recipients`, with the tenant's own preferences before the shared ones.
pub fn load(tenant: &str, recipients: &[&str]) -> Vec<Vec<Preference>> {
    let mut lists = vec![Vec::new(); recipients.len()];
    pg::query(sql!("catalog/preferences", "load"), &[&tenant, &recipients], |row| {
        let named = |column| Some(row.get::<String>(column)).filter(|name| !name.is_empty());
        lists[row.get::<i64>("index") as usize].push(Preference {
            scope: named("kind")
                .map(Scope::Kind)
                .or_else(|| named("category").map(Scope::Category))
                .unwrap_or(Scope::All),
            channel: named("channel"),
            enabled: row.get("enabled"),
            digest: row.get::<Option<String>>("digest").and_then(|digest| digest.parse().ok()),
            decided_at: row.get("decided_at"),
        });
    });
    lists
}

/// False while nobody has switched off the inbox, and so long publishing need not look.
pub fn any_mutes_inbox() -> bool {
    thread_local! {
        static CACHE: Cache<(), bool> = Cache::default();
    }
    CACHE.with(|cache| {
        cache.get(&(), || pg::read_one(sql!("catalog/preferences", "any_mutes_inbox"), &[]) == Some(true))
    })
}

/// Makes `any_mutes_inbox` false again once the last such preference has gone.
pub fn review_muting() {
    let in_use = || {
        let read = || pg::read_one(sql!("catalog/preferences", "muting_in_use"), &[]);
        pg::transaction::with_latest_snapshot(read) == Some(true)
    };
    if !any_mutes_inbox() || in_use() {
        return;
    }
    let locked: Vec<String> = pg::query(sql!("catalog/preferences", "lock_muting"), &[], |row| row.at(0));
    // Whoever held one of them a moment ago may have committed since the first look.
    if !locked.is_empty() && !in_use() {
        pg::execute(sql!("catalog/preferences", "drop_muting"), &[&locked]);
    }
}

/// Which preference.
pub struct Key<'a> {
    pub recipient: &'a str,
    pub tenant: &'a str,
    pub scope: Scope,
    /// `''` is every channel.
    pub channel: String,
}

/// A kind's own category may come with it, as it does in a row of `overview`.
pub fn scope(kind: Option<&str>, category: Option<&str>) -> Result<Scope> {
    let short = |name, value| limits::short(name, value).map(String::from);
    match (typed::one(kind), typed::one(category)) {
        (Some(kind), Some(category)) if kinds::defined(kind)?.category.as_deref() != Some(category) => {
            let message = format!("kind \"{kind}\" is not in the category \"{category:.60}\"");
            Err(Error::invalid(message, "Pass a kind or a category, not both."))
        }
        (Some(kind), _) => short("kind", kind).map(Scope::Kind),
        (None, Some(category)) => short("category", category).map(Scope::Category),
        (None, None) => Ok(Scope::All),
    }
}

impl Key<'_> {
    /// Changes only what is given.
    pub fn set(&self, enabled: Option<bool>, digest: Option<&str>) -> Result<()> {
        if enabled.is_none() && digest.is_none() {
            let hint = "Pass enabled or digest, or call notify.remove_preference().";
            return Err(Error::invalid("the preference says nothing", hint));
        }
        match &self.scope {
            Scope::Kind(kind) => drop(kinds::defined(kind)?),
            Scope::Category(category) => kinds::check_category(category)?,
            Scope::All => {}
        }
        kinds::check_channel(&self.channel)?;
        self.store(enabled, digest.map(typed::schedule).transpose()?, None);
        Ok(())
    }

    /// With `as_of`, a decision made after that time stands.
    pub(super) fn store(&self, enabled: Option<bool>, digest: Option<Schedule>, as_of: Option<Time>) {
        let (Self { recipient, tenant, channel, .. }, (kind, category)) = (self, self.columns());
        let (digest, now) = (digest.map(|digest| digest.to_string()), pg::clock::now());
        pg::execute(
            sql!("catalog/preferences", "set"),
            &[recipient, tenant, &kind, &category, channel, &enabled, &digest, &now, &as_of],
        );
        let mutes = enabled == Some(false) && ["", INBOX, LIVE].contains(&channel.as_str());
        if mutes && pg::execute(sql!("catalog/preferences", "hold_muting"), &[]) == 0 {
            pg::execute(sql!("catalog/preferences", "note_muting"), &[&now]);
        }
    }

    pub fn remove(&self) -> bool {
        let (Self { recipient, tenant, channel, .. }, (kind, category)) = (self, self.columns());
        let now = pg::clock::now();
        pg::execute(
            sql!("catalog/preferences", "remove"),
            &[recipient, tenant, &kind, &category, channel, &now],
        ) > 0
    }

    fn columns(&self) -> (&str, &str) {
        match &self.scope {
            Scope::Kind(kind) => (kind, ""),
            Scope::Category(category) => ("", category),
            Scope::All => ("", ""),
        }
    }
}

/// One switch on a settings page.
pub struct Switch {
    pub kind: Rc<Kind>,
    pub channel: String,
    pub enabled: bool,
    /// The recipient's choice has no effect.
    pub locked: bool,
    /// `None` where there can be no digest.
    pub digest: Option<Schedule>,
    pub decided_by: &'static str,
}

pub fn overview(tenant: &str, recipient: &str) -> Vec<Switch> {
    let preferences = load(tenant, &[recipient]).remove(0);
    let switch = |kind: &Rc<Kind>, channel: &String| {
        let route = routes::get(&kind.name, channel, tenant);
        let choice = preference::resolve(&preferences, &kind.name, kind.category.as_deref(), channel);
        let gathers = !kind.urgent && channel != INBOX && channel != LIVE;
        Switch {
            kind: kind.clone(),
            channel: channel.clone(),
            enabled: preference::allows(&choice, &route, kind.required),
            locked: kind.required || !route.enabled,
            digest: gathers.then(|| preference::digest(&choice, &route, kind.required)),
            decided_by: match choice.decided_by {
                _ if !route.enabled => "route",
                _ if kind.required => "required",
                Some(scope) => scope,
                None if route.opt_in => "opt_in",
                None => "default",
            },
        }
    };
    kinds::all().iter().flat_map(|kind| kind.channels.iter().map(|channel| switch(kind, channel))).collect()
}
