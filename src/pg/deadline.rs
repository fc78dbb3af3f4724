//! A time limit for users' SQL, which the worker would otherwise wait on for ever.

use super::transaction;
use crate::model::{Code, Error, Result};
use pgrx::{PgSqlErrorCode, PgTryBuilder, pg_sys};
use std::ffi::c_int;
use std::panic::AssertUnwindSafe;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

const LIMIT_SECONDS: c_int = 10;
const LOCK_WAIT_MILLISECONDS: c_int = 100;

unsafe extern "C" {
    fn RegisterTimeout(id: c_int, handler: extern "C" fn()) -> c_int;
    fn enable_timeout_after(id: c_int, milliseconds: c_int);
    fn disable_timeout(id: c_int, keep_indicator: bool);
}

static ARMED: AtomicBool = AtomicBool::new(false);
static EXPIRED: AtomicBool = AtomicBool::new(false);

/// `transaction::attempt`, which also fails if `body` is slow or has to wait for a lock.
pub fn attempt_briefly<T>(body: impl FnOnce() -> Result<T>) -> Result<T> {
    transaction::attempt(|| {
        let timer = Timer::start();
        PgTryBuilder::new(AssertUnwindSafe(body))
            .catch_when(PgSqlErrorCode::ERRCODE_QUERY_CANCELED, |cancel| {
                if timer.is_none() || !EXPIRED.load(SeqCst) {
                    cancel.rethrow()
                }
                let message = format!("the query took over {LIMIT_SECONDS} seconds");
                Err(Error::new(Code::Limit, message, "Add an index, or simplify the view."))
            })
            .execute()
    })
}

struct Timer {
    id: c_int,
    usual_lock_wait: c_int,
}

impl Timer {
    /// None within another's time, which then applies.
    fn start() -> Option<Self> {
        static ID: OnceLock<c_int> = OnceLock::new();
        // SAFETY: any id past Postgres' own asks for a free one, and a process has ten.
        let id = *ID.get_or_init(|| unsafe { RegisterTimeout(c_int::MAX, expire) });
        if ARMED.swap(true, SeqCst) {
            return None;
        }
        // SAFETY: the id is registered, and only this thread touches the setting.
        unsafe {
            enable_timeout_after(id, LIMIT_SECONDS * 1000);
            Some(Self { id, usual_lock_wait: (&raw mut pg_sys::LockTimeout).replace(LOCK_WAIT_MILLISECONDS) })
        }
    }
}

impl Drop for Timer {
    fn drop(&mut self) {
        // SAFETY: as above; none of it can raise an error.
        unsafe {
            disable_timeout(self.id, false);
            pg_sys::LockTimeout = self.usual_lock_wait;
            if EXPIRED.swap(false, SeqCst) {
                pg_sys::QueryCancelPending = 0;
            }
        }
        ARMED.store(false, SeqCst);
    }
}

/// Runs in a signal handler, and cancels the query as Postgres' own timeouts do.
extern "C" fn expire() {
    EXPIRED.store(true, SeqCst);
    // SAFETY: both flags are made for signal handlers.
    unsafe { (pg_sys::QueryCancelPending, pg_sys::InterruptPending) = (1, 1) };
}
