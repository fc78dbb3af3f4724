//! A worker's side of its place in shared memory.

use crate::pg::shared::{self, Farewell, Latch, News};
use pgrx::pg_sys::Oid;

pub struct Seat {
    index: usize,
    pub database: Oid,
    pub after_crash: bool,
}

impl Seat {
    /// `None` if a restarted launcher has given the seat to someone else.
    pub fn take(index: usize) -> Option<Self> {
        shared::with(|shared| {
            let seat = shared.seats.get_mut(index).filter(|seat| seat.pid == 0)?;
            let database = seat.database?;
            seat.pid = std::process::id();
            Some(Self { index, database, after_crash: seat.after_crash })
        })
    }

    pub fn listen(&self) {
        shared::with(|shared| shared.seats[self.index].latch = Latch::mine());
    }

    /// Adds what commits have left to `news`. True if another database is waiting for a turn.
    pub fn collect(&self, news: &mut News) -> bool {
        shared::with(|shared| {
            let seat = &mut shared.seats[self.index];
            news.merge(&seat.news);
            seat.news.clear();
            seat.asked_to_leave
        })
    }

    pub fn has_news(&self) -> bool {
        shared::with(|shared| !shared.seats[self.index].news.is_empty())
    }

    /// `unfinished` is left for the next worker.
    pub fn leave(self, farewell: Farewell, unfinished: &News) {
        shared::with(|shared| {
            let seat = &mut shared.seats[self.index];
            seat.news.merge(unfinished);
            seat.farewell = Some(farewell);
        });
    }
}
