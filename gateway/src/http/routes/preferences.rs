//! What a recipient wants to be sent.

use axum::extract::State;
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::schemas::Preference;
use super::{RawJson, Routes};
use crate::auth::Caller;
use crate::error::Result;
use crate::http::Shared;
use crate::http::extract::Body;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(preferences, set_preference))
}

/// With neither `kind` nor `category` it covers every kind, and with no `channel` every channel.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct PreferenceChange {
    kind: Option<String>,
    category: Option<String>,
    channel: Option<String>,
    enabled: Option<bool>,
    /// `off`, `hourly`, `daily 09:00` or `weekly mon 09:00`.
    digest: Option<String>,
}

/// The caller's preferences
#[utoipa::path(
    get,
    path = "/v1/preferences",
    responses((status = OK, description = "A row for each kind and channel.", body = Vec<Preference>)),
)]
async fn preferences(State(gateway): Shared, caller: Caller) -> Result<RawJson> {
    caller.settings(&gateway.db, "preferences").json_array().await.map(RawJson)
}

/// Change one preference
#[utoipa::path(
    put,
    path = "/v1/preferences",
    request_body = PreferenceChange,
    responses((status = OK, description = "All preferences, after the change.", body = Vec<Preference>)),
)]
async fn set_preference(
    gateway: Shared,
    caller: Caller,
    Body(change): Body<PreferenceChange>,
) -> Result<RawJson> {
    let call = (caller.settings(&gateway.db, "set_preference"))
        .optional("kind", change.kind)
        .optional("category", change.category)
        .optional("channel", change.channel)
        .optional("enabled", change.enabled.map(|enabled| enabled.to_string()))
        .optional("digest", change.digest);
    call.json().await?;
    preferences(gateway, caller).await
}
