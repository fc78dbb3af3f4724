//! What an operator or the application does to deliveries by hand.

use super::engine::Engine;
use super::lanes::{Outlet, Room};
use super::log::{self, Ending};
use super::step::ClosedReminders;
use super::{parcel, reconsider, waiting};
use crate::catalog::installation::{self, Standing};
use crate::catalog::providers::{self, Configured};
use crate::model::states::Reason;
use crate::model::{Code, Error, Result, Time};
use crate::pg::{self, sql};
use uuid::Uuid;

struct NoNetwork;

impl Outlet for NoNetwork {
    fn room(&self, _: &Configured) -> Room {
        Room::default()
    }
}

/// Does all that is due, short of the network. Returns how much it handled.
pub fn run(closed: ClosedReminders, now: Time) -> i64 {
    while reconsider::review() {}
    let mut engine = Engine::new(closed);
    engine.survey(None, now);
    let steps = std::iter::repeat_with(|| engine.step(&NoNetwork, now).handled as i64);
    let handled = steps.take_while(|handled| *handled > 0).sum();
    pg::wake::worker();
    handled
}

pub fn retry(ids: &[Uuid], now: Time) -> i64 {
    pg::wake::worker();
    pg::execute(sql!("delivery/log", "retry"), &[&ids, &now])
        + pg::execute(sql!("delivery/waiting", "hasten"), &[&ids, &now])
}

pub fn cancel(ids: &[Uuid], now: Time) -> i64 {
    // Twice, since the worker replaces a row when it decides on it, and the first look may have waited for that.
    let take = || pg::query(sql!("delivery/waiting", "cancel"), &[&ids], waiting::from_row);
    let cancelled = [take(), take()].concat();
    let ending = |delivery| Ending {
        error: Some("cancelled on request"),
        ..Ending::new(delivery, Some(Reason::Withdrawn))
    };
    log::write(&pg::column(&cancelled, ending), now);
    let mut in_company: Vec<_> =
        cancelled.iter().filter(|d| d.gathering.is_some()).map(|d| d.recipient.as_str()).collect();
    in_company.sort_unstable();
    in_company.dedup();
    in_company.into_iter().for_each(reconsider::recipient);
    cancelled.len() as i64
}

/// Lets a restored or copied database send. Returns how many deliveries it cancelled.
pub fn activate(cancel_backlog: bool, now: Time) -> Result<i64> {
    let (mut cancelled, was_active) = (0, installation::get().standing == Standing::Active);
    if cancel_backlog && was_active && installation::get().may_send() {
        return Err(Error::new(
            Code::WrongState,
            "this database is not a copy, and is sending",
            "In a physical clone, set easy_ping.sending = off first.",
        ));
    }
    if cancel_backlog {
        while let Some(recovered) = parcel::recover(Some(&[]), now + chrono::TimeDelta::days(1)) {
            waiting::store(&recovered, now);
        }
        cancelled = pg::execute(sql!("delivery/log", "cancel_backlog"), &[&now]);
        providers::pause_all();
    }
    installation::activate(cancel_backlog);
    Ok(cancelled)
}
