//! The `date`, `time` and `datetime` filters, on the recipient's clock.

use super::refusal;
use crate::render::scope::Scope;
use chrono::{DateTime, FixedOffset, NaiveDate, NaiveDateTime};
use chrono_tz::Tz;
use minijinja::{Environment, Error, State, Value};
use std::fmt::Write;

const FILTERS: [(&str, &str); 3] =
    [("date", "%-d %b %Y"), ("time", "%H:%M"), ("datetime", "%-d %b %Y, %H:%M")];
const WITH_TIME: [&str; 2] = ["%FT%T%.f", "%FT%R"];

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
    let Some(text) = value.as_str() else {
        let unix = f64::try_from(value.clone()).ok()?;
        // As seconds it would be past the year 5000, so it is JavaScript's milliseconds.
        let seconds = if unix.abs() < 1e11 { unix } else { unix / 1000.0 };
        return Some(DateTime::from_timestamp(seconds as i64, 0)?.into());
    };
    let text = iso(text);
    WITH_TIME.iter().find_map(|format| DateTime::parse_from_str(&text, &format!("{format}%#z")).ok())
}

/// A date, or a time with no zone, is the same for everyone.
fn wall_time(value: &Value) -> Option<NaiveDateTime> {
    let text = iso(value.as_str()?);
    let time = WITH_TIME.iter().find_map(|format| NaiveDateTime::parse_from_str(&text, format).ok());
    time.or_else(|| text.parse::<NaiveDate>().ok().map(NaiveDateTime::from))
}

fn iso(typed: &str) -> String {
    typed.trim().replacen(' ', "T", 1)
}
