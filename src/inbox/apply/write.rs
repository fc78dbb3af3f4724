//! Carries out one call for its recipients: insert first, and judge by revision only those that collide.

use super::call::Call;
use super::outbox::Outbox;
use super::recipients::{Wording, switched_off};
use super::store::{self, Content, Found, Target};
use crate::catalog::{forgotten, undefined_kinds};
use crate::inbox::{changes, watermarks};
use crate::model::revision::judge;
use crate::model::states::{INBOX, LIVE, Outcome};
use crate::model::{Code, Error, Result, ids};
use uuid::Uuid;

/// Recipients a statement, which bounds memory.
pub const CHUNK: usize = 5000;

#[derive(Clone, Copy)]
pub struct Written {
    pub id: Option<Uuid>,
    pub outcome: Outcome,
}

/// `recipients` are sorted and distinct. `report` hears of each, in no set order.
pub fn write(call: &Call, recipients: &[&str], report: impl FnMut(Written)) -> Result<()> {
    let shared = recipients.len() > 1 && !call.withdraws();
    let id = if recipients.len() > 1 { ids::series(call.now) } else { ids::new(call.now) };
    let wording = (!call.withdraws() && (call.uses(INBOX) || call.uses(LIVE)))
        .then(|| Wording::new(&call.kind, &call.tenant, &call.json, call.given.actor.as_deref(), call.now));
    let content =
        Content::new(call, id, shared, wording.as_ref().and_then(|wording| wording.common.as_ref()));
    let outbox = Outbox::new(call, id, recipients.len());
    let mut writer = Writer { call, content, outbox, report, content_used: false };
    for (n, chunk) in recipients.chunks(CHUNK).enumerate() {
        let mut targets = writer.targets(chunk, ids::nth(id, n * CHUNK), wording.as_ref());
        while !targets.is_empty() {
            targets = writer.settle(targets)?;
        }
    }
    if writer.content_used {
        writer.content.store_shared(call, ids::nth(id, recipients.len() - 1));
    }
    if writer.content_used && !call.kind.defined && !call.is_silent() {
        undefined_kinds::note(&call.kind.name);
    }
    writer.outbox.finish();
    Ok(())
}

struct Writer<'a, F> {
    call: &'a Call<'a>,
    content: Content<'a>,
    outbox: Outbox<'a>,
    report: F,
    content_used: bool,
}

impl<F: FnMut(Written)> Writer<'_, F> {
    fn targets<'r>(
        &mut self,
        recipients: &[&'r str],
        first_id: Uuid,
        wording: Option<&Wording>,
    ) -> Vec<Target<'r>> {
        let Call { given, tenant, kind, now, .. } = self.call;
        let switches = |channel| match self.call.uses(channel) && !self.call.withdraws() {
            true if self.call.is_silent() => Some(vec![None; recipients.len()]),
            true => Some(switched_off(kind, channel, tenant, given.source.as_deref(), recipients)),
            false => None,
        };
        let (inbox, live) = (switches(INBOX), switches(LIVE));
        let mut personal = wording.filter(|w| w.common.is_none()).map(|w| w.personal(recipients).into_iter());
        let forgotten = forgotten::among(tenant, recipients, *now);
        let actor_forgotten = !forgotten::among(tenant, given.actor.as_deref().as_slice(), *now).is_empty();
        let mut targets = Vec::with_capacity(recipients.len());
        for (i, recipient) in recipients.iter().enumerate() {
            let text = personal.as_mut().and_then(Iterator::next).map(Box::new);
            if actor_forgotten || forgotten.contains(*recipient) {
                (self.report)(Written { id: None, outcome: Outcome::Forgotten });
                continue;
            }
            targets.push(Target {
                id: ids::nth(first_id, i),
                recipient,
                listed: inbox.as_ref().is_some_and(|off| off[i].is_none()),
                live: live.as_ref().is_some_and(|off| off[i].is_none()),
                muted: inbox.as_ref().and_then(|off| off[i]),
                text,
            });
        }
        targets
    }

    /// Returns the targets to insert again, because what they collided with has gone.
    fn settle<'r>(&mut self, targets: Vec<Target<'r>>) -> Result<Vec<Target<'r>>> {
        let call = self.call;
        let (inserted, collided) = store::insert(call, &self.content, targets);
        self.record_inserted(&inserted);
        let (mut again, mut tombstones, mut updated, mut withdrawn) = (vec![], vec![], vec![], vec![]);
        for (found, mut target) in store::find(call, &collided).into_iter().zip(collided) {
            let Some(found) = found else {
                again.push(target);
                continue;
            };
            let outcome = self.judge(&found)?;
            let written = Written { id: (!found.stored.withdrawn).then_some(found.id), outcome };
            match outcome {
                Outcome::Created => {
                    tombstones.push(found.id);
                    again.push(target);
                    continue;
                }
                Outcome::Updated => {
                    target.id = found.id;
                    updated.push((target, found));
                }
                Outcome::Withdrawn => withdrawn.push((target, found)),
                _ => {}
            }
            (self.report)(written);
        }
        store::remove_tombstones(&tombstones, call.stamp.revision);
        self.update(updated);
        self.withdraw(withdrawn);
        Ok(again)
    }

    fn judge(&self, found: &Found) -> Result<Outcome> {
        let call = self.call;
        if !found.stored.withdrawn {
            call.rights.check_publish(&call.tenant, &call.origin_system, found.app.as_deref())?;
        }
        let same_revision = found.stored.stamp.revision == call.stamp.revision;
        if call.given.revised == Some(true) && same_revision && !found.stored.withdrawn {
            return Ok(Outcome::Updated);
        }
        judge(call.stamp, Some(found.stored)).ok_or_else(|| {
            let (revision, key) = (call.stamp.revision, call.given.key.as_deref().unwrap_or_default());
            let what = match (found.stored.stamp.content, call.withdraws()) {
                (None, _) => "withdrawn",
                (_, true) => "published",
                _ => "published with other content",
            };
            let message = format!("revision {revision} of key \"{key}\" was already {what}");
            Error::new(Code::Conflict, message, "Raise the revision whenever the content changes.")
        })
    }

    fn record_inserted(&mut self, targets: &[Target]) {
        let call = self.call;
        let outcome = judge(call.stamp, None).expect("nothing is stored to conflict with");
        let ids = || targets.iter().map(|target| target.id).collect::<Vec<_>>();
        match outcome {
            Outcome::Created => {
                self.content_used |= !targets.is_empty();
                self.outbox.created(targets);
                self.announce(targets.iter().filter(|target| target.listed || target.live));
            }
            Outcome::Withdrawn => self.outbox.forward(call.mirror(), &ids()),
            // The row was inserted only to wait for a publisher of the same identity, and to hold off the next.
            _ => store::remove_tombstones(&ids(), 0),
        }
        for target in targets {
            (self.report)(Written { id: (outcome == Outcome::Created).then_some(target.id), outcome });
        }
    }

    fn update(&mut self, updated: Vec<(Target, Found)>) {
        if updated.is_empty() {
            return;
        }
        let (targets, found): (Vec<_>, Vec<_>) = updated.into_iter().unzip();
        let ids: Vec<_> = targets.iter().map(|target| target.id).collect();
        watermarks::pass(&ids, None);
        store::update(self.call, &self.content, &targets);
        self.content_used = true;
        match self.call.given.realert == Some(true) {
            true => self.outbox.realerted(&ids),
            false => self.outbox.forward(self.call.mirror(), &ids),
        }
        changes::reconsider(&ids);
        changes::release(found.iter().filter_map(|found| found.message).collect());
        self.announce(targets.iter());
    }

    fn withdraw(&mut self, withdrawn: Vec<(Target, Found)>) {
        let held: Vec<_> =
            withdrawn.into_iter().map(|(target, found)| found.held_by(target.recipient)).collect();
        super::holders::withdraw(&self.call.tenant, &held, self.call.stamp.revision, self.call.now);
    }

    fn announce<'t>(&self, targets: impl Iterator<Item = &'t Target<'t>>) {
        let recipients: Vec<_> = targets.map(|target| target.recipient).collect();
        changes::announce(&recipients);
        for at in [self.call.given.send_at, self.call.given.expires_at].into_iter().flatten() {
            if at > self.call.now && !recipients.is_empty() {
                changes::announce_at(at, &recipients);
            }
        }
    }
}
