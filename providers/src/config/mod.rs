//! Reads a provider's JSON config, one typed key at a time.

mod error;
pub mod parse;
mod secret;

pub use error::ConfigError;
pub use secret::{HIDDEN, Secret, Secrets, env_name, without_credentials};

use secret::{ENV_PREFIX, Source};
use serde_json::Value;
use std::{fmt::Display, ops::RangeInclusive, str::FromStr};
use url::Url;

/// Turns a key's text into its value, or says what was expected.
pub type Parse<T> = fn(&str) -> Result<T, &'static str>;

pub struct Config<'a> {
    pub type_name: &'static str,
    pub values: &'a Value,
    /// Whether to parse secrets at once, as when the config is first set.
    pub check_secrets: bool,
}

impl Config<'_> {
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.values.get(key).filter(|value| !value.is_null())
    }

    pub fn optional<T>(&self, key: &str, parse: Parse<T>) -> Result<Option<T>, ConfigError> {
        let read = |value: &Value| parse(value.as_str().ok_or("a string")?.trim());
        self.get(key).map(read).transpose().map_err(|expected| self.invalid(key, expected))
    }

    pub fn required<T>(&self, key: &str, parse: Parse<T>) -> Result<T, ConfigError> {
        self.optional(key, parse)?.ok_or_else(|| self.missing(key, parse))
    }

    pub fn base_url(&self, default: &str) -> Result<Url, ConfigError> {
        match self.optional("base_url", parse::http_url)? {
            Some(url) => Ok(url),
            None => parse::http_url(default).map_err(|expected| self.invalid("base_url", expected)),
        }
    }

    /// Takes `5` and `"5"` alike.
    pub fn number<T>(&self, key: &str, range: RangeInclusive<T>) -> Result<Option<T>, ConfigError>
    where
        T: FromStr + PartialOrd + Display,
    {
        let Some(value) = self.get(key) else { return Ok(None) };
        let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let number = text.trim().parse().ok().filter(|number| range.contains(number));
        let whole = if "0.5".parse::<T>().is_ok() { "" } else { "whole " };
        let expected = || format!("a {whole}number from {} to {}", range.start(), range.end());
        number.map(Some).ok_or_else(|| self.invalid(key, &expected()))
    }

    pub fn optional_secret<T>(
        &self,
        key: &'static str,
        parse: Parse<T>,
    ) -> Result<Option<Secret<T>>, ConfigError> {
        let Some(value) = self.get(key) else { return Ok(None) };
        let source = match (env_name(value), value) {
            (Some(name), _) if is_our_variable(name) => Source::Env(name.to_owned()),
            (None, Value::String(text)) => Source::Literal(text.clone()),
            _ => {
                return Err(self.invalid(key, &format!("a string or {{\"env\": \"{ENV_PREFIX}...\"}}")));
            }
        };
        // A variable is judged only when sending, so that a migration gives the same result on any server.
        if self.check_secrets && matches!(source, Source::Literal(_)) {
            self.optional(key, parse)?;
        }
        Ok(Some(Secret { key, source, parse }))
    }

    pub fn secret<T>(&self, key: &'static str, parse: Parse<T>) -> Result<Secret<T>, ConfigError> {
        self.optional_secret(key, parse)?.ok_or_else(|| self.missing(key, parse))
    }

    pub fn invalid(&self, key: &str, expected: &str) -> ConfigError {
        ConfigError::new(
            format!("\"{key}\" in the {} config is not valid", self.type_name),
            format!("Set \"{key}\" to {expected}."),
        )
    }

    fn missing<T>(&self, key: &str, parse: Parse<T>) -> ConfigError {
        let expected = parse("").err().unwrap_or("a string");
        let message = format!("the {} config needs \"{key}\"", self.type_name);
        ConfigError { message, ..self.invalid(key, expected) }
    }
}

/// The prefix keeps the rest of the server's environment out of a config's reach.
fn is_our_variable(name: &str) -> bool {
    name.starts_with(ENV_PREFIX) && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}
