//! The `date`, `time` and `datetime` filters, on the recipient's clock.

use super::refusal;
use crate::render::scope::Scope;
use chrono::{DateTime, FixedOffset, NaiveDate, NaiveDateTime};
use chrono_tz::Tz;
use minijinja::{Environment, Error, State, Value};
use std::fmt::Write;

const FILTERS: [(&str, &str); 3] =
    [("date", "%-d %b %Y"), ("time", "%H:%M"), ("datetime", "%-d %b %Y, %H:%M")];

pub fn is_filter(name: &str) -> bool {
    FILTERS.iter().any(|(known, _)| *known == name)
}

pub fn install(env: &mut Environment) {
    for (name, usual) in FILTERS {
        env.add_filter(name, move |state: &State, value: &Value, format: Option<&str>| {
            show(state, value, format.unwrap_or(usual))
        });
    }
}

fn show(state: &State, value: &Value, format: &str) -> Result<Value, Error> {
    if value.is_undefined() || value.is_none() {
        return Ok(value.clone());
    }
    state.consume_fuel(format.len() as u64)?;
    let zone = Scope::of(state).map_or(Tz::UTC, |scope| scope.zone);
    let mut text = String::new();
    let written = match (instant(value), wall_time(value)) {
        (Some(instant), _) => write!(text, "{}", instant.with_timezone(&zone).format(format)),
        (_, Some(wall_time)) => write!(text, "{}", wall_time.format(format)),
        _ => return Err(refusal("a date must be like 2027-03-14 or 2027-03-14T09:00:00Z, or Unix seconds")),
    };
    written.map(|()| text.into()).map_err(|_| refusal("the date format has a % code that doesn't apply"))
}

fn instant(value: &Value) -> Option<DateTime<FixedOffset>> {
    match value.as_str() {
        Some(text) => text.parse().or_else(|_| DateTime::parse_from_str(text, "%F %T%.f%#z")).ok(),
        None => Some(DateTime::from_timestamp(f64::try_from(value.clone()).ok()? as i64, 0)?.into()),
    }
}

/// A date, or a time with no zone, is the same for everyone.
fn wall_time(value: &Value) -> Option<NaiveDateTime> {
    let text = value.as_str()?.trim().replacen(' ', "T", 1);
    text.parse().or_else(|_| text.parse::<NaiveDate>().map(NaiveDateTime::from)).ok()
}
