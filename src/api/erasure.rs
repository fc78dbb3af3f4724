//! Export and erasure. Here alone, a null tenant is allowed, and means all of them.

use super::{reading, writing};
use crate::delivery::erasure;
use crate::model::{Error, Result, limits};
use crate::pg::{Jsonb, Sql};
use pgrx::prelude::*;

#[pg_extern(stable)]
fn export_recipient(recipient: Option<&str>, tenant: default!(Option<&str>, "null")) -> Sql<Jsonb> {
    reading(|_| Ok(Sql(erasure::export(limits::id("recipient", recipient)?, one_or_all(tenant)?))))
}

#[pg_extern]
fn forget_recipient(recipient: Option<&str>, tenant: default!(Option<&str>, "null")) -> i64 {
    writing(|_| Ok(erasure::forget_recipient(limits::id("recipient", recipient)?, one_or_all(tenant)?)))
}

#[pg_extern]
fn forget_tenant(tenant: Option<&str>) -> i64 {
    writing(|_| match limits::tenant(tenant)? {
        "" => Err(Error::invalid(
            "tenant is empty, and what is stored under '' serves every tenant",
            "Name one tenant.",
        )),
        tenant => Ok(erasure::forget_tenant(tenant)),
    })
}

fn one_or_all(tenant: Option<&str>) -> Result<Option<&str>> {
    tenant.map(|tenant| limits::short("tenant", tenant)).transpose()
}
