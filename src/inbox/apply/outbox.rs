//! Leaves the worker a note of what a call wants sent: a row a channel, however many the recipients.

use super::call::Call;
use super::store::Target;
use crate::catalog::providers::is_room;
use crate::inbox::changes::Order;
use crate::model::states::{INBOX, Priority, Reason};
use uuid::Uuid;

pub struct Outbox<'a> {
    call: &'a Call<'a>,
    id: Uuid,
    /// The first and last of the new items.
    created: Option<(Uuid, Uuid)>,
    /// Any one item that is to be sent.
    sample: Option<Uuid>,
    recipients: usize,
}

impl<'a> Outbox<'a> {
    pub fn new(call: &'a Call, id: Uuid, recipients: usize) -> Self {
        Self { call, id, created: None, sample: None, recipients }
    }

    pub fn created(&mut self, targets: &[Target]) {
        for target in targets {
            let (first, last) = self.created.unwrap_or((target.id, target.id));
            self.created = Some((first.min(target.id), last.max(target.id)));
            self.sample.get_or_insert(target.id);
        }
        for reason in [Reason::Disabled, Reason::OptedOut] {
            let muted: Vec<_> = targets.iter().filter(|t| t.muted == Some(reason)).map(|t| t.id).collect();
            self.order(INBOX, Some(reason)).listing(&muted);
        }
    }

    pub fn realerted(&mut self, items: &[Uuid]) {
        self.sample = self.sample.or(items.first().copied());
        for channel in self.call.outside_channels().filter(|channel| !is_room(channel, &self.call.tenant)) {
            self.order(channel, None).listing(items);
        }
    }

    pub fn forward(&self, mirror: Option<&str>, items: &[Uuid]) {
        if let Some(channel) = mirror {
            self.order(channel, None).listing(items);
        }
    }

    pub fn finish(&self) {
        for channel in self.call.outside_channels() {
            let range = match is_room(channel, &self.call.tenant) {
                true => self.sample.map(|item| (item, item)),
                false => self.created,
            };
            if let Some((first, last)) = range {
                self.order(channel, None).range(self.id, first, last);
            }
        }
    }

    fn order<'o>(&'o self, channel: &'o str, reason: Option<Reason>) -> Order<'o> {
        let priority = Priority::of(self.recipients, self.call.kind.urgent);
        Order { tenant: &self.call.tenant, channel, reason, priority, now: self.call.now }
    }
}
