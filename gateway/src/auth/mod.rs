//! Names the caller from a token: one of `notify.token`, or the application's own JWT.

mod jwks;
mod jwt;
mod tokens;

use std::time::Duration;

use chrono::{DateTime, Utc};
use serde::Deserialize;

use self::jwt::JwtVerifier;
use self::tokens::TokenVerifier;
use crate::config::JwtConfig;
use crate::db::{Call, Database};
use crate::error::{Error, Result, StartError};

#[derive(Deserialize)]
pub struct Caller {
    pub recipient: String,
    pub tenant: String,
    pub app: Option<String>,
    expires_at: DateTime<Utc>,
}

impl Caller {
    pub fn time_left(&self) -> Duration {
        (self.expires_at - Utc::now()).to_std().unwrap_or_default()
    }

    /// Starts a call about the caller's settings, which all of a tenant's apps share.
    pub fn settings<'a>(&self, db: &'a Database, function: &'static str) -> Call<'a> {
        db.call(function).arg("recipient", &self.recipient).arg("tenant", &self.tenant)
    }

    /// Starts a call about the part of the inbox that the caller may see.
    pub fn inbox<'a>(&self, db: &'a Database, function: &'static str) -> Call<'a> {
        self.settings(db, function).optional("app", self.app.as_ref())
    }
}

pub struct Authenticator {
    tokens: TokenVerifier,
    jwt: Option<JwtVerifier>,
}

impl Authenticator {
    pub fn new(config: &JwtConfig, db: Database) -> std::result::Result<Self, StartError> {
        Ok(Self { tokens: TokenVerifier::start(db), jwt: JwtVerifier::new(config)? })
    }

    pub async fn identify(&self, token: &str) -> Result<Caller> {
        if token.starts_with(tokens::PREFIX) {
            return self.tokens.verify(token).await;
        }
        match &self.jwt {
            Some(jwt) => jwt.verify(token).await,
            None => Err(Error::unauthorized("the token is not from notify.token()")
                .hint("To accept JWTs, start the gateway with --jwt-secret or --jwks-url.")),
        }
    }
}
