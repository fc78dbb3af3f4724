//! Values that stay out of views and logs, and may live in the server's environment.

use super::Parse;
use serde_json::Value;
use url::Url;

pub const ENV_PREFIX: &str = "EASY_PING_";
pub const HIDDEN: &str = "[redacted]";

#[derive(Clone)]
pub enum Source {
    Literal(String),
    Env(String),
}

/// Parsed only when needed, so that reading a config never pays for checking an RSA key.
#[derive(Clone)]
pub struct Secret<T> {
    pub(super) key: &'static str,
    pub(super) source: Source,
    pub(super) parse: Parse<T>,
}

impl<T> Secret<T> {
    fn text(&self) -> Result<String, String> {
        match &self.source {
            Source::Literal(text) => Ok(text.trim().to_owned()),
            Source::Env(name) => std::env::var(name).map(|text| text.trim().to_owned()).map_err(|_| {
                format!(
                    "\"{}\" names {name}, which is not set in the Postgres server's environment",
                    self.key
                )
            }),
        }
    }

    pub fn value(&self) -> Result<T, String> {
        (self.parse)(&self.text()?).map_err(|expected| match &self.source {
            Source::Literal(_) => format!("\"{}\" is not {expected}", self.key),
            Source::Env(name) => format!("\"{}\" names {name}, which is not {expected}", self.key),
        })
    }
}

/// The secrets that a sender holds, which are struck from whatever its service answers.
#[derive(Default)]
pub struct Secrets(pub Vec<String>);

impl Secrets {
    pub fn reveal<T>(&mut self, secret: &Secret<T>) -> Result<T, String> {
        self.0.push(secret.text()?);
        secret.value()
    }

    /// For a URL that is itself the credential: an error page may quote just a part of it.
    pub fn reveal_url(&mut self, secret: &Secret<Url>) -> Result<Url, String> {
        let url = self.reveal(secret)?;
        self.0
            .extend([Some(url.path()), url.query(), url.password()].into_iter().flatten().map(str::to_owned));
        Ok(url)
    }
}

/// The variable's name, if `value` is `{"env": name}`.
pub fn env_name(value: &Value) -> Option<&str> {
    value.as_object().filter(|object| object.len() == 1)?.get("env")?.as_str()
}

/// `url` without the parts in which credentials travel.
pub fn without_credentials(mut url: Url) -> Url {
    let is_http = url.scheme().starts_with("http");
    // These fail only for a URL with no host, which has no login either.
    if url.password().is_some() {
        url.set_password(Some("redacted")).ok();
    } else if !url.username().is_empty() {
        url.set_username("redacted").ok();
    }
    if is_http && url.query().is_some() {
        url.set_query(Some("redacted"));
    }
    url
}
