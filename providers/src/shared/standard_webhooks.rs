//! Signatures as standardwebhooks.com defines them.

use super::base64_text;
use base64::prelude::*;
use chrono::{DateTime, Utc};
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

const MIN_KEY_BYTES: usize = 16;
const MAX_SKEW_SECONDS: u64 = 5 * 60;

/// Holds the keyed state, so that each signature costs only the hashing of its message.
#[derive(Clone)]
pub struct SigningKey(Hmac<Sha256>);

impl SigningKey {
    pub fn parse(secret: &str) -> Result<Self, &'static str> {
        base64_text::decode(secret.strip_prefix("whsec_").unwrap_or(secret))
            .filter(|key| key.len() >= MIN_KEY_BYTES)
            .and_then(|key| Hmac::new_from_slice(&key).ok())
            .map(Self)
            .ok_or("whsec_ and then 16 or more random bytes in base64, as from `openssl rand -base64 32`")
    }

    pub fn sign(&self, id: &str, timestamp: impl AsRef<[u8]>, body: &[u8]) -> String {
        let mut signature = String::with_capacity(47);
        signature.push_str("v1,");
        let tag = self.mac(id, timestamp.as_ref(), body).finalize().into_bytes();
        BASE64_STANDARD.encode_string(tag, &mut signature);
        signature
    }

    /// `signatures` has several while a secret rotates.
    pub fn verify(
        &self,
        id: &str,
        timestamp: &str,
        body: &[u8],
        signatures: &str,
        now: DateTime<Utc>,
    ) -> bool {
        let mac = self.mac(id, timestamp.as_bytes(), body);
        let mut tags =
            signatures.split(' ').filter_map(|each| base64_text::decode(each.strip_prefix("v1,")?));
        timestamp.parse().is_ok_and(|sent| now.timestamp().abs_diff(sent) <= MAX_SKEW_SECONDS)
            && tags.any(|tag| mac.clone().verify_slice(&tag).is_ok())
    }

    fn mac(&self, id: &str, timestamp: &[u8], body: &[u8]) -> Hmac<Sha256> {
        let mut mac = self.0.clone();
        for part in [id.as_bytes(), b".", timestamp, b".", body] {
            mac.update(part);
        }
        mac
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn signs_the_specifications_example() {
        let key = SigningKey::parse("whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw").unwrap();
        let signature = key.sign("msg_p5jXN8AQM9LWM0D4loKWxJek", "1614265330", br#"{"test": 2432232314}"#);
        assert_eq!(signature, "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=");
    }
}
