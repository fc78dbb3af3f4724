//! Loads, in batches, all that `decide` needs to know of one tenant's deliveries on one channel.

use super::entry::Delivery;
use super::item::Item;
use super::paces::{self, Paces};
use super::reach;
use crate::catalog::devices::{self, Device};
use crate::catalog::kinds::{self, DIGEST, Kind};
use crate::catalog::providers::{self, Configured};
use crate::catalog::recipients::{self, Profile};
use crate::catalog::{preferences, routes, suppressions};
use crate::model::identity::digest;
use crate::model::{Code, Error, Result, Time, ids};
use crate::rules::decide::Facts;
use crate::rules::gathering::Gathering;
use crate::rules::preference::{self, Choice};
use crate::rules::route::Route;
use easy_ping_providers::{Destination, Format};
use std::rc::Rc;
use uuid::Uuid;

/// A delivery, and its item as it stands now.
pub type Job = (Delivery, Rc<Item>);

#[derive(Clone)]
pub struct Case {
    pub delivery: Delivery,
    pub item: Rc<Item>,
    pub kind: Rc<Kind>,
    pub route: Rc<Route>,
    pub profile: Rc<Profile>,
    pub choice: Rc<Choice>,
    /// The providers that can take it, by rank.
    pub candidates: Rc<[Rc<Configured>]>,
    /// Empty when the provider needs none.
    pub address: Option<String>,
    suppressed: bool,
    pub gathering: Option<Gathering>,
    pub digest_pace: Option<paces::Key>,
    pub throttle_pace: Option<paces::Key>,
}

pub struct Cases {
    pub cases: Vec<Case>,
    pub paces: Paces,
    /// Those whose recipient the directory failed to look up.
    pub unknown: Vec<(Delivery, Error)>,
}

pub fn load(tenant: &str, channel: &str, jobs: Vec<Job>, now: Time) -> Cases {
    let serving = providers::serving(channel, tenant);
    let first = serving.first().map(|first| reach::destination(first));
    let candidates = reach::alike(&serving, first.unwrap_or(Destination::Any));
    let recipients: Vec<_> = jobs.iter().map(|(delivery, _)| delivery.recipient.as_str()).collect();
    let profiles = profiles(tenant, &recipients);
    // A shared room is no one person's to switch off.
    let mut preferences =
        if first == Some(Destination::Room) { Vec::new() } else { preferences::load(tenant, &recipients) }
            .into_iter();
    let mut devices = if matches!(first, Some(Destination::Device(_))) {
        devices::load(tenant, &recipients)
    } else {
        Vec::new()
    }
    .into_iter();

    let (mut cases, mut unknown) = (Vec::<Case>::with_capacity(jobs.len()), Vec::new());
    for ((mut delivery, item), profile) in jobs.into_iter().zip(profiles) {
        // The clock may have been set back since it was published.
        delivery.created_at = delivery.created_at.min(now);
        let (preferences, devices) = (preferences.next().unwrap_or_default(), devices.next());
        let profile = match profile {
            Ok(profile) => profile,
            Err(_) if item.withdrawn => Profile::default(),
            Err(error) => {
                unknown.push((delivery, error));
                continue;
            }
        };
        let (kind, route) = match cases.last().filter(|last| last.kind.name == item.kind) {
            Some(last) => (last.kind.clone(), last.route.clone()),
            None => (kinds::get(&item.kind), routes::get(&item.kind, channel, tenant)),
        };
        let choice =
            Rc::new(preference::resolve(&preferences, &kind.name, kind.category.as_deref(), channel));
        let known = |name: &str| {
            item.addresses.get(name).map(String::as_str).or(profile.address(name)).map(String::from)
        };
        let address = match first {
            Some(Destination::Address(name)) => known(name),
            Some(Destination::Any) => known(channel).or(Some(String::new())),
            Some(Destination::Recipient | Destination::Room) => Some(String::new()),
            Some(Destination::Device(_)) | None => None,
        };
        let (profile, candidates) = (Rc::new(profile), candidates.clone());
        let case = Case {
            delivery,
            item,
            kind,
            route,
            profile,
            choice,
            candidates,
            address,
            suppressed: false,
            gathering: None,
            digest_pace: None,
            throttle_pace: None,
        };
        // The devices that count are those that they have when it shows.
        match devices.filter(|_| case.item.send_at.is_none_or(|at| at <= now)) {
            Some(devices) => cases.extend(case.for_each_device(devices, &serving, now)),
            None => cases.push(case),
        }
    }

    let addresses: Vec<_> = cases.iter().filter_map(Case::personal_address).collect();
    let suppressed = if addresses.is_empty() {
        Default::default()
    } else {
        suppressions::active(channel, &addresses, now)
    };
    for case in &mut cases {
        case.suppressed = case.personal_address().is_some_and(|address| suppressed.contains(address));
        case.plan_gathering();
    }
    let keys: Vec<_> =
        cases.iter().flat_map(|case| [&case.digest_pace, &case.throttle_pace]).flatten().collect();
    Cases { paces: Paces::load(tenant, channel, &keys), cases, unknown }
}

/// A directory row that raises an error fails every lookup that it is part of, so halve the batch to
/// get past it. When both halves fail, the directory as a whole is more likely to blame.
fn profiles(tenant: &str, recipients: &[&str]) -> Vec<Result<Profile>> {
    fn narrow(
        tenant: &str,
        recipients: &[&str],
        tried: Result<Vec<Profile>>,
        doubts: u32,
    ) -> Vec<Result<Profile>> {
        match tried {
            Ok(found) => found.into_iter().map(Ok).collect(),
            Err(error) if recipients.len() == 1 || doubts == 0 => {
                recipients.iter().map(|_| Err(error.clone())).collect()
            }
            Err(_) => {
                let (left, right) = recipients.split_at(recipients.len() / 2);
                let halves = [left, right].map(|half| (half, recipients::load(tenant, half)));
                let doubts = doubts - u32::from(halves.iter().all(|(_, tried)| tried.is_err()));
                halves.into_iter().flat_map(|(half, tried)| narrow(tenant, half, tried, doubts)).collect()
            }
        }
    }
    match recipients::load(tenant, recipients) {
        // Each try would wait for the same lock, or take as long.
        Err(error) if matches!(error.code, Code::Concurrent | Code::Limit) => {
            narrow(tenant, recipients, Err(error), 0)
        }
        tried => narrow(tenant, recipients, tried, 3),
    }
}

impl Case {
    /// Each device succeeds, fails and is retried by itself, so each has a delivery of its own.
    fn for_each_device(self, devices: Vec<Device>, serving: &[Rc<Configured>], now: Time) -> Vec<Self> {
        let mut each = Vec::new();
        for device in
            devices.into_iter().filter(|device| self.delivery.device.is_none_or(|id| id == device.id))
        {
            let takes_it = |p: &&Rc<Configured>| matches!(p.provider.destination, Destination::Device(t) if t == device.device_type);
            let candidates: Rc<[_]> = serving.iter().filter(takes_it).cloned().collect();
            let mut case = Self { candidates, address: Some(device.subscription), ..self.clone() };
            case.delivery.device = Some(device.id);
            case.delivery.id = if each.is_empty() { self.delivery.id } else { ids::new(now) };
            each.push(case);
        }
        if each.is_empty() { vec![self] } else { each }
    }

    fn personal_address(&self) -> Option<&str> {
        self.address.as_deref().filter(|address| !address.is_empty() && self.delivery.device.is_none())
    }

    /// Forwarding keeps another database in step, which no recipient's schedule should hold up.
    pub fn forwards(&self) -> bool {
        self.candidates.first().is_some_and(|first| first.provider.format == Format::Mutation)
    }

    fn in_room(&self) -> bool {
        self.candidates.first().is_some_and(|first| first.provider.destination == Destination::Room)
    }

    fn plan_gathering(&mut self) {
        if self.forwards() || self.delivery.envelope.is_some() {
            return;
        }
        let is_email = self.candidates.first().is_some_and(|first| first.provider.format == Format::Email);
        // A message for several items carries no files.
        let alone = self.kind.urgent || is_email && self.item.attachments.is_some();
        self.gathering = Gathering::of(&self.route, &self.choice, self.kind.required).filter(|_| !alone);
        let recipient = &self.delivery.recipient;
        let digest = self.gathering.filter(|gathering| matches!(gathering, Gathering::Digest(_)));
        self.digest_pace = digest
            .map(|digest| (recipient.clone(), format!("{} {}", digest.name("", None), self.destination())));
        self.throttle_pace = self.route.throttle.map(|_| {
            // A room is one audience, whoever's item stands for the call.
            let audience = if self.in_room() { "" } else { recipient };
            (
                audience.into(),
                format!("throttle {} {}", self.kind.name, self.delivery.device.unwrap_or_default()),
            )
        });
    }

    /// Tells apart a recipient's devices and one-off addresses, which never share a message.
    pub fn destination(&self) -> Uuid {
        let one_off =
            self.address.as_deref().filter(|address| self.item.addresses.values().any(|own| own == address));
        self.delivery
            .device
            .unwrap_or_else(|| Uuid::from_u64_pair(0, one_off.map_or(0, |address| digest(&[address]))))
    }

    /// Whether it is, or has been sealed as, part of a digest.
    pub fn in_digest(&self) -> bool {
        self.digest_pace.is_some()
            || self.delivery.envelope.is_some() && self.company().is_some_and(|name| name.starts_with(DIGEST))
    }

    /// Names those that it leaves with.
    pub fn company(&self) -> Option<String> {
        match self.delivery.envelope {
            Some(_) => self.delivery.gathering.clone(),
            None => {
                self.gathering.map(|gathering| gathering.name(&self.item.kind, self.item.subject.as_deref()))
            }
        }
    }

    pub fn facts<'a>(&'a self, paces: &'a Paces) -> Facts<'a> {
        let (item, forwards) = (&self.item, self.forwards());
        let published_at = self.delivery.created_at;
        Facts {
            withdrawn: item.deleted || item.withdrawn && !forwards,
            read: item.read && !forwards && !self.in_room(),
            source: item.source.as_deref(),
            shows_at: item.send_at.filter(|_| !forwards).map_or(published_at, |at| at.max(published_at)),
            expires_at: item.expires_at.filter(|_| !forwards),
            required: self.kind.required || self.in_room() || forwards && item.withdrawn,
            urgent: self.kind.urgent || self.in_room() || forwards,
            route: &self.route,
            choice: &self.choice,
            has_provider: !self.candidates.is_empty(),
            has_address: self.address.is_some(),
            suppressed: self.suppressed,
            zone: self.profile.person.timezone.unwrap_or(chrono_tz::UTC),
            quiet_hours: self.profile.quiet_hours,
            sealed: self.delivery.envelope.is_some(),
            retry_at: self.delivery.retry_at,
            gathering: self.gathering,
            last_digest: paces.last_digest(self.digest_pace.as_ref()),
            closes: None,
            sent: paces.times(self.throttle_pace.as_ref()),
        }
    }
}
