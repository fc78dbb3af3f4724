//! Which sites' pages may call the gateway.

use std::time::Duration;

use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, header};
use tower_http::cors::{AllowHeaders, AllowOrigin, CorsLayer};

use crate::config::Config;
use crate::error::{Error, Result};

pub fn cors(config: &Config) -> CorsLayer {
    CorsLayer::new()
        .allow_origin(AllowOrigin::list(config.allow_origin.iter().flat_map(HeaderValue::try_from)))
        .allow_credentials(true)
        .allow_methods([Method::GET, Method::POST, Method::PUT, Method::DELETE])
        .allow_headers(AllowHeaders::mirror_request())
        .expose_headers([header::RETRY_AFTER])
        .max_age(Duration::from_secs(2 * 60 * 60))
}

/// Refuses a write from a page of any other site, which could be riding on the visitor's cookie.
pub fn check(headers: &HeaderMap, config: &Config) -> Result<()> {
    let Some(origin) = headers.get(header::ORIGIN) else { return Ok(()) };
    let origin = origin.to_str().unwrap_or_default();
    if is_own(origin, headers, config) || config.allow_origin.iter().any(|allowed| allowed == origin) {
        return Ok(());
    }
    Err(Error::new(StatusCode::FORBIDDEN, format!("origin {origin:?} is not allowed"))
        .hint("If it is yours, start the gateway with --allow-origin."))
}

fn is_own(origin: &str, headers: &HeaderMap, config: &Config) -> bool {
    // Only a browser can set this, and it stays true through a proxy that rewrites the host.
    if let Some(site) = headers.get("sec-fetch-site") {
        return site == "same-origin";
    }
    let host = origin.split_once("://").map(|(_, host)| host);
    host.zip(headers.get(header::HOST)).is_some_and(|(theirs, ours)| ours == theirs)
        || config.public_url.as_ref().is_some_and(|url| url.origin().ascii_serialization() == origin)
}
