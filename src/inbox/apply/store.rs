//! Reads and writes the rows of one call.

use super::call::Call;
use super::holders::Held;
use crate::model::revision::{Stamp, Stored};
use crate::model::states::{Audience, Reason, Visibility, Workflow};
use crate::pg::{self, Jsonb, Param, sql};
use crate::render::Rendered;
use std::collections::HashSet;
use uuid::Uuid;

pub struct Target<'a> {
    pub id: Uuid,
    pub recipient: &'a str,
    pub listed: bool,
    pub live: bool,
    /// Why it is kept out of an inbox that the call asked for.
    pub muted: Option<Reason>,
    /// Its own wording, if that depends on the reader.
    pub text: Option<Box<Rendered>>,
}

pub struct Found {
    pub id: Uuid,
    pub stored: Stored,
    pub app: Option<String>,
    pub message: Option<Uuid>,
    mirror: Option<String>,
}

impl Found {
    pub fn held_by(self, recipient: &str) -> Held {
        Held { id: self.id, recipient: recipient.into(), message: self.message, mirror: self.mirror }
    }
}

/// Where a call's content goes: into each row, or into one message that they share.
#[derive(Default)]
pub struct Content<'a> {
    message: Option<Uuid>,
    attachments: Option<Uuid>,
    data: Option<&'a Jsonb>,
    text: [Option<&'a str>; 3],
}

impl<'a> Content<'a> {
    pub fn new(call: &'a Call, id: Uuid, shared: bool, common: Option<&'a Rendered>) -> Self {
        Self {
            message: shared.then_some(id),
            attachments: call.given.attachments.as_ref().map(|_| id),
            data: call.given.data.as_ref(),
            text: common.map_or([None; 3], text_of),
        }
    }

    pub fn store_shared(&self, call: &Call, last_item: Uuid) {
        if let (Some(id), Some(data)) = (self.message, self.data) {
            store_message(id, last_item, self.text, data);
        }
        if let Some(id) = self.attachments {
            pg::execute("insert into attachments values ($1, $2)", &[&id, &call.given.attachments]);
        }
    }
}

pub fn text_of(text: &Rendered) -> [Option<&str>; 3] {
    [Some(&text.title), text.body.as_deref(), text.url.as_deref()]
}

pub fn store_message(id: Uuid, last_item: Uuid, [title, body, url]: [Option<&str>; 3], data: &Jsonb) {
    pg::execute(
        "insert into messages values ($1, $2, $3, $4, $5, $6)",
        &[&id, &last_item, &title, &body, &url, &data],
    );
}

/// Returns the targets that were inserted, and those whose identity is taken. With a revision, or for
/// a withdrawal, the rows that they collided with are now locked.
pub fn insert<'a>(
    call: &Call,
    content: &Content,
    targets: Vec<Target<'a>>,
) -> (Vec<Target<'a>>, Vec<Target<'a>>) {
    let locks = call.stamp.revision > 0 || call.withdraws() || call.given.revised == Some(true);
    let statement = if locks { sql!("inbox/apply", "insert_or_lock") } else { sql!("inbox/apply", "insert") };
    let inserted =
        with_params(call, content, &targets, |params| pg::query(statement, params, |row| row.at::<Uuid>(0)));
    if inserted.len() == targets.len() {
        return (targets, Vec::new());
    }
    let inserted: HashSet<_> = inserted.into_iter().collect();
    targets.into_iter().partition(|target| inserted.contains(&target.id))
}

pub fn update(call: &Call, content: &Content, targets: &[Target]) {
    with_params(call, content, targets, |params| pg::execute(sql!("inbox/apply", "update"), params));
}

/// What each target collided with, unless it has since gone.
pub fn find(call: &Call, targets: &[Target]) -> Vec<Option<Found>> {
    if targets.is_empty() {
        return Vec::new();
    }
    let recipients: Vec<_> = targets.iter().map(|target| target.recipient).collect();
    pg::query(sql!("inbox/apply", "find"), &[&call.identity, &recipients], |row| {
        Some(Found {
            id: row.get::<Option<Uuid>>("id")?,
            stored: Stored {
                stamp: Stamp { revision: row.get("revision"), content: row.get("content_hash") },
                withdrawn: row.get("withdrawn"),
            },
            app: row.get("app"),
            message: row.get("message"),
            mirror: row.get("mirror"),
        })
    })
}

pub fn remove_tombstones(ids: &[Uuid], up_to_revision: i64) {
    if !ids.is_empty() {
        pg::execute(sql!("inbox/apply", "remove_tombstones"), &[&ids, &up_to_revision]);
    }
}

fn with_params<T>(
    call: &Call,
    content: &Content,
    targets: &[Target],
    run: impl FnOnce(&[&dyn Param]) -> T,
) -> T {
    let given = &call.given;
    let inline = content.message.is_none();
    let text = |part: usize| -> Vec<Option<&str>> {
        let imported = [&given.title, &given.body, &given.url][part].as_deref();
        let own = targets
            .iter()
            .map(|target| target.text.as_deref().map_or(content.text[part], |text| text_of(text)[part]));
        let shared = !inline && targets.iter().all(|target| target.text.is_none());
        if shared { Vec::new() } else { own.map(|own| imported.or(own)).collect() }
    };
    let place = |target: &Target| match () {
        () if call.withdraws() => 'w',
        () if !target.listed => 'u',
        () if given.archived_at.is_some() => 'a',
        () => 'i',
    };
    run(&[
        &Vec::from_iter(targets.iter().map(|target| target.id)),
        &Vec::from_iter(targets.iter().map(|target| target.recipient)),
        &Vec::from_iter(targets.iter().map(place)),
        &Vec::from_iter(targets.iter().map(|target| target.live.then_some(true))),
        &text(0),
        &text(1),
        &text(2),
        &call.identity,
        &content.message,
        &content.attachments,
        &call.stamp.revision,
        &call.stamp.content,
        &pg::transaction::arrival(),
        &call.fold(),
        &call.created_at(),
        &call.now,
        &given.send_at,
        &given.expires_at,
        &given.seen_at.or(given.read_at),
        &given.read_at,
        &given.archived_at,
        &(call.audience == Audience::Operator),
        &(call.workflow == Workflow::Open),
        &(given.action_requested == Some(true)),
        &call.tenant,
        &call.kind.name,
        &given.key,
        &given.actor,
        &given.subject,
        &given.source,
        &given.rule,
        &given.severity,
        &given.app,
        &(call.visibility != Visibility::Tenant).then_some(call.visibility.as_str()),
        &call.origin_system,
        &given.origin_scope,
        &given.origin_subject,
        &call.mirror(),
        &content.data.filter(|_| inline),
        &given.address,
        &(given.realert == Some(true)),
        &call.uses(crate::model::states::INBOX),
    ])
}
