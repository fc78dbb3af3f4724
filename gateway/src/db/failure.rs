//! Turns what Postgres reports into an HTTP status.

use std::error::Error as _;
use std::io;

use axum::http::StatusCode;

use crate::error::Error;

pub fn unavailable() -> Error {
    Error::unavailable("the database is unavailable").hint("Try again shortly.")
}

pub fn explain(error: tokio_postgres::Error) -> Error {
    let Some(report) = error.as_db_error() else {
        return if error.is_closed() || is_network(&error) { unavailable() } else { Error::internal(&error) };
    };
    let code = report.code().code();
    let status = match (class(code), code) {
        (_, "23505") => StatusCode::CONFLICT,
        // The function's own refusal has a hint. One without means that the gateway's role lacks a grant.
        (_, "42501") if report.hint().is_some() => StatusCode::FORBIDDEN,
        ("22" | "23", _) | (_, "42704") => StatusCode::BAD_REQUEST,
        ("28", _) => StatusCode::UNAUTHORIZED,
        ("54", _) => StatusCode::UNPROCESSABLE_ENTITY,
        _ if is_transient(code) => return unavailable(),
        _ => return Error::internal(&error),
    };
    Error {
        hint: report.hint().map(str::to_owned),
        sql_state: Some(report.code().clone()),
        ..Error::new(status, report.message())
    }
}

/// Whether a failure to connect will last until somebody changes a setting.
pub fn is_refusal(error: &tokio_postgres::Error) -> bool {
    match error.code() {
        Some(state) => !is_transient(state.code()),
        None => !error.is_closed() && !is_network(error),
    }
}

/// Lost connections, rollbacks, lack of resources, shutdowns, lock timeouts, and a primary turned standby.
fn is_transient(code: &str) -> bool {
    matches!(class(code), "08" | "40" | "53" | "57") || matches!(code, "55P03" | "25006")
}

fn is_network(error: &tokio_postgres::Error) -> bool {
    let cause = error.source().and_then(|cause| cause.downcast_ref::<io::Error>());
    // rustls reports a bad certificate as invalid data.
    cause.is_some_and(|cause| cause.kind() != io::ErrorKind::InvalidData)
}

fn class(code: &str) -> &str {
    code.get(..2).unwrap_or(code)
}
