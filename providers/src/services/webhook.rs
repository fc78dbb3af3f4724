//! A signed POST for each recipient.

use crate::config::{Config, ConfigError, Secret, Secrets, parse};
use crate::service::{Attempt, Destination, Profile, Sender, Service, ServiceType};
use crate::shared::{http, standard_webhooks::SigningKey};
use crate::{Message, Outcome};
use async_trait::async_trait;
use chrono::{DateTime, Utc};
use reqwest::header::{AUTHORIZATION, CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue};
use reqwest::{Client, Method, Request, RequestBuilder};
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
        let client = http::client(&url)?;
        // reqwest moves a URL's credentials to a header, which need be done only once.
        let blank = client.post(url).build().map_err(|_| "the URL can't be requested")?;
        let authorization = blank.headers().get(AUTHORIZATION).cloned();
        Ok(Box::new(Endpoint { client, url: blank.url().clone(), authorization, key }))
    }
}

struct Endpoint {
    client: Client,
    url: Url,
    authorization: Option<HeaderValue>,
    key: Option<SigningKey>,
}

impl Endpoint {
    fn request(&self, message: &Message) -> Result<RequestBuilder, Outcome> {
        let body = body(message).map_err(|_| Outcome::Rejected("the data is not JSON".into()))?;
        let mut buffer = Uuid::encode_buffer();
        let id = &*message.id.as_hyphenated().encode_lower(&mut buffer);
        let timestamp = HeaderValue::from(Utc::now().timestamp());
        let signature = self.key.as_ref().map(|key| key.sign(id, &timestamp, &body));
        // With room for those that the client adds, so that the map never grows.
        let mut headers = HeaderMap::with_capacity(10);
        headers.insert(CONTENT_TYPE, http::JSON);
        headers.insert(&TIMESTAMP, timestamp);
        headers.extend(self.authorization.clone().map(|credentials| (AUTHORIZATION, credentials)));
        let mut request = Request::new(Method::POST, self.url.clone());
        (*request.headers_mut(), *request.body_mut()) = (headers, Some(body.into()));
        let request = RequestBuilder::from_parts(self.client.clone(), request).header(&ID, id);
        Ok(match signature {
            Some(signature) => request.header(&SIGNATURE, signature),
            None => request,
        })
    }
}

#[async_trait]
impl Sender for Endpoint {
    async fn send(&self, message: &Message) -> Attempt {
        let pending = http::send(self.request(message)?);
        let reply = pending.await?;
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
