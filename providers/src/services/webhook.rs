//! A signed POST for each recipient.

use crate::config::{Config, ConfigError, Secret, Secrets, parse};
use crate::service::{Attempt, Destination, Profile, Sender, Service, ServiceType};
use crate::shared::{http, standard_webhooks::SigningKey};
use crate::{Message, Outcome};
use async_trait::async_trait;
use chrono::{DateTime, Utc};
use reqwest::{Client, header::HeaderName};
use serde::Serialize;
use serde_json::value::RawValue;
use url::Url;
use uuid::Uuid;

pub const TYPE: ServiceType =
    ServiceType { keys: &["url"], secrets: &["secret"], ..ServiceType::new("webhook", build) };

static ID: HeaderName = HeaderName::from_static("webhook-id");
static TIMESTAMP: HeaderName = HeaderName::from_static("webhook-timestamp");
static SIGNATURE: HeaderName = HeaderName::from_static("webhook-signature");

struct Webhook {
    url: Secret<Url>,
    key: Option<Secret<SigningKey>>,
}

fn build(config: &Config) -> Result<Profile, ConfigError> {
    let url = config.secret("url", parse::http_url)?;
    let key = config.optional_secret("secret", SigningKey::parse)?;
    Ok(Profile::new(Webhook { url, key }, "webhook", Destination::Recipient))
}

impl Service for Webhook {
    fn connect(&self, secrets: &mut Secrets) -> Result<Box<dyn Sender>, String> {
        let url = secrets.reveal_url(&self.url)?;
        let key = self.key.as_ref().map(|key| secrets.reveal(key)).transpose()?;
        Ok(Box::new(Endpoint { client: http::client(&url)?, url, key }))
    }
}

struct Endpoint {
    client: Client,
    url: Url,
    key: Option<SigningKey>,
}

#[async_trait]
impl Sender for Endpoint {
    async fn send(&self, message: &Message) -> Attempt {
        let body = body(message).map_err(|_| Outcome::Rejected("the data is not JSON".into()))?;
        let id = message.id.as_hyphenated().to_string();
        let timestamp = Utc::now().timestamp().to_string();
        let signature = self.key.as_ref().map(|key| key.sign(&id, &timestamp, &body));
        let mut request = http::post_json(&self.client, &self.url, body);
        request = request.header(&ID, id).header(&TIMESTAMP, timestamp);
        if let Some(signature) = signature {
            request = request.header(&SIGNATURE, signature);
        }
        let reply = http::send(request).await?;
        if reply.is_success() { Ok(None) } else { Err(reply.failure()) }
    }
}

#[derive(Serialize)]
struct Event<'a> {
    r#type: &'a str,
    timestamp: DateTime<Utc>,
    data: Notification<'a>,
}

#[derive(Serialize)]
struct Notification<'a> {
    id: Uuid,
    tenant: &'a str,
    recipient: &'a str,
    title: &'a str,
    body: &'a str,
    url: Option<&'a str>,
    data: &'a RawValue,
}

fn body(message: &Message) -> serde_json::Result<Vec<u8>> {
    let data = Notification {
        id: message.notification_id,
        tenant: &message.tenant,
        recipient: &message.recipient,
        title: &message.title,
        body: &message.body,
        url: message.url.as_deref(),
        data: serde_json::from_str(if message.data.is_empty() { "{}" } else { &message.data })?,
    };
    let mut body = Vec::with_capacity(384 + message.title.len() + message.body.len() + message.data.len());
    serde_json::to_writer(&mut body, &Event { r#type: &message.kind, timestamp: message.created_at, data })?;
    Ok(body)
}
