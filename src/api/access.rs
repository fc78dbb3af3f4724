//! Access levels and remote keys.

use super::writing;
use crate::catalog::access::{self, Binding};
use crate::catalog::remote_keys;
use crate::model::{limits, required};
use pgrx::prelude::*;

#[pg_extern]
fn grant_access(
    role: Option<&str>,
    level: Option<&str>,
    tenant: default!(Option<&str>, "null"),
    origin_system: default!(Option<&str>, "null"),
    app: default!(Option<&str>, "null"),
) -> bool {
    writing(|_| {
        let binding = Binding::new(tenant, origin_system, app)?;
        access::grant(limits::id("role", role)?, required("level", level)?.parse()?, &binding).map(|()| true)
    })
}

#[pg_extern]
fn remove_access(role: Option<&str>, level: default!(Option<&str>, "null")) -> bool {
    writing(|_| Ok(access::remove(limits::id("role", role)?, level.map(str::parse).transpose()?)))
}

#[pg_extern]
fn create_remote_key(
    name: Option<&str>,
    tenant: default!(Option<&str>, "null"),
    origin_system: default!(Option<&str>, "null"),
    app: default!(Option<&str>, "null"),
) -> String {
    writing(|_| remote_keys::create(limits::id("name", name)?, &Binding::new(tenant, origin_system, app)?))
}

#[pg_extern]
fn remove_remote_key(name: Option<&str>) -> bool {
    writing(|_| Ok(remote_keys::remove(limits::id("name", name)?)))
}
