//! A mutation that has passed every check, with what follows from it worked out once for all recipients.

use super::Mutation;
use crate::catalog::access::Rights;
use crate::catalog::kinds::{self, Kind};
use crate::catalog::{providers, recipients};
use crate::model::identity::{Identity, digest};
use crate::model::revision::Stamp;
use crate::model::states::{Audience, INBOX, LIVE, Visibility, Workflow};
use crate::model::{Error, Result, Time, content, limits};
use crate::pg::{self, Jsonb};
use chrono::Datelike;
use easy_ping_providers::{Format, Provider};
use std::rc::Rc;
use std::sync::Arc;
use uuid::Uuid;

pub struct Call<'a> {
    pub given: Mutation,
    pub rights: &'a Rights,
    pub now: Time,
    pub tenant: String,
    pub kind: Rc<Kind>,
    pub identity: Option<Uuid>,
    pub stamp: Stamp,
    pub audience: Audience,
    pub origin_system: String,
    pub visibility: Visibility,
    pub workflow: Workflow,
    /// `given.data` as text.
    pub json: String,
}

impl<'a> Call<'a> {
    pub fn check(mut given: Mutation, rights: &'a Rights) -> Result<Self> {
        let tenant = limits::tenant(given.tenant.as_deref())?.to_owned();
        let kind = kinds::get(limits::id("kind", given.kind.as_deref())?);
        check_sizes(&given)?;
        let origin_system = given.origin_system.take().unwrap_or_default();
        rights.check_publish(&tenant, &origin_system, given.app.as_deref())?;
        let audience = given.audience.as_deref().map_or(Ok(Audience::User), str::parse)?;
        let origin_scope = given.origin_scope.as_deref().unwrap_or(&kind.name);
        let identity = (given.key.as_deref()).map(|key| {
            Identity { tenant: &tenant, audience, origin_system: &origin_system, origin_scope, key }.hash()
        });
        given.origin_scope.take_if(|scope| *scope == kind.name);
        given.channels = given.channels.map(kinds::channel_names).transpose()?;
        let mut call = Self {
            rights,
            now: pg::clock::now(),
            stamp: Stamp { revision: revision(&given)?, content: None },
            visibility: visibility(&given)?,
            workflow: given.status.as_deref().map_or(Ok(Workflow::Notice), str::parse)?,
            json: String::new(),
            given,
            tenant,
            kind,
            identity,
            audience,
            origin_system,
        };
        if call.given.withdrawn == Some(true) {
            limits::id("key", call.given.key.as_deref())?;
            // A tombstone keeps nothing that the caller said about the item.
            let Mutation { key, origin_scope, app, channels, .. } = call.given;
            call.given = Mutation { key, origin_scope, app, channels, ..Mutation::default() };
        } else {
            call.check_content()?;
        }
        Ok(call)
    }

    fn check_content(&mut self) -> Result<()> {
        let given = &mut self.given;
        self.json = check_data(given.data.get_or_insert_with(|| Jsonb::parse("{}")))?;
        // What was imported keeps the shape that it had.
        if given.silent != Some(true) {
            self.kind.check(&self.json)?;
        }
        let address = given.address.as_ref().map(|address| address.value("address", 4096)).transpose()?;
        let address = address.as_ref().map(recipients::parse_addresses).transpose()?;
        let address = address.map(|address| serde_json::json!(address).to_string());
        given.address = address.as_deref().map(Jsonb::parse);
        let files =
            given.attachments.as_ref().map(|files| files.value("attachments", 16 << 20)).transpose()?;
        files.as_ref().map(easy_ping_providers::parse_attachments).transpose()?;
        let fields = [
            Some(self.kind.name.as_str()),
            given.actor.as_deref(),
            given.subject.as_deref(),
            given.source.as_deref(),
            given.rule.as_deref(),
            given.severity.as_deref(),
            Some(self.workflow.as_str()),
            (given.action_requested == Some(true)).then_some(""),
            given.app.as_deref(),
            Some(self.visibility.as_str()),
            given.origin_subject.as_deref(),
            address.as_deref(),
        ];
        let (channels, files) =
            (given.channels.as_ref().map(|names| names.join(",")), files.map(|f| f.to_string()));
        self.stamp.content = Some(content::hash(
            &self.json,
            &[&fields[..], &[channels.as_deref(), files.as_deref()]].concat(),
        ));
        Ok(())
    }

    pub fn withdraws(&self) -> bool {
        self.stamp.content.is_none()
    }

    pub fn is_silent(&self) -> bool {
        self.given.silent == Some(true)
    }

    fn channels(&self) -> impl Iterator<Item = &str> {
        let names = self.given.channels.as_ref().unwrap_or(&self.kind.channels);
        names.iter().map(String::as_str).filter(|_| !self.is_silent())
    }

    pub fn uses(&self, channel: &str) -> bool {
        if self.is_silent() { channel == INBOX } else { self.channels().any(|name| name == channel) }
    }

    pub fn outside_channels(&self) -> impl Iterator<Item = &str> {
        self.channels().filter(|name| ![INBOX, LIVE].contains(name))
    }

    /// The channel that forwards to another database, which must also hear of later changes.
    pub fn mirror(&self) -> Option<&str> {
        self.outside_channels().find(|channel| {
            self.provider(channel)
                .map_or(*channel == "remote", |provider| provider.format == Format::Mutation)
        })
    }

    /// The first by rank, which says what sort of channel it is.
    fn provider(&self, channel: &str) -> Option<Arc<Provider>> {
        providers::serving(channel, &self.tenant).first().map(|first| first.provider.clone())
    }

    pub fn stored_visibility(&self) -> Option<&'static str> {
        (self.visibility != Visibility::Tenant).then_some(self.visibility.as_str())
    }

    pub fn fold(&self) -> Option<i64> {
        let subject = self.given.subject.as_deref().filter(|_| self.kind.collapse)?;
        Some(digest(&[&self.tenant, &self.kind.name, subject]).cast_signed())
    }

    /// A scheduled item takes its place in the feed by when it shows.
    pub fn created_at(&self) -> Time {
        self.given.created_at.unwrap_or(self.given.send_at.unwrap_or(self.now).max(self.now))
    }
}

pub fn check_data(data: &Jsonb) -> Result<String> {
    let json = data.text("data", limits::DATA_BYTES, limits::DATA_DEPTH)?;
    if !json.starts_with('{') {
        return Err(Error::invalid("data is not a JSON object", "Pass an object, such as '{\"id\": 7}'."));
    }
    Ok(json)
}

fn check_sizes(given: &Mutation) -> Result<()> {
    given.key.as_deref().map(|key| limits::id("key", Some(key))).transpose()?;
    for (name, value) in [
        ("actor", &given.actor),
        ("subject", &given.subject),
        ("source", &given.source),
        ("rule", &given.rule),
        ("severity", &given.severity),
        ("app", &given.app),
        ("origin_system", &given.origin_system),
        ("origin_scope", &given.origin_scope),
        ("origin_subject", &given.origin_subject),
    ] {
        limits::short(name, value.as_deref().unwrap_or_default())?;
    }
    for (name, text) in [("title", &given.title), ("body", &given.body), ("url", &given.url)] {
        if text.as_ref().is_some_and(|text| text.len() > limits::DATA_BYTES) {
            return Err(Error::limit(
                format!("{name} is over the limit of 64 KiB"),
                "Pass less, and link to the rest.",
            ));
        }
    }
    if given.url.as_deref().is_some_and(|url| crate::render::checked_url(url).is_none()) {
        return Err(Error::invalid("url is neither http(s) nor relative", "Pass one such as /invoices/7."));
    }
    for (name, time) in [
        ("created_at", given.created_at),
        ("send_at", given.send_at),
        ("expires_at", given.expires_at.filter(|time| *time != Time::MAX_UTC)),
        ("seen_at", given.seen_at),
        ("read_at", given.read_at),
        ("archived_at", given.archived_at),
    ] {
        if time.is_some_and(|time| !(1..=9999).contains(&time.year())) {
            return Err(Error::invalid(
                format!("{name} is not between the years 1 and 9999"),
                "Pass a real time, or null.",
            ));
        }
    }
    Ok(())
}

fn revision(given: &Mutation) -> Result<i64> {
    match given.revision {
        None => Ok(0),
        Some(revision) if revision < 1 => Err(Error::invalid(
            format!("revision {revision} is below 1"),
            "Count revisions from 1, or leave it out.",
        )),
        Some(_) if given.key.is_none() => Err(Error::invalid(
            "revision is given without a key",
            "Pass the key that names the item to revise.",
        )),
        Some(revision) => Ok(revision),
    }
}

fn visibility(given: &Mutation) -> Result<Visibility> {
    let usual = if given.app.is_some() { Visibility::App } else { Visibility::Tenant };
    match given.visibility.as_deref().map_or(Ok(usual), str::parse)? {
        Visibility::App if given.app.is_none() => {
            Err(Error::invalid("visibility is app, but app is null", "Name the app that may show it."))
        }
        visibility => Ok(visibility),
    }
}
