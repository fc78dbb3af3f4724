//! Folds a collapsing kind's unread items of one subject into one feed entry.

use super::apply::Wording;
use super::feed::{Filter, Position};
use super::moment::Since;
use super::scope::Scope;
use crate::catalog::{kinds, templates};
use crate::model::states::INBOX;
use crate::pg::{self, Param, sql};
use crate::render::{Data, Entry, Rendered};
use serde_json::json;
use serde_json::value::{RawValue, to_raw_value};
use std::collections::BTreeMap;
use uuid::Uuid;

/// An entry names this many ids and actors at most, which a request to mark them has room for.
const NAMED: i64 = 1000;
/// Its template gets the newest few as `items`.
const RENDERED: usize = 20;

pub struct Group {
    count: i64,
    /// It was on an earlier page.
    pub passed: bool,
    ids: Vec<Uuid>,
    actors: Vec<String>,
}

impl Group {
    pub(super) fn load(
        scope: &Scope,
        filter: &Filter,
        fold: i64,
        first_page: &Since,
        start: Position,
    ) -> Self {
        let rest: [&dyn Param; 3] = [&start.created_at, &start.id, &NAMED];
        let params: [&[&dyn Param]; 4] = [&filter.params(), &[&fold], &first_page.params(), &rest];
        let group = |row: &pg::Row| Self {
            count: row.get("count"),
            passed: row.get("passed"),
            ids: row.get("ids"),
            actors: row.get("actors"),
        };
        scope.read(sql!("inbox/feed", "fold"), &params, group).remove(0)
    }

    /// `newest` is the entry of the group's newest item.
    pub fn fold_into(self, newest: Box<RawValue>, scope: &Scope) -> Box<RawValue> {
        if self.count == 0 {
            return newest;
        }
        let mut added =
            vec![("count", json!(self.count)), ("actors", json!(self.actors)), ("ids", json!(self.ids))];
        if let Some(Rendered { title, body, url, .. }) = self.wording(scope) {
            added.extend([("title", json!(title)), ("body", json!(body)), ("url", json!(url))]);
        }
        let mut fields: BTreeMap<&str, Box<RawValue>> =
            serde_json::from_str(newest.get()).expect("an entry is an object");
        fields.extend(added.iter().map(|(name, value)| (*name, to_raw_value(value).expect("plain JSON"))));
        to_raw_value(&fields).expect("plain JSON")
    }

    /// `None` when the newest item's own wording will do.
    fn wording(&self, scope: &Scope) -> Option<Rendered> {
        if self.count == 1 {
            return None;
        }
        let (newest, mut tenant) = (&self.ids[..self.ids.len().min(RENDERED)], String::new());
        let entries = pg::read(sql!("inbox/feed", "members"), &[&newest], |row| {
            tenant = row.get("tenant");
            Entry {
                kind: row.get("kind"),
                title: row.get::<Option<String>>("title").unwrap_or_default(),
                body: row.get("body"),
                url: row.get("url"),
                actor: row.get("actor"),
                subject: row.get("subject"),
                created_at: row.get("created_at"),
                data: Data::parse(&row.get::<String>("data")),
            }
        });
        let kind = kinds::get(&entries.first()?.kind);
        let names_group = templates::find(&kind, INBOX, &tenant, None).reads_group();
        if !names_group && !templates::is_localised(&kind, INBOX, &tenant) {
            return None;
        }
        let data = Data::group(&entries, self.count as usize, &self.actors);
        let mut wording = Wording::of(&kind, &tenant, data, scope.now);
        wording.common.take().or_else(|| wording.personal(&[scope.recipient]).pop())
    }
}
