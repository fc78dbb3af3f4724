//! What a settings page shows before a reminder runs: what a source offers, and who a day would reach.

use super::open_row::VARIABLES;
use super::rule;
use super::scan::Scan;
use super::source::{self, Source};
use crate::model::{Code, Error, Result, Time};
use crate::pg::{self, Jsonb, Role, sql};
use crate::rules::wall_clock::local;
use crate::sources::row;
use chrono::{Datelike, NaiveDate};
use chrono_tz::Tz;

pub struct Field {
    pub name: String,
    pub sql_type: String,
    pub is_date: bool,
}

/// The variables that a source gives its templates.
pub fn catalog(source: &str) -> Vec<Field> {
    let data = source::columns(source).into_iter().filter(|column| row::argument(&column.name).is_none());
    let own = VARIABLES.map(|(name, sql_type)| Field {
        name: format!("reminder.{name}"),
        sql_type: sql_type.into(),
        is_date: false,
    });
    data.map(|c| Field { name: c.name, sql_type: c.sql_type, is_date: c.zoned.is_some() })
        .chain(own)
        .collect()
}

pub struct Planned {
    pub id: String,
    pub tenant: String,
    pub recipient: String,
    pub kind: Option<String>,
    pub date: NaiveDate,
    pub offset: i32,
    pub occurrence: i32,
    pub at: Option<Time>,
    pub data: Jsonb,
}

/// The first `limit` items that fall on `day`, by default today, going by the rows as they are now.
pub fn preview(
    name: &str,
    tenant: &str,
    day: Option<NaiveDate>,
    limit: usize,
    caller: Role,
) -> Result<Vec<Planned>> {
    let stored = rule::find(name, tenant).ok_or_else(|| {
        Error::new(Code::Unknown, format!("there is no reminder named \"{name}\""), "See notify.reminders.")
    })?;
    let (rule, source) = (&stored.rule, Source::open(stored.clone())?);
    // It runs as the definer, so it must not become a way to read what the caller can't.
    if pg::query_one(sql!("sources/reminders", "readable"), &[&caller.0, &rule.source]) != Some(true) {
        let message = format!("role \"{}\" may not read {}", caller.name(), rule.source);
        return Err(Error::new(
            Code::Denied,
            message,
            format!("Have its owner run GRANT SELECT ON {}.", rule.source),
        ));
    }
    let day = day.unwrap_or_else(|| local(pg::clock::now(), rule.zone.unwrap_or(Tz::UTC)).date());
    if !(1900..=9000).contains(&day.year()) {
        return Err(Error::invalid("day is not between the years 1900 and 9000", "Pass a real date."));
    }
    let (mut scan, mut planned) = (Scan::new(source, day..=day), Vec::new());
    while planned.len() < limit
        && let Some(rows) = scan.step()?
    {
        for row in rows.into_iter().filter(|row| tenant.is_empty() || row.tenant == tenant) {
            let offset = (day - row.date).num_days();
            let Some(occurrence) = rule.cadence.between(offset, offset).pop() else { continue };
            let item = row.item(occurrence, day, rule);
            planned.push(Planned {
                kind: row::text(&item.arguments, "kind"),
                offset: occurrence.offset as i32,
                occurrence: occurrence.number as i32,
                at: row.time(occurrence, rule),
                data: Jsonb::parse(row::raw(&item.data).get()),
                id: row.id,
                tenant: row.tenant,
                recipient: row.recipient,
                date: row.date,
            });
        }
    }
    planned.truncate(limit);
    Ok(planned)
}
