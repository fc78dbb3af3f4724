//! Deliveries, from the outbox to the log.

pub mod erasure;
pub mod retention;
