//! Providers, suppressed addresses and the database's settings.

use super::writing;
use crate::catalog::{providers, settings, suppressions, typed};
use crate::delivery::reconsider;
use crate::model::{Time, limits, required};
use crate::pg::{self, Jsonb, Sql};
use pgrx::prelude::*;
use uuid::Uuid;

// Declared by hand, as pgrx can't name an argument `type`.
#[pg_extern(sql = "
    create function set_provider(name text, type text, config jsonb default '{}', tenant text default '')
    returns uuid language c as 'MODULE_PATHNAME', '@FUNCTION_NAME@';
")]
fn set_provider(
    name: Option<&str>,
    r#type: Option<&str>,
    config: Option<Sql<Jsonb>>,
    tenant: Option<&str>,
) -> Sql<Uuid> {
    let set = || {
        let type_name = providers::type_name(limits::id("type", r#type)?);
        let config = required("config", Sql::take(config))?.value("config", limits::DATA_BYTES)?;
        let tenant = limits::tenant(tenant)?;
        providers::set(limits::id("name", name)?, tenant, &type_name, config)
            .inspect(|_| reconsider::tenant(tenant))
    };
    writing(|_| {
        // An error is logged with its statement, which holds the secrets. The setting lasts only to
        // the end of this closure, so the error is raised inside it.
        pg::execute("select set_config('log_min_error_statement', 'panic', true)", &[]);
        Ok(Sql(set().unwrap_or_else(|error| pg::raise(error))))
    })
}

#[pg_extern]
fn remove_provider(name: Option<&str>, tenant: default!(Option<&str>, "''")) -> bool {
    writing(|_| Ok(providers::remove(limits::id("name", name)?, limits::tenant(tenant)?)))
}

#[pg_extern]
fn pause(provider: Option<&str>, tenant: default!(Option<&str>, "''")) -> bool {
    set_paused(provider, tenant, true)
}

#[pg_extern]
fn resume(provider: Option<&str>, tenant: default!(Option<&str>, "''")) -> bool {
    set_paused(provider, tenant, false)
}

fn set_paused(provider: Option<&str>, tenant: Option<&str>, paused: bool) -> bool {
    writing(|_| {
        providers::set_paused(limits::id("provider", provider)?, limits::tenant(tenant)?, paused)
            .map(|()| true)
    })
}

#[pg_extern]
fn suppress(
    channel: Option<&str>,
    address: Option<&str>,
    until: default!(Option<Sql<Time>>, "null"),
    reason: default!(Option<&str>, "'manual'"),
) -> bool {
    writing(|_| {
        let (channel, address) =
            (typed::channel(required("channel", channel)?)?, limits::id("address", address)?);
        suppressions::set(&channel, address, Sql::take(until), limits::id("reason", reason)?)
    })
}

#[pg_extern]
fn unsuppress(channel: Option<&str>, address: Option<&str>) -> bool {
    writing(|_| {
        Ok(suppressions::remove(
            &typed::channel(required("channel", channel)?)?,
            limits::id("address", address)?,
        ))
    })
}

#[pg_extern]
fn configure(name: Option<&str>, value: Option<&str>) -> bool {
    writing(|_| settings::set(required("name", name)?, value))
}

#[pg_extern]
fn remove_setting(name: Option<&str>) -> bool {
    configure(name, None)
}
