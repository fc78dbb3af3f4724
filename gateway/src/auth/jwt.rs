//! Checks the application's own JWTs.

use std::sync::Arc;

use chrono::{DateTime, Utc};
use jsonwebtoken::{DecodingKey, Validation};
use serde::Deserialize;

use super::Caller;
use super::jwks::Jwks;
use crate::config::JwtConfig;
use crate::error::{Error, Result, StartError};

/// RFC 7518 asks for a key as long as the hash.
const MIN_SECRET_BYTES: usize = 32;
/// How far ahead of ours the issuer's clock may run.
const CLOCK_SKEW_SECONDS: u64 = 60;

pub struct JwtVerifier {
    keys: Keys,
    validation: Validation,
}

enum Keys {
    Secret(DecodingKey),
    Published(Arc<Jwks>),
}

#[derive(Deserialize)]
struct Claims {
    sub: String,
    exp: f64,
    tenant: Option<String>,
    app: Option<String>,
}

impl JwtVerifier {
    pub fn new(config: &JwtConfig) -> std::result::Result<Option<Self>, StartError> {
        let keys = match (&config.jwt_secret, &config.jwks_url) {
            (Some(secret), _) if secret.len() < MIN_SECRET_BYTES => {
                return Err(format!(
                    "--jwt-secret must be at least {MIN_SECRET_BYTES} bytes\n\
                     hint: make one with `openssl rand -hex 32`"
                )
                .into());
            }
            (Some(secret), _) => Keys::Secret(DecodingKey::from_secret(secret.as_bytes())?),
            (None, Some(url)) => Keys::Published(Jwks::start(url.clone())?),
            (None, None) => return Ok(None),
        };
        let mut validation = Validation::default();
        validation.set_required_spec_claims(&["sub", "exp", "aud", "iss"]);
        validation.set_audience(config.jwt_audience.as_slice());
        validation.set_issuer(config.jwt_issuer.as_slice());
        validation.validate_nbf = true;
        validation.leeway = CLOCK_SKEW_SECONDS;
        Ok(Some(Self { keys, validation }))
    }

    pub async fn verify(&self, token: &str) -> Result<Caller> {
        let key = match &self.keys {
            Keys::Secret(key) => key,
            Keys::Published(jwks) => {
                let header = jsonwebtoken::decode_header(token).map_err(refusal)?;
                &jwks.key(header.kid.as_deref()).await?
            }
        };
        // The key chooses the algorithms, never the token.
        let mut validation = self.validation.clone();
        validation.algorithms = key.family().algorithms().to_vec();
        let claims: Claims = jsonwebtoken::decode(token, key, &validation).map_err(refusal)?.claims;

        let caller = Caller {
            recipient: claims.sub,
            tenant: claims.tenant.unwrap_or_default(),
            app: claims.app,
            expires_at: DateTime::from_timestamp(claims.exp as i64, 0).unwrap_or(DateTime::<Utc>::MAX_UTC),
        };
        if caller.recipient.is_empty() {
            return Err(refusal("sub is empty"));
        }
        // No leeway here: a stream opened with such a token would end at once.
        if caller.time_left().is_zero() {
            return Err(refusal("it has expired"));
        }
        Ok(caller)
    }
}

fn refusal(cause: impl std::fmt::Display) -> Error {
    Error::unauthorized(format!("the JWT is not valid: {cause}"))
        .hint("It needs exp, the configured aud and iss, and strings for sub and any tenant or app.")
}
