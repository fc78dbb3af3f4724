//! Turns a value into a token that only this database can make or read.

use super::installation;
use crate::pg::cache::Cache;
use aws_lc_rs::aead::{AES_256_GCM_SIV, Aad, LessSafeKey, Nonce, UnboundKey};
use base64::prelude::*;
use hmac::Mac;
use serde::{Serialize, de::DeserializeOwned};
use std::rc::Rc;

const MOST_BYTES: usize = 64 * 1024;

/// Each `purpose` has a key of its own, so that one sort of token is never taken for another.
pub fn seal(purpose: &'static str, value: &impl Serialize) -> String {
    let mut bytes = postcard::to_vec(value).expect("a token's fields are plain data");
    key(purpose).seal_in_place_append_tag(nonce(), Aad::empty(), &mut bytes).expect("a token is short");
    BASE64_URL_SAFE_NO_PAD.encode(bytes)
}

pub fn open<T: DeserializeOwned>(purpose: &'static str, token: &str) -> Option<T> {
    let mut bytes =
        BASE64_URL_SAFE_NO_PAD.decode(Some(token).filter(|token| token.len() <= MOST_BYTES)?).ok()?;
    postcard::from_bytes(key(purpose).open_in_place(nonce(), Aad::empty(), &mut bytes).ok()?).ok()
}

/// GCM-SIV stays safe with a repeated nonce. Equal values give equal tokens, as a retried email needs.
fn nonce() -> Nonce {
    Nonce::assume_unique_for_key([0; _])
}

fn key(purpose: &'static str) -> Rc<LessSafeKey> {
    thread_local! {
        static CACHE: Cache<String, Rc<LessSafeKey>> = Cache::default();
    }
    let derive = || {
        let bytes = installation::get().token_key(purpose).finalize().into_bytes();
        Rc::new(LessSafeKey::new(UnboundKey::new(&AES_256_GCM_SIV, &bytes).expect("SHA-256 gives 32 bytes")))
    };
    CACHE.with(|cache| cache.get(purpose, derive))
}
