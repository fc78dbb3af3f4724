//! Tokens that name a recipient to the gateway. They expire by real time, as the gateway counts it.

use super::{sealed, typed};
use crate::model::{Result, Time};
use crate::pg;
use chrono::TimeDelta;
use serde::{Deserialize, Serialize};

const PURPOSE: &str = "recipient token";
const PREFIX: &str = "ep_";
const MOST_DAYS: i64 = 366;

#[derive(Serialize, Deserialize)]
pub struct Bearer {
    pub recipient: String,
    pub tenant: String,
    pub app: Option<String>,
    #[serde(with = "chrono::serde::ts_microseconds")]
    pub expires_at: Time,
}

pub fn issue(recipient: &str, tenant: &str, app: Option<&str>, ttl: TimeDelta) -> Result<String> {
    let expires_at = pg::clock::real() + typed::positive_span("ttl", ttl, MOST_DAYS)?;
    let bearer =
        Bearer { recipient: recipient.into(), tenant: tenant.into(), app: app.map(Into::into), expires_at };
    Ok(format!("{PREFIX}{}", sealed::seal(PURPOSE, &bearer)))
}

pub fn verify(token: &str) -> Option<Bearer> {
    sealed::open::<Bearer>(PURPOSE, token.strip_prefix(PREFIX)?)
        .filter(|bearer| bearer.expires_at > pg::clock::real())
}
