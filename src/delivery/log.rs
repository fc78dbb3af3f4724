//! Writes the row that says how a delivery ended.

use super::entry::Delivery;
use crate::model::Time;
use crate::model::states::Reason;
use crate::pg::{self, sql};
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
    if endings.is_empty() {
        return;
    }
    pg::execute(
        sql!("delivery/log", "write"),
        &[
            &now,
            &pg::column(endings, |e| e.delivery.id),
            &pg::column(endings, |e| e.delivery.item),
            &pg::column(endings, |e| e.delivery.device),
            &pg::column(endings, |e| e.delivery.created_at),
            &pg::column(endings, |e| e.duration),
            &pg::column(endings, |e| e.delivery.attempts),
            &pg::column(endings, |e| e.reason.map_or("sent", Reason::status)),
            &pg::column(endings, |e| e.reason.map(Reason::as_str)),
            &pg::column(endings, |e| &e.delivery.tenant),
            &pg::column(endings, |e| &e.delivery.recipient),
            &pg::column(endings, |e| &e.delivery.channel),
            &pg::column(endings, |e| &e.delivery.kind),
            &pg::column(endings, |e| &e.delivery.subject),
            &pg::column(endings, |e| &e.delivery.rule),
            &pg::column(endings, |e| &e.delivery.provider),
            &pg::column(endings, |e| e.provider_message_id),
            &pg::column(endings, |e| e.error),
        ],
    );
}
