//! Reading an inbox: a page, its counts, or its changes as they happen.

use axum::extract::State;
use axum::http::HeaderMap;
use axum::response::IntoResponse;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

use super::schemas::Feed;
use super::{RawJson, Routes};
use crate::auth::Caller;
use crate::error::Result;
use crate::http::Shared;
use crate::http::extract::Params;
use crate::streams::Counts;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(feed)).routes(routes!(counts)).routes(routes!(events))
}

// All text, so that Postgres reads each value as it would in a call of `notify.feed`.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct FeedParams {
    #[param(value_type = Option<u32>)]
    page_size: Option<String>,
    /// The `next_cursor` of the page before.
    cursor: Option<String>,
    #[param(value_type = Option<bool>)]
    unread: Option<String>,
    kind: Option<String>,
    /// A workflow status, such as `open`.
    status: Option<String>,
    /// List the archive instead.
    #[param(value_type = Option<bool>)]
    archived: Option<String>,
    /// Also count all that match.
    #[param(value_type = Option<bool>)]
    total: Option<String>,
}

/// A page of the caller's notifications, newest first
#[utoipa::path(
    get,
    path = "/v1/notifications",
    params(FeedParams),
    responses((status = OK, description = "The page.", body = Feed)),
)]
async fn feed(State(gateway): Shared, caller: Caller, Params(params): Params<FeedParams>) -> Result<RawJson> {
    let given = |value: Option<String>| value.filter(|text| !text.is_empty());
    let call = (caller.inbox(&gateway.db, "feed"))
        .optional("page_size", given(params.page_size))
        .optional("cursor", given(params.cursor))
        .optional("unread", given(params.unread))
        .optional("kind", given(params.kind))
        .optional("status", given(params.status))
        .optional("archived", given(params.archived))
        .optional("total", given(params.total));
    call.json().await.map(RawJson)
}

/// How many notifications are unseen, unread and open
#[utoipa::path(get, path = "/v1/counts", responses((status = OK, description = "Exact counts.", body = Counts)))]
async fn counts(State(gateway): Shared, caller: Caller) -> Result<RawJson> {
    caller.inbox(&gateway.db, "counts").json().await.map(RawJson)
}

/// Changes as they happen
///
/// Server-sent events. `changed` opens the stream and follows every change; its data is the counts, and
/// `"reset": true` if the client must refetch. `notification` (a new item) and `signal` (shown now, kept in no
/// inbox) carry a notification. The stream ends when its token expires.
#[utoipa::path(
    get,
    path = "/v1/events",
    params(("Last-Event-ID" = Option<String>, Header, description = "Resume after this event.")),
    responses((status = OK, description = "The stream.", body = String, content_type = "text/event-stream")),
)]
async fn events(State(gateway): Shared, caller: Caller, headers: HeaderMap) -> Result<impl IntoResponse> {
    let last_id = headers.get("last-event-id").filter(|id| !id.is_empty());
    let last_id = last_id.map(|id| String::from_utf8_lossy(id.as_bytes()));
    let body = gateway.streams.open(caller, last_id.as_deref()).await?;
    // nginx would otherwise hold events back until its buffer fills.
    Ok(([("content-type", "text/event-stream"), ("x-accel-buffering", "no")], body))
}
