//! What the push services share: a payload that always fits, device tokens and signed tokens.

use super::http::to_json;
use crate::{ConfigError, Device, Message, Outcome};
use jsonwebtoken::{EncodingKey, Header};
use serde::Serialize;
use serde_json::{Value, json};
use std::borrow::Cow;
use url::Origin;
use uuid::Uuid;

/// How long a service keeps a push for a device that is offline.
pub const TTL_SECONDS: u32 = 7 * 24 * 60 * 60;
/// A device's identity must fit in an index.
pub const MAX_ENDPOINT_BYTES: usize = 2048;
const ELLIPSIS: &str = "…";

#[derive(Serialize)]
pub struct Push<'a> {
    pub id: Uuid,
    pub kind: Cow<'a, str>,
    pub title: Cow<'a, str>,
    pub body: Cow<'a, str>,
    pub url: Option<&'a str>,
}

/// Shortens the longest text until `write` gives at most `limit` bytes. A link is whole or left out.
pub fn fit(
    message: &Message,
    limit: usize,
    write: impl Fn(&Push) -> Result<Vec<u8>, Outcome>,
) -> Result<Vec<u8>, Outcome> {
    let mut push = Push {
        id: message.notification_id,
        kind: Cow::from(&message.kind),
        title: shortened(&message.title, limit),
        body: shortened(&message.body, limit),
        url: message.url.as_deref().filter(|url| url.len() <= limit / 2),
    };
    loop {
        let payload = write(&push)?;
        if payload.len() <= limit {
            return Ok(payload);
        }
        let texts = [&mut push.kind, &mut push.title, &mut push.body];
        match texts.into_iter().filter(|text| !text.is_empty()).max_by_key(|text| text.len()) {
            Some(longest) => {
                let cut = (payload.len() - limit).min(longest.len().div_ceil(2));
                *longest = shortened(longest, longest.len() - cut).into_owned().into();
            }
            None if push.url.take().is_some() => {}
            None => return Err(Outcome::Rejected("the push does not fit".into())),
        }
    }
}

fn shortened(text: &str, limit: usize) -> Cow<'_, str> {
    match limit.checked_sub(ELLIPSIS.len()) {
        _ if text.len() <= limit => text.into(),
        Some(room) => [&text[..text.floor_char_boundary(room)], ELLIPSIS].concat().into(),
        None => "".into(),
    }
}

pub fn fit_json(message: &Message, limit: usize, shape: impl Fn(&Push) -> Value) -> Result<Vec<u8>, Outcome> {
    fit(message, limit, |push| to_json(&shape(push)))
}

/// A phone's subscription: `{"token": "..."}`, or just the string.
pub fn parse_token(subscription: &Value, _: Option<&[Origin]>) -> Result<Device, ConfigError> {
    let allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"-_:".contains(&byte);
    let token = subscription.get("token").unwrap_or(subscription).as_str().unwrap_or_default().trim();
    if !(1..=MAX_ENDPOINT_BYTES).contains(&token.len()) || !token.bytes().all(allowed) {
        return Err(ConfigError::new(
            "the subscription has no valid device token",
            "Pass {\"token\": \"...\"} with the token that the device was given.",
        ));
    }
    Ok(Device { endpoint: token.to_owned(), subscription: json!({ "token": token }) })
}

pub fn device_token(message: &Message) -> Result<String, Outcome> {
    let subscription = serde_json::from_str(&message.address).unwrap_or_default();
    let device = parse_token(&subscription, None).map_err(|error| Outcome::BadAddress(error.message))?;
    Ok(device.endpoint)
}

pub fn sign_jwt(header: &Header, claims: &Value, key: &EncodingKey) -> Result<String, Outcome> {
    jsonwebtoken::encode(header, claims, key)
        .map_err(|error| Outcome::ProviderFault(format!("could not sign a token: {error}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_fits_and_keeps_its_beginning() {
        let lengths = [0, 1, 300, 1200, 2500, 70_000];
        for unit in ["a", "é", "🎉", "\"", "\u{1}"] {
            for (title, body) in lengths.iter().flat_map(|&title| lengths.map(|body| (title, body))) {
                let url = Some(format!("https://acme.test/{}", "x".repeat(1000)));
                let (title, body) = (unit.repeat(title), unit.repeat(body));
                let message = Message { kind: "reply".into(), title, body, url, ..Message::default() };
                let payload = fit(&message, 2559, |push| to_json(push)).unwrap();
                assert!(payload.len() <= 2559);
                let push: Value = serde_json::from_slice(&payload).unwrap();
                assert_eq!(
                    (push["kind"].as_str(), push["url"].as_str()),
                    (Some("reply"), message.url.as_deref())
                );
                for (key, whole) in [("title", &message.title), ("body", &message.body)] {
                    let kept = push[key].as_str().unwrap().trim_end_matches(ELLIPSIS);
                    assert!(whole.starts_with(kept) && kept.is_empty() == whole.is_empty());
                }
            }
        }
    }
}
