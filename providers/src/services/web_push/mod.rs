//! Pushes to browsers (RFC 8030), encrypted for each one (RFC 8291) and signed as ours (RFC 8292).

mod encryption;
mod public_network;
mod subscription;
mod vapid;

use crate::config::{Config, ConfigError, Secret, Secrets, parse};
use crate::service::{Attempt, Destination, Profile, Sender, Service, ServiceType};
use crate::shared::{http, push};
use crate::{Message, Outcome};
use async_trait::async_trait;
use p256::SecretKey;
use reqwest::header::{AUTHORIZATION, CONTENT_ENCODING, CONTENT_TYPE};
use reqwest::{Client, RequestBuilder};
use serde_json::Value;
use subscription::Subscription;
use url::Origin;
use vapid::Vapid;

pub const TYPE: ServiceType = ServiceType {
    keys: &["subject", "allowed_origins"],
    secrets: &["private_key"],
    complete: supply_key,
    parse_device: Some(subscription::parse_device),
    ..ServiceType::new("web_push", build)
};

/// What is left, once encrypted and padded, of the smallest limit: that of Firefox on Android.
const MAX_PAYLOAD_BYTES: usize = 2559;

struct WebPush {
    subject: String,
    key: Secret<SecretKey>,
    allowed_origins: Option<Vec<Origin>>,
}

/// Subscriptions are tied to the key, so the previous one is kept.
fn supply_key(config: &mut Value, previous: Option<&Value>) {
    if config["private_key"].is_null() {
        let kept = previous.and_then(|previous| previous.get("private_key")).filter(|key| !key.is_null());
        config["private_key"] = kept.cloned().unwrap_or_else(|| vapid::new_private_key().into());
    }
}

fn build(config: &Config) -> Result<Profile, ConfigError> {
    let invalid =
        || config.invalid("allowed_origins", "an array of origins, like [\"https://push.acme.com\"]");
    let web_push = WebPush {
        subject: config.required("subject", vapid::subject)?,
        key: config.secret("private_key", vapid::private_key)?,
        allowed_origins: config
            .get("allowed_origins")
            .map(|list| origins(list).ok_or_else(invalid))
            .transpose()?,
    };
    Ok(Profile::new(web_push, "push", Destination::Device(TYPE.name)))
}

fn origins(list: &Value) -> Option<Vec<Origin>> {
    let origin = |text: &Value| {
        parse::http_url(text.as_str()?).ok().filter(|url| url.path() == "/").map(|url| url.origin())
    };
    list.as_array()?.iter().map(origin).collect()
}

impl Service for WebPush {
    fn connect(&self, secrets: &mut Secrets) -> Result<Box<dyn Sender>, String> {
        let key = secrets.reveal(&self.key)?;
        Ok(Box::new(Pusher::new(&key, self.subject.clone(), self.allowed_origins.clone())?))
    }

    fn public_key(&self) -> Option<String> {
        self.key.value().ok().map(|key| vapid::public_key(&key))
    }

    fn allowed_origins(&self) -> Option<&[Origin]> {
        self.allowed_origins.as_deref()
    }
}

/// Public so that the benchmark can build requests without sending them.
pub struct Pusher {
    client: Client,
    vapid: Vapid,
    allowed_origins: Option<Vec<Origin>>,
}

impl Pusher {
    pub fn new(
        key: &SecretKey,
        subject: String,
        allowed_origins: Option<Vec<Origin>>,
    ) -> Result<Self, String> {
        let builder = match allowed_origins {
            Some(_) => http::builder(),
            None => http::builder().dns_resolver(public_network::Resolver),
        };
        Ok(Self { client: http::build(builder)?, vapid: Vapid::new(key, subject)?, allowed_origins })
    }

    pub fn request(&self, message: &Message) -> Result<RequestBuilder, Outcome> {
        let subscription = Subscription::of(message)?;
        // The config may change again, so the subscription is kept.
        subscription
            .check_endpoint(self.allowed_origins.as_deref())
            .map_err(|error| Outcome::Rejected(error.message))?;
        let payload = push::fit(message, MAX_PAYLOAD_BYTES, |push| http::to_json(push))?;
        let body = encryption::encrypt(&subscription.p256dh, &subscription.auth, &payload)
            .map_err(|error| Outcome::Rejected(format!("could not encrypt the push: {error}")))?;
        let authorization = self.vapid.authorization(subscription.endpoint.origin())?;
        Ok(self
            .client
            .post(subscription.endpoint)
            .header(AUTHORIZATION, authorization)
            .header(CONTENT_ENCODING, "aes128gcm")
            .header(CONTENT_TYPE, "application/octet-stream")
            .header("ttl", push::TTL_SECONDS)
            .header("urgency", if message.urgent { "high" } else { "normal" })
            .body(body))
    }
}

#[async_trait]
impl Sender for Pusher {
    /// The browser chose the host, so nothing that it does may pause or slow the provider as a whole.
    async fn send(&self, message: &Message) -> Attempt {
        let reply = http::send(self.request(message)?).await.map_err(|failure| match failure {
            Outcome::ProviderFault(reason) => Outcome::Retry(reason),
            other => other,
        })?;
        match reply.status {
            200..300 => Ok(None),
            404 | 410 => Err(Outcome::BadAddress(reply.summary())),
            // Microsoft's service throttles with a 406.
            406 | 429 => Err(reply.deferred()),
            // `notify.health()` looks for these words.
            401 | 403 => {
                let service = Subscription::of(message)?.endpoint.origin().ascii_serialization();
                Err(Outcome::Retry(format!("VAPID refused by {service} with {}", reply.summary())))
            }
            400 | 413 => Err(Outcome::Rejected(reply.summary())),
            _ => Err(Outcome::Retry(reply.summary())),
        }
    }
}
