//! Leases sealed envelopes, hundreds to a row, and takes back those whose holder has gone.
//!
//! A holder can die after the provider accepts a message but before that is recorded. We can't tell
//! this from a send that never left, so it goes again under the same idempotency key.

use super::entry::{Delivery, Sealed};
use super::frozen::{freeze, thaw};
use super::log::{self, Ending};
use super::waiting::Waiting;
use crate::catalog::kinds::DIGEST;
use crate::catalog::providers::Configured;
use crate::model::states::{Priority, Reason};
use crate::model::{Time, ids};
use crate::pg::{self, Table, sql};
use crate::rules::backoff;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::rc::Rc;
use uuid::Uuid;

const LOST: &str = "the sender stopped before it recorded an outcome";

#[derive(Serialize, Deserialize)]
pub struct Envelope {
    pub deliveries: Vec<Delivery>,
    pub sealed: Sealed,
    /// That of its first delivery in the parcel, from 1.
    pub position: i32,
}

/// What goes to a provider in one request.
pub struct Request {
    pub parcel: Uuid,
    pub envelopes: Vec<Envelope>,
}

pub struct Parcel {
    pub provider: Rc<Configured>,
    pub bulk: bool,
    pub requests: Vec<Request>,
}

impl Request {
    pub fn bytes(&self) -> usize {
        self.envelopes.iter().map(Envelope::bytes).sum()
    }
}

impl Envelope {
    pub fn new(mut deliveries: Vec<Delivery>, sealed: Sealed) -> Self {
        let key = sealed.message.id;
        // A digest that is sealed again, without some of its items, is known by its name.
        let name = match sealed.message.kind == DIGEST {
            true => Some(format!("{DIGEST} {key}")),
            false => (deliveries.len() > 1).then(|| format!("together {key}")),
        };
        for delivery in &mut deliveries {
            delivery.attempts += 1;
            delivery.gathering.clone_from(&name);
            if delivery.envelope.replace(key) != Some(key) {
                // No earlier request held this message.
                delivery.batch = None;
            }
        }
        Self { deliveries, sealed, position: 0 }
    }

    fn join(&mut self, batch: Option<Uuid>) {
        self.sealed.message.batch = batch;
        self.deliveries.iter_mut().for_each(|delivery| delivery.batch = batch);
    }

    pub fn bytes(&self) -> usize {
        let message = &self.sealed.message;
        let files: usize = message.attachments.iter().map(|file| file.content.len()).sum();
        message.body.len()
            + message.html.as_ref().map_or(0, String::len)
            + message.data.len()
            + files
            + 400 * self.deliveries.len()
    }

    /// Puts those that are not `settled` back to wait, in `lane`'s line if that is given.
    pub fn unpack(
        &self,
        settled: &[i32],
        lane: Option<Uuid>,
        due_at: Time,
        change: impl Fn(&mut Delivery),
    ) -> Vec<Waiting> {
        let mut first = Some(());
        let put_back = |delivery: &Delivery| {
            let first = first.take();
            let mut delivery =
                Delivery { sealed: first.map(|()| Box::new(self.sealed.clone())), ..delivery.clone() };
            change(&mut delivery);
            Waiting { delivery, due_at, lane: first.and(lane) }
        };
        self.unsettled(settled).map(put_back).collect()
    }

    /// `settled` is sorted.
    pub fn unsettled(&self, settled: &[i32]) -> impl Iterator<Item = &Delivery> {
        let numbered = self.deliveries.iter().zip(self.position..);
        numbered
            .filter(|(_, position)| settled.binary_search(position).is_err())
            .map(|(delivery, _)| delivery)
    }

    /// Its failures, after one more attempt that failed; `None` when it is to be tried no more.
    /// An attempt counts only if the provider has accepted other mail since the one before.
    pub fn failures_after_another(&self, succeeded_at: Option<Time>, now: Time) -> Option<i32> {
        let first = &self.deliveries[0];
        let others_went = first.attempted_at.is_none_or(|last| succeeded_at.is_some_and(|at| at >= last));
        let failures = first.failures + i32::from(others_went);
        (failures < backoff::MOST_FAILURES && now < self.give_up_at(now)).then_some(failures)
    }

    pub fn give_up_at(&self, now: Time) -> Time {
        self.deliveries[0].ready_since.unwrap_or(now) + backoff::HOLD
    }
}

/// Stores one parcel for each provider and speed.
pub fn pack(sealed: Vec<(Rc<Configured>, Envelope)>, now: Time) -> Vec<Parcel> {
    let mut sorted = BTreeMap::<_, (Rc<Configured>, Vec<Envelope>)>::new();
    for (provider, envelope) in sealed {
        let bulk = envelope.deliveries[0].priority == Priority::Bulk;
        sorted.entry((bulk, provider.id)).or_insert_with(|| (provider, Vec::new())).1.push(envelope);
    }
    let pack = |((bulk, _), (provider, envelopes)): (_, (Rc<Configured>, _))| {
        let mut requests = batches(envelopes, provider.provider.batch_size, now);
        let parcel = store(&provider, requests.iter_mut().flatten().collect(), None, now);
        Parcel {
            provider,
            bulk,
            requests: requests.into_iter().map(|envelopes| Request { parcel, envelopes }).collect(),
        }
    };
    sorted.into_iter().map(pack).collect()
}

/// A service deduplicates a request as a whole, so one that may have arrived goes again under its name, with
/// no new member. What may have arrived alone stays alone.
fn batches(envelopes: Vec<Envelope>, size: usize, now: Time) -> Vec<Vec<Envelope>> {
    let named = |mut members: Vec<Envelope>, name| {
        members.iter_mut().for_each(|envelope| envelope.join(name));
        members.sort_by_key(|envelope| envelope.sealed.message.id);
        members
    };
    if size == 1 {
        return envelopes.into_iter().map(|envelope| named(vec![envelope], None)).collect();
    }
    let (mut again, mut requests, mut fresh) = (BTreeMap::<Uuid, Vec<_>>::new(), Vec::new(), Vec::new());
    for envelope in envelopes {
        let Delivery { attempted_at, batch, .. } = envelope.deliveries[0];
        match attempted_at.and(batch) {
            Some(batch) => again.entry(batch).or_default().push(envelope),
            None if attempted_at.is_some() || envelope.sealed.attachments.is_some() => {
                requests.push(named(vec![envelope], None))
            }
            None => fresh.push(envelope),
        }
    }
    if !again.is_empty() {
        pg::execute(sql!("delivery/waiting", "leave_batches"), &[&Vec::from_iter(again.keys().copied())]);
    }
    requests.extend(again.into_iter().map(|(name, members)| named(members, Some(name))));
    let mut fresh = fresh.into_iter();
    while fresh.len() > 0 {
        let members: Vec<_> = fresh.by_ref().take(size).collect();
        let name = (members.len() > 1).then(|| ids::new(now));
        requests.push(named(members, name));
    }
    requests
}

/// Returns the lease.
pub fn store(
    provider: &Configured,
    mut envelopes: Vec<&mut Envelope>,
    expires_at: Option<Time>,
    now: Time,
) -> Uuid {
    let mut next = 1;
    for envelope in &mut envelopes {
        envelope.position = next;
        next += envelope.deliveries.len() as i32;
    }
    let (id, all): (_, Vec<_>) =
        (ids::new(now), envelopes.iter().flat_map(|envelope| &envelope.deliveries).collect());
    Table(c"parcels").insert(&[id], |id, row| {
        row.set("id", id)
            .set("lane", provider.id)
            .set("created_at", now)
            .set("expires_at", expires_at)
            .set("size", all.len() as i32)
            .set("channel", &provider.provider.channel)
            .set("provider", &provider.name)
            .set("settled", Vec::<i32>::new())
            .set("ids", pg::column(&all, |d| d.id))
            .set("items", pg::column(&all, |d| d.item))
            .set("attempts", pg::column(&all, |d| d.attempts))
            .set("tenants", pg::column(&all, |d| &d.tenant))
            .set("recipients", pg::column(&all, |d| &d.recipient))
            .set("contents", freeze(&envelopes));
    });
    id
}

/// Takes back leases that have run out and, if `held` lists the worker's own, those of its predecessor.
/// It takes a few at a time, and returns `None` when there are no more.
pub fn recover(held: Option<&[Uuid]>, now: Time) -> Option<Vec<Waiting>> {
    let recovered = pg::query(sql!("delivery/parcel", "recover"), &[&now, &held], |row| {
        let (lane, mut settled): (Uuid, Vec<i32>) = (row.get("lane"), row.get("settled"));
        settled.sort_unstable();
        let Ok(envelopes) = thaw::<Vec<Envelope>>(&row.get::<Vec<u8>>("contents")) else {
            return from_columns(row, &settled, now);
        };
        let (ran_out, succeeded_at) =
            (row.get::<Option<Time>>("expires_at").is_some(), row.get("succeeded_at"));
        let take_back = |envelope: &Envelope| {
            // The worker's own leases end with its process, through no fault of the message.
            let failures = envelope.failures_after_another(succeeded_at, now).filter(|_| ran_out);
            if ran_out && failures.is_none() {
                let ending =
                    |delivery| Ending { error: Some(LOST), ..Ending::new(delivery, Some(Reason::Exhausted)) };
                log::write(&Vec::from_iter(envelope.unsettled(&settled).map(ending)), now);
                return Vec::new();
            }
            envelope.unpack(&settled, Some(lane), envelope.give_up_at(now), |delivery| {
                delivery.last_error = Some(LOST.into());
                delivery.attempted_at = Some(now);
                delivery.failures = failures.unwrap_or(delivery.failures);
            })
        };
        envelopes.iter().flat_map(take_back).collect()
    });
    (!recovered.is_empty()).then(|| recovered.into_iter().flatten().collect())
}

/// If its contents are damaged, a parcel's other columns are enough to render its deliveries again.
fn from_columns(row: &pg::Row, settled: &[i32], now: Time) -> Vec<Waiting> {
    let (ids, items): (Vec<Uuid>, Vec<Uuid>) = (row.get("ids"), row.get("items"));
    let (tenants, recipients): (Vec<String>, Vec<String>) = (row.get("tenants"), row.get("recipients"));
    let all = (1..).zip(ids.into_iter().zip(items).zip(tenants.into_iter().zip(recipients)));
    all.filter(|(position, _)| !settled.contains(position))
        .map(|(_, ((id, item), (tenant, recipient)))| {
            let (channel, created_at) = (row.get("channel"), row.get("created_at"));
            let delivery =
                Delivery { id, item, tenant, recipient, channel, created_at, ..Delivery::default() };
            Waiting { delivery, due_at: now, lane: None }
        })
        .collect()
}
