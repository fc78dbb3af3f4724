//! For load balancers and monitoring.

use axum::Json;
use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;
use prometheus_client::encoding::text::encode;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::Routes;
use crate::error::{Error, Result};
use crate::http::Shared;

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

pub fn routes() -> Routes {
    Routes::new().routes(routes!(health)).routes(routes!(metrics))
}

#[derive(Serialize, ToSchema)]
struct Health {
    /// Always `ok`.
    status: &'static str,
    /// `listening`, or `polling` while wake-ups can't be heard.
    wake_ups: &'static str,
}

/// Whether the gateway can use the database
#[utoipa::path(get, path = "/healthz", security(()), responses((status = OK, description = "It can.", body = Health)))]
async fn health(State(gateway): Shared) -> Result<Json<Health>> {
    gateway.public_db.call("wake_key").arg("recipient", "anyone").json().await?;
    Ok(Json(Health {
        status: "ok",
        wake_ups: if gateway.streams.listening() { "listening" } else { "polling" },
    }))
}

/// Metrics for Prometheus
#[utoipa::path(
    get,
    path = "/metrics",
    security(()),
    responses((status = OK, description = "Metrics.", body = String, content_type = "application/openmetrics-text")),
)]
async fn metrics(State(gateway): Shared) -> Result<impl IntoResponse> {
    let mut text = String::new();
    encode(&mut text, &gateway.metrics.registry).map_err(|error| Error::internal(&error))?;
    Ok(([(header::CONTENT_TYPE, OPEN_METRICS)], text))
}
