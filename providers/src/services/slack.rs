//! Slack: a bot that writes to each recipient, or an incoming webhook for one room.

use crate::config::{Config, ConfigError, Secret, Secrets, parse};
use crate::service::{Attempt, Destination, Format, Profile, Sender, Service, ServiceType};
use crate::shared::{http, text};
use crate::{Message, Outcome};
use async_trait::async_trait;
use reqwest::Client;
use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;

pub const TYPE: ServiceType = ServiceType {
    keys: &["base_url"],
    secrets: &["bot_token", "webhook_url"],
    ..ServiceType::new("slack", build)
};

enum Slack {
    Bot { token: Secret<String>, url: Url },
    Hook(Secret<Url>),
}

fn build(config: &Config) -> Result<Profile, ConfigError> {
    let token = config.optional_secret("bot_token", parse::token)?;
    let url = http::join(&config.base_url("https://slack.com")?, &["api", "chat.postMessage"]);
    let (slack, destination, rate) = match (token, config.optional_secret("webhook_url", parse::http_url)?) {
        (Some(token), None) => (Slack::Bot { token, url }, Destination::Address("slack"), None),
        (None, Some(url)) => (Slack::Hook(url), Destination::Room, Some(1.0)),
        _ => {
            return Err(ConfigError::new(
                "the slack config needs exactly one of \"bot_token\" and \"webhook_url\"",
                "Use bot_token to write to each recipient, or webhook_url to write to one room.",
            ));
        }
    };
    Ok(Profile { format: Format::Slack, rate, concurrency: 4, ..Profile::new(slack, "slack", destination) })
}

impl Service for Slack {
    fn connect(&self, secrets: &mut Secrets) -> Result<Box<dyn Sender>, String> {
        Ok(match self {
            Self::Bot { token, url } => {
                Box::new(Bot { token: secrets.reveal(token)?, client: http::client(url)?, url: url.clone() })
            }
            Self::Hook(url) => {
                let url = secrets.reveal_url(url)?;
                Box::new(Hook { client: http::client(&url)?, url })
            }
        })
    }
}

fn post(message: &Message) -> Value {
    let link = |url: &str| {
        format!("<{}>", url.replace('&', "&amp;").replace('<', "%3C").replace('>', "%3E").replace('|', "%7C"))
    };
    // Unfurling would make Slack fetch links that may work only once.
    json!({ "text": text::compose(message, link), "unfurl_links": false, "unfurl_media": false })
}

struct Hook {
    client: Client,
    url: Url,
}

#[async_trait]
impl Sender for Hook {
    async fn send(&self, message: &Message) -> Attempt {
        let reply =
            http::send(http::post_json(&self.client, &self.url, http::to_json(&post(message))?)).await?;
        match (reply.status, reply.body.trim_ascii()) {
            (200, b"ok") => Ok(None),
            (200, _) => Err(reply.garbled()),
            (404, _) | (_, b"invalid_token") => Err(Outcome::ProviderFault(reply.summary())),
            _ => Err(reply.failure()),
        }
    }
}

struct Bot {
    client: Client,
    url: Url,
    token: String,
}

#[derive(Deserialize)]
struct Posted {
    ok: bool,
    ts: Option<String>,
    error: Option<String>,
}

#[async_trait]
impl Sender for Bot {
    async fn send(&self, message: &Message) -> Attempt {
        let mut post = post(message);
        post["channel"] = message.address.as_str().into();
        let request = http::post_json(&self.client, &self.url, http::to_json(&post)?);
        let reply = http::send(request.bearer_auth(&self.token)).await?;
        if !reply.is_success() {
            return Err(reply.failure());
        }
        let posted: Posted = reply.json()?;
        if posted.ok {
            return Ok(posted.ts);
        }
        let error = posted.error.ok_or_else(|| reply.garbled())?;
        Err(match error.as_str() {
            "ratelimited" | "rate_limited" => reply.throttled(),
            "channel_not_found" | "is_archived" | "not_in_channel" => Outcome::BadAddress(error),
            "invalid_auth"
            | "not_authed"
            | "token_revoked"
            | "token_expired"
            | "account_inactive"
            | "missing_scope"
            | "not_allowed_token_type" => Outcome::ProviderFault(error),
            "service_unavailable" | "internal_error" | "fatal_error" | "request_timeout" => {
                Outcome::Retry(error)
            }
            _ => Outcome::Rejected(error),
        })
    }
}
