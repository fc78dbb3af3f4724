//! What a provider is asked to send.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use uuid::Uuid;

/// A rendered message for one destination. The same message always gives the same request body.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Message {
    /// The idempotency key.
    pub id: Uuid,
    pub notification_id: Uuid,
    #[serde(with = "chrono::serde::ts_microseconds")]
    pub created_at: DateTime<Utc>,
    pub tenant: String,
    pub recipient: String,
    pub kind: String,
    /// An email address, a phone number, a Slack id, or a device's subscription as JSON text.
    pub address: String,
    pub title: String,
    pub body: String,
    pub url: Option<String>,
    pub html: Option<String>,
    pub sender: Option<String>,
    pub reply_to: Option<String>,
    pub unsubscribe_url: Option<String>,
    /// JSON text: the notification's data, or for `remote` the mutation to forward.
    pub data: Arc<str>,
    pub urgent: bool,
    /// Names the request that it shares with others. Every later request of that name holds only messages
    /// that all the earlier ones held.
    #[serde(skip)]
    pub batch: Option<Uuid>,
    /// Stored apart from the message, as a fan-out shares them.
    #[serde(skip)]
    pub attachments: Arc<Vec<Attachment>>,
}

#[derive(Clone, Debug)]
pub struct Attachment {
    pub filename: String,
    pub content_type: String,
    pub content: Vec<u8>,
}
