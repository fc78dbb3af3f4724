//! Checks the tokens of `notify.token`, which only the database can read.
//!
//! Behind a proxy a bad token's sender looks like anyone else, so refusing requests would lock good tokens out.
//! What is limited is the cost: one statement at a time checks all that wait, and bad tokens space those out.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use tokio::time::sleep;
use tokio_postgres::types::Type;

use super::Caller;
use crate::db::{Batcher, Database};
use crate::error::{Error, Result};

pub const PREFIX: &str = "ep_";

/// Twice what the longest recipient, tenant and app come to.
const MAX_TOKEN_BYTES: usize = 4200;
const BATCH_SIZE: usize = 1000;
const PAUSE_AFTER_BAD_TOKEN: Duration = Duration::from_millis(10);

pub struct TokenVerifier(Batcher<String>);

impl TokenVerifier {
    pub fn start(db: Database) -> Self {
        let last_was_bad = Arc::new(AtomicBool::new(false));
        Self(Batcher::start(1, BATCH_SIZE, move |tokens| {
            let (db, last_was_bad) = (db.clone(), last_was_bad.clone());
            async move {
                if last_was_bad.load(Relaxed) {
                    sleep(PAUSE_AFTER_BAD_TOKEN).await;
                }
                let statement = include_str!("verify_tokens.sql");
                let rows = db.query(statement, vec![(Box::new(tokens), Type::TEXT_ARRAY)]).await?;
                last_was_bad.store(rows.iter().any(|row| row.get::<_, Option<&str>>(0).is_none()), Relaxed);
                Ok(rows)
            }
        }))
    }

    pub async fn verify(&self, token: &str) -> Result<Caller> {
        let refusal = || {
            Error::unauthorized("the token is invalid or has expired").hint("Make one with notify.token().")
        };
        if token.len() > MAX_TOKEN_BYTES {
            return Err(refusal());
        }
        let row = self.0.ask(token.to_owned()).await?;
        let caller = row.get::<_, Option<&str>>(0).ok_or_else(refusal)?;
        serde_json::from_str(caller).map_err(|error| Error::internal(&error))
    }
}
