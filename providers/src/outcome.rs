//! What a service's reply means for the message, its address and the provider.

use std::time::Duration;

/// Each text is safe to store and log: it holds no secret and no address.
#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    /// Accepted, with the service's id for it if it gave one.
    Sent(Option<String>),
    /// A fault that may pass, or an unknown result: a timeout, a 5xx, a garbled reply.
    Retry(String),
    /// The service asked us to slow down, perhaps saying for how long.
    Throttled(Option<Duration>, String),
    /// As `Throttled`, but for this destination alone: the provider's other messages go on.
    Deferred(Option<Duration>, String),
    /// Its batch was refused as a whole. Sending each member alone shows which is at fault.
    SendAlone,
    /// The address or device will never take a message.
    BadAddress(String),
    /// This message will never be accepted; the address may be fine.
    Rejected(String),
    /// No message can go until something changes: a revoked key, a spent quota, no connection.
    ProviderFault(String),
}
