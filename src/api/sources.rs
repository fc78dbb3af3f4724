//! Triggers and reminders.

use super::{copied_list, reading, writing};
use crate::catalog::definer::Definer;
use crate::catalog::typed;
use crate::model::{self, Error, Time, limits, required};
use crate::pg::trigger::{self, Change};
use crate::pg::{Jsonb, Regclass, Sql};
use crate::rules::wall_clock;
use crate::sources::reminders::{self, Cadence, Rule};
use crate::sources::triggers;
use chrono::NaiveDate;
use pgrx::prelude::*;
use std::convert::Infallible;

#[pg_extern]
fn define_trigger(
    name: Option<&str>,
    source: Option<Sql<Regclass>>,
    events: Option<Array<'_, &str>>,
    query: Option<&str>,
) -> bool {
    let search_path = trigger::search_path();
    writing(|caller| {
        let (name, table) = (limits::id("name", name)?, required("source", source)?.0.oid);
        copy!(limits::copied_code: query);
        let (events, query) =
            (required("events", copied_list("events", events)?)?, required("query", query)?);
        triggers::define(name, table, &events, &query, Definer::new(caller, &search_path)).map(|()| true)
    })
}

#[pg_extern]
fn remove_trigger(name: Option<&str>) -> bool {
    writing(|caller| triggers::remove(limits::id("name", name)?, caller))
}

#[pg_trigger(sql = false)]
fn row_changed<'a>(
    fired: &'a PgTrigger<'a>,
) -> std::result::Result<Option<PgHeapTuple<'a, AllocatedByPostgres>>, Infallible> {
    // Restored rows are not news. A partition's rows can arrive after its parent's trigger.
    if !trigger::session_is_restoring() {
        let name = fired.extra_args().unwrap_or_default().concat();
        writing(|_| triggers::fire(&name, &Change::of(fired)));
    }
    Ok(None)
}

#[pg_extern]
fn define_reminder(
    name: Option<&str>,
    source: Option<Sql<Regclass>>,
    date_column: Option<&str>,
    kind: default!(Option<&str>, "null"),
    offset_days: default!(Option<Sql<Vec<i32>>>, "'{0}'"),
    repeat_every_days: default!(Option<i32>, "null"),
    until_occurrences: default!(Option<i32>, "null"),
    until_offset_days: default!(Option<i32>, "null"),
    grace_days: default!(Option<i32>, 1),
    at: default!(Option<&str>, "'09:00'"),
    timezone: default!(Option<&str>, "null"),
    tenant: default!(Option<&str>, "''"),
    enabled: default!(Option<bool>, true),
) -> bool {
    let search_path = trigger::search_path();
    writing(|caller| {
        let at = wall_clock::parse_time(limits::short("at", required("at", at)?)?);
        reminders::define(Rule {
            name: limits::id("name", name)?.into(),
            tenant: limits::tenant(tenant)?.into(),
            source: qualified(source)?,
            date_column: limits::id("date_column", date_column)?.into(),
            kind: kind.map(|kind| limits::id("kind", Some(kind)).map(String::from)).transpose()?,
            cadence: Cadence {
                offsets: required("offset_days", offset_days)?.0,
                every: repeat_every_days,
                until_occurrences,
                until_offset: until_offset_days,
            },
            grace_days: required("grace_days", grace_days)?,
            at: at
                .map_err(|cause| Error::invalid(format!("at: {cause:.200}"), "Pass a time such as 09:00."))?,
            zone: timezone.map(typed::timezone).transpose()?,
            enabled: required("enabled", enabled)?,
            definer: Definer::new(caller, &search_path),
        })?;
        Ok(true)
    })
}

#[pg_extern]
fn remove_reminder(name: Option<&str>, tenant: default!(Option<&str>, "''")) -> bool {
    writing(|_| Ok(reminders::remove(limits::id("name", name)?, limits::tenant(tenant)?)))
}

#[pg_extern]
fn preview_reminder(
    name: Option<&str>,
    day: default!(Option<Sql<NaiveDate>>, "null"),
    tenant: default!(Option<&str>, "''"),
    max_rows: default!(Option<i32>, 1000),
) -> TableIterator<
    'static,
    (
        name!(id, String),
        name!(tenant, String),
        name!(recipient, String),
        name!(kind, Option<String>),
        name!(date, Sql<NaiveDate>),
        name!(offset_days, i32),
        name!(occurrence, i32),
        name!(send_at, Option<Sql<Time>>),
        name!(data, Sql<Jsonb>),
    ),
> {
    let planned = reading(|caller| {
        let (name, tenant) = (limits::id("name", name)?, limits::tenant(tenant)?);
        let limit = required("max_rows", max_rows)?;
        reminders::within("max_rows", Some(limit), 1, 100_000)?;
        reminders::preview(name, tenant, Sql::take(day), limit as usize, caller)
    });
    TableIterator::new(planned.into_iter().map(|p| {
        (p.id, p.tenant, p.recipient, p.kind, Sql(p.date), p.offset, p.occurrence, p.at.map(Sql), Sql(p.data))
    }))
}

#[pg_extern(stable)]
fn reminder_catalog(
    source: Option<Sql<Regclass>>,
) -> TableIterator<'static, (name!(name, String), name!(data_type, String), name!(is_date, bool))> {
    let fields = reading(|_| Ok(reminders::catalog(&qualified(source)?)));
    TableIterator::new(fields.into_iter().map(|field| (field.name, field.sql_type, field.is_date)))
}

fn qualified(source: Option<Sql<Regclass>>) -> model::Result<String> {
    required("source", source).map(|source| source.0.name)
}
