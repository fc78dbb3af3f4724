//! The link in an optional message that turns off others like it.

use super::kinds::{self, Kind};
use super::{forgotten, preferences, sealed, settings};
use crate::model::Time;
use crate::pg;
use crate::rules::preference::{self, Scope};
use serde::{Deserialize, Serialize};
use std::rc::Rc;

const PURPOSE: &str = "unsubscribe";

#[derive(Serialize, Deserialize)]
pub struct Link {
    tenant: String,
    pub recipient: String,
    pub channel: String,
    scopes: Vec<Scope>,
    #[serde(with = "chrono::serde::ts_microseconds")]
    issued_at: Time,
}

/// For a message that holds `kinds`. None without a `public_url`, or when all of them are required.
pub fn url(tenant: &str, recipient: &str, channel: &str, kinds: &[Rc<Kind>], now: Time) -> Option<String> {
    let settings = settings::get();
    settings.public_url.as_ref()?;
    let scope = |kind: &Rc<Kind>| {
        kind.category.clone().map_or_else(|| Scope::Kind(kind.name.clone()), Scope::Category)
    };
    let mut scopes: Vec<_> = kinds.iter().filter(|kind| !kind.required).map(scope).collect();
    scopes.sort();
    scopes.dedup();
    scopes.first()?;
    let link = Link {
        tenant: tenant.into(),
        recipient: recipient.into(),
        channel: channel.into(),
        scopes,
        issued_at: now,
    };
    settings.unsubscribe_url(&sealed::seal(PURPOSE, &link))
}

impl Link {
    /// None when the token is not ours, or has expired.
    pub fn open(token: &str) -> Option<Self> {
        let link: Self = sealed::open(PURPOSE, token.trim())?;
        (pg::clock::now() - link.issued_at <= settings::get().unsubscribe_lifetime).then_some(link)
    }

    /// What it turns off, for people to read.
    pub fn label(&self) -> String {
        let label = |scope: &Scope| match scope {
            Scope::Kind(kind) => Some(kinds::get(kind).label.clone()),
            Scope::Category(category) => Some(category.clone()),
            Scope::All => None,
        };
        self.scopes.iter().filter_map(label).collect::<Vec<_>>().join(", ")
    }

    /// False when later decisions left it nothing to turn off, or the recipient has been erased.
    pub fn follow(&self) -> bool {
        let Self { tenant, recipient, channel, issued_at, .. } = self;
        if !forgotten::among(tenant, &[recipient], pg::clock::now()).is_empty() {
            return false;
        }
        let chosen = preferences::load(tenant, &[recipient]).remove(0);
        let category_of = |kind: &str| kinds::get(kind).category.clone();
        let to_stop = |scope| preference::unsubscribing(&chosen, scope, channel, *issued_at, category_of);
        let scopes: Vec<_> = self.scopes.iter().flat_map(to_stop).collect();
        for scope in &scopes {
            let key = preferences::Key { recipient, tenant, scope: scope.clone(), channel: channel.clone() };
            key.store(Some(false), None, Some(*issued_at));
        }
        !scopes.is_empty()
    }
}
