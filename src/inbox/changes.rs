//! Announces changes to inboxes, now or at a set time, and to the deliveries that follow from them.

use crate::catalog::installation;
use crate::model::{Time, ids};
use crate::pg::{self, shared::HINTS, sql};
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
    pg::wake::worker();
}

/// Has the worker decide again on these items' waiting deliveries.
pub fn reconsider(items: &[Uuid]) {
    let now = pg::clock::now();
    for items in items.chunks(1000) {
        let id = ids::new(now);
        pg::execute(sql!("inbox/changes", "reconsider"), &[&id, &now, &items]);
        pg::wake::outbox(id);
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
