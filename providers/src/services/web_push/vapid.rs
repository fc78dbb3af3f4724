//! The key that identifies us to push services, and the tokens signed with it.

use crate::Outcome;
use crate::shared::{base64_text, mailbox::parse_email, push::sign_jwt};
use base64::prelude::*;
use chrono::Utc;
use jsonwebtoken::{Algorithm, EncodingKey, Header};
use p256::elliptic_curve::Generate;
use p256::{SecretKey, pkcs8::EncodePrivateKey};
use serde_json::json;
use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};
use url::{Origin, Url};

const VALID_SECONDS: i64 = 12 * 60 * 60;
/// Browsers choose the origins, so their number needs a bound.
const MAX_CACHED_ORIGINS: usize = 1024;

pub fn new_private_key() -> String {
    BASE64_URL_SAFE_NO_PAD.encode(SecretKey::generate().to_bytes())
}

pub fn private_key(text: &str) -> Result<SecretKey, &'static str> {
    base64_text::decode(text)
        .and_then(|bytes| SecretKey::from_slice(&bytes).ok())
        .ok_or("a P-256 private key, 32 bytes in base64url; leave it out to have one made")
}

pub fn public_key(key: &SecretKey) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(key.public_key().to_sec1_bytes())
}

/// Where a push service can reach the operator. A bare email address will do.
pub fn subject(text: &str) -> Result<String, &'static str> {
    if text.starts_with("https://") && Url::parse(text).is_ok() {
        return Ok(text.to_owned());
    }
    parse_email(text.strip_prefix("mailto:").unwrap_or(text))
        .map(|email| format!("mailto:{email}"))
        .map_err(|_| "a contact, like mailto:ops@acme.com or https://acme.com")
}

pub struct Vapid {
    key: EncodingKey,
    public_key: String,
    subject: String,
    /// Each origin's header, with the time that it was issued.
    issued: Mutex<HashMap<Origin, (String, i64)>>,
}

impl Vapid {
    pub fn new(key: &SecretKey, subject: String) -> Result<Self, String> {
        let der = key.to_pkcs8_der().map_err(|error| format!("could not use the private key: {error}"))?;
        let (key, public_key) = (EncodingKey::from_ec_der(der.as_bytes()), public_key(key));
        Ok(Self { key, public_key, subject, issued: Mutex::default() })
    }

    pub fn authorization(&self, origin: Origin) -> Result<String, Outcome> {
        let now = Utc::now().timestamp();
        let mut issued = self.issued.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((header, _)) =
            issued.get(&origin).filter(|(_, at)| (0..VALID_SECONDS / 2).contains(&(now - at)))
        {
            return Ok(header.clone());
        }
        let claims =
            json!({ "aud": origin.ascii_serialization(), "exp": now + VALID_SECONDS, "sub": self.subject });
        let token = sign_jwt(&Header::new(Algorithm::ES256), &claims, &self.key)?;
        let header = format!("vapid t={token}, k={}", self.public_key);
        if issued.len() >= MAX_CACHED_ORIGINS {
            issued.clear();
        }
        issued.insert(origin, (header.clone(), now));
        Ok(header)
    }
}
