//! The browsers and phones that a recipient's pushes go to.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;
use utoipa_axum::routes;
use uuid::Uuid;

use super::Routes;
use crate::auth::Caller;
use crate::error::{Error, Result};
use crate::http::Shared;
use crate::http::extract::Body;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(add_device, remove_device)).routes(routes!(push_key))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Device {
    /// `web_push` (the default), `fcm` or `apns`.
    r#type: Option<String>,
    /// For web push, the browser's `PushSubscription` as JSON.
    subscription: Value,
}

#[derive(Serialize, ToSchema)]
struct DeviceAdded {
    id: Uuid,
}

#[derive(Serialize, ToSchema)]
struct DeviceRemoved {
    /// False if the caller had no such device.
    removed: bool,
}

#[derive(Serialize, ToSchema)]
struct PushKey {
    /// The `applicationServerKey` to subscribe with, in base64url.
    key: String,
}

/// Register a device for push
///
/// A device has one owner: the answer is 409 while it is someone else's.
#[utoipa::path(
    post,
    path = "/v1/devices",
    request_body = Device,
    responses((status = CREATED, description = "The device is the caller's.", body = DeviceAdded)),
)]
async fn add_device(
    State(gateway): Shared,
    caller: Caller,
    Body(device): Body<Device>,
) -> Result<(StatusCode, Json<DeviceAdded>)> {
    let call = (caller.settings(&gateway.db, "add_device"))
        .arg("type", device.r#type.as_deref().unwrap_or("web_push"))
        .arg("subscription", device.subscription.to_string());
    Ok((StatusCode::CREATED, Json(DeviceAdded { id: call.get().await? })))
}

/// Stop pushing to a device
#[utoipa::path(
    delete,
    path = "/v1/devices",
    request_body = Device,
    responses((status = OK, description = "The device is not the caller's now.", body = DeviceRemoved)),
)]
async fn remove_device(
    State(gateway): Shared,
    caller: Caller,
    Body(device): Body<Device>,
) -> Result<Json<DeviceRemoved>> {
    let call =
        caller.settings(&gateway.db, "remove_device").arg("subscription", device.subscription.to_string());
    Ok(Json(DeviceRemoved { removed: call.get().await? }))
}

/// The public key for web push
#[utoipa::path(get, path = "/v1/push-key", responses((status = OK, description = "The key.", body = PushKey)))]
async fn push_key(State(gateway): Shared, caller: Caller) -> Result<Json<PushKey>> {
    match gateway.db.call("push_key").arg("tenant", caller.tenant).get().await? {
        Some(key) => Ok(Json(PushKey { key })),
        None => Err(Error::new(StatusCode::NOT_FOUND, "web push is not set up")
            .hint("Add a provider of type web_push with notify.set_provider().")),
    }
}
