//! Reading an inbox, and marking its items.

use super::{copied_list, reading, writing};
use crate::catalog::installation;
use crate::inbox::feed::Filter;
use crate::inbox::marks::{self, Mark};
use crate::inbox::scope::{Scope, Whose};
use crate::inbox::{self, counts::Counts};
use crate::model::{Result, Time, limits, required};
use crate::pg::{Jsonb, Role, Sql};
use pgrx::prelude::*;
use serde::Serialize;
use uuid::Uuid;

const PAGE_SIZE: i32 = 20;

#[pg_extern(stable)]
fn feed(
    recipient: Option<&str>,
    page_size: default!(Option<i32>, 20),
    cursor: default!(Option<&str>, "null"),
    unread: default!(Option<bool>, false),
    kind: default!(Option<&str>, "null"),
    status: default!(Option<&str>, "null"),
    archived: default!(Option<bool>, false),
    total: default!(Option<bool>, false),
    tenant: default!(Option<&str>, "''"),
    audience: default!(Option<&str>, "'user'"),
    app: default!(Option<&str>, "null"),
    legacy_origins: default!(Option<Array<'_, &str>>, "null"),
) -> Sql<Jsonb> {
    reading(|caller| {
        let scope = scope(caller, recipient, tenant, audience, app, legacy_origins)?;
        let status = status.map(str::parse).transpose()?;
        let filter = Filter::new(archived == Some(true), unread == Some(true), kind, status);
        inbox::feed::page(&scope, &filter, page_size.unwrap_or(PAGE_SIZE), given(cursor), total == Some(true))
            .map(json)
    })
}

#[pg_extern(stable)]
fn counts(
    recipient: Option<&str>,
    cap: default!(Option<i64>, "null"),
    tenant: default!(Option<&str>, "''"),
    audience: default!(Option<&str>, "'user'"),
    app: default!(Option<&str>, "null"),
    legacy_origins: default!(Option<Array<'_, &str>>, "null"),
) -> TableIterator<'static, (name!(unseen, i64), name!(unread, i64), name!(open, i64))> {
    let Counts { unseen, unread, open } = reading(|caller| {
        let scope = scope(caller, recipient, tenant, audience, app, legacy_origins)?;
        cap.map_or_else(|| Ok(inbox::counts::exact(&scope)), |cap| inbox::counts::capped(&scope, cap))
    });
    TableIterator::once((unseen, unread, open))
}

#[pg_extern(stable)]
fn inbox_version(
    recipient: Option<&str>,
    tenant: default!(Option<&str>, "''"),
    audience: default!(Option<&str>, "'user'"),
    app: default!(Option<&str>, "null"),
    legacy_origins: default!(Option<Array<'_, &str>>, "null"),
) -> String {
    reading(|caller| {
        Ok(inbox::counts::version(&scope(caller, recipient, tenant, audience, app, legacy_origins)?))
    })
}

#[pg_extern(stable)]
fn catch_up(
    recipient: Option<&str>,
    cursor: default!(Option<&str>, "null"),
    tenant: default!(Option<&str>, "''"),
    audience: default!(Option<&str>, "'user'"),
    app: default!(Option<&str>, "null"),
    legacy_origins: default!(Option<Array<'_, &str>>, "null"),
) -> Sql<Jsonb> {
    reading(|caller| {
        inbox::catch_up::catch_up(
            &scope(caller, recipient, tenant, audience, app, legacy_origins)?,
            given(cursor),
        )
        .map(json)
    })
}

/// One key serves a person in every tenant.
#[pg_extern(stable)]
fn wake_key(recipient: Option<&str>, tenant: default!(Option<&str>, "''")) -> String {
    reading(|_| {
        limits::tenant(tenant)?;
        Ok(installation::wake_key_text(installation::get().wake_key(limits::id("recipient", recipient)?)))
    })
}

/// A SQL function of the same name turns these into rows of `notify.inbox`.
#[pg_extern(sql = false)]
fn take_undelivered(
    recipient: Option<&str>,
    tenant: Option<&str>,
    audience: Option<&str>,
    app: Option<&str>,
    legacy_origins: Option<Array<'_, &str>>,
) -> SetOfIterator<'static, Sql<Jsonb>> {
    let taken = writing(|caller| {
        Ok(marks::take_undelivered(&scope(caller, recipient, tenant, audience, app, legacy_origins)?))
    });
    SetOfIterator::new(taken.into_iter().map(Sql))
}

/// Declares a function for each line: its own arguments, and what it does with them in a scope.
macro_rules! marks {
    ($($name:ident($($argument:tt)+) = |$scope:ident| $body:expr;)+) => {$(
        #[pg_extern]
        fn $name(
            recipient: Option<&str>,
            $($argument)+,
            tenant: default!(Option<&str>, "''"),
            audience: default!(Option<&str>, "'user'"),
            app: default!(Option<&str>, "null"),
            legacy_origins: default!(Option<Array<'_, &str>>, "null"),
        ) -> i64 {
            writing(|caller| {
                let $scope = &scope(caller, recipient, tenant, audience, app, legacy_origins)?;
                $body
            })
        }
    )+};
}

type Ids = Sql<Vec<Uuid>>;

marks! {
    mark_delivered(ids: Option<Ids>) = |scope| mark(scope, ids, Mark::Delivered);
    mark_seen(ids: Option<Ids>) = |scope| mark(scope, ids, Mark::Seen);
    mark_read(ids: Option<Ids>) = |scope| mark(scope, ids, Mark::Read);
    mark_unread(ids: Option<Ids>) = |scope| mark(scope, ids, Mark::Unread);
    archive(ids: Option<Ids>) = |scope| mark(scope, ids, Mark::Archived);
    unarchive(ids: Option<Ids>) = |scope| mark(scope, ids, Mark::Unarchived);
    resolve(ids: Option<Ids>) = |scope| mark(scope, ids, Mark::Resolved);
    dismiss(ids: Option<Ids>) = |scope| mark(scope, ids, Mark::Dismissed);
    delete(ids: Option<Ids>) = |scope| mark(scope, ids, Mark::Deleted);
    snooze(ids: Option<Ids>, until: Option<Sql<Time>>) = |scope| mark(scope, ids, Mark::Snoozed(required("until", until)?.0));
    mark_all_seen(as_of: default!(Option<&str>, "null")) = |scope| marks::all(scope, as_of, Mark::Seen);
    mark_all_read(as_of: default!(Option<&str>, "null")) = |scope| marks::all(scope, as_of, Mark::Read);
    delete_read(as_of: default!(Option<&str>, "null")) = |scope| marks::all(scope, as_of, Mark::Deleted);
}

/// A null list is an empty one, as that is what `array_agg` makes of no rows.
fn mark(scope: &Scope, ids: Option<Ids>, mark: Mark) -> Result<i64> {
    Ok(marks::named(scope, &Sql::take(ids).unwrap_or_default(), mark))
}

fn scope<'a>(
    caller: Role,
    recipient: Option<&'a str>,
    tenant: Option<&'a str>,
    audience: Option<&'a str>,
    app: Option<&'a str>,
    legacy_origins: Option<Array<'_, &str>>,
) -> Result<Scope<'a>> {
    copy!(copied_list: legacy_origins);
    Scope::check(Whose { recipient, tenant, audience, app, legacy_origins }, caller)
}

/// A form or a query string sends an empty cursor for none.
fn given(cursor: Option<&str>) -> Option<&str> {
    cursor.filter(|text| !text.is_empty())
}

fn json(value: impl Serialize) -> Sql<Jsonb> {
    Sql(Jsonb::parse(&serde_json::to_string(&value).expect("an answer is plain data")))
}
