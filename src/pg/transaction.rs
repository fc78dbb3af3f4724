//! Transactions, subtransactions and snapshots.

use super::report;
use crate::model::Result;
use pgrx::{PgSqlErrorCode, PgTryBuilder, pg_sys};
use std::panic::AssertUnwindSafe;

/// For a background process: commits, or rolls back and returns the error, panics included.
pub fn run<T>(body: impl FnOnce() -> Result<T>) -> Result<T> {
    // SAFETY: no transaction is open between calls.
    let result = PgTryBuilder::new(AssertUnwindSafe(|| unsafe {
        pg_sys::SetCurrentStatementStartTimestamp();
        pg_sys::StartTransactionCommand();
        pg_sys::PushActiveSnapshot(pg_sys::GetTransactionSnapshot());
        let value = super::memory::watch(body)?;
        pg_sys::PopActiveSnapshot();
        pg_sys::CommitTransactionCommand();
        Ok(value)
    }))
    .catch_others(|caught| Err(report::to_error(&caught)))
    .execute();
    if result.is_err() {
        // SAFETY: as Postgres' own main loop does after an error.
        unsafe { pg_sys::AbortCurrentTransaction() };
    }
    result
}

/// Runs `body` in a subtransaction, which an error rolls back. A cancelled query stays cancelled.
pub fn attempt<T>(body: impl FnOnce() -> Result<T>) -> Result<T> {
    super::role::pin_search_path();
    // SAFETY: the steps of a PL/pgSQL exception block.
    unsafe {
        let (memory, owner) = (pg_sys::CurrentMemoryContext, pg_sys::CurrentResourceOwner);
        pg_sys::BeginInternalSubTransaction(std::ptr::null());
        pg_sys::CurrentMemoryContext = memory;
        let result = PgTryBuilder::new(AssertUnwindSafe(|| Ok(body())))
            .catch_others(|caught| Err(Box::new(caught)))
            .execute();
        match result {
            Ok(Ok(_)) => pg_sys::ReleaseCurrentSubTransaction(),
            _ => pg_sys::RollbackAndReleaseCurrentSubTransaction(),
        }
        (pg_sys::CurrentMemoryContext, pg_sys::CurrentResourceOwner) = (memory, owner);
        result.unwrap_or_else(|caught| match report::details(&caught).sql_error_code() {
            PgSqlErrorCode::ERRCODE_QUERY_CANCELED => {
                pgrx::ereport!(
                    ERROR,
                    PgSqlErrorCode::ERRCODE_QUERY_CANCELED,
                    report::details(&caught).message().to_owned()
                );
            }
            _ => Err(report::to_error(&caught)),
        })
    }
}

/// Within `body`, `pg::read` sees all that has committed, whatever the isolation level.
pub fn with_latest_snapshot<T>(body: impl FnOnce() -> T) -> T {
    // SAFETY: on an error, aborting the transaction pops the snapshot.
    unsafe {
        pg_sys::PushActiveSnapshot(pg_sys::GetLatestSnapshot());
        let value = body();
        pg_sys::PopActiveSnapshot();
        value
    }
}

/// Marks a row with the transaction that brought it, for comparing with snapshots.
pub fn arrival() -> i64 {
    // SAFETY: assigns this transaction an id if it has none.
    arrival_of(unsafe { pg_sys::GetTopFullTransactionId() }.value)
}

/// The top 15 bits name the cluster, as an id restored from another one means nothing here.
pub fn arrival_of(full_transaction_id: u64) -> i64 {
    // SAFETY: reads the control file's copy in shared memory.
    let cluster = unsafe { pg_sys::GetSystemIdentifier() } % 32749;
    (cluster << 48 | full_transaction_id).cast_signed()
}
