//! What backends, the launcher and the workers tell each other through shared memory.

use crate::model::Time;
use pgrx::pg_sys::{self, Oid};
use pgrx::{PGRXSharedMemory, PgLwLock};
use std::sync::atomic::{AtomicBool, Ordering};

pub const SEATS: usize = 32;
/// As many wake keys as fit in one NOTIFY.
pub const HINTS: usize = 400;
const CALLERS: usize = 1024;

/// A list of fixed size, which remembers that it overflowed.
#[derive(Clone, Copy)]
pub struct Bounded<T, const N: usize> {
    items: [T; N],
    length: usize,
    pub overflowed: bool,
}

impl<T: Copy + Default, const N: usize> Default for Bounded<T, N> {
    fn default() -> Self {
        Self { items: [T::default(); N], length: 0, overflowed: false }
    }
}

impl<T: Copy + PartialEq, const N: usize> Bounded<T, N> {
    pub fn add(&mut self, item: T) {
        if self.overflowed || self.items().contains(&item) {
            return;
        }
        match self.items.get_mut(self.length) {
            Some(free) => (*free, self.length) = (item, self.length + 1),
            None => self.overflowed = true,
        }
    }

    pub fn merge(&mut self, other: &Self) {
        other.items().iter().for_each(|item| self.add(*item));
        self.overflowed |= other.overflowed;
    }

    pub fn items(&self) -> &[T] {
        &self.items[..self.length]
    }

    pub fn is_empty(&self) -> bool {
        self.length == 0 && !self.overflowed
    }

    pub fn clear(&mut self) {
        (self.length, self.overflowed) = (0, false);
    }
}

/// What commits have left for a worker.
#[derive(Clone, Copy, Default)]
pub struct News {
    /// Wake keys of the inboxes that changed. An overflow stands for everyone.
    pub inboxes: Bounded<u64, HINTS>,
    /// The lowest id added to the outbox, which may lie behind the worker's cursor.
    pub outbox_from: Option<u128>,
    pub fan_out: bool,
    /// The earliest alarm that was set.
    pub alarm: Option<Time>,
    /// Some of this was only prepared, and commits later without a word.
    pub prepared: bool,
    /// Something else changed: configuration, or a delivery's state.
    pub look_around: bool,
}

impl News {
    pub fn merge(&mut self, other: &Self) {
        self.inboxes.merge(&other.inboxes);
        self.outbox_from = self.outbox_from.into_iter().chain(other.outbox_from).min();
        self.alarm = self.alarm.into_iter().chain(other.alarm).min();
        self.fan_out |= other.fan_out;
        self.prepared |= other.prepared;
        self.look_around |= other.look_around;
    }

    pub fn clear(&mut self) {
        self.inboxes.clear();
        self.alarm = None;
        (self.outbox_from, self.fan_out, self.prepared, self.look_around) = (None, false, false, false);
    }

    pub fn is_empty(&self) -> bool {
        self.inboxes.is_empty() && self.outbox_from.is_none() && self.alarm.is_none() && !self.look_around
    }
}

/// A worker's place. The launcher fills it, and empties it once the worker has gone.
#[derive(Clone, Copy, Default)]
pub struct Seat {
    pub database: Option<Oid>,
    /// Zero until the worker has sat down.
    pub pid: u32,
    pub latch: Latch,
    pub news: News,
    /// The worker before this one failed, or Postgres has just started, perhaps after a crash.
    pub after_crash: bool,
    /// Another database is waiting for a turn.
    pub asked_to_leave: bool,
    /// Set by a worker that leaves in good order.
    pub farewell: Option<Farewell>,
}

#[derive(Clone, Copy)]
pub enum Farewell {
    NoExtension,
    ReturnIn(std::time::Duration),
}

#[derive(Clone, Copy, Default)]
pub struct Shared {
    pub launcher: Latch,
    /// The last worker could not start, for want of `max_worker_processes`.
    pub out_of_processes: bool,
    pub seats: [Seat; SEATS],
    /// Databases that had news and no worker, and whether an inbox changed.
    pub callers: Bounded<(Oid, bool), CALLERS>,
}

/// The address of a process's latch, which stays valid after the process has gone.
#[derive(Clone, Copy, Default)]
pub struct Latch(usize);

impl Latch {
    pub fn mine() -> Self {
        // SAFETY: a connected process's latch is in shared memory.
        Self(unsafe { pg_sys::MyLatch } as usize)
    }

    pub fn exists(self) -> bool {
        self.0 != 0
    }

    pub fn set(self) {
        if self.exists() {
            // SAFETY: at worst it wakes a later owner of the latch for nothing.
            unsafe { pg_sys::SetLatch(self.0 as *mut pg_sys::Latch) }
        }
    }
}

// SAFETY: plain data, whose only pointers are into shared memory.
unsafe impl PGRXSharedMemory for Shared {}

// SAFETY: no other lock has this name.
static SHARED: PgLwLock<Shared> = unsafe { PgLwLock::new(c"easy_ping") };
static PRELOADED: AtomicBool = AtomicBool::new(false);

/// Returns false unless the library is being preloaded, the only time that memory can be had.
pub fn request() -> bool {
    // SAFETY: flags that only this thread writes.
    if unsafe { !pg_sys::process_shared_preload_libraries_in_progress || pg_sys::IsBinaryUpgrade } {
        return false;
    }
    pgrx::pg_shmem_init!(SHARED);
    PRELOADED.store(true, Ordering::Relaxed);
    true
}

pub fn preloaded() -> bool {
    PRELOADED.load(Ordering::Relaxed)
}

/// Only when preloaded. `body` must be brief, and must not call Postgres.
pub fn with<T>(body: impl FnOnce(&mut Shared) -> T) -> T {
    body(&mut SHARED.exclusive())
}
