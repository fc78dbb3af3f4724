//! Which address a channel's providers need, and which of them can stand in for each other.

use crate::catalog::providers::{self, Configured};
use easy_ping_providers::Destination;
use std::rc::Rc;

/// `capture` and `external` need what a real provider on their channel would.
pub fn destination(provider: &Configured) -> Destination {
    match (provider.provider.destination, provider.provider.channel.as_str()) {
        (Destination::Any, "email") => Destination::Address("email"),
        (Destination::Any, "sms") => Destination::Address("phone"),
        (destination, _) => destination,
    }
}

/// Those that take the same addresses, by rank.
pub fn alike(serving: &[Rc<Configured>], like: Destination) -> Rc<[Rc<Configured>]> {
    serving.iter().filter(|provider| destination(provider) == like).cloned().collect()
}

pub fn stand_ins(provider: &Configured) -> Rc<[Rc<Configured>]> {
    alike(&providers::serving(&provider.provider.channel, &provider.tenant), destination(provider))
}
