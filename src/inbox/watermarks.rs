//! Marks a huge inbox seen or read with one row, where rewriting its items would hold their locks for seconds.
//!
//! Readers apply the watermark as they go, until the worker has written it into every item and removed it.

use super::changes;
use super::moment::Since;
use super::scope::Scope;
use crate::catalog::installation;
use crate::model::{Time, ids};
use crate::pg::{self, sql};
use std::cell::RefCell;
use std::collections::HashMap;
use uuid::Uuid;

/// Fewer items than this are marked one by one.
const FEWEST: usize = 2000;
const BATCH: i64 = 500;

/// Whether they are many, and there is a worker to finish the job.
pub(super) fn suits(items: &[Uuid]) -> bool {
    items.len() >= FEWEST && pg::shared::preloaded() && installation::get().may_send()
}

/// False if the inbox has one of this sort already.
pub(super) fn place(scope: &Scope, items: &[Uuid], since: &Since, reads: bool) -> bool {
    let (newest, id) = (items.iter().max(), ids::new(scope.now));
    let params = scope.and(&[&since.params(), &[&newest, &reads, &id]]);
    let placed = pg::execute(sql!("inbox/watermarks", "place"), &params) > 0;
    if placed {
        changes::announce(&[scope.recipient]);
        pg::wake::worker();
    }
    placed
}

/// A mark made in a tenant covers the items of no tenant too, and those outlast the tenant's erasure.
pub fn leave_tenant(recipient: Option<&str>, tenant: Option<&str>) {
    pg::execute(sql!("inbox/watermarks", "leave_tenant"), &[&recipient, &tenant]);
}

/// Whether `pg::read` sees one.
pub(super) fn shown_to(recipient: &str) -> bool {
    pg::read_one(sql!("inbox/watermarks", "exists"), &[&recipient]) == Some(true)
}

/// Whether `pg::query` does.
pub(super) fn lie_on(recipient: &str) -> bool {
    pg::query_one(sql!("inbox/watermarks", "exists"), &[&recipient]) == Some(true)
}

/// Has a statement see what a watermark has marked. It then can't use the index of unread items.
pub(super) fn minding(statement: &'static str, has_watermark: bool) -> &'static str {
    thread_local! {
        static TWINS: RefCell<HashMap<&'static str, &'static str>> = RefCell::default();
    }
    let twin = || {
        &*statement.replace(" shown(", " shown_with_marks(").replace(" items i", " marked_items() i").leak()
    };
    match has_watermark {
        true => TWINS.with_borrow_mut(|twins| *twins.entry(statement).or_insert_with(twin)),
        false => statement,
    }
}

/// Comes before a change that could take these items out from under a watermark, or bring them under one.
pub(super) fn pass(items: &[Uuid], new_recipient: Option<&str>) {
    if pg::query_one("select exists (select from watermarks)", &[]) == Some(true) {
        let locked =
            pg::query(sql!("inbox/watermarks", "lock_under"), &[&items, &new_recipient], |row| row.at(0));
        write(&locked, true, new_recipient);
    }
}

fn write(items: &[Uuid], about_to_change: bool, new_recipient: Option<&str>) {
    pg::execute(sql!("inbox/watermarks", "write"), &[&items, &about_to_change, &new_recipient]);
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Progress {
    NoneLeft,
    /// Someone else has locked the next item.
    Blocked,
    Made,
}

/// Writes a batch of each of a few watermarks into their items.
pub fn sweep() -> Progress {
    let watermarks = pg::query(sql!("inbox/watermarks", "turn"), &[], |row| row.at(0));
    watermarks.into_iter().map(advance).max().unwrap_or(Progress::NoneLeft)
}

fn advance(watermark: Uuid) -> Progress {
    let (mut done, mut blocked) = (None::<(Time, Uuid)>, false);
    let batch = pg::query(sql!("inbox/watermarks", "next_items"), &[&watermark, &BATCH], |row| {
        let to_write: Option<Uuid> = row.get("to_write");
        blocked |= row.get::<bool>("covered") && to_write.is_none();
        if !blocked {
            done = Some((row.get("created_at"), row.get("id")));
        }
        to_write
    });
    write(&Vec::from_iter(batch.iter().flatten().copied()), false, None);
    match done {
        Some((created_at, id)) => {
            pg::execute(sql!("inbox/watermarks", "move_on"), &[&watermark, &created_at, &id])
        }
        None if blocked => return Progress::Blocked,
        None => pg::execute(sql!("inbox/watermarks", "remove"), &[&watermark]),
    };
    Progress::Made
}
