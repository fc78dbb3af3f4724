//! A browser's subscription, which is input from anyone who can sign in.

use super::public_network;
use crate::config::parse;
use crate::shared::{base64_text, push::MAX_ENDPOINT_BYTES};
use crate::{ConfigError, Device, Message, Outcome};
use base64::prelude::*;
use serde_json::{Value, json};
use url::{Origin, Url};

pub struct Subscription {
    pub endpoint: Url,
    pub p256dh: [u8; 65],
    pub auth: [u8; 16],
}

impl Subscription {
    pub fn of(message: &Message) -> Result<Self, Outcome> {
        Self::read(&serde_json::from_str(&message.address).unwrap_or_default())
            .map_err(|error| Outcome::BadAddress(error.message))
    }

    fn read(value: &Value) -> Result<Self, ConfigError> {
        let endpoint = value["endpoint"].as_str().and_then(|text| parse::http_url(text).ok()).filter(|url| {
            url.as_str().len() <= MAX_ENDPOINT_BYTES && url.username().is_empty() && url.password().is_none()
        });
        Ok(Self {
            endpoint: endpoint.ok_or_else(|| invalid("endpoint"))?,
            p256dh: key(value, "p256dh")?,
            auth: key(value, "auth")?,
        })
    }

    pub fn check_endpoint(&self, allowed_origins: Option<&[Origin]>) -> Result<(), ConfigError> {
        let message = match allowed_origins {
            Some(allowed) if allowed.contains(&self.endpoint.origin()) => return Ok(()),
            None if public_network::may_be_public(&self.endpoint) => return Ok(()),
            Some(_) => "the push endpoint is not in the provider's allowed_origins",
            None => "the push endpoint is not a public https URL",
        };
        Err(ConfigError::new(
            message,
            "To accept it, list its origin in the web_push provider's allowed_origins.",
        ))
    }
}

pub fn parse_device(value: &Value, allowed_origins: Option<&[Origin]>) -> Result<Device, ConfigError> {
    let mut subscription = Subscription::read(value)?;
    subscription.check_endpoint(allowed_origins)?;
    p256::PublicKey::from_sec1_bytes(&subscription.p256dh).map_err(|_| invalid("keys.p256dh"))?;
    // A fragment is never sent, so it must not make one device look like two.
    subscription.endpoint.set_fragment(None);
    let endpoint = String::from(subscription.endpoint);
    let keys = json!({
        "p256dh": BASE64_URL_SAFE_NO_PAD.encode(subscription.p256dh),
        "auth": BASE64_URL_SAFE_NO_PAD.encode(subscription.auth),
    });
    Ok(Device { subscription: json!({ "endpoint": endpoint, "keys": keys }), endpoint })
}

fn key<const N: usize>(subscription: &Value, name: &str) -> Result<[u8; N], ConfigError> {
    let bytes = subscription["keys"][name].as_str().and_then(base64_text::decode);
    bytes.and_then(|bytes| bytes.try_into().ok()).ok_or_else(|| invalid(&format!("keys.{name}")))
}

fn invalid(field: &str) -> ConfigError {
    ConfigError::new(
        format!("the push subscription has no valid {field}"),
        "Pass what the browser's PushSubscription.toJSON() returns.",
    )
}
