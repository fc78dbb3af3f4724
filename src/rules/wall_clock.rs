//! Times of day as people type them, and the instants that they stand for in a zone.

use chrono::{DateTime, NaiveDateTime, NaiveTime, TimeZone, Utc};
use chrono_tz::{GapInfo, Tz};

/// Takes `09:00`, `9`, `9.30`, `9:30 pm`, `noon` and the like.
pub fn parse_time(typed: &str) -> Result<NaiveTime, String> {
    let text =
        typed.to_lowercase().replace("a.m.", "am").replace("p.m.", "pm").replace('.', ":").replace(' ', "");
    let (digits, half) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let minutes = if digits.contains(':') { "" } else { ":00" };
    let time = match (digits, half) {
        ("", "noon") => NaiveTime::from_hms_opt(12, 0, 0),
        ("", "midnight") | ("24:00", "") => Some(NaiveTime::MIN),
        (_, "") => ["%H:%M", "%H:%M:00"]
            .iter()
            .find_map(|format| NaiveTime::parse_from_str(&format!("{digits}{minutes}"), format).ok()),
        _ => NaiveTime::parse_from_str(&format!("{digits}{minutes}{half}"), "%I:%M%p").ok(),
    };
    time.ok_or_else(|| format!("\"{}\" is not a time of day, such as 09:00 or 9am", typed.trim()))
}

/// When the zone's clocks first show `local`; if they skip it, when they jump past it.
pub fn first_instant(local: NaiveDateTime, zone: Tz) -> Option<DateTime<Utc>> {
    let instant = zone.from_local_datetime(&local).earliest().or_else(|| GapInfo::new(&local, &zone)?.end);
    instant.map(|instant| instant.to_utc())
}

pub fn local(instant: DateTime<Utc>, zone: Tz) -> NaiveDateTime {
    instant.with_timezone(&zone).naive_local()
}
