//! Has waiting deliveries decided again, after a change to something that `decide` reads.

use crate::inbox::changes;
use crate::pg::{self, sql};
use std::collections::BTreeSet;
use uuid::Uuid;

const BATCH: usize = 1000;

pub fn recipient(recipient: &str) {
    found_by(sql!("delivery/reconsider", "of_recipient"), recipient);
}

/// For a tenant's new provider, which takes over what waits for the shared one.
pub fn tenant(tenant: &str) {
    found_by(sql!("delivery/reconsider", "in_shared_lines"), tenant);
}

/// `''` is every kind. No index finds a kind's deliveries, so the search is left to `review`.
pub fn kind(kind: &str) {
    leave_review(&[kind], Uuid::nil());
    pg::wake::worker();
}

/// Looks through one batch of waiting deliveries for the kinds that changed. True when there may be more.
pub fn review() -> bool {
    let taken: Vec<(Vec<String>, Uuid)> =
        pg::query(sql!("delivery/reconsider", "take_reviews"), &[], |row| {
            (row.get("kinds"), row.get("position"))
        });
    let Some((_, position)) = taken.first() else { return false };
    let kinds: BTreeSet<_> = taken.iter().flat_map(|(kinds, _)| kinds).map(String::as_str).collect();
    let kinds = Vec::from_iter(kinds);
    let batch: Vec<(Uuid, Option<Uuid>)> =
        pg::query(sql!("delivery/reconsider", "batch"), &[&kinds, position, &(BATCH as i64)], |row| {
            (row.get("id"), row.get("changed_item"))
        });
    changes::reconsider(&Vec::from_iter(batch.iter().filter_map(|(_, item)| *item)));
    if let Some((last, _)) = batch.get(BATCH - 1) {
        leave_review(&kinds, *last);
    }
    true
}

fn leave_review(kinds: &[&str], position: Uuid) {
    pg::execute("insert into reviews values ($1, $2)", &[&kinds, &position]);
}

fn found_by(statement: &'static str, name: &str) {
    changes::reconsider(&pg::query(statement, &[&name], |row| row.at::<Uuid>(0)));
}
