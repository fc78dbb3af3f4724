//! The shapes of JSON that the database builds and the gateway only relays. They exist for the OpenAPI
//! document, and a test checks real replies against it.
#![expect(dead_code)]

use chrono::{DateTime, Utc};
use utoipa::ToSchema;
use uuid::Uuid;

#[derive(ToSchema)]
pub struct Feed {
    items: Vec<Notification>,
    /// Null on the last page.
    next_cursor: Option<String>,
    /// Pass it to a "mark all" route.
    as_of: String,
    /// Present when asked for.
    total: Option<i64>,
}

#[derive(ToSchema)]
pub struct Notification {
    id: Uuid,
    tenant: String,
    recipient: String,
    kind: String,
    key: Option<String>,
    revision: Option<i64>,
    /// Rises with every change, the recipient's too.
    version: i64,
    #[schema(value_type = Object)]
    data: (),
    title: String,
    body: Option<String>,
    url: Option<String>,
    actor: Option<String>,
    subject: Option<String>,
    severity: Option<String>,
    status: String,
    action_requested: Option<bool>,
    app: Option<String>,
    visibility: String,
    origin_system: Option<String>,
    origin_scope: Option<String>,
    origin_subject: Option<String>,
    created_at: DateTime<Utc>,
    updated_at: DateTime<Utc>,
    delivered_at: Option<DateTime<Utc>>,
    seen_at: Option<DateTime<Utc>>,
    read_at: Option<DateTime<Utc>>,
    resolved_at: Option<DateTime<Utc>>,
    archived_at: Option<DateTime<Utc>>,
    expires_at: Option<DateTime<Utc>>,
    /// On an entry that stands for several of a collapsing kind: how many.
    count: Option<i64>,
    /// Their actors.
    actors: Option<Vec<String>>,
    /// Their ids, to mark them by.
    ids: Option<Vec<Uuid>>,
}

#[derive(ToSchema)]
pub struct Preference {
    kind: String,
    label: Option<String>,
    category: Option<String>,
    channel: String,
    enabled: bool,
    /// The recipient can't change it.
    locked: bool,
    digest: Option<String>,
    /// Which setting gave `enabled` its value.
    decided_by: String,
}

#[derive(ToSchema)]
pub struct Applied {
    /// The mutation's place in the request, from 0.
    index: i32,
    id: Option<Uuid>,
    /// `created`, `updated`, `withdrawn`, `duplicate`, `stale` or `forgotten`.
    outcome: String,
}
