//! What each recipient wants, set on a settings page or through an unsubscribe link.

use super::people::reconsidered;
use super::{permitted, reading, writing};
use crate::catalog::preferences::{Key, overview, scope};
use crate::catalog::{typed, unsubscribe::Link};
use crate::model::{Error, Result, required};
use crate::pg::Role;
use pgrx::prelude::*;

#[pg_extern]
fn set_preference(
    recipient: Option<&str>,
    kind: default!(Option<&str>, "null"),
    category: default!(Option<&str>, "null"),
    channel: default!(Option<&str>, "null"),
    enabled: default!(Option<bool>, "null"),
    digest: default!(Option<&str>, "null"),
    tenant: default!(Option<&str>, "''"),
) -> bool {
    writing(|caller| {
        let key = key(caller, recipient, kind, category, channel, tenant)?;
        key.set(enabled, digest)?;
        Ok(reconsidered(key.recipient, true))
    })
}

#[pg_extern]
fn remove_preference(
    recipient: Option<&str>,
    kind: default!(Option<&str>, "null"),
    category: default!(Option<&str>, "null"),
    channel: default!(Option<&str>, "null"),
    tenant: default!(Option<&str>, "''"),
) -> bool {
    writing(|caller| {
        let key = key(caller, recipient, kind, category, channel, tenant)?;
        Ok(reconsidered(key.recipient, key.remove()))
    })
}

fn key<'a>(
    caller: Role,
    recipient: Option<&'a str>,
    kind: Option<&str>,
    category: Option<&str>,
    channel: Option<&str>,
    tenant: Option<&'a str>,
) -> Result<Key<'a>> {
    let (recipient, tenant) = permitted(caller, recipient, tenant)?;
    Ok(Key { recipient, tenant, scope: scope(kind, category)?, channel: typed::channel_or_all(channel)? })
}

#[pg_extern]
fn preferences(
    recipient: Option<&str>,
    tenant: default!(Option<&str>, "''"),
) -> TableIterator<
    'static,
    (
        name!(kind, String),
        name!(label, String),
        name!(category, Option<String>),
        name!(channel, String),
        name!(enabled, bool),
        name!(locked, bool),
        name!(digest, Option<String>),
        name!(decided_by, &'static str),
    ),
> {
    let switches = reading(|caller| {
        permitted(caller, recipient, tenant).map(|(recipient, tenant)| overview(tenant, recipient))
    });
    TableIterator::new(switches.into_iter().map(|switch| {
        let (kind, digest) = (switch.kind, switch.digest.map(|digest| digest.to_string()));
        let (name, label, category) = (kind.name.clone(), kind.label.clone(), kind.category.clone());
        (name, label, category, switch.channel, switch.enabled, switch.locked, digest, switch.decided_by)
    }))
}

#[pg_extern]
fn unsubscribe(token: Option<&str>) -> bool {
    writing(|_| {
        let link = Link::open(required("token", token)?).ok_or_else(|| {
            let hint = "Use the link in a newer message, or call notify.set_preference().";
            Error::invalid("the unsubscribe token is not valid, or has expired", hint)
        })?;
        Ok(reconsidered(&link.recipient, link.follow()))
    })
}

#[pg_extern]
fn unsubscribe_info(
    token: Option<&str>,
) -> TableIterator<'static, (name!(channel, String), name!(label, String))> {
    TableIterator::new(reading(|_| {
        Ok(token.and_then(Link::open).map(|link| (link.channel.clone(), link.label())))
    }))
}
