//! Pushes to Apple devices, over HTTP/2 with a signed token.

use crate::config::{Config, ConfigError, Secret, Secrets, parse};
use crate::service::{Attempt, Destination, Profile, Sender, Service, ServiceType};
use crate::shared::{http, push};
use crate::{Message, Outcome};
use async_trait::async_trait;
use chrono::Utc;
use jsonwebtoken::{Algorithm, EncodingKey, Header};
use reqwest::Client;
use serde::Deserialize;
use serde_json::json;
use tokio::sync::Mutex;
use url::Url;

pub const TYPE: ServiceType = ServiceType {
    keys: &["team_id", "key_id", "topic", "base_url"],
    secrets: &["private_key"],
    parse_device: Some(push::parse_token),
    ..ServiceType::new("apns", build)
};

const MAX_PAYLOAD_BYTES: usize = 4096;
/// Apple refuses a token that is renewed within 20 minutes, or kept past 60.
const TOKEN_SECONDS: i64 = 40 * 60;

#[derive(Clone)]
struct Apns {
    base_url: Url,
    team_id: String,
    key_id: String,
    topic: String,
    key: Secret<EncodingKey>,
}

fn build(config: &Config) -> Result<Profile, ConfigError> {
    let apns = Apns {
        team_id: config.required("team_id", parse::token)?,
        key_id: config.required("key_id", parse::token)?,
        topic: config.required("topic", parse::token)?,
        key: config.secret("private_key", private_key)?,
        base_url: config.base_url("https://api.push.apple.com")?,
    };
    Ok(Profile::new(apns, "push", Destination::Device(TYPE.name)))
}

fn private_key(pem: &str) -> Result<EncodingKey, &'static str> {
    EncodingKey::from_ec_pem(pem.as_bytes())
        .ok()
        .filter(|key| jsonwebtoken::encode(&Header::new(Algorithm::ES256), &json!({}), key).is_ok())
        .ok_or("the text of the .p8 file from Apple")
}

impl Service for Apns {
    fn connect(&self, secrets: &mut Secrets) -> Result<Box<dyn Sender>, String> {
        let key = secrets.reveal(&self.key)?;
        let client = http::build(http::builder().http2_prior_knowledge())?;
        Ok(Box::new(Api { client, key, app: self.clone(), token: Mutex::default() }))
    }
}

struct Api {
    client: Client,
    key: EncodingKey,
    app: Apns,
    /// With the time that it was issued.
    token: Mutex<Option<(String, i64)>>,
}

#[derive(Default, Deserialize)]
struct ApiError {
    reason: String,
}

impl Api {
    async fn token(&self, now: i64) -> Result<String, Outcome> {
        let mut cached = self.token.lock().await;
        if let Some((token, _)) = cached.as_ref().filter(|(_, at)| (0..TOKEN_SECONDS).contains(&(now - at))) {
            return Ok(token.clone());
        }
        let header = Header { kid: Some(self.app.key_id.clone()), ..Header::new(Algorithm::ES256) };
        let token = push::sign_jwt(&header, &json!({ "iss": self.app.team_id, "iat": now }), &self.key)?;
        Ok(cached.insert((token, now)).0.clone())
    }
}

#[async_trait]
impl Sender for Api {
    async fn send(&self, message: &Message) -> Attempt {
        let url = http::join(&self.app.base_url, &["3", "device", &push::device_token(message)?]);
        let payload = push::fit_json(message, MAX_PAYLOAD_BYTES, |push| {
            let aps = json!({ "alert": { "title": push.title, "body": push.body }, "sound": "default" });
            json!({ "aps": aps, "id": push.id, "kind": push.kind, "url": push.url })
        })?;
        let (id, now) = (message.id.to_string(), Utc::now().timestamp());
        let request = http::post_json(&self.client, &url, payload)
            .bearer_auth(self.token(now).await?)
            .header("apns-topic", &self.app.topic)
            .header("apns-push-type", "alert")
            .header("apns-expiration", now + i64::from(push::TTL_SECONDS))
            .header("apns-id", &id)
            // A retry replaces the first copy on the device.
            .header("apns-collapse-id", &id);
        let reply = http::send(request).await?;
        Err(match (reply.status, reply.error::<ApiError>().reason.as_str()) {
            (200, _) if reply.body.is_empty() => return Ok(Some(id)),
            (200, _) => reply.garbled(),
            // `BadDeviceToken` is only rejected: every token gets it when `base_url` is the wrong environment.
            (410, _) => Outcome::BadAddress(reply.summary()),
            (_, "BadTopic" | "TopicDisallowed") => Outcome::ProviderFault(reply.summary()),
            (429, "TooManyRequests") => reply.deferred(),
            (403, "ExpiredProviderToken") => {
                self.token.lock().await.take();
                Outcome::ProviderFault(reply.summary())
            }
            _ => reply.failure(),
        })
    }
}
