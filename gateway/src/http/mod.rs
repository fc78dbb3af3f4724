//! The HTTP API: `routes` do the work, and the rest is what applies to all of them.

mod extract;
mod openapi;
mod origin;
mod rate_limit;
mod routes;

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Router;
use axum::extract::{DefaultBodyLimit, MatchedPath, Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use tokio::time::timeout;

pub use self::rate_limit::RateLimiter;
use crate::auth::Authenticator;
use crate::config::Config;
use crate::db::Database;
use crate::error::Error;
use crate::metrics::{Metrics, RequestLabels};
use crate::streams::Streams;

const BODY_LIMIT: usize = 64 * 1024;
/// Until the reply's headers. The database has shorter limits, so this one catches a body that never comes.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(60);

pub struct Gateway {
    pub config: Config,
    pub db: Database,
    /// For calls that anyone can cause, with no token or before a key or signature is checked.
    pub public_db: Database,
    pub auth: Authenticator,
    pub streams: Arc<Streams>,
    pub rate_limiter: RateLimiter,
    pub metrics: Arc<Metrics>,
}

type Shared = State<Arc<Gateway>>;

pub fn router(gateway: Arc<Gateway>) -> Router {
    openapi::documented(routes::all())
        .fallback(async || Error::new(StatusCode::NOT_FOUND, "no such route").hint("See /openapi.json."))
        .method_not_allowed_fallback(async || {
            Error::new(StatusCode::METHOD_NOT_ALLOWED, "method not allowed")
        })
        .layer(DefaultBodyLimit::max(BODY_LIMIT))
        .layer(origin::cors(&gateway.config))
        .layer(middleware::from_fn_with_state(gateway.clone(), around_request))
        .with_state(gateway)
}

async fn around_request(State(gateway): Shared, request: Request, next: Next) -> Response {
    let route = request.extensions().get().map_or("unknown", MatchedPath::as_str).to_owned();
    let began = Instant::now();
    let mut response = timeout(REQUEST_TIMEOUT, next.run(request)).await.unwrap_or_else(|_| {
        Error::new(StatusCode::REQUEST_TIMEOUT, "the request took too long").into_response()
    });

    let headers = response.headers_mut();
    headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("private, no-store"));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    let labels = RequestLabels { route, status: response.status().as_u16() };
    gateway.metrics.request_seconds.get_or_create(&labels).observe(began.elapsed().as_secs_f64());
    response
}
