//! Deliveries that wait, for a time or for a turn. Taking one deletes its row, and skips locked ones.

use super::entry::Delivery;
use super::frozen::{freeze, thaw};
use crate::model::Time;
use crate::model::states::Priority;
use crate::pg::{self, Row, Table, sql};
use uuid::Uuid;

pub struct Waiting {
    pub delivery: Delivery,
    pub due_at: Time,
    /// The provider whose line it joins.
    pub lane: Option<Uuid>,
}

pub fn store(rows: &[Waiting], now: Time) {
    Table(c"waiting").insert(rows, |Waiting { delivery, due_at, lane }, row| {
        delivery.set_common_columns(row, now);
        row.set("lane", lane)
            .set("envelope", delivery.envelope)
            .set("batch", delivery.batch)
            .set("due_at", due_at)
            .set("retry_at", delivery.retry_at)
            .set("ready_since", delivery.ready_since)
            .set("attempted_at", delivery.attempted_at)
            .set("failures", delivery.failures)
            .set("strikes", 0)
            .set("priority", delivery.priority as i32)
            .set("gathering", &delivery.gathering)
            .set("last_error", &delivery.last_error)
            .set("sealed", delivery.sealed.as_ref().map(freeze));
    });
}

/// Whether any is due, or has yet to be expanded.
pub fn any_due(now: Time) -> bool {
    pg::query_one(sql!("delivery/waiting", "any_due"), &[&now]) == Some(true)
}

pub fn take(ids: &[Uuid]) -> Vec<Delivery> {
    if ids.is_empty() { Vec::new() } else { pg::query(sql!("delivery/waiting", "take"), &[&ids], from_row) }
}

pub fn from_row(row: &Row) -> Delivery {
    Delivery {
        id: row.get("id"),
        item: row.get("item"),
        device: row.get("device"),
        envelope: row.get("envelope"),
        batch: row.get("batch"),
        created_at: row.get("created_at"),
        retry_at: row.get("retry_at"),
        ready_since: row.get("ready_since"),
        attempted_at: row.get("attempted_at"),
        attempts: row.get("attempts"),
        failures: row.get("failures"),
        priority: Priority::from_rank(row.get("priority")),
        tenant: row.get("tenant"),
        recipient: row.get("recipient"),
        channel: row.get("channel"),
        kind: row.get("kind"),
        subject: row.get("subject"),
        rule: row.get("rule"),
        gathering: row.get("gathering"),
        provider: row.get("provider"),
        last_error: row.get("last_error"),
        sealed: row.get::<Option<Vec<u8>>>("sealed").and_then(|stored| thaw(&stored).ok()),
    }
}
