//! The `capture` provider, which keeps what it would send in a table.

use super::advance::Addressed;
use super::log::{self, Ending};
use crate::model::Time;
use crate::pg::{self, sql};

pub fn keep(sealed: &[Addressed], now: Time) {
    if sealed.is_empty() {
        return;
    }
    let messages = pg::column(sealed, |(_, envelope)| &envelope.sealed.message);
    pg::execute(
        sql!("delivery/parcel", "capture"),
        &[
            &now,
            &pg::column(&messages, |m| m.id),
            &pg::column(&messages, |m| m.notification_id),
            &pg::column(&messages, |m| &m.tenant),
            &pg::column(&messages, |m| &m.recipient),
            &pg::column(&messages, |m| &m.kind),
            &pg::column(sealed, |(provider, _)| &provider.provider.channel),
            &pg::column(&messages, |m| Some(&m.address).filter(|address| !address.is_empty())),
            &pg::column(&messages, |m| &m.title),
            &pg::column(&messages, |m| Some(&m.body).filter(|body| !body.is_empty())),
            &pg::column(&messages, |m| &m.url),
            &pg::column(&messages, |m| &m.html),
            &pg::column(&messages, |m| &m.unsubscribe_url),
        ],
    );
    let deliveries = sealed.iter().flat_map(|(_, envelope)| &envelope.deliveries);
    log::write(&Vec::from_iter(deliveries.map(|delivery| Ending::new(delivery, None))), now);
}
