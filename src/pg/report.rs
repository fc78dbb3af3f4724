//! Turns our errors into Postgres', and back.

use crate::model::{Code, Error};
use pgrx::pg_sys::panic::{CaughtError, ErrorReport, ErrorReportWithLevel};
use pgrx::{PgLogLevel, PgSqlErrorCode as State};

pub fn raise(error: Error) -> ! {
    report(error, PgLogLevel::ERROR);
    unreachable!("an ERROR does not return")
}

pub fn warn(error: Error) {
    report(error, PgLogLevel::WARNING);
}

pub fn null_element() -> ! {
    raise(Error::new(Code::Null, "an array holds a null", "Leave it out, as with array_remove(list, null)."))
}

fn report(error: Error, level: PgLogLevel) {
    let state = match error.code {
        Code::Null => State::ERRCODE_NULL_VALUE_NOT_ALLOWED,
        Code::Invalid => State::ERRCODE_INVALID_PARAMETER_VALUE,
        Code::Conflict => State::ERRCODE_UNIQUE_VIOLATION,
        Code::Unauthenticated => State::ERRCODE_INVALID_AUTHORIZATION_SPECIFICATION,
        Code::Concurrent => State::ERRCODE_T_R_SERIALIZATION_FAILURE,
        Code::Denied => State::ERRCODE_INSUFFICIENT_PRIVILEGE,
        Code::Unknown => State::ERRCODE_UNDEFINED_OBJECT,
        Code::Limit => State::ERRCODE_PROGRAM_LIMIT_EXCEEDED,
        Code::WrongState => State::ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE,
        Code::Failed => State::ERRCODE_EXTERNAL_ROUTINE_EXCEPTION,
    };
    ErrorReport::new(state, error.message, "easy_ping").set_hint(error.hint).report(level);
}

pub fn details(caught: &CaughtError) -> &ErrorReportWithLevel {
    match caught {
        CaughtError::PostgresError(report) | CaughtError::ErrorReport(report) => report,
        CaughtError::RustPanic { ereport, .. } => ereport,
    }
}

pub fn to_error(caught: &CaughtError) -> Error {
    let report = details(caught);
    let code = match report.sql_error_code() {
        State::ERRCODE_LOCK_NOT_AVAILABLE
        | State::ERRCODE_T_R_DEADLOCK_DETECTED
        | State::ERRCODE_T_R_SERIALIZATION_FAILURE
        | State::ERRCODE_QUERY_CANCELED => Code::Concurrent,
        State::ERRCODE_INSUFFICIENT_PRIVILEGE => Code::Denied,
        _ => Code::Failed,
    };
    Error::new(code, report.message(), report.hint().unwrap_or("Correct the cause and try again."))
}
