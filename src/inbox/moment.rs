//! What a reader had seen of an inbox, as opaque text: a cursor or an `as_of`.

use crate::model::identity::digest;
use crate::model::{Error, Result, Time, ids};
use crate::pg::Param;
use crate::pg::snapshot::{self, Snapshot, Unseen};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

/// Room for far more running transactions than a server has.
const MAX_TEXT: usize = 256 * 1024;

#[derive(Serialize, Deserialize)]
pub struct Moment {
    history: u32,
    #[serde(with = "stored_time")]
    at: Time,
    last_crash: Option<u32>,
    snapshot: Snapshot,
}

/// The arguments of the SQL function `later`.
pub struct Since {
    pub at: Time,
    unseen: Unseen,
    own_until: Uuid,
}

impl Moment {
    pub fn new(now: Time) -> Self {
        Self { history: history(), at: now, last_crash: snapshot::last_crash(), snapshot: Snapshot::active() }
    }

    /// `None` if it is from before a crash, a restore or a failover, after which transaction ids are used again.
    pub fn since(&self) -> Option<Since> {
        let crashed = self.last_crash.zip(snapshot::last_crash()).is_some_and(|(then, now)| then != now);
        let holds = self.history == history() && !crashed;
        let unseen = self.snapshot.unseen().filter(|_| holds)?;
        Some(Since { at: self.at, unseen, own_until: ids::new(self.at) })
    }
}

impl Since {
    /// Only what this statement can't see, or what is yet to show, is later.
    pub fn now(at: Time) -> Self {
        let unseen = Snapshot::active().unseen().expect("a server has reached its own snapshot");
        Self { at, unseen, own_until: Uuid::max() }
    }

    /// Takes in transactions yet to start, up to the first of these arrivals that another cluster gave.
    pub fn and_all_to_come(&self, arrivals: &[i64]) -> Self {
        let restored = arrivals.iter().filter(|arrival| **arrival > self.unseen.last).min();
        let last = restored.map_or(i64::MAX, |arrival| arrival - 1);
        Self { unseen: Unseen { last, ..self.unseen.clone() }, ..*self }
    }

    pub fn params(&self) -> [&dyn Param; 6] {
        let Unseen { first, last, running, own } = &self.unseen;
        [&self.at, first, last, running, own, &self.own_until]
    }
}

fn history() -> u32 {
    digest(&[&format!("{:?}", snapshot::history())]) as u32
}

pub fn outdated(name: &str) -> Error {
    let message = format!("{name} is from before a restore, a failover or a crash");
    Error::invalid(message, "Fetch the feed again from its first page.")
}

pub fn encode(value: &impl Serialize) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(postcard::to_vec(value).expect("a cursor is plain data"))
}

/// `name` is the argument's, and `source` says where a good one comes from.
pub fn decode<T: DeserializeOwned>(name: &str, source: &str, text: &str) -> Result<T> {
    Some(text.trim())
        .filter(|text| text.len() <= MAX_TEXT)
        .and_then(|text| BASE64_URL_SAFE_NO_PAD.decode(text).ok())
        .and_then(|bytes| postcard::from_bytes_exact(&bytes).ok())
        .ok_or_else(|| Error::invalid(format!("{name} is not valid"), format!("Pass {source}, unchanged.")))
}

/// Microseconds, refusing a time that no row can have.
pub mod stored_time {
    use crate::model::Time;
    use chrono::Datelike;
    pub use chrono::serde::ts_microseconds::serialize;
    use serde::de::{Deserialize, Deserializer, Error};

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Time, D::Error> {
        let time = Time::from_timestamp_micros(i64::deserialize(from)?);
        time.filter(|time| (1..=9999).contains(&time.year())).ok_or_else(|| D::Error::custom("out of range"))
    }
}
