//! Writes the answer of `catch_up` as server-sent events.
//!
//! One cursor covers a whole batch, but a connection can break inside it. So only the batch's last item
//! carries the new cursor. Those before it carry the old one and a digest of the items so far: on resuming, a
//! batch that starts with those same items skips them, and any other is sent whole.

use std::fmt::{self, Write};
use std::hash::{DefaultHasher, Hash, Hasher};

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use utoipa::ToSchema;

pub const HEARTBEAT: &str = ": heartbeat\n\n";

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize, ToSchema)]
pub struct Counts {
    unseen: i64,
    unread: i64,
    open: i64,
}

#[derive(Deserialize)]
pub struct News {
    pub cursor: String,
    pub reset: bool,
    pub items: Vec<Box<RawValue>>,
    pub signals: Vec<Box<RawValue>>,
    pub counts: Counts,
    #[serde(skip)]
    pub version: Option<String>,
}

#[derive(Serialize)]
struct Changed {
    #[serde(flatten)]
    counts: Counts,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    reset: bool,
}

impl News {
    pub fn is_empty(&self) -> bool {
        !self.reset && self.items.is_empty() && self.signals.is_empty()
    }

    /// A stream always opens with `changed`, which must not move the client past the items that follow it.
    pub fn opening_events(&self, resume: Option<EventId>) -> String {
        match resume {
            Some(from) if !self.items.is_empty() || !self.signals.is_empty() => {
                self.changed(from) + &self.events(from)
            }
            _ => self.changed(EventId::at(&self.cursor)),
        }
    }

    /// The items that a client at `from` lacks, then `changed`.
    pub fn events(&self, from: EventId) -> String {
        let items = self.items.iter().map(|item| ("notification", item.get()));
        let signals = self.signals.iter().map(|item| ("signal", item.get()));
        let mut hasher = DefaultHasher::new();
        let all: Vec<_> = (items.chain(signals))
            .map(|(name, data)| {
                data.hash(&mut hasher);
                (name, data, EventId { cursor: from.cursor, digest: Some(hasher.finish()) })
            })
            .collect();
        let received = all.iter().position(|&(.., id)| id == from).map_or(0, |last| last + 1);

        let end = EventId::at(&self.cursor);
        let mut text = String::new();
        for (index, &(name, data, id)) in all.iter().enumerate().skip(received) {
            // Reconnecting repeats the counts but not a reset, so that keeps the new cursor for itself.
            let id = if index + 1 == all.len() && !self.reset { end } else { id };
            write_event(&mut text, name, id, data);
        }
        text + &self.changed(end)
    }

    fn changed(&self, id: EventId) -> String {
        let data = serde_json::json!(Changed { counts: self.counts, reset: self.reset });
        let mut text = String::new();
        write_event(&mut text, "changed", id, data);
        text
    }
}

/// `data` is JSON on one line: both Postgres and serde escape line breaks.
fn write_event(text: &mut String, name: &str, id: EventId, data: impl fmt::Display) {
    let _ = write!(text, "event: {name}\nid: {id}\ndata: {data}\n\n");
}

#[derive(Clone, Copy, PartialEq)]
pub struct EventId<'a> {
    pub cursor: &'a str,
    digest: Option<u64>,
}

impl<'a> EventId<'a> {
    pub fn at(cursor: &'a str) -> Self {
        Self { cursor, digest: None }
    }

    pub fn parse(id: &'a str) -> Self {
        let (cursor, digest) = id.split_once(':').unwrap_or((id, ""));
        Self { cursor, digest: u64::from_str_radix(digest, 16).ok() }
    }
}

impl fmt::Display for EventId<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.cursor)?;
        self.digest.map_or(Ok(()), |digest| write!(f, ":{digest:x}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn news(items: &[u32], reset: bool) -> News {
        let counts = serde_json::json!({ "unseen": 0, "unread": 0, "open": 0 });
        let news = serde_json::json!({ "cursor": "new", "reset": reset, "items": items, "signals": [], "counts": counts });
        serde_json::from_str(&news.to_string()).unwrap()
    }

    fn field<'a>(events: &'a str, name: &str) -> Vec<&'a str> {
        events.lines().filter_map(|line| line.strip_prefix(name)).collect()
    }

    fn items(events: &str) -> Vec<u32> {
        field(events, "data: ").into_iter().filter_map(|data| data.parse().ok()).collect()
    }

    #[test]
    fn a_client_cut_off_inside_a_batch_gets_just_the_rest() {
        let sent = news(&[1, 2, 3], false).events(EventId::at("old"));
        let ids = field(&sent, "id: ");
        assert_eq!(ids[2..], ["new", "new"]);
        for (id, rest) in [(ids[0], &[2, 3, 4][..]), (ids[1], &[3, 4])] {
            let from = EventId::parse(id);
            assert_eq!(from.cursor, "old");
            assert_eq!(items(&news(&[1, 2, 3, 4], false).opening_events(Some(from))), rest);
        }
    }

    #[test]
    fn a_batch_that_now_starts_otherwise_is_sent_whole() {
        let sent = news(&[1, 2, 3], false).events(EventId::at("old"));
        let from = EventId::parse(field(&sent, "id: ")[1]);
        assert_eq!(items(&news(&[9, 2, 3], false).opening_events(Some(from))), [9, 2, 3]);
    }

    #[test]
    fn no_event_before_a_reset_moves_the_cursor() {
        let sent = news(&[1, 2], true).opening_events(Some(EventId::at("old")));
        let cursors: Vec<_> = field(&sent, "id: ").into_iter().map(|id| EventId::parse(id).cursor).collect();
        assert_eq!(cursors, ["old", "old", "old", "new"]);
    }
}
