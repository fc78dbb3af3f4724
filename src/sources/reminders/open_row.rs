//! One row of a reminder's source, and the item that it gives on each of its days.

use super::cadence::Occurrence;
use super::{ORIGIN, Rule};
use crate::model::Time;
use crate::rules::wall_clock;
use crate::sources::row::{self, SourceRow};
use chrono::{NaiveDate, TimeDelta};
use chrono_tz::Tz;
use serde_json::json;

/// What templates find under `reminder`, with its SQL type.
pub const VARIABLES: [(&str, &str); 5] = [
    ("date", "date"),
    ("days_left", "integer"),
    ("days_overdue", "integer"),
    ("offset", "integer"),
    ("occurrence", "integer"),
];

pub struct OpenRow {
    pub id: String,
    pub recipient: String,
    pub tenant: String,
    /// On the recipient's calendar.
    pub date: NaiveDate,
    pub zone: Tz,
    pub row: SourceRow,
}

impl OpenRow {
    pub fn day(&self, occurrence: Occurrence) -> NaiveDate {
        self.date + TimeDelta::days(occurrence.offset)
    }

    pub fn time(&self, occurrence: Occurrence, rule: &Rule) -> Option<Time> {
        wall_clock::first_instant(self.day(occurrence).and_time(rule.at), self.zone)
    }

    pub fn key(&self, occurrence: Occurrence) -> String {
        let own = row::text(&self.row.arguments, "key");
        format!("{}/{}", own.as_ref().unwrap_or(&self.id), self.day(occurrence))
    }

    pub fn argument(&self, name: &str) -> Option<String> {
        row::text(&self.row.arguments, name)
    }

    /// What to publish for an occurrence, when it is `today` for the recipient.
    pub fn item(&self, occurrence: Occurrence, today: NaiveDate, rule: &Rule) -> SourceRow {
        let mut item = self.row.clone();
        for (name, usual) in
            [("kind", rule.kind.as_ref()), ("tenant", Some(&rule.tenant)), ("rule", Some(&rule.name))]
        {
            item.arguments.entry(name.into()).or_insert_with(|| row::raw(&usual));
        }
        let key = self.key(occurrence);
        let own = [
            ("key", &*key),
            ("origin_system", ORIGIN),
            ("origin_scope", &rule.name),
            ("origin_subject", &self.id),
        ];
        item.arguments.extend(own.map(|(name, value)| (name.into(), row::raw(&value))));
        let days_left = (self.date - today).num_days();
        let facts = json!({
            "date": self.date,
            "days_left": days_left.max(0),
            "days_overdue": (-days_left).max(0),
            "offset": occurrence.offset,
            "occurrence": occurrence.number,
        });
        item.data.insert("reminder".into(), row::raw(&facts));
        item
    }
}
