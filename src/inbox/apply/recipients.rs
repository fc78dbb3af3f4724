//! What differs from one recipient of a call to the next: whether they get it, and how it reads.

use crate::catalog::kinds::Kind;
use crate::catalog::{preferences, recipients, routes, templates, topics};
use crate::model::states::{INBOX, Reason};
use crate::model::{Error, Result, Time, limits};
use crate::render::{Context, Data, Person, Rendered};
use crate::rules::preference;
use std::collections::BTreeSet;

/// With no topic, those of the kind's routes.
pub fn followers(topic: Option<&str>, given: &super::Mutation) -> Result<Vec<String>> {
    let tenant = limits::tenant(given.tenant.as_deref())?;
    if topic.is_some() {
        return topics::members(tenant, &[limits::id("topic", topic)?.to_owned()]);
    }
    let kind = crate::catalog::kinds::get(limits::id("kind", given.kind.as_deref())?);
    let routes = kind.channels.iter().map(|channel| routes::get(&kind.name, channel, tenant));
    let topics: BTreeSet<_> = routes.flat_map(|route| route.topics.clone()).collect();
    if topics.is_empty() && !kind.defined {
        return Err(Error::invalid(
            format!("topic is null, and kind \"{}\" has no route to take topics from", kind.name),
            "Pass a topic, or call define_kind and set_route(kind, topics => ...).",
        ));
    }
    topics::members(tenant, &Vec::from_iter(topics))
}

/// Why each recipient doesn't get the inbox or live channel, if they don't.
pub fn switched_off(
    kind: &Kind,
    channel: &str,
    tenant: &str,
    source: Option<&str>,
    recipients: &[&str],
) -> Vec<Option<Reason>> {
    let route = routes::get(&kind.name, channel, tenant);
    if !route.admits(source) {
        return vec![Some(Reason::Disabled); recipients.len()];
    }
    if kind.required || !(route.opt_in || preferences::any_mutes_inbox()) {
        return vec![None; recipients.len()];
    }
    let reason = |preferences: Vec<_>| {
        let choice = preference::resolve(&preferences, &kind.name, kind.category.as_deref(), channel);
        (!preference::allows(&choice, &route, kind.required)).then_some(Reason::OptedOut)
    };
    preferences::load(tenant, recipients).into_iter().map(reason).collect()
}

/// Renders an inbox entry. It never fails, whatever the template or the directory does.
pub struct Wording<'a> {
    kind: &'a Kind,
    tenant: &'a str,
    data: Data,
    now: Time,
    /// `None` when it depends on the reader.
    pub common: Option<Rendered>,
}

impl<'a> Wording<'a> {
    pub fn new(kind: &'a Kind, tenant: &'a str, json: &str, actor: Option<&str>, now: Time) -> Self {
        let grouped = kind.collapse || templates::find(kind, INBOX, tenant, None).reads_group();
        Self::of(kind, tenant, Data::parse(json).alone(&kind.name, grouped, actor, now), now)
    }

    pub fn of(kind: &'a Kind, tenant: &'a str, data: Data, now: Time) -> Self {
        let template = templates::find(kind, INBOX, tenant, None);
        let mut wording = Self { kind, tenant, data, now, common: None };
        if !template.is_personal() && !templates::is_localised(kind, INBOX, tenant) {
            wording.common = Some(wording.render(&Person::default()));
        }
        wording
    }

    pub fn personal(&self, recipients: &[&str]) -> Vec<Rendered> {
        let stranger = |id: &&str| Person { id: (*id).to_owned(), ..Person::default() };
        let people: Vec<_> = match recipients::load(self.tenant, recipients) {
            Ok(profiles) => profiles.into_iter().map(|profile| profile.person).collect(),
            Err(_) => recipients.iter().map(stranger).collect(),
        };
        people.iter().map(|person| self.render(person)).collect()
    }

    fn render(&self, recipient: &Person) -> Rendered {
        pgrx::check_for_interrupts();
        let template = templates::find(self.kind, INBOX, self.tenant, recipient.locale.as_deref());
        template.inbox(&Context {
            data: &self.data,
            recipient,
            unsubscribe_url: None,
            label: &self.kind.label,
            now: self.now,
        })
    }
}
