//! Decides on deliveries, and moves each on: to the log, back to waiting, or into an envelope.

use super::case::{self, Case, Cases, Job};
use super::entry::Delivery;
use super::item::Contents;
use super::lanes::{Lanes, Outlet};
use super::paces::Paces;
use super::parcel::Envelope;
use super::seal::seal;
use super::waiting::Waiting;
use crate::catalog::providers::Configured;
use crate::model::states::Reason;
use crate::model::{Code, Time};
use crate::rules::backoff;
use crate::rules::decide::{Decision, Facts, forecast};
use crate::rules::gathering::MOST_GATHERED;
use chrono::TimeDelta;
use std::collections::{BTreeMap, HashSet};
use std::rc::Rc;
use uuid::Uuid;

/// Once a step has rendered this much, the rest wait for the next.
const STEP_BYTES: usize = 4 << 20;

pub type Addressed = (Rc<Configured>, Envelope);

pub struct Advance<'a> {
    pub lanes: &'a mut Lanes,
    pub outlet: &'a dyn Outlet,
    pub now: Time,
    pub ended: Vec<(Delivery, Reason)>,
    pub waiting: Vec<Waiting>,
    pub sealed: Vec<Addressed>,
    contents: Contents,
    bytes: usize,
    /// Earlier requests that are going again, whose other envelopes must go too.
    batches: HashSet<Uuid>,
}

impl<'a> Advance<'a> {
    pub fn new(lanes: &'a mut Lanes, outlet: &'a dyn Outlet, now: Time) -> Self {
        lanes.start_step();
        let (ended, waiting, sealed, contents, batches) = Default::default();
        Self { lanes, outlet, now, ended, waiting, sealed, contents, batches, bytes: 0 }
    }

    pub fn is_full(&self) -> bool {
        self.bytes > STEP_BYTES
    }

    pub fn all(&mut self, mut jobs: Vec<Job>) {
        // Oldest first, so that those are the ones that a throttle lets through.
        jobs.sort_by(|(a, _), (b, _)| {
            (&a.channel, &a.tenant, a.priority, a.created_at).cmp(&(
                &b.channel,
                &b.tenant,
                b.priority,
                b.created_at,
            ))
        });
        let mut jobs = jobs.into_iter().peekable();
        while let Some((first, _)) = jobs.peek() {
            let (tenant, channel) = (first.tenant.clone(), first.channel.clone());
            let alike =
                std::iter::from_fn(|| jobs.next_if(|(d, _)| d.tenant == tenant && d.channel == channel));
            let Cases { cases, mut paces, unknown } =
                case::load(&tenant, &channel, alike.collect(), self.now);
            for (mut delivery, error) in unknown {
                delivery.last_error = Some(format!("the directory lookup failed: {error}"));
                self.wait(self.now + backoff::retry(1, delivery.id), delivery);
            }
            let mut companies = BTreeMap::<_, Vec<Case>>::new();
            for case in cases {
                match case.company() {
                    Some(name) => companies
                        .entry((case.delivery.recipient.clone(), case.destination(), name))
                        .or_default()
                        .push(case),
                    None => self.company(vec![case], None, &mut paces),
                }
            }
            for ((_, _, name), cases) in companies {
                self.company(cases, Some(name), &mut paces);
            }
            paces.save(&tenant, &channel);
        }
    }

    pub fn wait(&mut self, due_at: Time, delivery: Delivery) {
        self.waiting.push(Waiting { delivery, due_at, lane: None });
    }

    /// Takes back those that leave with `taken`, but were put to wait in this step and are not stored yet.
    pub fn take_companions(&mut self, taken: &[Delivery]) -> Vec<Delivery> {
        let companies: HashSet<_> = taken.iter().filter_map(Delivery::company).collect();
        let belongs = |row: &mut Waiting| row.delivery.company().is_some_and(|own| companies.contains(&own));
        self.waiting.extract_if(.., belongs).map(|row| row.delivery).collect()
    }

    /// Decides on deliveries that leave together, if they leave.
    fn company(&mut self, cases: Vec<Case>, name: Option<String>, paces: &mut Paces) {
        pgrx::check_for_interrupts();
        let now = self.now;
        let closes =
            cases.iter().filter(|_| name.is_some()).filter_map(|case| case.facts(paces).closing(now)).max();
        // Only a row that was waiting under this name brought all the others with it.
        let complete = name.is_none() || cases.iter().any(|case| case.delivery.gathering == name);
        let mut sending = Vec::new();
        for mut case in cases {
            // Waking at the end of each wait would rewrite all of a digest's rows for every item in it.
            let decision = forecast(&Facts { closes, ..case.facts(paces) }, now)
                .map(|(decision, _)| decision)
                .reduce(|earlier, later| if later.until().is_some() { later } else { earlier })
                .expect("a forecast starts with a decision");
            let expires_at = case.item.expires_at.filter(|at| *at > now).unwrap_or(Time::MAX_UTC);
            case.delivery.gathering.clone_from(&name);
            match decision {
                Decision::Skip(reason) => self.ended.push((case.delivery, reason)),
                Decision::Wait(until) | Decision::Gather(until) => {
                    self.wait(until.min(expires_at), case.delivery)
                }
                Decision::Send if complete && sending.len() < MOST_GATHERED => sending.push(case),
                Decision::Send => self.wait(now, case.delivery),
            }
        }
        sending.sort_by_key(|case| std::cmp::Reverse((case.item.created_at, case.item.id)));
        if !sending.is_empty() {
            self.send(sending, paces);
        }
    }

    fn send(&mut self, mut cases: Vec<Case>, paces: &mut Paces) {
        let (now, candidates) = (self.now, cases[0].candidates.clone());
        let provider = self.lanes.choose(&candidates, self.outlet, now).expect("decide saw a provider");
        for case in &mut cases {
            case.delivery.ready_since.get_or_insert(now);
            case.delivery.provider = Some(provider.name.clone());
        }
        let Delivery { priority, batch, .. } = cases[0].delivery;
        let has_room =
            !self.is_full() && self.lanes.room(provider, self.outlet, now).for_priority(priority) > 0;
        let completes_request =
            provider.provider.batch_size > 1 && batch.is_some_and(|batch| self.batches.contains(&batch));
        if !has_room && !completes_request {
            return self.join_line(cases, provider);
        }
        let sealed = match seal(&mut cases, provider.provider.format, &mut self.contents, now) {
            Ok(sealed) => sealed,
            Err(error) if error.code == Code::Concurrent => {
                return cases
                    .into_iter()
                    .for_each(|case| self.wait(now + TimeDelta::seconds(1), case.delivery));
            }
            Err(error) => {
                let failed =
                    |case: Case| Delivery { last_error: Some(error.message.clone()), ..case.delivery };
                return self.ended.extend(cases.into_iter().map(|case| (failed(case), Reason::RenderError)));
            }
        };
        self.lanes.room(provider, self.outlet, now).use_one();
        self.batches.extend(batch);
        note_pace(&cases, paces, now);
        let envelope = Envelope::new(cases.into_iter().map(|case| case.delivery).collect(), sealed);
        self.bytes += envelope.bytes();
        self.sealed.push((provider.clone(), envelope));
    }

    /// Only the first stands in line, and it fetches the others when its turn comes.
    fn join_line(&mut self, cases: Vec<Case>, provider: &Configured) {
        let health = self.lanes.health(provider);
        let outage = health.down_since.and(health.last_error.clone());
        let mut lane = Some(provider.id);
        for Case { mut delivery, item, .. } in cases {
            let give_up = delivery.ready_since.unwrap_or(self.now) + backoff::HOLD;
            delivery.last_error = outage.clone().or(delivery.last_error);
            if give_up <= self.now && outage.is_some() {
                self.ended.push((delivery, Reason::Exhausted));
                continue;
            }
            let look_again = if give_up > self.now { give_up } else { self.now + TimeDelta::hours(6) };
            let due_at =
                item.expires_at.filter(|at| *at > self.now).map_or(look_again, |at| at.min(look_again));
            self.waiting.push(Waiting { delivery, due_at, lane: lane.take() });
        }
    }
}

fn note_pace(cases: &[Case], paces: &mut Paces, now: Time) {
    let first = &cases[0];
    let zone = first.profile.person.timezone.unwrap_or(chrono_tz::UTC);
    let slots = cases.iter().filter_map(|case| case.gathering?.slot(zone, now));
    if let (Some(key), Some(slot)) = (&first.digest_pace, slots.max_by_key(|slot| slot.at)) {
        paces.note_digest(key, slot);
    }
    let throttled: BTreeMap<_, _> =
        cases.iter().filter_map(|c| Some((c.throttle_pace.as_ref()?, c.route.throttle?.1))).collect();
    throttled.into_iter().for_each(|(key, window)| paces.note_sent(key, window, now));
}
