//! Which reminders have been overtaken since they were made.

use super::rule::{self, Stored};
use super::source::Source;
use crate::model::Result;
use crate::pg::{self, sql};
use chrono::NaiveDate;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;
use uuid::Uuid;

struct Item {
    id: Uuid,
    tenant: String,
    row_id: String,
    recipient: String,
}

/// Those of these items whose row has left its source, gone to someone else, or moved to another date.
///
/// An item whose source can't be read is not among them: it was right when it was made, and `health()` has the fault.
pub fn closed(items: &[Uuid]) -> HashSet<Uuid> {
    let mut groups = HashMap::<(Uuid, NaiveDate), (Rc<Stored>, Vec<Item>)>::new();
    let read = |row: &pg::Row| {
        let item = Item {
            id: row.get("id"),
            tenant: row.get("tenant"),
            row_id: row.get("row_id"),
            recipient: row.get("recipient"),
        };
        let date =
            row.get::<Option<String>>("date").and_then(|date| NaiveDate::parse_from_str(&date, "%F").ok());
        Some((row.get::<String>("name"), date?, item))
    };
    for (name, date, item) in
        pg::query(sql!("sources/reminders", "items"), &[&items], read).into_iter().flatten()
    {
        if let Some(stored) = rule::find(&name, &item.tenant) {
            groups.entry((stored.edition, date)).or_insert((stored, vec![])).1.push(item);
        }
    }
    let gone = |((_, date), (stored, items)): (_, (Rc<Stored>, Vec<Item>))| {
        stored.attempt(|| gone(&Source::open(stored.clone())?, date, &items)).unwrap_or_default()
    };
    groups.into_iter().flat_map(gone).collect()
}

fn gone(source: &Source, date: NaiveDate, items: &[Item]) -> Result<Vec<Uuid>> {
    let keys: Vec<_> = items.iter().map(|item| (item.row_id.clone(), item.recipient.clone())).collect();
    let Some(rows) = source.rows(&source.widen(date..=date), &keys)? else {
        return match items.split_at(items.len() / 2) {
            ([], _) => Ok(vec![]),
            (some, others) => Ok([gone(source, date, some)?, gone(source, date, others)?].concat()),
        };
    };
    let open: HashSet<_> =
        rows.iter().filter(|row| row.date == date).map(|r| (&r.tenant, &r.id, &r.recipient)).collect();
    Ok(items
        .iter()
        .filter(|i| !open.contains(&(&i.tenant, &i.row_id, &i.recipient)))
        .map(|item| item.id)
        .collect())
}
