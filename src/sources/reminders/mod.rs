//! Reminders: items made on set days around the date of each row in a view of open things.
//!
//! Nothing is scheduled ahead. The view is read when a day comes, so a moved date or a deleted row needs no
//! undoing, and an item's identity is what keeps it from being made twice.

mod cadence;
mod closed;
mod open_row;
mod pass;
mod preview;
mod rule;
mod scan;
mod source;
mod sweep;

pub use cadence::{Cadence, within};
pub use closed::closed;
pub use preview::{catalog, preview};
pub use rule::{Rule, define, remove};
pub use sweep::{rewind, sweep};

/// The `origin_system` of their items.
pub const ORIGIN: &str = "reminder";
