//! Pages through an inbox, newest first, by the position of the last entry read.

use super::fold::Group;
use super::moment::{self, Moment, stored_time};
use super::scope::Scope;
use crate::model::states::Status;
use crate::model::{Error, Result, Time};
use crate::pg::{self, Param, sql};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use uuid::Uuid;

const MAX_PAGE_SIZE: i32 = 1000;

pub struct Filter<'a> {
    place: char,
    unread: bool,
    kind: Option<&'a str>,
    status: Option<&'static str>,
}

impl<'a> Filter<'a> {
    pub fn new(archived: bool, unread: bool, kind: Option<&'a str>, status: Option<Status>) -> Self {
        Self { place: if archived { 'a' } else { 'i' }, unread, kind, status: status.map(Status::as_str) }
    }

    pub(super) fn params(&self) -> [&dyn Param; 4] {
        [&self.place, &self.unread, &self.kind, &self.status]
    }

    fn statement(&self) -> &'static str {
        match self.place == 'i' && (self.unread || self.status == Some(Status::Open.as_str())) {
            true => sql!("inbox/feed", "attention_page"),
            false => sql!("inbox/feed", "page"),
        }
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Position {
    #[serde(with = "stored_time")]
    pub created_at: Time,
    pub id: Uuid,
}

const TOP: Position = Position { created_at: Time::MAX_UTC, id: Uuid::max() };

#[derive(Serialize)]
pub struct Page {
    items: Vec<Box<RawValue>>,
    next_cursor: Option<String>,
    as_of: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    total: Option<i64>,
}

pub fn page(scope: &Scope, filter: &Filter, size: i32, cursor: Option<&str>, total: bool) -> Result<Page> {
    if !(1..=MAX_PAGE_SIZE).contains(&size) {
        let message = format!("page_size {size} is not between 1 and {MAX_PAGE_SIZE}");
        return Err(Error::invalid(message, "Pass a size in that range, and follow next_cursor for more."));
    }
    let (start, first_page): (Position, Moment) = match cursor {
        Some(text) => moment::decode("cursor", "the next_cursor of the page before", text)?,
        None => (TOP, Moment::new(scope.now)),
    };
    let since = first_page.since().ok_or_else(|| moment::outdated("cursor"))?;
    let (size, mut entries, mut folds, mut from) = (size as usize, Vec::new(), Vec::<i64>::new(), start);
    // One entry beyond the page shows that there is another. Only folding makes for a second round.
    while entries.len() <= size {
        let wanted = (size + 1 - entries.len()) as i64;
        let rest: [&dyn Param; 5] = [&from.created_at, &from.id, &folds, &wanted, &since.at];
        let rows = scope.read(filter.statement(), &[&filter.params(), &rest], |row| {
            (Position { created_at: row.get("created_at"), id: row.get("id") }, row.get("fold"), entry(row))
        });
        let exhausted = (rows.len() as i64) < wanted;
        for (position, fold, entry) in rows {
            from = position;
            match fold {
                None => entries.push((position, entry, None)),
                Some(fold) if folds.contains(&fold) => {}
                Some(fold) => {
                    folds.push(fold);
                    let group = Group::load(scope, filter, fold, &since, start);
                    entries.extend((!group.passed).then_some((position, entry, Some(group))));
                }
            }
        }
        if exhausted {
            break;
        }
    }
    let next_cursor = (entries.len() > size).then(|| moment::encode(&(entries[size - 1].0, &first_page)));
    let items = entries.into_iter().take(size).map(|(_, entry, group)| match group {
        Some(group) => group.fold_into(entry, scope),
        None => entry,
    });
    let count = || scope.read(sql!("inbox/feed", "total"), &[&filter.params()], |row| row.at(0)).remove(0);
    Ok(Page {
        items: items.collect(),
        next_cursor,
        as_of: moment::encode(&first_page),
        total: total.then(count),
    })
}

pub(super) fn entry(row: &pg::Row) -> Box<RawValue> {
    RawValue::from_string(row.get("entry")).expect("Postgres writes valid JSON")
}
