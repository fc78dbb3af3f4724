//! Removes what has outlived its use, a small batch at a time, passing over whatever is locked.

use super::erasure;
use crate::catalog::{devices, preferences, settings, suppressions};
use crate::inbox::changes;
use crate::inbox::marks::Chosen;
use crate::model::{Time, ids};
use crate::pg::{self, sql};
use chrono::TimeDelta;
use uuid::Uuid;

const BATCH: i64 = 500;
const TOMBSTONE_LIFE: TimeDelta = TimeDelta::days(400);
const TOMBSTONE_PAST_RETENTION: TimeDelta = TimeDelta::days(90);
const SIGNAL_LIFE: TimeDelta = TimeDelta::minutes(5);
const REST_PER_BATCH: TimeDelta = TimeDelta::minutes(1);
const SHORTEST_REST: TimeDelta = TimeDelta::hours(1);
const LONGEST_REST: TimeDelta = TimeDelta::days(1);

/// A batch of each chore. True when there is more to do.
pub fn sweep(now: Time) -> bool {
    // Whoever else is sweeping does the same work, and holds the rows that record its progress.
    if pg::query_one("select pg_try_advisory_xact_lock('sweeps'::regclass::integer, 0)", &[]) != Some(true) {
        return false;
    }
    preferences::review_muting();
    let settings = settings::get();
    let log = now - settings.log_retention;
    let retention = settings.inbox_retention;
    let tombstones = now - TOMBSTONE_LIFE.max(retention.unwrap_or_default() + TOMBSTONE_PAST_RETENTION);
    let delete = |statement, before: Time| {
        move |ids: &[Uuid]| {
            pg::execute(statement, &[&ids, &before]);
        }
    };
    let expire = |statement| pg::execute(statement, &[&now, &BATCH]) == BATCH;
    macro_rules! walk {
        ($chore:literal, $cutoff:expr, $act:expr) => {
            walk($chore, sql!("delivery/retention", $chore), $cutoff, now, $act)
        };
    }
    let drop_tombstones = delete(sql!("delivery/retention", "drop_tombstones"), tombstones);
    [
        retention.is_some_and(|retention| walk!("inbox", now - retention, |ids| erase_listed(ids, now))),
        walk!("log", log, delete(sql!("delivery/retention", "drop_log"), log)),
        walk!("captures", log, delete(sql!("delivery/retention", "drop_captures"), log)),
        walk!("unlisted", log, |ids| erase(ids, now)),
        walk!("deleted", tombstones, drop_tombstones),
        walk!("withdrawn", tombstones, drop_tombstones),
        walk!("messages", now, |ids| changes::release(ids.to_vec())),
        walk!("attachments", now, delete(sql!("delivery/retention", "drop_attachments"), now)),
        erasure::erase_latecomers(now),
        walk!("erasures", now, delete(sql!("delivery/retention", "finish_erasures"), now)),
        signals(now),
        expire(sql!("delivery/retention", "paces")),
        expire(sql!("delivery/retention", "forgotten")),
        expire(sql!("delivery/retention", "lanes")),
        devices::prune(now),
        suppressions::prune(now),
    ]
    .contains(&true)
}

/// Goes through a table in order of id, so that rows which must stay can't hide those behind them.
/// After a pass it rests in proportion to its length, which keeps the cost the same at any size.
fn walk(chore: &str, statement: &'static str, cutoff: Time, now: Time, act: impl FnOnce(&[Uuid])) -> bool {
    let progress = |row: &pg::Row| (row.get("position"), row.get("batches"), row.get("rests_until"));
    let (position, batches, rests_until): (Uuid, i32, Option<Time>) =
        pg::query(sql!("delivery/retention", "progress"), &[&chore], progress).pop().unwrap_or_default();
    // A rest that ends further off than the longest began before the clock was moved back.
    if rests_until.is_some_and(|end| now < end && end - now <= LONGEST_REST) {
        return false;
    }
    let rows: Vec<(Uuid, bool)> =
        pg::query(statement, &[&position, &BATCH, &cutoff, &ids::floor(cutoff)], |row| {
            (row.get("id"), row.get("due"))
        });
    let due: Vec<_> = rows.iter().filter(|row| row.1).map(|row| row.0).collect();
    if !due.is_empty() {
        act(&due);
    }
    let save = |position: Uuid, batches: i32, rests_until: Option<Time>| {
        pg::execute(sql!("delivery/retention", "save_progress"), &[&chore, &position, &batches, &rests_until])
    };
    let last = rows.get(BATCH as usize - 1);
    if let Some((id, _)) = last {
        save(*id, batches + 1, None);
    } else if batches > 0 {
        save(Uuid::nil(), 0, Some(now + (REST_PER_BATCH * batches).clamp(SHORTEST_REST, LONGEST_REST)));
    }
    last.is_some()
}

fn signals(now: Time) -> bool {
    let spent: Vec<(Uuid, bool)> =
        pg::query(sql!("delivery/retention", "signals"), &[&(now - SIGNAL_LIFE), &BATCH], |row| {
            (row.get("id"), row.get("logged"))
        });
    erase(&Vec::from_iter(spent.iter().filter(|row| !row.1).map(|row| row.0)), now);
    spent.len() as i64 == BATCH
}

fn erase_listed(ids: &[Uuid], now: Time) {
    let recipients: Vec<String> = pg::query(sql!("delivery/retention", "holders"), &[&ids], |row| row.at(0));
    changes::announce(&Vec::from_iter(recipients.iter().map(String::as_str)));
    erase(ids, now);
}

/// The rows are locked.
fn erase(ids: &[Uuid], now: Time) {
    if !ids.is_empty() {
        Chosen::locked(ids).erase(now);
        pg::execute(sql!("delivery/retention", "drop_keyless"), &[&ids]);
    }
}
