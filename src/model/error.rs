//! The one error type: an SQLSTATE, the cause and what to do next.

use std::fmt;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    /// 22004
    Null,
    /// 22023
    Invalid,
    /// 23505
    Conflict,
    /// 28000
    Unauthenticated,
    /// 40001, and the lock waits that are as safe to repeat.
    Concurrent,
    /// 42501
    Denied,
    /// 42704
    Unknown,
    /// 54000
    Limit,
    /// 55000
    WrongState,
    /// 38000: Postgres raised it while running a statement for us.
    Failed,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub code: Code,
    pub message: String,
    pub hint: String,
}

impl Error {
    pub fn new(code: Code, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { code, message: message.into(), hint: hint.into() }
    }

    pub fn invalid(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::new(Code::Invalid, message, hint)
    }

    pub fn limit(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::new(Code::Limit, message, hint)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl From<easy_ping_providers::ConfigError> for Error {
    fn from(error: easy_ping_providers::ConfigError) -> Self {
        Self::new(if error.over_limit { Code::Limit } else { Code::Invalid }, error.message, error.hint)
    }
}

/// Refuses a null argument, which would otherwise make the call a silent no-op.
pub fn required<T>(name: &str, value: Option<T>) -> Result<T> {
    value
        .ok_or_else(|| Error::new(Code::Null, format!("{name} is null"), format!("Pass a value for {name}.")))
}
