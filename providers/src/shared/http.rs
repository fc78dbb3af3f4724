//! HTTP requests with safe settings, and what a reply means when the service has no more to say.

use crate::Outcome;
use chrono::{DateTime, Utc};
use reqwest::header::{CONTENT_TYPE, HeaderValue, RETRY_AFTER};
use reqwest::{Client, ClientBuilder, RequestBuilder, Response, redirect, retry};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::{error::Error, time::Duration};
use url::Url;

pub const JSON: HeaderValue = HeaderValue::from_static("application/json");
const MAX_REPLY_BYTES: usize = 64 * 1024;
const MAX_WAIT: Duration = Duration::from_secs(24 * 60 * 60);

pub fn builder() -> ClientBuilder {
    Client::builder()
        .user_agent(concat!("easy_ping/", env!("CARGO_PKG_VERSION")))
        .redirect(redirect::Policy::none())
        .no_proxy()
}

pub fn build(builder: ClientBuilder) -> Result<Client, String> {
    builder.build().map_err(|error| format!("could not set up HTTP: {}", describe(error)))
}

/// A client for one host.
pub fn client(url: &Url) -> Result<Client, String> {
    build(match url.scheme() {
        // Spared the system's certificates, and the copy of each request that is kept for HTTP/2's retries.
        "http" => builder().tls_certs_only([]).retry(retry::never()),
        _ => builder(),
    })
}

/// `base` with `segments` added to whatever path it has.
pub fn join(base: &Url, segments: &[&str]) -> Url {
    let mut url = base.clone();
    if let Ok(mut path) = url.path_segments_mut() {
        path.pop_if_empty().extend(segments);
    }
    url
}

pub fn to_json(value: &impl Serialize) -> Result<Vec<u8>, Outcome> {
    serde_json::to_vec(value).map_err(|error| Outcome::Rejected(format!("could not write JSON: {error}")))
}

pub fn post_json(client: &Client, url: &Url, body: Vec<u8>) -> RequestBuilder {
    client.post(url.clone()).header(CONTENT_TYPE, JSON).body(body)
}

pub struct Reply {
    pub status: u16,
    pub retry_after: Option<Duration>,
    /// Cut short if it was very long, or the connection broke.
    pub body: Vec<u8>,
}

/// Sends the request. Failing to connect is a fault of the provider; any later failure may pass.
pub fn send(request: RequestBuilder) -> impl Future<Output = Result<Reply, Outcome>> {
    // Not an `async fn`, whose future would keep room for the request until the reply came.
    receive(request.send())
}

async fn receive(pending: impl Future<Output = reqwest::Result<Response>>) -> Result<Reply, Outcome> {
    let mut response = pending.await.map_err(|error| match error {
        _ if error.is_connect() => Outcome::ProviderFault(describe(error)),
        _ if error.is_builder() => Outcome::Rejected(describe(error)),
        _ => Outcome::Retry(describe(error)),
    })?;
    let status = response.status().as_u16();
    let wait = if status < 300 { None } else { response.headers().get(RETRY_AFTER) };
    let retry_after = wait.and_then(|value| parse_wait(value.to_str().ok()?, Utc::now()));
    let mut body = Vec::new();
    while body.len() < MAX_REPLY_BYTES
        && let Ok(Some(chunk)) = response.chunk().await
    {
        body.extend_from_slice(&chunk[..chunk.len().min(MAX_REPLY_BYTES - body.len())]);
    }
    Ok(Reply { status, retry_after, body })
}

impl Reply {
    pub fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }

    /// The body of a success. One that can't be read leaves the result unknown.
    pub fn json<T: DeserializeOwned>(&self) -> Result<T, Outcome> {
        serde_json::from_slice(&self.body).map_err(|_| self.garbled())
    }

    /// The body of a failure, which may have come from a proxy in any form.
    pub fn error<T: DeserializeOwned + Default>(&self) -> T {
        serde_json::from_slice(&self.body).unwrap_or_default()
    }

    pub fn garbled(&self) -> Outcome {
        Outcome::Retry(format!("unreadable reply: {}", self.summary()))
    }

    pub fn summary(&self) -> String {
        match self.body.trim_ascii() {
            [] => format!("HTTP {}", self.status),
            body => format!("HTTP {}: {}", self.status, String::from_utf8_lossy(body)),
        }
    }

    pub fn throttled(&self) -> Outcome {
        Outcome::Throttled(self.retry_after, self.summary())
    }

    pub fn deferred(&self) -> Outcome {
        Outcome::Deferred(self.retry_after, self.summary())
    }

    /// What a failure means by its status alone.
    pub fn failure(&self) -> Outcome {
        match self.status {
            429 => self.throttled(),
            500.. if self.retry_after.is_some() => self.throttled(),
            401..=403 | 407 | 410 => Outcome::ProviderFault(self.summary()),
            // A 404 or 405 is more often a deployment or a wrong URL than a verdict on the message.
            404 | 405 | 408 | 409 | 421 | 423 | 425 => Outcome::Retry(self.summary()),
            400..500 => Outcome::Rejected(self.summary()),
            _ => Outcome::Retry(self.summary()),
        }
    }
}

/// `Retry-After` is a number of seconds or a date.
fn parse_wait(text: &str, now: DateTime<Utc>) -> Option<Duration> {
    let wait = match text.trim().parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok()?,
        Err(_) => (DateTime::parse_from_rfc2822(text).ok()?.to_utc() - now).to_std().ok()?,
    };
    Some(wait.min(MAX_WAIT))
}

/// The error and its causes, without the URL, which may be a secret.
fn describe(error: reqwest::Error) -> String {
    let error = error.without_url();
    let causes = std::iter::successors(Some(&error as &dyn Error), |&cause| cause.source());
    causes.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wait_is_seconds_or_a_date_and_at_most_a_day() {
        let now = "2027-01-02T10:00:00Z".parse().unwrap();
        let seconds = |text| parse_wait(text, now).map(|wait| wait.as_secs_f64());
        assert_eq!(seconds("30"), Some(30.0));
        assert_eq!(seconds("1.5"), Some(1.5));
        assert_eq!(seconds("Sat, 02 Jan 2027 10:02:00 GMT"), Some(120.0));
        assert_eq!(seconds("999999999"), Some(86_400.0));
        for nonsense in ["", "-1", "NaN", "inf", "soon", "Sat, 02 Jan 2027 09:00:00 GMT"] {
            assert_eq!(seconds(nonsense), None, "{nonsense}");
        }
    }
}
