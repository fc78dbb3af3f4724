//! Recipients: their details, the directory, topics, devices and tokens.

use super::{copied_list, permitted, reading, writing};
use crate::catalog::definer::Definer;
use crate::catalog::directory::{self, Lists};
use crate::catalog::{devices, forgotten, providers, recipients, tokens, topics};
use crate::delivery::reconsider;
use crate::model::{Code, Error, Result, Time, limits, required};
use crate::pg::{Jsonb, Regclass, Sql, trigger};
use chrono::TimeDelta;
use pgrx::prelude::*;
use uuid::Uuid;

/// Passes `changed` on, after having the recipient's waiting deliveries decided again if so.
pub(super) fn reconsidered(recipient: &str, changed: bool) -> bool {
    if changed {
        reconsider::recipient(recipient);
    }
    changed
}

#[pg_extern]
fn set_recipient(
    recipient: Option<&str>,
    email: default!(Option<&str>, "null"),
    phone: default!(Option<&str>, "null"),
    addresses: default!(Option<Sql<Jsonb>>, "null"),
    name: default!(Option<&str>, "null"),
    timezone: default!(Option<&str>, "null"),
    locale: default!(Option<&str>, "null"),
    quiet_hours: default!(Option<&str>, "null"),
    traits: default!(Option<Sql<Jsonb>>, "null"),
    clear: default!(Option<Array<'_, &str>>, "null"),
    tenant: default!(Option<&str>, "''"),
) -> bool {
    writing(|caller| {
        let (recipient, tenant) = permitted(caller, recipient, tenant)?;
        let text = |name, json| {
            Sql::take(json)
                .map(|json: Jsonb| json.text(name, recipients::JSON_BYTES, limits::DATA_DEPTH))
                .transpose()
        };
        let (addresses, traits) = (text("addresses", addresses)?, text("traits", traits)?);
        copy!(limits::copied: email, phone, name, timezone, locale, quiet_hours);
        let fields =
            recipients::Fields { email, phone, addresses, name, timezone, locale, quiet_hours, traits };
        let changed =
            recipients::set(recipient, tenant, &fields, &copied_list("clear", clear)?.unwrap_or_default())?;
        forgotten::lift(recipient, tenant);
        Ok(reconsidered(recipient, changed))
    })
}

#[pg_extern]
fn remove_recipient(recipient: Option<&str>, tenant: default!(Option<&str>, "''")) -> bool {
    writing(|caller| {
        let (recipient, tenant) = permitted(caller, recipient, tenant)?;
        Ok(reconsidered(recipient, recipients::remove(recipient, tenant)))
    })
}

#[pg_extern]
fn use_directory(
    recipients: default!(Option<Sql<Regclass>>, "null"),
    topics: default!(Option<Sql<Regclass>>, "null"),
) -> bool {
    let search_path = trigger::search_path();
    let views = [(Lists::Recipients, recipients), (Lists::Topics, topics)];
    let views: Vec<_> = views.into_iter().filter_map(|(lists, view)| Some((lists, view?.0.oid))).collect();
    writing(|caller| {
        if views.is_empty() {
            let hint = "Name a view as either or both, or call notify.remove_directory().";
            return Err(Error::new(Code::Null, "recipients and topics are both null", hint));
        }
        let definer = Definer::new(caller, &search_path);
        let set = |changed, (lists, view)| Ok(directory::set(lists, view, &definer)? || changed);
        views.into_iter().try_fold(false, set)
    })
}

#[pg_extern]
fn remove_directory(recipients: default!(Option<bool>, true), topics: default!(Option<bool>, true)) -> bool {
    let chosen = [(Lists::Recipients, recipients), (Lists::Topics, topics)];
    writing(|_| {
        Ok(directory::remove(chosen.into_iter().filter_map(|(lists, remove)| remove?.then_some(lists))))
    })
}

#[pg_extern]
fn follow(recipient: Option<&str>, topic: Option<&str>, tenant: default!(Option<&str>, "''")) -> bool {
    writing(|caller| {
        let (recipient, tenant) = permitted(caller, recipient, tenant)?;
        topics::follow(tenant, limits::id("topic", topic)?, recipient)
    })
}

#[pg_extern]
fn unfollow(recipient: Option<&str>, topic: Option<&str>, tenant: default!(Option<&str>, "''")) -> bool {
    writing(|caller| {
        let (recipient, tenant) = permitted(caller, recipient, tenant)?;
        Ok(topics::unfollow(tenant, limits::id("topic", topic)?, recipient))
    })
}

// Declared by hand, as pgrx can't name an argument `type`.
#[pg_extern(sql = "
    create function add_device(recipient text, type text, subscription jsonb, tenant text default '')
    returns uuid language c as 'MODULE_PATHNAME', '@FUNCTION_NAME@';
")]
fn add_device(
    recipient: Option<&str>,
    r#type: Option<&str>,
    subscription: Option<Sql<Jsonb>>,
    tenant: Option<&str>,
) -> Sql<Uuid> {
    writing(|caller| {
        let (recipient, tenant) = permitted(caller, recipient, tenant)?;
        let device_type = providers::type_name(limits::id("type", r#type)?);
        devices::add(recipient, tenant, &device_type, &parse_subscription(subscription)?).map(Sql)
    })
}

#[pg_extern]
fn remove_device(
    recipient: Option<&str>,
    subscription: Option<Sql<Jsonb>>,
    tenant: default!(Option<&str>, "''"),
) -> bool {
    writing(|caller| {
        let (recipient, tenant) = permitted(caller, recipient, tenant)?;
        Ok(devices::remove(recipient, tenant, &parse_subscription(subscription)?))
    })
}

fn parse_subscription(subscription: Option<Sql<Jsonb>>) -> Result<serde_json::Value> {
    required("subscription", Sql::take(subscription))?.value("subscription", limits::DATA_BYTES)
}

#[pg_extern]
fn push_key(tenant: default!(Option<&str>, "''")) -> Option<String> {
    reading(|_| Ok(devices::push_key(limits::tenant(tenant)?)))
}

#[pg_extern]
fn token(
    recipient: Option<&str>,
    ttl: default!(Option<Sql<TimeDelta>>, "'1 hour'"),
    tenant: default!(Option<&str>, "''"),
    app: default!(Option<&str>, "null"),
) -> String {
    reading(|caller| {
        let (recipient, tenant) = permitted(caller, recipient, tenant)?;
        let app = app.map(|app| limits::id("app", Some(app))).transpose()?;
        tokens::issue(recipient, tenant, app, required("ttl", Sql::take(ttl))?)
    })
}

#[pg_extern]
fn verify_token(
    token: Option<&str>,
) -> TableIterator<
    'static,
    (
        name!(recipient, String),
        name!(tenant, String),
        name!(app, Option<String>),
        name!(expires_at, Sql<Time>),
    ),
> {
    let bearer = reading(|_| Ok(token.and_then(tokens::verify)));
    TableIterator::new(
        bearer.map(|bearer| (bearer.recipient, bearer.tenant, bearer.app, Sql(bearer.expires_at))),
    )
}
