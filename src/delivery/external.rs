//! The `external` provider: the application leases rendered messages, sends them, and says how it went.

use super::engine::Engine;
use super::frozen::thaw;
use super::lanes::{Outlet, Room};
use super::parcel::{self, Envelope, Request};
use super::record::Reply;
use super::step::ClosedReminders;
use crate::catalog::installation;
use crate::catalog::providers::{self, Configured};
use crate::model::{Code, Error, Result, Time};
use crate::pg::{self, sql};
use chrono::TimeDelta;
use easy_ping_providers::{Message, Mode, Outcome, make_safe};
use std::cell::RefCell;
use std::collections::HashMap;
use uuid::Uuid;

thread_local! {
    /// Whose mail this session last claimed from each provider, so that tenants take turns.
    static LAST_TENANTS: RefCell<HashMap<Uuid, String>> = RefCell::default();
}

pub struct Claimed {
    pub id: Uuid,
    pub lease: Uuid,
    pub attempt: i32,
    pub message: Message,
}

struct Claimant {
    lane: Uuid,
    wanted: usize,
}

impl Outlet for Claimant {
    fn room(&self, provider: &Configured) -> Room {
        let leased = || pg::query_one::<i64>("select count(*) from parcels where lane = $1", &[&provider.id]);
        match provider.id == self.lane {
            true => {
                Room { express: self.wanted, bulk: self.wanted, idle: leased() == Some(0), ..Room::default() }
            }
            false => Room::default(),
        }
    }
}

pub fn claim(channel: &str, wanted: usize, closed: ClosedReminders, now: Time) -> Result<Vec<Claimed>> {
    let statement = "select id from providers where channel = $1 and type = 'external' order by random()";
    let lanes = pg::query(statement, &[&channel], |row| row.at::<Uuid>(0));
    if lanes.is_empty() {
        let hint = format!("Call set_provider(name, 'external', '{{\"channel\": \"{channel}\"}}').");
        return Err(Error::new(
            Code::Unknown,
            format!("channel \"{channel}\" has no external provider"),
            hint,
        ));
    }
    let (mut engine, mut claimed) = (Engine::new(closed), Vec::new());
    for lane in lanes.into_iter().filter(|_| installation::get().may_send()) {
        let last_tenant = LAST_TENANTS.with_borrow(|tenants| tenants.get(&lane).cloned()).unwrap_or_default();
        let sealed =
            engine.claim(lane, &last_tenant, &Claimant { lane, wanted: wanted - claimed.len() }, now);
        if let Some((_, last)) = sealed.last() {
            LAST_TENANTS.with_borrow_mut(|tenants| tenants.insert(lane, last.deliveries[0].tenant.clone()));
        }
        for (provider, mut envelope) in sealed {
            let expires_at = now + TimeDelta::from_std(provider.provider.timeout).unwrap_or_default();
            let lease = parcel::store(&provider, vec![&mut envelope], Some(expires_at), now);
            let (id, attempt) = (envelope.deliveries[0].id, envelope.deliveries[0].attempts);
            claimed.push(Claimed { id, lease, attempt, message: envelope.sealed.message });
        }
    }
    if engine.has_stored() {
        pg::wake::worker();
    }
    Ok(claimed)
}

/// False if the lease has been taken back, in which case the message is someone else's to send.
pub fn complete(
    id: Uuid,
    lease: Uuid,
    mut outcome: Outcome,
    closed: ClosedReminders,
    now: Time,
) -> Result<bool> {
    let read = |row: &pg::Row| {
        (row.get::<Uuid>("lane"), row.get::<Time>("created_at"), row.get::<Vec<u8>>("contents"))
    };
    let Some((lane, claimed_at, contents)) =
        pg::query(sql!("delivery/parcel", "leased"), &[&id, &lease], read).pop()
    else {
        return Ok(false);
    };
    let provider = providers::get(lane).filter(|provider| provider.provider.mode == Mode::External);
    let envelopes = thaw::<Vec<Envelope>>(&contents)?;
    envelopes.iter().for_each(|envelope| make_safe(&mut outcome, &envelope.sealed.message, &[]));
    let reply = Reply {
        provider: lane,
        edition: provider.map(|provider| provider.edition).unwrap_or_default(),
        request: Request { parcel: lease, envelopes },
        outcomes: vec![outcome],
        duration: now - claimed_at,
    };
    let mut engine = Engine::new(closed);
    engine.record(&[reply], now);
    if engine.has_stored() {
        pg::wake::worker();
    }
    Ok(true)
}
