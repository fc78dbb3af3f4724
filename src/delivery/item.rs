//! What delivery needs to know of items, and their content, which is fetched only to be rendered.

use crate::model::{Code, Error, Result, Time, ids};
use crate::pg::{self, Jsonb, Row, sql};
use crate::render::{Data, Format, Rendered, Template};
use easy_ping_providers::Attachment;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;
use std::sync::Arc;
use uuid::Uuid;

#[derive(Default)]
pub struct Item {
    pub id: Uuid,
    pub tenant: String,
    pub recipient: String,
    pub kind: String,
    pub subject: Option<String>,
    pub rule: Option<String>,
    pub source: Option<String>,
    pub actor: Option<String>,
    pub withdrawn: bool,
    /// Deleted by its recipient, or by retention.
    pub deleted: bool,
    pub read: bool,
    pub is_reminder: bool,
    pub created_at: Time,
    pub send_at: Option<Time>,
    pub expires_at: Option<Time>,
    /// One-off addresses, which come before the recipient's own.
    pub addresses: BTreeMap<String, String>,
    pub attachments: Option<Uuid>,
    pub message: Option<Uuid>,
    /// Read with the row when it is small.
    pub json: Option<String>,
}

impl Item {
    pub fn from_row(row: &Row) -> Self {
        Self {
            id: row.get("id"),
            tenant: row.get("tenant"),
            recipient: row.get("recipient"),
            kind: row.get("kind"),
            subject: row.get("subject"),
            rule: row.get("rule"),
            source: row.get("source"),
            actor: row.get("actor"),
            withdrawn: row.get("withdrawn"),
            deleted: row.get("deleted"),
            read: row.get("read"),
            is_reminder: row.get("is_reminder"),
            created_at: row.get("created_at"),
            send_at: row.get("send_at"),
            expires_at: row.get("expires_at"),
            addresses: (row.get::<Option<String>>("address"))
                .and_then(|json| serde_json::from_str(&json).ok())
                .unwrap_or_default(),
            attachments: row.get("attachments"),
            message: row.get("message"),
            json: row.get("json"),
        }
    }
}

pub fn load(ids: &[Uuid]) -> HashMap<Uuid, Rc<Item>> {
    let items = pg::query("select * from sendable where id = any ($1)", &[&ids], Item::from_row);
    items.into_iter().map(|item| (item.id, Rc::new(item))).collect()
}

/// One that is still held, among the next thousand that the same call made.
pub fn next_of_call(id: Uuid) -> Option<Item> {
    pg::query(sql!("delivery/item", "next_of_call"), &[&id, &ids::nth(id, 1000)], Item::from_row).pop()
}

#[derive(Clone)]
pub struct Content {
    pub json: Arc<str>,
    pub data: Data,
}

/// Remembers the last of each, since a fan-out's items come one after another.
#[derive(Default)]
pub struct Contents {
    message: Option<(Uuid, Content)>,
    files: Option<(Uuid, Arc<Vec<Attachment>>)>,
    wording: Option<(Uuid, Rc<Template>, Format, Rendered)>,
}

impl Contents {
    pub fn of(&mut self, item: &Item) -> Result<Content> {
        if let Some((_, content)) = self.message.as_ref().filter(|(id, _)| item.message == Some(*id)) {
            return Ok(content.clone());
        }
        let fetch = || pg::query_one::<String>(sql!("delivery/item", "data"), &[&item.id, &item.message]);
        let json = item.json.clone().or_else(fetch).ok_or_else(changed_meanwhile)?;
        let content = Content { data: Data::parse(&json), json: json.into() };
        if let Some(id) = item.message {
            self.message = Some((id, content.clone()));
        }
        Ok(content)
    }

    /// For a template that reads nothing but the message's data.
    pub fn wording<E>(
        &mut self,
        message: Uuid,
        template: &Rc<Template>,
        format: Format,
        render: impl FnOnce() -> std::result::Result<Rendered, E>,
    ) -> std::result::Result<Rendered, E> {
        let last = self
            .wording
            .take()
            .filter(|last| last.0 == message && Rc::ptr_eq(&last.1, template) && last.2 == format);
        let rendered = last.map_or_else(render, |last| Ok(last.3))?;
        Ok(self.wording.insert((message, template.clone(), format, rendered)).3.clone())
    }

    pub fn files(&mut self, id: Uuid) -> Result<Arc<Vec<Attachment>>> {
        if let Some((_, files)) = self.files.as_ref().filter(|(loaded, _)| *loaded == id) {
            return Ok(files.clone());
        }
        let stored = pg::query_one::<Jsonb>("select files from attachments where id = $1", &[&id]);
        let stored =
            stored.ok_or_else(|| Error::invalid("its attachments have been erased", "Publish it again."))?;
        let files =
            Arc::new(easy_ping_providers::parse_attachments(&stored.value("attachments", usize::MAX)?)?);
        self.files = Some((id, files.clone()));
        Ok(files)
    }
}

/// The item as it stands now, as a mutation for another database's `apply`.
pub fn as_mutation(item: &Item, channel: &str, published_at: Time) -> Result<String> {
    pg::query_one(sql!("delivery/item", "mutation"), &[&item.id, &published_at, &channel])
        .ok_or_else(changed_meanwhile)
}

fn changed_meanwhile() -> Error {
    Error::new(Code::Concurrent, "the item changed while it was being sealed", "It is decided again.")
}
