//! The `capture` provider, which keeps what it would send in a table.

use super::advance::Addressed;
use super::log::{self, Ending};
use crate::model::{Time, ids};
use crate::pg::Table;

pub fn keep(sealed: &[Addressed], now: Time) {
    Table(c"captures").insert(sealed, |(provider, envelope), row| {
        let message = &envelope.sealed.message;
        row.set("id", ids::new(now))
            .set("notification_id", message.notification_id)
            .set("created_at", now)
            .set("tenant", &message.tenant)
            .set("recipient", &message.recipient)
            .set("kind", &message.kind)
            .set("channel", &provider.provider.channel)
            .set("address", Some(&message.address).filter(|address| !address.is_empty()))
            .set("title", &message.title)
            .set("body", Some(&message.body).filter(|body| !body.is_empty()))
            .set("url", &message.url)
            .set("html", &message.html)
            .set("unsubscribe_url", &message.unsubscribe_url);
    });
    let deliveries = sealed.iter().flat_map(|(_, envelope)| &envelope.deliveries);
    log::write(&Vec::from_iter(deliveries.map(|delivery| Ending::new(delivery, None))), now);
}
