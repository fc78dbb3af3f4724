//! One item on one channel, and what has happened to it so far.

use super::item::Item;
use crate::model::states::Priority;
use crate::model::{Time, ids};
use crate::pg::NewRow;
use chrono::serde::{ts_microseconds, ts_microseconds_option};
use easy_ping_providers::Message;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

/// Parcels store these by position, so a change here needs a new version in `frozen`.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Delivery {
    pub id: Uuid,
    pub item: Uuid,
    pub device: Option<Uuid>,
    pub envelope: Option<Uuid>,
    pub batch: Option<Uuid>,
    #[serde(with = "ts_microseconds")]
    pub created_at: Time,
    #[serde(with = "ts_microseconds_option")]
    pub retry_at: Option<Time>,
    #[serde(with = "ts_microseconds_option")]
    pub ready_since: Option<Time>,
    /// When its last attempt ended. Unset while it is known not to have arrived, and may join any batch.
    #[serde(with = "ts_microseconds_option")]
    pub attempted_at: Option<Time>,
    pub attempts: i32,
    pub failures: i32,
    pub priority: Priority,
    pub tenant: String,
    pub recipient: String,
    pub channel: String,
    pub kind: String,
    pub subject: Option<String>,
    pub rule: Option<String>,
    pub gathering: Option<String>,
    pub provider: Option<String>,
    pub last_error: Option<String>,
    /// Kept by the first delivery of an envelope that is to be tried again.
    #[serde(skip)]
    pub sealed: Option<Box<Sealed>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Sealed {
    pub message: Message,
    pub attachments: Option<Uuid>,
    /// How many deliveries it carries. If fewer remain, it is sealed again without the others.
    pub size: usize,
}

impl Delivery {
    /// What it has in common with those that leave in the same message.
    pub fn company(&self) -> Option<[&str; 4]> {
        Some([self.gathering.as_ref()?, &self.recipient, &self.channel, &self.tenant])
    }

    /// Those that `waiting` and `log` share.
    pub fn set_common_columns(&self, row: &mut NewRow, now: Time) {
        row.set("id", self.id)
            .set("item", self.item)
            .set("device", self.device)
            .set("created_at", self.created_at)
            .set("updated_at", now)
            .set("attempts", self.attempts)
            .set("tenant", &self.tenant)
            .set("recipient", &self.recipient)
            .set("channel", &self.channel)
            .set("kind", &self.kind)
            .set("subject", &self.subject)
            .set("rule", &self.rule)
            .set("provider", &self.provider);
    }

    pub fn new(item: &Item, channel: &str, priority: Priority, published_at: Time, now: Time) -> Self {
        Self {
            id: ids::new(now),
            item: item.id,
            created_at: published_at,
            priority,
            tenant: item.tenant.clone(),
            recipient: item.recipient.clone(),
            channel: channel.into(),
            kind: item.kind.clone(),
            subject: item.subject.clone(),
            rule: item.rule.clone(),
            ..Self::default()
        }
    }
}
