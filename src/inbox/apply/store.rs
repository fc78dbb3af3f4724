//! Reads and writes the rows of one call.

use super::call::Call;
use super::holders::Held;
use crate::model::revision::{Stamp, Stored};
use crate::model::states::{Audience, INBOX, Reason, Workflow};
use crate::pg::{self, Jsonb, NewRow, Table, sql};
use crate::render::Rendered;
use uuid::Uuid;

const ITEMS: Table = Table(c"items");
const IDENTITY: &[&str] = &["identity", "recipient"];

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

impl Target<'_> {
    fn place(&self, call: &Call) -> char {
        match () {
            () if call.withdraws() => 'w',
            () if !self.listed => 'u',
            () if call.given.archived_at.is_some() => 'a',
            () => 'i',
        }
    }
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

    fn inline_data(&self) -> Option<&'a Jsonb> {
        self.data.filter(|_| self.message.is_none())
    }

    /// What goes in the item's own row: an import's wording, the reader's own, or what no message holds.
    fn text_for<'t>(&'t self, call: &'t Call, target: &'t Target) -> [Option<&'t str>; 3] {
        let common = if self.message.is_none() { self.text } else { [None; 3] };
        let (rendered, given) = (target.text.as_deref().map_or(common, text_of), &call.given);
        [0, 1, 2].map(|part| [&given.title, &given.body, &given.url][part].as_deref().or(rendered[part]))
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

/// Returns the targets that were inserted, and those whose identity was taken. With a revision, or for
/// a withdrawal, the rows that they collided with are now locked.
pub fn insert<'a>(
    call: &Call,
    content: &Content,
    mut targets: Vec<Target<'a>>,
) -> (Vec<Target<'a>>, Vec<Target<'a>>) {
    let (mut done, mut taken) = (0, Vec::new());
    loop {
        let (unique, rest) = (call.identity.map(|_| IDENTITY), &targets[done..]);
        let common = |row: &mut NewRow| common_columns(call, content, row);
        done += ITEMS.insert_until_taken(unique, rest, common, |target, row| {
            let [title, body, url] = content.text_for(call, target);
            row.set("id", target.id).set("recipient", target.recipient).set("box", target.place(call));
            row.set("live", target.live.then_some(true))
                .set("title", title)
                .set("body", body)
                .set("url", url);
        });
        let Some(after) = targets.get(done + 1..) else { break };
        let run = done..=done
            + ITEMS.count_taken(IDENTITY, after, |target, row| {
                row.set("identity", call.identity).set("recipient", target.recipient);
            });
        done = run.end() + 1;
        wait_for(call, &targets[run.clone()], targets.len() > 1);
        taken.extend(run);
    }
    let mut positions = 0..;
    let collided = targets
        .extract_if(.., |_| positions.next().is_some_and(|at| taken.binary_search(&at).is_ok()))
        .collect();
    (targets, collided)
}

/// Waits for whoever is writing these identities. One that turns out to be free is ours until commit.
fn wait_for(call: &Call, targets: &[Target], among_others: bool) {
    let locks = call.stamp.revision > 0 || call.withdraws() || call.given.revised == Some(true);
    let statement =
        if locks { sql!("inbox/apply", "reserve_or_lock") } else { sql!("inbox/apply", "reserve") };
    let (ids, recipients) =
        (pg::column(targets, |target| target.id), pg::column(targets, |target| target.recipient));
    remove_tombstones(&pg::query(statement, &[&call.identity, &ids, &recipients], |row| row.at(0)), 0);
    // Tombstones are replaced after every insert, and to lock them only then would be out of order.
    if among_others && !locks {
        pg::execute(sql!("inbox/apply", "lock_tombstones"), &[&call.identity, &recipients]);
    }
}

fn common_columns(call: &Call, content: &Content, row: &mut NewRow) {
    let given = &call.given;
    row.set("identity", call.identity)
        .set("message", content.message)
        .set("attachments", content.attachments)
        .set("revision", call.stamp.revision)
        .set("content_hash", call.stamp.content)
        .set("arrival", pg::transaction::arrival())
        .set("fold", call.fold())
        .set("created_at", call.created_at())
        .set("updated_at", Some(call.now).filter(|now| *now != call.created_at()))
        .set("send_at", given.send_at)
        .set("expires_at", given.expires_at)
        .set("seen_at", given.seen_at.or(given.read_at))
        .set("read_at", given.read_at)
        .set("archived_at", given.archived_at)
        .set("version", 1)
        .set("operator", call.audience == Audience::Operator)
        .set("open", call.workflow == Workflow::Open)
        .set("action_requested", given.action_requested == Some(true))
        .set("tenant", &call.tenant)
        .set("kind", &call.kind.name)
        .set("key", &given.key)
        .set("actor", &given.actor)
        .set("subject", &given.subject)
        .set("source", &given.source)
        .set("rule", &given.rule)
        .set("severity", &given.severity)
        .set("app", &given.app)
        .set("visibility", call.stored_visibility())
        .set("origin_system", &call.origin_system)
        .set("origin_scope", &given.origin_scope)
        .set("origin_subject", &given.origin_subject)
        .set("mirror", call.mirror())
        .set("data", content.inline_data())
        .set("address", &given.address);
}

pub fn update(call: &Call, content: &Content, targets: &[Target]) {
    let given = &call.given;
    let text = |part: usize| pg::column(targets, |target| content.text_for(call, target)[part]);
    pg::execute(
        sql!("inbox/apply", "update"),
        &[
            &pg::column(targets, |target| target.id),
            &pg::column(targets, |target| target.place(call)),
            &pg::column(targets, |target| target.live.then_some(true)),
            &text(0),
            &text(1),
            &text(2),
            &call.stamp.revision,
            &call.stamp.content,
            &call.fold(),
            &call.now,
            &given.send_at,
            &given.expires_at,
            &(call.workflow == Workflow::Open),
            &(given.action_requested == Some(true)),
            &call.kind.name,
            &given.origin_scope,
            &given.app,
            &call.stored_visibility(),
            &call.mirror(),
            &content.message,
            &content.attachments,
            &content.inline_data(),
            &given.address,
            &given.actor,
            &given.subject,
            &given.source,
            &given.rule,
            &given.severity,
            &given.origin_subject,
            &(given.realert == Some(true)),
            &call.uses(INBOX),
            &pg::transaction::arrival(),
        ],
    );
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
