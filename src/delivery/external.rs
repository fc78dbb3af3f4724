//! The `external` provider: the application leases rendered messages, sends them, and says how it went.

use super::allowance::{self, Allowance};
use super::engine::Engine;
use super::frozen::thaw;
use super::parcel::{self, Envelope, Request};
use super::record::Reply;
use super::step::ClosedReminders;
use crate::catalog::{installation, providers};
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

pub fn claim(channel: &str, wanted: usize, closed: ClosedReminders) -> Result<Vec<Claimed>> {
    let lanes = pg::query(sql!("delivery/external", "providers"), &[&channel], |row| row.at::<Uuid>(0));
    if lanes.is_empty() {
        let hint = format!("Call set_provider(name, 'external', '{{\"channel\": \"{channel}\"}}').");
        return Err(Error::new(
            Code::Unknown,
            format!("channel \"{channel}\" has no external provider"),
            hint,
        ));
    }
    if !installation::get().may_send() || !allowance::take_turn(channel) {
        return Ok(Vec::new());
    }
    let (mut engine, mut claimed, now) = (Engine::new(closed), Vec::new(), pg::clock::now());
    for provider in lanes.into_iter().filter_map(providers::get) {
        let (lane, allowance) = (provider.id, Allowance::new(&provider, wanted - claimed.len(), now));
        let last_tenant = LAST_TENANTS.with_borrow(|tenants| tenants.get(&lane).cloned()).unwrap_or_default();
        let sealed = engine.claim(lane, &last_tenant, &allowance, now);
        allowance.spend(sealed.len(), now);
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
