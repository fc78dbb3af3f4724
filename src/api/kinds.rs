//! Kinds, and the routes that they travel by.

use super::{copied_list, writing};
use crate::catalog::{kinds, routes};
use crate::delivery::reconsider;
use crate::model::limits;
use crate::pg::{Jsonb, Sql};
use crate::render::Source;
use chrono::TimeDelta;
use pgrx::prelude::*;

#[pg_extern]
fn define_kind(
    kind: Option<&str>,
    channels: default!(Option<Array<'_, &str>>, "'{inbox}'"),
    title: default!(Option<&str>, "null"),
    body: default!(Option<&str>, "null"),
    url: default!(Option<&str>, "null"),
    schema: default!(Option<Sql<Jsonb>>, "null"),
    label: default!(Option<&str>, "null"),
    category: default!(Option<&str>, "null"),
    required: default!(Option<bool>, false),
    priority: default!(Option<&str>, "'normal'"),
    collapse: default!(Option<bool>, false),
) -> bool {
    writing(|_| {
        let kind = limits::id("kind", kind)?;
        copy!(limits::copied_code: title, body, url);
        let definition = kinds::Definition {
            channels: copied_list("channels", channels)?,
            source: Source { title, body, url, ..Source::default() },
            schema: Sql::take(schema),
            label,
            category,
            required: required.unwrap_or_default(),
            priority,
            collapse: collapse.unwrap_or_default(),
        };
        let before = kinds::get(kind);
        let changed = kinds::define(kind, definition)?;
        reconsidered(kind, !kinds::get(kind).is_decided_like(&before));
        Ok(changed)
    })
}

#[pg_extern]
fn remove_kind(kind: Option<&str>) -> bool {
    writing(|_| limits::id("kind", kind).map(|kind| reconsidered(kind, kinds::remove(kind))))
}

#[pg_extern]
fn set_route(
    kind: default!(Option<&str>, "null"),
    channel: default!(Option<&str>, "null"),
    tenant: default!(Option<&str>, "''"),
    enabled: default!(Option<bool>, "null"),
    opt_in: default!(Option<bool>, "null"),
    topics: default!(Option<Array<'_, &str>>, "null"),
    sources: default!(Option<Array<'_, &str>>, "null"),
    delay: default!(Option<Sql<TimeDelta>>, "null"),
    unless_read: default!(Option<bool>, "null"),
    digest: default!(Option<&str>, "null"),
    batch_window: default!(Option<Sql<TimeDelta>>, "null"),
    throttle_count: default!(Option<i32>, "null"),
    throttle_window: default!(Option<Sql<TimeDelta>>, "null"),
) -> bool {
    writing(|_| {
        let key = routes::Key::parse(kind, channel, tenant)?;
        copy!(limits::copied: digest);
        let fields = routes::Fields {
            enabled,
            opt_in,
            topics: copied_list("topics", topics)?,
            sources: copied_list("sources", sources)?,
            delay: Sql::take(delay),
            unless_read,
            digest,
            batch_window: Sql::take(batch_window),
            throttle_count,
            throttle_window: Sql::take(throttle_window),
        };
        Ok(reconsidered(key.kind, key.set(&fields)?))
    })
}

#[pg_extern]
fn remove_route(
    kind: default!(Option<&str>, "null"),
    channel: default!(Option<&str>, "null"),
    tenant: default!(Option<&str>, "''"),
) -> bool {
    writing(|_| routes::Key::parse(kind, channel, tenant).map(|key| reconsidered(key.kind, key.remove())))
}

/// Passes `changed` on, after having the kind's waiting deliveries decided again if so.
fn reconsidered(kind: &str, changed: bool) -> bool {
    if changed {
        reconsider::kind(kind);
    }
    changed
}
