//! Reads a reminder's view, as its definer, and always by a range of dates so that an index serves.

use super::open_row::OpenRow;
use super::rule::Stored;
use crate::catalog::recipients;
use crate::model::{Code, Error, Result};
use crate::pg::{self, Param, Role, sql, transaction};
use crate::rules::wall_clock;
use crate::sources::row::{self, SourceRow};
use chrono::{NaiveDate, TimeDelta};
use chrono_tz::Tz;
use pgrx::spi::quote_identifier;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::rc::Rc;

/// Columns that would overwrite what a reminder sets.
const RESERVED: [&str; 4] =
    ["reminder", "notify_origin_system", "notify_origin_scope", "notify_origin_subject"];

/// The most that is read at once. It leaves one row room for 10 MiB of attachments in base64.
pub const ROWS_BYTES: i64 = 16 << 20;

pub type Dates = RangeInclusive<NaiveDate>;
/// A row's id and recipient.
pub type Key = (String, String);

pub struct Column {
    pub name: String,
    pub sql_type: String,
    /// None unless it holds dates; true when the day depends on the zone.
    pub zoned: Option<bool>,
}

pub fn columns(source: &str) -> Vec<Column> {
    pg::query(sql!("sources/reminders", "columns"), &[&source], |row| Column {
        name: row.get("name"),
        sql_type: row.get("type"),
        zoned: row.get("zoned"),
    })
}

pub struct Source {
    pub stored: Rc<Stored>,
    pub date_column: String,
    zoned: bool,
    owner: Role,
    columns: Vec<Column>,
}

impl Source {
    pub fn open(stored: Rc<Stored>) -> Result<Source> {
        let (rule, columns) = (&stored.rule, columns(&stored.rule.source));
        let owner =
            pg::query_one("select relowner from pg_class where oid = to_regclass($1)", &[&rule.source]);
        let Some(owner) = owner.map(Role) else {
            let message = format!("its source {} does not exist", rule.source);
            return Err(Error::new(Code::Unknown, message, "Create it, or define the reminder on another."));
        };
        let names: Vec<_> = columns.iter().map(|column| column.name.clone()).collect();
        row::check_columns(&names, &["id", "recipient", "kind"][..if rule.kind.is_some() { 2 } else { 3 }])?;
        if let Some(name) = names.iter().find(|name| RESERVED.contains(&name.as_str())) {
            return Err(Error::invalid(format!("a reminder sets \"{name}\" itself"), "Rename that column."));
        }
        let dates = || {
            columns.iter().filter(|column| column.zoned.is_some() && row::argument(&column.name).is_none())
        };
        let date = dates().find(|column| column.name == rule.date_column);
        let date =
            date.or_else(|| dates().find(|column| column.name == rule.date_column.trim().to_lowercase()));
        let date = date.ok_or_else(|| {
            let choices: Vec<_> = dates().map(|column| &*column.name).collect();
            Error::invalid(
                format!(
                    "date_column \"{}\" is not a date or timestamp column of {}",
                    rule.date_column, rule.source
                ),
                if choices.is_empty() {
                    "Add one.".into()
                } else {
                    format!("Use one of: {}.", choices.join(", "))
                },
            )
        })?;
        Ok(Source { date_column: date.name.clone(), zoned: date.zoned == Some(true), owner, stored, columns })
    }

    /// That the definer can read it.
    pub fn check(&self) -> Result<()> {
        let never = NaiveDate::default()..=NaiveDate::default();
        transaction::attempt(|| self.rows(&never, &[])).map(drop).map_err(|error| {
            let hint = "The role that defines a reminder must be able to select all of its source.";
            Error::new(error.code, format!("source: {error}"), hint)
        })
    }

    /// The dates to ask for, to get every row that falls within `dates` on its recipient's calendar.
    pub fn widen(&self, dates: Dates) -> Dates {
        let margin = TimeDelta::days(self.zoned.into());
        *dates.start() - margin..=*dates.end() + margin
    }

    pub fn first_date(&self, dates: &Dates) -> Result<Option<NaiveDate>> {
        Ok(self.select(sql!("sources/reminders", "first_date"), dates, &[], |row| row.at(0))?.pop().flatten())
    }

    /// In order, from the one that follows `after`.
    pub fn keys(&self, dates: &Dates, after: Option<&Key>, limit: usize) -> Result<Vec<Key>> {
        let (id, recipient) = after.map(|(id, recipient)| (id, recipient)).unzip();
        let params: [&dyn Param; 3] = [&id, &recipient, &(limit as i64)];
        self.select(sql!("sources/reminders", "keys"), dates, &params, |row| (row.at(0), row.at(1)))
    }

    /// None if they come to more than `ROWS_BYTES`.
    pub fn rows(&self, dates: &Dates, keys: &[Key]) -> Result<Option<Vec<OpenRow>>> {
        let (ids, people): (Vec<&str>, Vec<&str>) = keys.iter().map(|(id, to)| (&**id, &**to)).unzip();
        let found: Vec<Option<String>> =
            self.select(sql!("sources/reminders", "rows"), dates, &[&ids, &people, &ROWS_BYTES], |r| {
                r.at(0)
            })?;
        let mut by_tenant = BTreeMap::<String, Vec<SourceRow>>::new();
        for json in found {
            let Some(json) = json else { return Ok(None) };
            let row = SourceRow::parse(&json)?;
            let tenant =
                row::text(&row.arguments, "tenant").unwrap_or_else(|| self.stored.rule.tenant.clone());
            by_tenant.entry(tenant).or_default().push(row);
        }
        let mut open = Vec::new();
        for (tenant, rows) in by_tenant {
            let people: Vec<_> =
                rows.iter().map(|r| row::text(&r.arguments, "recipient").unwrap_or_default()).collect();
            let profiles = recipients::load(&tenant, &people.iter().map(String::as_str).collect::<Vec<_>>())?;
            open.extend(rows.into_iter().zip(people).zip(profiles).filter_map(
                |((row, recipient), profile)| {
                    let zone = profile.person.timezone.or(self.stored.rule.zone).unwrap_or(Tz::UTC);
                    let (id, date) = (row::text(&row.data, "id")?, self.civil_date(&row, zone)?);
                    Some(OpenRow { id, recipient, tenant: tenant.clone(), date, zone, row })
                },
            ));
        }
        Ok(Some(open))
    }

    fn civil_date(&self, row: &SourceRow, zone: Tz) -> Option<NaiveDate> {
        let text = row::text(&row.data, &self.date_column)?;
        if self.zoned {
            Some(wall_clock::local(text.parse().ok()?, zone).date())
        } else {
            text.get(..10)?.parse().ok()
        }
    }

    fn select<T>(
        &self,
        sql: &str,
        dates: &Dates,
        more: &[&dyn Param],
        each: fn(&pg::Row) -> T,
    ) -> Result<Vec<T>> {
        let Stored { rule, overridden, .. } = &*self.stored;
        let column = |name| self.columns.iter().find(|column| column.name == name);
        let date = quote_identifier(&self.date_column);
        let in_utc = if self.zoned { "at time zone 'UTC'" } else { "" };
        let mut within =
            format!("s.{date} >= $1::timestamp {in_utc} and s.{date} < ($2 + 1)::timestamp {in_utc}");
        if column("tenant").is_some() {
            within += " and (s.tenant::text = $3 or $3 = '' and coalesce(s.tenant::text, '') <> all ($4))";
        }
        if column("withdrawn").is_some() {
            within += " and s.withdrawn is not true";
        }
        let id_type = column("id").map_or("text", |id| &id.sql_type);
        let sql = fill(
            sql,
            &[
                ("source", &rule.source),
                ("date", &date),
                ("in_utc", in_utc),
                ("within", &within),
                ("id_type", id_type),
            ],
        );
        let params: [&dyn Param; 4] = [dates.start(), dates.end(), &rule.tenant, overridden];
        rule.definer.run_on(self.owner, || pg::unplanned(&sql, &[&params, more].concat(), each))
    }
}

/// In one pass, so that braces in a name stay as they are.
fn fill(sql: &str, blanks: &[(&str, &str)]) -> String {
    let value = |name| blanks.iter().find(|blank| blank.0 == name).map(|blank| blank.1);
    sql.split(['{', '}']).map(|piece| value(piece).unwrap_or(piece)).collect()
}
