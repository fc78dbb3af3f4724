//! Renders deliveries into one message, whose body and idempotency key then hold for every retry.

use super::case::Case;
use super::entry::Sealed;
use super::item::{self, Contents};
use crate::catalog::kinds::DIGEST;
use crate::catalog::{templates, unsubscribe};
use crate::model::{Error, Result, Time, ids};
use crate::render::{self, Context, Data, Entry, Rendered};
use easy_ping_providers::{Format, Message};
use std::sync::Arc;
use uuid::Uuid;

/// A digest lists this many items, and says how many more there are.
const LISTED: usize = 50;

/// `cases` are for one recipient and destination, newest first.
pub fn seal(cases: &mut [Case], format: Format, contents: &mut Contents, now: Time) -> Result<Sealed> {
    let earlier = cases.iter_mut().find_map(|case| case.delivery.sealed.take());
    let first = &cases[0];
    let key = first.delivery.envelope;
    let mut sealed = match earlier {
        // Another address is another message.
        Some(earlier) if first.address.as_ref() != Some(&earlier.message.address) => {
            compose(cases, ids::new(now), format, contents, now)?
        }
        Some(earlier) if earlier.size == cases.len() && format != Format::Mutation => *earlier,
        // What an operator retries may read differently now, so it can't reuse the key.
        _ if key.is_none() && first.delivery.attempts > 0 => {
            compose(cases, ids::new(now), format, contents, now)?
        }
        _ => compose(cases, key.unwrap_or(first.delivery.id), format, contents, now)?,
    };
    if let Some(id) = sealed.attachments {
        sealed.message.attachments = contents.files(id)?;
    }
    Ok(sealed)
}

fn compose(cases: &[Case], key: Uuid, format: Format, contents: &mut Contents, now: Time) -> Result<Sealed> {
    let Case { delivery, item, address, .. } = &cases[0];
    let mut message = Message {
        id: key,
        notification_id: item.id,
        created_at: now,
        tenant: delivery.tenant.clone(),
        recipient: delivery.recipient.clone(),
        kind: item.kind.clone(),
        address: address.clone().unwrap_or_default(),
        urgent: cases[0].kind.urgent,
        ..Message::default()
    };
    let format = match format {
        Format::Mutation => {
            message.data = item::as_mutation(item, &delivery.channel, delivery.created_at)?.into();
            return Ok(Sealed { message, attachments: None, size: cases.len() });
        }
        Format::Email => render::Format::Email,
        Format::Slack => render::Format::Slack,
        Format::Text => render::Format::Text,
    };
    if format == render::Format::Email {
        let mut kinds: Vec<_> = cases.iter().map(|case| case.kind.clone()).collect();
        kinds.sort_by(|a, b| a.name.cmp(&b.name));
        kinds.dedup_by(|a, b| a.name == b.name);
        message.unsubscribe_url =
            unsubscribe::url(&delivery.tenant, &delivery.recipient, &delivery.channel, &kinds, now);
    }
    let Rendered { title, body, url, html, sender, reply_to } =
        word(cases, &mut message, format, contents, now)?;
    let message = Message { title, body: body.unwrap_or_default(), url, html, sender, reply_to, ..message };
    let attachments = item.attachments.filter(|_| cases.len() == 1 && format == render::Format::Email);
    Ok(Sealed { message, attachments, size: cases.len() })
}

/// Also sets the message's data, and its kind if it is a digest.
fn word(
    cases: &[Case],
    message: &mut Message,
    format: render::Format,
    contents: &mut Contents,
    now: Time,
) -> Result<Rendered> {
    let first = &cases[0];
    let (tenant, channel, person) = (&first.delivery.tenant, &first.delivery.channel, &first.profile.person);
    let locale = person.locale.as_deref();
    let own = templates::find(&first.kind, channel, tenant, locale);
    let is_digest = first.in_digest() || cases.iter().any(|case| case.kind.name != first.kind.name);
    let (template, data) = if cases.len() == 1 && !is_digest {
        let content = contents.of(&first.item)?;
        message.data = content.json;
        let data = content.data.alone(
            &first.kind.name,
            own.reads_group(),
            first.item.actor.as_deref(),
            first.item.created_at,
        );
        (own, data)
    } else {
        let (data, json) = group(cases, contents, now)?;
        message.data = json;
        let as_digest = is_digest || !own.reads_group();
        if is_digest {
            message.kind = DIGEST.into();
        }
        (if as_digest { templates::digest(channel, tenant, locale) } else { own }, data)
    };
    let unsubscribe_url = message.unsubscribe_url.as_deref();
    let context = Context { data: &data, recipient: person, unsubscribe_url, label: &first.kind.label, now };
    let render = || template.message(&context, format);
    let same_for_all = cases.len() == 1
        && !is_digest
        && format != render::Format::Email
        && !template.is_personal()
        && !template.reads_group();
    match first.item.message.filter(|_| same_for_all) {
        Some(shared) => contents.wording(shared, &template, format, render),
        None => render(),
    }
    .map_err(|error| Error::invalid(error.to_string(), "Correct the template."))
}

/// What a digest's template sees, and the same as JSON for a webhook.
fn group(cases: &[Case], contents: &mut Contents, now: Time) -> Result<(Data, Arc<str>)> {
    // An item that was alerted again while it waited has two deliveries here.
    let cases: Vec<_> = cases.chunk_by(|a, b| a.item.id == b.item.id).map(|same| &same[0]).collect();
    let mut entries = Vec::new();
    for Case { item, kind, profile, delivery, .. } in cases.iter().take(LISTED) {
        let template =
            templates::find(kind, &delivery.channel, &delivery.tenant, profile.person.locale.as_deref());
        let data = contents.of(item)?.data;
        let alone =
            data.clone().alone(&kind.name, template.reads_group(), item.actor.as_deref(), item.created_at);
        let context = Context {
            data: &alone,
            recipient: &profile.person,
            unsubscribe_url: None,
            label: &kind.label,
            now,
        };
        let Rendered { title, body, url, .. } = template.inbox(&context);
        let (kind, actor, subject) = (kind.name.clone(), item.actor.clone(), item.subject.clone());
        entries.push(Entry { kind, title, body, url, actor, subject, created_at: item.created_at, data });
    }
    let mut seen = std::collections::HashSet::new();
    let actors = cases.iter().filter_map(|case| case.item.actor.as_ref()).filter(|actor| seen.insert(*actor));
    let actors: Vec<_> = actors.cloned().collect();
    let listed = cases.iter().zip(&entries).map(|(case, entry)| {
        serde_json::json!({"id": case.item.id, "kind": entry.kind, "title": entry.title, "body": entry.body, "url": entry.url})
    });
    let json = serde_json::json!({"count": cases.len(), "items": Vec::from_iter(listed)});
    Ok((Data::group(&entries, cases.len(), &actors), json.to_string().into()))
}
