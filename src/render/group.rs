//! Several notifications as the data of one message: a digest, a batch or a collapsed feed entry.

use super::data::{Data, Fields};
use super::link;
use chrono::{DateTime, Utc};
use minijinja::{Value, context};

/// The variables that a group adds to its newest entry's data.
pub(super) const VARIABLES: [&str; 4] = ["items", "count", "more", "actors"];

#[derive(Clone, Debug, Default)]
pub struct Entry {
    pub kind: String,
    pub title: String,
    pub body: Option<String>,
    pub url: Option<String>,
    pub actor: Option<String>,
    pub subject: Option<String>,
    pub created_at: DateTime<Utc>,
    pub data: Data,
}

impl Data {
    /// One item's data, as a group of one if the template is written for groups.
    pub fn alone(self, kind: &str, as_group: bool, actor: Option<&str>, created_at: DateTime<Utc>) -> Data {
        // The data's own `items` or `count` are what its author meant.
        if !as_group || VARIABLES.iter().any(|name| self.fields().values.contains_key(*name)) {
            return self;
        }
        let actor = actor.map(String::from);
        let entry =
            Entry { kind: kind.into(), actor: actor.clone(), created_at, data: self, ..Entry::default() };
        Data::group(&[entry], 1, actor.as_slice())
    }

    /// `entries` are the newest of the group's `count` items, newest first.
    pub fn group(entries: &[Entry], count: usize, actors: &[String]) -> Data {
        let mut values =
            entries.first().map(|newest| newest.data.fields().values.clone()).unwrap_or_default();
        let added = [
            entries.iter().map(item).collect(),
            Value::from(count),
            Value::from(count.saturating_sub(entries.len())),
            actors.iter().collect(),
        ];
        values.extend(VARIABLES.map(String::from).into_iter().zip(added));
        let spellings =
            entries.iter().rev().flat_map(|entry| entry.data.fields().spellings.clone()).collect();
        Fields { values, spellings }.into()
    }
}

fn item(entry: &Entry) -> Value {
    context! {
        kind => entry.kind.as_str(),
        title => entry.title.as_str(),
        body => entry.body.as_deref(),
        url => entry.url.as_deref().and_then(link::checked),
        actor => entry.actor.as_deref(),
        subject => entry.subject.as_deref(),
        created_at => entry.created_at.to_rfc3339(),
        data => Value::from_object(entry.data.fields().values.clone()),
    }
}
