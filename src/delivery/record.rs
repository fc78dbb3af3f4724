//! Records what providers answered: an ending in the log, or another wait.

use super::entry::Delivery;
use super::lanes::Lanes;
use super::log::{self, Ending};
use super::parcel::{Envelope, Request};
use super::waiting::Waiting;
use crate::catalog::providers::{self, Configured};
use crate::catalog::{devices, suppressions};
use crate::model::Time;
use crate::model::states::Reason;
use crate::pg::{self, sql};
use crate::rules::backoff;
use chrono::TimeDelta;
use easy_ping_providers::Outcome;
use std::collections::{HashMap, HashSet};
use uuid::Uuid;

/// How long an address that a provider calls bad is left alone.
const BAD_ADDRESS: TimeDelta = TimeDelta::days(30);

pub struct Reply {
    pub provider: Uuid,
    /// Of the config that sent it.
    pub edition: Uuid,
    pub request: Request,
    /// One for each envelope, or none if the request never left.
    pub outcomes: Vec<Outcome>,
    pub duration: TimeDelta,
}

/// Returns what is to wait again, and the parcels that are locked, whose replies must be offered later.
pub fn record(replies: &[Reply], lanes: &mut Lanes, now: Time) -> (Vec<Waiting>, HashSet<Uuid>) {
    let (leases, locked) = lock_parcels(replies);
    let mut recorder = Recorder { endings: Vec::new(), waiting: Vec::new(), unreachable: Vec::new(), now };
    let mut settling = HashMap::<Uuid, Vec<i32>>::new();
    for reply in replies {
        // A parcel that has gone was taken back, and its new holder will record it.
        let Some(lease) = leases.get(&reply.request.parcel) else { continue };
        let provider = providers::get(reply.provider).filter(|provider| provider.edition == reply.edition);
        let succeeded_at = provider.and_then(|provider| observe(lanes, &provider, &reply.outcomes, now));
        for (index, envelope) in reply.request.envelopes.iter().enumerate() {
            recorder.envelope(reply, envelope, reply.outcomes.get(index), &lease.settled, succeeded_at);
            let positions = envelope.position..envelope.position + envelope.deliveries.len() as i32;
            settling.entry(reply.request.parcel).or_default().extend(positions);
        }
    }
    settle(&leases, settling);
    log::write(&recorder.endings, now);
    if !recorder.unreachable.is_empty() {
        leave_alone(&recorder.unreachable, now);
    }
    lanes.save();
    (recorder.waiting, locked)
}

/// It gives way to locks, as the next message to an address that it misses will be refused too.
fn leave_alone(unreachable: &[&Envelope], now: Time) {
    let dead = Vec::from_iter(unreachable.iter().filter_map(|envelope| envelope.deliveries[0].device));
    let note = || {
        if !dead.is_empty() {
            devices::remove_dead(&dead);
        }
        for Envelope { deliveries, sealed, .. } in unreachable {
            if deliveries[0].device.is_none() && !sealed.message.address.is_empty() {
                let until = Some(now + BAD_ADDRESS);
                suppressions::add(&deliveries[0].channel, &sealed.message.address, until, "rejected");
            }
        }
        Ok(())
    };
    pg::attempt_briefly(note).unwrap_or_else(|error| tracing::warn!("bad addresses were not noted: {error}"));
}

/// Returns when the provider last accepted anything.
fn observe(lanes: &mut Lanes, provider: &Configured, outcomes: &[Outcome], now: Time) -> Option<Time> {
    let health = lanes.health(provider);
    // A batch that fails as a whole is one fault.
    outcomes.chunk_by(PartialEq::eq).for_each(|same| health.observe(provider, &same[0], now));
    health.succeeded_at
}

struct Lease {
    size: i32,
    settled: Vec<i32>,
}

fn lock_parcels(replies: &[Reply]) -> (HashMap<Uuid, Lease>, HashSet<Uuid>) {
    let parcels: HashSet<_> = replies.iter().map(|reply| reply.request.parcel).collect();
    let (mut leases, mut locked) = (HashMap::new(), HashSet::new());
    pg::query(sql!("delivery/parcel", "lock"), &[&Vec::from_iter(parcels)], |row| match row.get("size") {
        Some(size) => {
            let mut settled: Vec<i32> = row.get("settled");
            settled.sort_unstable();
            leases.insert(row.get("id"), Lease { size, settled });
        }
        None => drop(locked.insert(row.get("id"))),
    });
    (leases, locked)
}

fn settle(leases: &HashMap<Uuid, Lease>, settling: HashMap<Uuid, Vec<i32>>) {
    for (parcel, mut settled) in settling {
        settled.extend(&leases[&parcel].settled);
        settled.sort_unstable();
        settled.dedup();
        match settled.len() as i32 == leases[&parcel].size {
            true => pg::execute("delete from parcels where id = $1", &[&parcel]),
            false => pg::execute("update parcels set settled = $2 where id = $1", &[&parcel, &settled]),
        };
    }
}

struct Recorder<'a> {
    endings: Vec<Ending<'a>>,
    waiting: Vec<Waiting>,
    unreachable: Vec<&'a Envelope>,
    now: Time,
}

impl<'a> Recorder<'a> {
    fn envelope(
        &mut self,
        reply: &Reply,
        envelope: &'a Envelope,
        outcome: Option<&'a Outcome>,
        settled: &[i32],
        succeeded_at: Option<Time>,
    ) {
        let (now, first) = (self.now, &envelope.deliveries[0]);
        let mut end = |reason, provider_message_id, error: Option<&'a String>| {
            self.endings.extend(envelope.unsettled(settled).map(|delivery| Ending {
                provider_message_id,
                error: error.or(delivery.last_error.as_ref()).map(String::as_str),
                duration: Some(reply.duration),
                ..Ending::new(delivery, reason)
            }));
        };
        let back_in_line = |error: Option<&String>, refund: i32| {
            envelope.unpack(settled, Some(reply.provider), envelope.give_up_at(now), |delivery| {
                delivery.attempts -= refund;
                delivery.last_error = error.cloned().or(delivery.last_error.take());
            })
        };
        match outcome {
            None => self.waiting.extend(back_in_line(None, 1)),
            Some(Outcome::Sent(id)) => end(None, id.as_deref(), None),
            Some(Outcome::Rejected(error)) => end(Some(Reason::Rejected), None, Some(error)),
            Some(Outcome::BadAddress(error)) => {
                end(Some(Reason::Rejected), None, Some(error));
                self.unreachable.extend(envelope.unsettled(settled).next().and(Some(envelope)));
            }
            Some(Outcome::Throttled(_, error)) => self.waiting.extend(back_in_line(Some(error), 1)),
            Some(Outcome::SendAlone) => {
                let mut rows = back_in_line(None, 1);
                for Waiting { delivery, .. } in &mut rows {
                    (delivery.batch, delivery.attempted_at) = (None, Some(now));
                }
                self.waiting.extend(rows);
            }
            Some(Outcome::Deferred(_, error)) if now >= envelope.give_up_at(now) => {
                end(Some(Reason::Exhausted), None, Some(error))
            }
            Some(Outcome::Deferred(told, error)) => {
                // No attempt is used up, so a short wait must not be able to keep the worker busy.
                let retry_at = now + backoff::throttled(*told).max(backoff::retry(1, first.id));
                self.waiting.extend(envelope.unpack(settled, None, retry_at, |delivery: &mut Delivery| {
                    (delivery.attempts, delivery.retry_at) = (delivery.attempts - 1, Some(retry_at));
                    delivery.last_error = Some(error.clone());
                }));
            }
            Some(Outcome::ProviderFault(error)) => self.waiting.extend(back_in_line(Some(error), 0)),
            Some(Outcome::Retry(error)) => {
                let Some(failures) = envelope.failures_after_another(succeeded_at, now) else {
                    return end(Some(Reason::Exhausted), None, Some(error));
                };
                let retry_at = now + backoff::retry(first.attempts, first.batch.unwrap_or(first.id));
                self.waiting.extend(envelope.unpack(settled, None, retry_at, |delivery: &mut Delivery| {
                    (delivery.failures, delivery.retry_at, delivery.attempted_at) =
                        (failures, Some(retry_at), Some(now));
                    delivery.last_error = Some(error.clone());
                }));
            }
        }
    }
}
