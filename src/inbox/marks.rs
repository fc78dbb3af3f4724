//! What a recipient does to items. Each call chooses rows, then changes those that need it.

use super::moment::{self, Moment, Since};
use super::scope::Scope;
use super::{changes, watermarks};
use crate::model::{Result, Time};
use crate::pg::{self, Jsonb, Param, sql};
use uuid::Uuid;

#[derive(Clone, Copy, PartialEq)]
pub enum Mark {
    Delivered,
    Seen,
    Read,
    Unread,
    Archived,
    Unarchived,
    Resolved,
    Dismissed,
    /// A time that has passed ends a snooze.
    Snoozed(Time),
    Deleted,
}

/// Items in the order in which to lock them, each with the arrival that it had when chosen.
pub struct Chosen {
    ids: Vec<Uuid>,
    arrivals: Vec<i64>,
}

impl Chosen {
    /// Rows that this transaction has locked already.
    pub fn locked(ids: &[Uuid]) -> Self {
        Self::by(sql!("inbox/marks", "locked"), &[&ids])
    }

    fn among(scope: &Scope, statement: &'static str, rest: &[&[&dyn Param]]) -> Self {
        Self::by(watermarks::minding(statement, watermarks::lie_on(scope.recipient)), &scope.and(rest))
    }

    fn by(statement: &'static str, params: &[&dyn Param]) -> Self {
        let rows = pg::query(statement, params, |row| (row.get::<Uuid>("id"), row.get::<i64>("arrival")));
        let (ids, arrivals) = rows.into_iter().unzip();
        Self { ids, arrivals }
    }

    /// Leaves tombstones, and returns those that weren't already.
    pub fn erase(&self, now: Time) -> Vec<Uuid> {
        let erased = |row: &pg::Row| (row.get::<Uuid>("id"), row.get::<Option<Uuid>>("message"));
        let rows = pg::query(sql!("inbox/marks", "erase"), &[&self.ids, &self.arrivals, &now], erased);
        changes::release(rows.iter().filter_map(|row| row.1).collect());
        rows.into_iter().map(|row| row.0).collect()
    }

    /// Returns those that changed.
    fn mark(&self, mark: Mark, scope: &Scope) -> Vec<Uuid> {
        let set = |state: &str, until: Option<Time>| {
            watermarks::pass(&self.ids, None);
            let params: [&dyn Param; 5] = [&self.ids, &self.arrivals, &state, &scope.now, &until];
            pg::query(sql!("inbox/marks", "set"), &params, |row| row.at(0))
        };
        let changed = match mark {
            _ if self.ids.is_empty() => Vec::new(),
            Mark::Delivered => set("delivered", None),
            Mark::Seen => set("seen", None),
            Mark::Read => set("read", None),
            Mark::Unread => set("unread", None),
            Mark::Archived => set("archived", None),
            Mark::Unarchived => set("unarchived", None),
            Mark::Resolved => set("resolved", None),
            Mark::Dismissed => set("dismissed", None),
            Mark::Snoozed(until) => set("snoozed", (until > scope.now).then_some(until)),
            Mark::Deleted => self.erase(scope.now),
        };
        if !changed.is_empty() {
            changes::announce(&[scope.recipient]);
            match mark {
                Mark::Snoozed(until) if until > scope.now => changes::announce_at(until, &[scope.recipient]),
                Mark::Deleted => changes::reconsider(&changed),
                _ => {}
            }
        }
        changed
    }
}

/// Returns how many of the ids are in scope, changed or not, so that a repeat gets the same answer.
pub fn named(scope: &Scope, ids: &[Uuid], mark: Mark) -> i64 {
    let chosen = Chosen::by(sql!("inbox/marks", "named"), &scope.and(&[&[&ids, &(mark == Mark::Deleted)]]));
    chosen.mark(mark, scope);
    chosen.ids.len() as i64
}

/// Sees or reads all that is unread, or deletes all that is read. Returns how many changed.
pub fn all(scope: &Scope, as_of: Option<&str>, mark: Mark) -> Result<i64> {
    let since = match as_of {
        Some(text) => moment::decode::<Moment>("as_of", "the as_of of a feed", text)?.since(),
        None => Some(Since::now(scope.now)),
    };
    let since = since.ok_or_else(|| moment::outdated("as_of"))?;
    let statement =
        if mark == Mark::Deleted { sql!("inbox/marks", "read") } else { sql!("inbox/marks", "unread") };
    let choose = || Chosen::among(scope, statement, &[&since.params(), &[&(mark == Mark::Seen)]]);
    let mut chosen = choose();
    if mark != Mark::Deleted && watermarks::suits(&chosen.ids) {
        let Chosen { ids, arrivals } = &chosen;
        if watermarks::place(scope, ids, &since.and_all_to_come(arrivals), mark == Mark::Read) {
            return Ok(ids.len() as i64);
        }
        // The one in its place may have committed since, and cover the same items.
        chosen = choose();
    }
    Ok(chosen.mark(mark, scope).len() as i64)
}

/// Oldest first. Of two callers at once, only one gets an item.
pub fn take_undelivered(scope: &Scope) -> Vec<Jsonb> {
    let taken = Chosen::by(sql!("inbox/marks", "undelivered"), &scope.and(&[])).mark(Mark::Delivered, scope);
    pg::query(sql!("inbox/feed", "entries"), &[&taken], |row| Jsonb::parse(&row.get::<String>("entry")))
}
