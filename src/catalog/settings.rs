//! The database's own settings.

use super::typed;
use crate::model::{Error, Result, limits};
use crate::pg::{self, cache::Cache, sql};
use chrono::TimeDelta;
use std::rc::Rc;
use url::Url;

const PUBLIC_URL: &str = "public_url";
const INBOX_RETENTION: &str = "inbox_retention";
const LOG_RETENTION: &str = "log_retention";
const UNSUBSCRIBE_LIFETIME: &str = "unsubscribe_lifetime";
const NAMES: [&str; 4] = [PUBLIC_URL, INBOX_RETENTION, LOG_RETENTION, UNSUBSCRIBE_LIFETIME];

#[derive(Default)]
pub struct Settings {
    /// Where the gateway is, with no slash at the end.
    pub public_url: Option<String>,
    pub inbox_retention: Option<TimeDelta>,
    pub log_retention: TimeDelta,
    pub unsubscribe_lifetime: TimeDelta,
}

impl Settings {
    pub(super) fn unsubscribe_url(&self, token: &str) -> Option<String> {
        self.public_url.as_ref().map(|base| format!("{base}/unsubscribe?token={token}"))
    }
}

pub fn get() -> Rc<Settings> {
    thread_local! {
        static CACHE: Cache<(), Rc<Settings>> = Cache::default();
    }
    let load = || {
        let mut settings = Settings::default();
        pg::read(sql!("catalog/settings", "load"), &[], |row| match row.get::<String>("name").as_str() {
            PUBLIC_URL => settings.public_url = row.get("url"),
            INBOX_RETENTION => settings.inbox_retention = row.get("duration"),
            LOG_RETENTION => settings.log_retention = row.get("duration"),
            _ => settings.unsubscribe_lifetime = row.get("duration"),
        });
        Rc::new(settings)
    };
    CACHE.with(|cache| cache.get(&(), load))
}

/// No value puts the default back. Returns whether anything changed.
pub fn set(name: &str, value: Option<&str>) -> Result<bool> {
    let Some(name) = NAMES.into_iter().find(|known| name.trim().eq_ignore_ascii_case(known)) else {
        let hint = format!("Use one of: {}.", NAMES.join(", "));
        return Err(Error::invalid(format!("setting \"{name:.60}\" is not known"), hint));
    };
    let Some(value) = value else { return Ok(pg::execute(sql!("catalog/settings", "remove"), &[&name]) > 0) };
    let value = limits::short(name, value.trim())?;
    let (url, duration) = match name {
        PUBLIC_URL => (Some(public_url(value)?), None),
        UNSUBSCRIBE_LIFETIME => (None, Some(duration(name, value, 90)?)),
        _ => (None, Some(duration(name, value, 36_525)?)),
    };
    Ok(pg::execute(sql!("catalog/settings", "set"), &[&name, &url, &duration]) > 0)
}

fn public_url(typed: &str) -> Result<String> {
    let is_plain = |url: &Url| {
        let extras =
            url.query().or(url.fragment()).or(url.password()).is_some() || !url.username().is_empty();
        matches!(url.scheme(), "http" | "https") && !extras
    };
    let url = Url::parse(typed).ok().filter(is_plain).ok_or_else(|| {
        let message = "public_url is not an http or https URL without a login, query or fragment";
        Error::invalid(
            message,
            "Give the address at which people reach the gateway, like https://notify.acme.com.",
        )
    })?;
    Ok(url.as_str().trim_end_matches('/').into())
}

fn duration<'a>(name: &str, typed: &'a str, most_days: i64) -> Result<&'a str> {
    let parse = || pg::transaction::attempt(|| Ok(pg::query_one("select $1::interval", &[&typed])));
    // Postgres would read 90 as seconds, and a retention that short erases everything.
    let Some(length) = typed.parse::<f64>().is_err().then(parse).and_then(|parsed| parsed.ok()?) else {
        let message = format!("{name} \"{typed}\" is not an interval with a unit");
        return Err(Error::invalid(message, "Write it like '30 days', or pass null for the default."));
    };
    typed::positive_span(name, length, most_days).map(|_| typed)
}
