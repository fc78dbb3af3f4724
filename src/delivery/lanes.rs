//! Each provider's health, how much it can take now, and the line that waits for it.

use super::line::Line;
use crate::catalog::providers::Configured;
use crate::model::Time;
use crate::model::states::Priority;
use crate::pg::{self, sql};
use crate::rules::backoff;
use chrono::TimeDelta;
use easy_ping_providers::{Destination, Mode, Outcome};
use std::collections::HashMap;
use std::rc::Rc;
use uuid::Uuid;

/// This many transient faults in a row are taken for an outage.
const OUTAGE_STREAK: i32 = 5;

/// How many more envelopes a provider's sender wants.
#[derive(Clone, Copy, Default)]
pub struct Room {
    pub express: usize,
    /// No more than `express`, since those overtake what is queued.
    pub bulk: usize,
    /// Nothing is on its way, so a probe would go alone.
    pub idle: bool,
    /// It drains so fast that a fan-out should wait for it, and not be written out as a line.
    pub brisk: bool,
    /// It will have connections to spare unless it is given more now.
    pub running_dry: bool,
}

/// Whoever will send what a step seals.
pub trait Outlet {
    fn room(&self, provider: &Configured) -> Room;
}

#[derive(Clone, Default, PartialEq)]
pub struct Health {
    edition: Uuid,
    streak: i32,
    probes: i32,
    pub down_since: Option<Time>,
    pub held_until: Option<Time>,
    pub succeeded_at: Option<Time>,
    pub last_error: Option<String>,
}

#[derive(Default)]
pub struct Lanes {
    /// As it is now, and as it is stored.
    health: HashMap<Uuid, (Health, Health)>,
    pub lines: HashMap<(Uuid, Priority), Line>,
    /// What is left of each provider's room in this step.
    rooms: HashMap<Uuid, Room>,
}

impl Lanes {
    pub fn start_step(&mut self) {
        self.rooms.clear();
    }

    pub fn health(&mut self, provider: &Configured) -> &mut Health {
        let (health, _) = self.health.entry(provider.id).or_insert_with(|| {
            let stored =
                pg::query("select * from lanes where provider = $1", &[&provider.id], Health::from_row);
            let stored = stored.into_iter().next().unwrap_or_default();
            (stored.clone(), stored)
        });
        if health.edition != provider.edition {
            *health = Health { edition: provider.edition, ..Health::default() };
        }
        health
    }

    /// Only a claim can probe an external provider, so mail returns to its line as soon as one may.
    pub fn is_up(&mut self, provider: &Configured, now: Time) -> bool {
        let health = self.health(provider);
        let awaits_claim = provider.provider.mode == Mode::External && health.held_until <= Some(now);
        !provider.paused && (health.down_since.is_none() || awaits_claim)
    }

    pub fn room(&mut self, provider: &Configured, outlet: &dyn Outlet, now: Time) -> &mut Room {
        let health = self.health(provider);
        let (held, down) = (health.held_until.is_some_and(|until| until > now), health.down_since.is_some());
        self.rooms.entry(provider.id).or_insert_with(|| {
            let room = match provider.provider.mode {
                Mode::Capture => {
                    Room { express: 1000, bulk: 1000, idle: true, brisk: true, running_dry: true }
                }
                _ => outlet.room(provider),
            };
            let probe = usize::from(room.idle && room.express > 0);
            match () {
                () if provider.paused || held => Room::default(),
                () if down => Room { express: probe, bulk: probe, ..Room::default() },
                () => room,
            }
        })
    }

    /// The first by rank that is up or due a probe. If none is, the mail waits for the first.
    pub fn choose<'p>(
        &mut self,
        candidates: &'p [Rc<Configured>],
        outlet: &dyn Outlet,
        now: Time,
    ) -> Option<&'p Rc<Configured>> {
        let usable = candidates.iter().find(|p| self.is_up(p, now) || self.room(p, outlet, now).express > 0);
        usable.or(candidates.iter().find(|provider| !provider.paused)).or(candidates.first())
    }

    /// When a provider with a line is next let out of a hold.
    pub fn next_release(&self, now: Time) -> Time {
        let holds = self.lines.keys().filter_map(|(lane, _)| self.health.get(lane)?.0.held_until);
        holds.filter(|until| *until > now).min().unwrap_or(Time::MAX_UTC)
    }

    /// Writes what has changed. A run of successes is noted once a second.
    pub fn save(&mut self) {
        for (provider, (health, stored)) in &mut self.health {
            let recent =
                |at: Time| health.succeeded_at.is_some_and(|now| (now - at).abs() < TimeDelta::seconds(1));
            let succeeded_at = stored.succeeded_at.filter(|at| recent(*at)).or(health.succeeded_at);
            let untouched = *health == Health { edition: health.edition, ..Health::default() };
            if !untouched && (Health { succeeded_at, ..health.clone() }) != *stored {
                let Health { edition, streak, probes, down_since, held_until, succeeded_at, last_error } =
                    &*health;
                let params: [&dyn pg::Param; 8] =
                    [provider, edition, streak, probes, down_since, held_until, succeeded_at, last_error];
                pg::execute(sql!("delivery/lanes", "save"), &params);
                *stored = health.clone();
            }
        }
    }

    /// Has the next use read the table, which `complete` also writes.
    pub fn forget_external(&mut self) {
        let on_network =
            |id: &Uuid| crate::catalog::providers::get(*id).is_some_and(|p| p.provider.mode == Mode::Network);
        self.health.retain(|id, _| on_network(id));
    }
}

impl Room {
    pub fn for_priority(&self, priority: Priority) -> usize {
        if priority == Priority::Bulk { self.bulk } else { self.express }
    }

    pub fn use_one(&mut self) {
        (self.express, self.bulk) = (self.express.saturating_sub(1), self.bulk.saturating_sub(1));
    }
}

impl Health {
    fn from_row(row: &pg::Row) -> Self {
        Self {
            edition: row.get("edition"),
            streak: row.get("streak"),
            probes: row.get("probes"),
            down_since: row.get("down_since"),
            held_until: row.get("held_until"),
            succeeded_at: row.get("succeeded_at"),
            last_error: row.get("last_error"),
        }
    }

    /// Learns from one request's outcome.
    pub fn observe(&mut self, provider: &Configured, outcome: &Outcome, now: Time) {
        match outcome {
            Outcome::Sent(_) | Outcome::BadAddress(_) | Outcome::Rejected(_) => {
                if self.down_since.take().is_some() {
                    tracing::info!("provider \"{}\" is sending again", provider.name);
                    (self.held_until, self.last_error) = (None, None);
                }
                (self.streak, self.probes) = (0, 0);
                self.succeeded_at = matches!(outcome, Outcome::Sent(_)).then_some(now).or(self.succeeded_at);
            }
            Outcome::Throttled(told, _) => {
                self.held_until = self.held_until.max(Some(now + backoff::throttled(*told)))
            }
            Outcome::Deferred(..) | Outcome::SendAlone => {}
            // Each browser has a push service of its own, and one being down says nothing of the others.
            Outcome::Retry(_) if provider.provider.destination == Destination::Device("web_push") => {}
            Outcome::Retry(_) if self.down_since.is_none() && self.streak + 1 < OUTAGE_STREAK => {
                self.streak += 1
            }
            Outcome::Retry(error) | Outcome::ProviderFault(error) => self.go_down(provider, error, now),
        }
    }

    fn go_down(&mut self, provider: &Configured, error: &str, now: Time) {
        self.last_error = Some(error.into());
        if self.down_since.is_none() {
            tracing::warn!(
                "provider \"{}\" is failing, and is paused until a probe gets through: {error}",
                provider.name
            );
            self.down_since = Some(now);
        } else if self.held_until.is_some_and(|until| until > now) {
            // This request was already on its way when the provider went down.
            return;
        } else {
            self.probes = self.probes.saturating_add(1);
        }
        self.held_until = self.held_until.max(Some(now + backoff::probe(self.probes)));
    }
}
