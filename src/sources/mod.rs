//! Notifications that nobody calls `publish` for: row changes, and dates drawing near.
//! Both only turn rows into mutations.

pub mod reminders;
mod row;
pub mod triggers;

pub use reminders::{closed, rewind, sweep};

use crate::pg::{self, sql};

/// For `health()`: the triggers, and then the reminders, that can't do their job, and why.
pub fn faults() -> [Vec<String>; 2] {
    let list = |what: &str, sql| {
        pg::query(sql, &[], |row| {
            format!("{what} {}: {}", row.get::<String>("name"), row.get::<String>("fault"))
        })
    };
    [
        list("trigger", sql!("sources/triggers", "faults")),
        list("reminder", sql!("sources/reminders", "faults")),
    ]
}
