//! Renders a template with sample data, and sends nothing.

use super::kinds::{self, DIGEST};
use super::{providers, settings, templates};
use crate::model::states::{INBOX, LIVE};
use crate::model::{Error, Result};
use crate::pg;
use crate::render::{Context, Data, Entry, Format, Person, Rendered};
use easy_ping_providers::Format as ProviderFormat;

pub fn render(
    kind: &str,
    data_json: &str,
    channel: &str,
    tenant: &str,
    person: &Person,
    drafts: bool,
) -> Result<Rendered> {
    let kind = if kind == DIGEST { kinds::get(kind) } else { kinds::defined(kind)? };
    kinds::check_channel(channel)?;
    let locale = person.locale.as_deref().unwrap_or_default();
    let template =
        pg::transaction::with_latest_snapshot(|| templates::look_up(&kind, channel, tenant, locale, drafts));
    let in_app = [INBOX, LIVE].contains(&channel);
    let link = settings::get().unsubscribe_url("preview").filter(|_| !kind.required && !in_app);
    let (data, now) = (Data::parse(data_json), pg::clock::now());
    let context =
        Context { data: &data, recipient: person, unsubscribe_url: link.as_deref(), label: &kind.label, now };
    let has_items =
        serde_json::from_str::<serde_json::Value>(data_json).is_ok_and(|data| data.get("items").is_some());
    let group = (template.reads_group() && !has_items).then(|| group_of_one(&kind.name, &context));
    let context = Context { data: group.as_ref().unwrap_or(&data), ..context };
    if in_app {
        return Ok(template.inbox(&context));
    }
    template.message(&context, format(channel, tenant)).map_err(|error| {
        Error::invalid(
            error.to_string(),
            "Pass every variable that the template reads in data, or correct the template.",
        )
    })
}

/// A template that lists items is shown with the data as its only one.
fn group_of_one(kind: &str, context: &Context) -> Data {
    // No kind has an empty name, so this template takes the title, body and url from the data.
    let Rendered { title, body, url, .. } = templates::find(&kinds::get(""), INBOX, "", None).inbox(context);
    let (created_at, data) = (context.now, context.data.clone());
    Data::group(
        &[Entry { kind: kind.into(), title, body, url, actor: None, subject: None, created_at, data }],
        1,
        &[],
    )
}

fn format(channel: &str, tenant: &str) -> Format {
    match (providers::serving(channel, tenant).first().map(|first| first.provider.format), channel) {
        (Some(ProviderFormat::Email), _) | (None, "email") => Format::Email,
        (Some(ProviderFormat::Slack), _) | (None, "slack") => Format::Slack,
        _ => Format::Text,
    }
}
