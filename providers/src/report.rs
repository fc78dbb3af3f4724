//! What a service tells us later about a message that it accepted.

use chrono::{DateTime, Utc};
use std::collections::HashMap;

/// A request from the service to us.
pub struct Callback<'a> {
    pub url: &'a str,
    /// Names are in lower case.
    pub headers: &'a HashMap<String, String>,
    pub body: &'a [u8],
    pub now: DateTime<Utc>,
}

impl Callback<'_> {
    /// A header that the signature depends on.
    pub fn signed_header(&self, name: &str) -> Result<&str, CallbackError> {
        self.headers.get(name).map(String::as_str).ok_or(CallbackError::BadSignature)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    pub provider_message_id: String,
    pub status: ReportStatus,
    /// The address, if nothing more should be sent to it.
    pub suppress: Option<String>,
    /// Safe to store and log.
    pub detail: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReportStatus {
    Delivered,
    Bounced,
    Failed,
    Complained,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallbackError {
    /// The service makes no callbacks, or there is no secret to check them with.
    Unsupported,
    BadSignature,
    Malformed,
}
