//! Counts and the version are worked out from the items each time, so they can't drift from the list.

use super::scope::Scope;
use crate::model::{Error, Result};
use crate::pg::{self, sql};
use serde::Serialize;

#[derive(Clone, Copy, Serialize)]
pub struct Counts {
    pub unseen: i64,
    pub unread: i64,
    pub open: i64,
}

impl Counts {
    fn from_row(row: &pg::Row) -> Self {
        Self { unseen: row.get("unseen"), unread: row.get("unread"), open: row.get("open") }
    }
}

pub fn exact(scope: &Scope) -> Counts {
    let read = |row: &pg::Row| (Counts::from_row(row), row.get::<bool>("exact"));
    match scope.read(sql!("inbox/counts", "plain"), &[], read).remove(0) {
        (counts, true) => counts,
        _ => scope.read(sql!("inbox/counts", "folded"), &[&[&None::<i64>]], Counts::from_row).remove(0),
    }
}

/// Looks no further than the newest `cap` items, when they settle all three counts.
pub fn capped(scope: &Scope, cap: i64) -> Result<Counts> {
    if cap < 1 {
        return Err(Error::invalid(
            format!("cap {cap} is below 1"),
            "Pass a positive cap, or null for none.",
        ));
    }
    let settled = |row: &pg::Row| {
        let counts = Counts::from_row(row);
        let [all_open, all_others] = ["open_rows", "other_rows"].map(|name| row.get::<i64>(name) < cap);
        let enough = counts.unseen >= cap && (all_open || counts.open >= cap);
        (enough || all_open && all_others).then_some(counts)
    };
    let newest = scope.read(sql!("inbox/counts", "folded"), &[&[&cap]], settled).remove(0);
    let Counts { unseen, unread, open } = newest.unwrap_or_else(|| exact(scope));
    Ok(Counts { unseen: unseen.min(cap), unread: unread.min(cap), open: open.min(cap) })
}

pub fn version(scope: &Scope) -> String {
    pg::read(sql!("inbox/counts", "version"), &scope.and(&[]), |row| row.at(0)).remove(0)
}
