//! What a caller is told when a request fails.

use axum::Json;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use tokio_postgres::error::SqlState;
use utoipa::ToSchema;

/// Why the gateway can't start, worded for its operator.
pub type StartError = Box<dyn std::error::Error + Send + Sync>;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Error {
    /// What went wrong.
    pub error: String,
    /// What to do about it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    #[serde(skip)]
    pub status: StatusCode,
    #[serde(skip)]
    pub retry_after: Option<u64>,
    #[serde(skip)]
    pub sql_state: Option<SqlState>,
}

impl Error {
    pub fn new(status: StatusCode, error: impl Into<String>) -> Self {
        Self { error: error.into(), hint: None, status, retry_after: None, sql_state: None }
    }

    pub fn unauthorized(error: impl Into<String>) -> Self {
        Self::new(StatusCode::UNAUTHORIZED, error)
    }

    pub fn unavailable(error: impl Into<String>) -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, error).retry_after(1)
    }

    /// Logs the cause, which is the operator's business and not the caller's.
    pub fn internal(cause: &dyn std::error::Error) -> Self {
        tracing::error!("{}", with_causes(cause));
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, "internal error").hint("See the gateway's log.")
    }

    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    pub fn retry_after(self, seconds: u64) -> Self {
        Self { retry_after: Some(seconds), ..self }
    }

    /// Gives one SQLSTATE the status that it has on a particular route.
    pub fn recast(self, sql_state: SqlState, status: StatusCode) -> Self {
        if self.sql_state == Some(sql_state) { Self { status, ..self } } else { self }
    }
}

impl IntoResponse for Error {
    fn into_response(self) -> Response {
        let mut response = (self.status, Json(&self)).into_response();
        if let Some(seconds) = self.retry_after {
            response.headers_mut().insert(header::RETRY_AFTER, seconds.into());
        }
        if self.status == StatusCode::UNAUTHORIZED {
            response.headers_mut().insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        response
    }
}

/// An error and its sources on one line. Libraries put the useful part last.
pub fn with_causes(error: &dyn std::error::Error) -> String {
    let chain = std::iter::successors(Some(error), |error| error.source());
    chain.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}
