//! Kinds, and the routes that they travel by.

use super::writing;
use crate::catalog::{kinds, routes};
use crate::delivery::operate;
use crate::model::limits;
use crate::pg::{Jsonb, Sql};
use crate::render::Source;
use chrono::TimeDelta;
use pgrx::prelude::*;

#[pg_extern]
fn define_kind(
    kind: Option<&str>,
    channels: default!(Option<Sql<Vec<String>>>, "'{inbox}'"),
    title: default!(Option<String>, "null"),
    body: default!(Option<String>, "null"),
    url: default!(Option<String>, "null"),
    schema: default!(Option<Sql<Jsonb>>, "null"),
    label: default!(Option<&str>, "null"),
    category: default!(Option<&str>, "null"),
    required: default!(Option<bool>, false),
    priority: default!(Option<&str>, "'normal'"),
    collapse: default!(Option<bool>, false),
) -> bool {
    writing(|_| {
        let kind = limits::id("kind", kind)?;
        let definition = kinds::Definition {
            channels: Sql::take(channels),
            source: Source { title, body, url, ..Source::default() },
            schema: Sql::take(schema),
            label,
            category,
            required: required.unwrap_or_default(),
            priority,
            collapse: collapse.unwrap_or_default(),
        };
        Ok(reconsidered(kind, kinds::define(kind, definition)?))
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
    topics: default!(Option<Sql<Vec<String>>>, "null"),
    sources: default!(Option<Sql<Vec<String>>>, "null"),
    delay: default!(Option<Sql<TimeDelta>>, "null"),
    unless_read: default!(Option<bool>, "null"),
    digest: default!(Option<String>, "null"),
    batch_window: default!(Option<Sql<TimeDelta>>, "null"),
    throttle_count: default!(Option<i32>, "null"),
    throttle_window: default!(Option<Sql<TimeDelta>>, "null"),
) -> bool {
    writing(|_| {
        let key = routes::Key::parse(kind, channel, tenant)?;
        let fields = routes::Fields {
            enabled,
            opt_in,
            topics: Sql::take(topics),
            sources: Sql::take(sources),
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
        operate::reconsider_kind(kind);
    }
    changed
}
