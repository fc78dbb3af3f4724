//! Has the kernel write out a table's new pages as it grows.
//!
//! Postgres adds pages by writing zeros, which `backend_flush_after` doesn't cover. Left alone, a large
//! fan-out's pile up by the hundred megabytes, and every commit on the server waits when they go at once.

use pgrx::pg_sys::{self, ForkNumber::MAIN_FORKNUM, Relation};

/// A smaller insert is someone's single publish, which must not wait for this.
const BULK_ROWS: usize = 100;
const ROWS_BETWEEN: usize = 20_000;
/// More than that many rows can add to one file, as each keeps at most a quarter of a page there.
const LAST_PAGES: u32 = 8192;

#[derive(Default)]
pub struct WriteBack {
    rows: usize,
}

impl WriteBack {
    /// It waits only for room in the disk's queue, and does nothing with `fsync` off.
    ///
    /// # Safety
    /// `grown` are open and locked.
    pub unsafe fn after(&mut self, rows: usize, grown: impl Iterator<Item = Relation>) {
        self.rows += if rows < BULK_ROWS { 0 } else { rows };
        if self.rows < ROWS_BETWEEN {
            return;
        }
        self.rows = 0;
        for relation in grown {
            unsafe {
                // This also opens its files.
                let pages = pg_sys::RelationGetNumberOfBlocksInFork(relation, MAIN_FORKNUM);
                let (files, count) = ((*relation).rd_smgr, pages.min(LAST_PAGES));
                if !files.is_null() {
                    pg_sys::smgrwriteback(files, MAIN_FORKNUM, pages - count, count);
                }
            }
        }
    }
}
