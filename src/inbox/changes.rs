//! Announces changes to inboxes, now or at a set time, and to the deliveries that follow from them.

use crate::catalog::installation;
use crate::model::states::{Priority, Reason};
use crate::model::{Time, ids};
use crate::pg::{self, Table, shared::HINTS, sql};
use uuid::Uuid;

/// Wakes these recipients' listeners when the transaction commits.
pub fn announce(recipients: &[&str]) {
    if recipients.len() > HINTS {
        return pg::wake::every_inbox();
    }
    let installation = installation::get();
    recipients.iter().for_each(|recipient| pg::wake::inbox(installation.wake_key(recipient)));
}

/// Wakes them when an item shows, expires or returns from a snooze.
pub fn announce_at(at: Time, recipients: &[&str]) {
    if at == Time::MAX_UTC {
        return;
    }
    let installation = installation::get();
    let keys: Vec<_> = match recipients.len() > HINTS {
        true => vec![None],
        false => {
            recipients.iter().map(|recipient| Some(installation.wake_key(recipient).cast_signed())).collect()
        }
    };
    pg::execute("insert into alarms select $1, unnest($2)", &[&at, &keys]);
    pg::wake::alarm(at);
}

/// Has the worker decide again on these items' waiting deliveries.
pub fn reconsider(items: &[Uuid]) {
    Order {
        tenant: "",
        channel: "",
        reason: None,
        priority: Priority::of(items.len(), false),
        now: pg::clock::now(),
    }
    .listing(items);
}

/// Work for the worker, on one channel.
pub struct Order<'a> {
    pub tenant: &'a str,
    pub channel: &'a str,
    /// Why the channel is already ruled out.
    pub reason: Option<Reason>,
    pub priority: Priority,
    pub now: Time,
}

impl Order<'_> {
    pub fn range(&self, id: Uuid, first: Uuid, last: Uuid) {
        self.place(id, Some((first, last)), None);
    }

    /// In rows that the worker can take whole.
    pub fn listing(&self, items: &[Uuid]) {
        items.chunks(500).for_each(|items| self.place(ids::new(self.now), None, Some(items)));
    }

    fn place(&self, id: Uuid, range: Option<(Uuid, Uuid)>, items: Option<&[Uuid]>) {
        Table(c"outbox").insert(&[id], |id, row| {
            row.set("id", id)
                .set("first_item", range.map(|(first, _)| first))
                .set("last_item", range.map(|(_, last)| last))
                .set("created_at", self.now)
                .set("priority", self.priority as i32)
                .set("tenant", self.tenant)
                .set("channel", self.channel)
                .set("reason", self.reason.map(Reason::as_str))
                .set("items", items);
        });
        pg::wake::outbox(id, self.priority == Priority::Bulk);
    }
}

/// Erases those of these shared messages that no item holds any more.
pub fn release(mut messages: Vec<Uuid>) {
    messages.sort_unstable();
    messages.dedup();
    if !messages.is_empty() {
        pg::execute(sql!("inbox/changes", "release"), &[&messages]);
    }
}
