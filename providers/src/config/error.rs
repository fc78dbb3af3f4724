//! Input that was refused, and what to do about it.

use std::fmt;

/// Neither text ever holds a secret.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ConfigError {
    pub message: String,
    pub hint: String,
    /// It is well formed, but too large.
    pub over_limit: bool,
}

impl ConfigError {
    pub(crate) fn new(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { message: message.into(), hint: hint.into(), over_limit: false }
    }

    pub(crate) fn unknown<'a>(what: &str, name: &str, valid: impl IntoIterator<Item = &'a str>) -> Self {
        let valid: Vec<_> = valid.into_iter().collect();
        Self::new(format!("unknown {what} \"{name:.64}\""), format!("Use one of: {}.", valid.join(", ")))
    }
}

impl fmt::Display for ConfigError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for ConfigError {}
