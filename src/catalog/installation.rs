//! This database's own keys, and whether its data was written here or copied from elsewhere.

use crate::model::{Code, Error, Result, identity};
use crate::pg::{self, cache::Cache, sql};
use hkdf::Hkdf;
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;
use std::rc::Rc;

pub type Key = Hmac<Sha256>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    /// Nothing has been written yet, or a restore has yet to say where its rows came from.
    Unused,
    Active,
    Copy,
}

pub struct Installation {
    pub standing: Standing,
    version: String,
    secret: Vec<u8>,
    token_secret: Vec<u8>,
    wake_key: Key,
}

pub fn get() -> Rc<Installation> {
    thread_local! {
        static CACHE: Cache<(), Rc<Installation>> = Cache::default();
    }
    let load = |row: &pg::Row| {
        let secret: Vec<u8> = row.get("secret");
        Rc::new(Installation {
            standing: match row.get("written_here") {
                None => Standing::Unused,
                Some(true) => Standing::Active,
                Some(false) => Standing::Copy,
            },
            version: row.get("version"),
            token_secret: row.get("token_secret"),
            wake_key: derive(&secret, "wake"),
            secret,
        })
    };
    CACHE.with(|cache| cache.get(&(), || pg::read(sql!("catalog/installation", "load"), &[], load).remove(0)))
}

impl Installation {
    pub fn check_version(&self) -> Result<()> {
        let library = env!("CARGO_PKG_VERSION");
        if self.version == library {
            return Ok(());
        }
        // ALTER EXTENSION tells no cache of ours.
        pg::cache::forget();
        Err(Error::new(
            Code::WrongState,
            format!("the easy_ping library is version {library}, but the schema is version {}", self.version),
            "Restart Postgres if the library was just replaced, then run ALTER EXTENSION easy_ping UPDATE.",
        ))
    }

    pub fn may_send(&self) -> bool {
        self.standing == Standing::Active && pg::settings::SENDING.get()
    }

    /// For hashes that must last as long as the data.
    pub fn lasting_key(&self, purpose: &str) -> Key {
        derive(&self.secret, purpose)
    }

    /// For what is handed out, which `activate('cancel')` revokes.
    pub fn token_key(&self, purpose: &str) -> Key {
        derive(&self.token_secret, purpose)
    }

    /// Any role can listen, so a recipient is named by a keyed hash.
    pub fn wake_key(&self, recipient: &str) -> u64 {
        keyed_hash(&self.wake_key, recipient)
    }

    /// The first write makes the data this database's own.
    pub fn claim(&self) {
        if self.standing == Standing::Unused {
            pg::execute(sql!("catalog/installation", "claim"), &[&self.secret, &self.token_secret]);
        }
    }
}

pub fn activate(new_token_keys: bool) {
    let token_secret = new_token_keys.then(|| rand::random::<[u8; 32]>().to_vec());
    pg::execute(sql!("catalog/installation", "activate"), &[&token_secret]);
}

pub fn keyed_hash(key: &Key, id: &str) -> u64 {
    identity::shortened(key.clone().chain_update(id).finalize().into_bytes().into())
}

pub fn wake_key_text(key: u64) -> String {
    format!("{key:016x}")
}

fn derive(secret: &[u8], purpose: &str) -> Key {
    let mut key = [0; 32];
    Hkdf::<Sha256>::new(None, secret)
        .expand(purpose.as_bytes(), &mut key)
        .expect("32 bytes is within HKDF's range");
    Key::new_from_slice(&key).expect("HMAC takes a key of any length")
}
