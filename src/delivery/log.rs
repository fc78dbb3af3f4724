//! Writes the row that says how a delivery ended.

use super::entry::Delivery;
use crate::model::Time;
use crate::model::states::Reason;
use crate::pg::Table;
use chrono::TimeDelta;

pub struct Ending<'a> {
    pub delivery: &'a Delivery,
    /// `None` when it was sent.
    pub reason: Option<Reason>,
    pub provider_message_id: Option<&'a str>,
    pub error: Option<&'a str>,
    pub duration: Option<TimeDelta>,
}

impl<'a> Ending<'a> {
    pub fn new(delivery: &'a Delivery, reason: Option<Reason>) -> Self {
        Self {
            delivery,
            reason,
            provider_message_id: None,
            error: delivery.last_error.as_deref(),
            duration: None,
        }
    }
}

pub fn write(endings: &[Ending], now: Time) {
    Table(c"log").insert(
        endings,
        |Ending { delivery, reason, provider_message_id, error, duration }, row| {
            delivery.set_common_columns(row, now);
            row.set("duration", duration)
                .set("status", reason.map_or("sent", Reason::status))
                .set("reason", reason.map(Reason::as_str))
                .set("provider_message_id", provider_message_id)
                .set("last_error", error);
        },
    );
}
