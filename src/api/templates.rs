//! Templates, their drafts and previews.

use super::{reading, writing};
use crate::catalog::templates::Key;
use crate::catalog::{self, recipients, typed};
use crate::inbox::apply::check_data;
use crate::model::{limits, required};
use crate::pg::{Jsonb, Sql};
use crate::render::{Person, Rendered, Source};
use pgrx::prelude::*;

#[pg_extern]
fn set_template(
    kind: Option<&str>,
    channel: default!(Option<&str>, "null"),
    title: default!(Option<&str>, "null"),
    body: default!(Option<&str>, "null"),
    url: default!(Option<&str>, "null"),
    html: default!(Option<&str>, "null"),
    layout: default!(Option<&str>, "null"),
    sender: default!(Option<&str>, "null"),
    reply_to: default!(Option<&str>, "null"),
    locale: default!(Option<&str>, "null"),
    tenant: default!(Option<&str>, "''"),
    draft: default!(Option<bool>, false),
) -> bool {
    writing(|_| {
        copy!(limits::copied_code: title, body, url, html, layout, sender, reply_to);
        let source = Source { title, body, url, html, layout, sender, reply_to };
        Key::parse(kind, channel, locale, tenant)?.set(&source, required("draft", draft)?)
    })
}

#[pg_extern]
fn promote_template(
    kind: Option<&str>,
    channel: default!(Option<&str>, "null"),
    locale: default!(Option<&str>, "null"),
    tenant: default!(Option<&str>, "''"),
) -> bool {
    writing(|_| Ok(Key::parse(kind, channel, locale, tenant)?.promote()))
}

#[pg_extern]
fn remove_template(
    kind: Option<&str>,
    channel: default!(Option<&str>, "null"),
    locale: default!(Option<&str>, "null"),
    tenant: default!(Option<&str>, "''"),
    draft: default!(Option<bool>, false),
) -> bool {
    writing(|_| Ok(Key::parse(kind, channel, locale, tenant)?.remove(required("draft", draft)?)))
}

#[pg_extern]
fn preview(
    kind: Option<&str>,
    data: default!(Option<Sql<Jsonb>>, "'{}'"),
    channel: default!(Option<&str>, "'inbox'"),
    locale: default!(Option<&str>, "null"),
    tenant: default!(Option<&str>, "''"),
    draft: default!(Option<bool>, false),
    recipient: default!(Option<&str>, "null"),
) -> TableIterator<
    'static,
    (
        name!(title, String),
        name!(body, Option<String>),
        name!(url, Option<String>),
        name!(html, Option<String>),
        name!(sender, Option<String>),
        name!(reply_to, Option<String>),
    ),
> {
    let Rendered { title, body, url, html, sender, reply_to } = reading(|_| {
        let (kind, tenant) = (limits::id("kind", kind)?, limits::tenant(tenant)?);
        let data = check_data(&required("data", data)?.0)?;
        let mut person = match recipient {
            Some(_) => recipients::load(tenant, &[limits::id("recipient", recipient)?])?.remove(0).person,
            None => Person::default(),
        };
        person.locale = typed::one(locale).map(typed::locale).transpose()?.or(person.locale);
        let channel = typed::channel(required("channel", channel)?)?;
        catalog::preview::render(kind, &data, &channel, tenant, &person, draft.unwrap_or_default())
    });
    TableIterator::once((title, body, url, html, sender, reply_to))
}
