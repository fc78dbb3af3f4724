//! Providers' reports of deliveries, bounces and complaints.
//!
//! The database checks each signature, so the gateway never holds a provider's secret.

use axum::extract::rejection::{BytesRejection, PathRejection};
use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode, Uri, header};
use bytes::Bytes;
use serde_json::Value;
use tokio_postgres::error::SqlState;
use tokio_postgres::types::Type;
use utoipa_axum::routes;

use super::Routes;
use crate::config::Config;
use crate::error::Result;
use crate::http::Shared;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(receive_callback))
}

/// Take a provider's signed report
#[utoipa::path(
    post,
    path = "/v1/callbacks/{provider}",
    security(()),
    params(("provider" = String, Path, description = "The name given to `notify.set_provider`.")),
    request_body(content = String, content_type = "*/*", description = "As the provider sends and signs it."),
    responses((status = OK, description = "Recorded.", body = String)),
)]
async fn receive_callback(
    State(gateway): Shared,
    provider: std::result::Result<Path<String>, PathRejection>,
    uri: Uri,
    headers: HeaderMap,
    body: std::result::Result<Bytes, BytesRejection>,
) -> Result<&'static str> {
    let call = (gateway.public_db.call("receive_callback"))
        .arg("provider", provider?.0)
        .arg("url", public_url(&gateway.config, &uri, &headers))
        .arg("headers", as_json(&headers).to_string())
        .typed("body", Vec::from(body?), Type::BYTEA);
    call.json().await.map_err(|error| error.recast(SqlState::UNDEFINED_OBJECT, StatusCode::NOT_FOUND))?;
    Ok("ok")
}

/// The URL as the provider saw it, which Twilio signs. A false header only makes the signature fail.
fn public_url(config: &Config, uri: &Uri, headers: &HeaderMap) -> String {
    let path = uri.path_and_query().map_or("", |path| path.as_str());
    if let Some(base) = &config.public_url {
        return format!("{}{path}", base.as_str().trim_end_matches('/'));
    }
    let first = |name| headers.get(name)?.to_str().ok()?.split(',').next();
    let host = first("x-forwarded-host").or_else(|| first("host")).unwrap_or_default();
    format!("{}://{host}{path}", first("x-forwarded-proto").unwrap_or("http"))
}

/// Credentials stay out, as Postgres may log a statement's parameters.
fn as_json(headers: &HeaderMap) -> Value {
    headers
        .iter()
        .filter(|(name, _)| ![header::AUTHORIZATION, header::COOKIE].contains(name))
        .filter_map(|(name, value)| Some((name.as_str(), value.to_str().ok()?)))
        .collect()
}
