//! Tells the worker, at commit, what a transaction did.
//!
//! NOTIFY here would queue every publishing commit on one cluster-wide lock.

use super::shared::{self, News};
use crate::model::Time;
use pgrx::pg_sys::{self, XactEvent};
use std::cell::{Cell, RefCell};
use uuid::Uuid;

thread_local! {
    static PENDING: RefCell<News> = RefCell::default();
    static REGISTERED: Cell<bool> = const { Cell::new(false) };
}

pub fn inbox(wake_key: u64) {
    note(|news| news.inboxes.add(wake_key));
}

pub fn every_inbox() {
    note(|news| news.inboxes.overflowed = true);
}

pub fn outbox(id: Uuid, fan_out: bool) {
    note(|news| news.fan_out |= fan_out);
    note(|news| news.outbox_from = Some(news.outbox_from.unwrap_or(u128::MAX).min(id.as_u128())));
}

pub fn alarm(at: Time) {
    note(|news| news.alarm = Some(news.alarm.unwrap_or(at).min(at)));
}

/// For any other change that may give the worker something to do.
pub fn worker() {
    note(|news| news.look_around = true);
}

fn note(change: impl FnOnce(&mut News)) {
    if !shared::preloaded() {
        return;
    }
    if !REGISTERED.replace(true) {
        // SAFETY: the callback lasts as long as the process.
        unsafe { pg_sys::RegisterXactCallback(Some(at_end), std::ptr::null_mut()) };
    }
    PENDING.with_borrow_mut(change);
}

/// An error in here would restart the server, so nothing in it allocates or can fail.
#[pgrx::pg_guard]
unsafe extern "C-unwind" fn at_end(event: XactEvent::Type, _context: *mut std::ffi::c_void) {
    PENDING.with_borrow_mut(|news| match event {
        _ if news.is_empty() => {}
        XactEvent::XACT_EVENT_ABORT => news.clear(),
        XactEvent::XACT_EVENT_COMMIT => deliver(news),
        // COMMIT PREPARED runs no callback, so the worker watches prepared transactions itself.
        XactEvent::XACT_EVENT_PREPARE => {
            news.prepared = true;
            deliver(news);
        }
        _ => {}
    });
}

fn deliver(news: &mut News) {
    let database = super::process::database();
    let latch =
        shared::with(|shared| match shared.seats.iter_mut().find(|seat| seat.database == Some(database)) {
            Some(seat) => {
                // A worker with unread news is already awake, or has chosen when to look again.
                let first = seat.news.is_empty();
                seat.news.merge(news);
                first.then_some(seat.latch)
            }
            None => {
                shared.callers.add((database, !news.inboxes.is_empty()));
                Some(shared.launcher)
            }
        });
    news.clear();
    latch.inspect(|latch| latch.set());
}
