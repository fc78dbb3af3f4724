//! Publications and withdrawals from another database or service.

use axum::extract::{DefaultBodyLimit, FromRequest, Request, State};
use serde_json::value::RawValue;
use tokio::sync::Semaphore;
use utoipa_axum::routes;

use super::schemas::Applied;
use super::{RawJson, Routes};
use crate::db::Database;
use crate::error::{Error, Result};
use crate::http::Shared;
use crate::http::extract::{Body, bearer};

const BODY_LIMIT: usize = 16 * 1024 * 1024;

/// Bounds the memory that bodies of that size can take.
static UPLOADS: Semaphore = Semaphore::const_new(4);

pub fn routes() -> Routes {
    Routes::new().routes(routes!(apply_mutations)).layer(DefaultBodyLimit::max(BODY_LIMIT))
}

/// Publish and withdraw, in order, all or none
///
/// The key, from `notify.create_remote_key`, binds the tenant, origin and app. A mutation outside that binding
/// gives 403, and a known revision with other content gives 409.
#[utoipa::path(
    post,
    path = "/v1/mutations",
    security(("remote_key" = [])),
    request_body(content = Vec<Object>, description = "As for `notify.apply`."),
    responses((status = OK, description = "What became of each.", body = Vec<Applied>)),
)]
async fn apply_mutations(State(gateway): Shared, request: Request) -> Result<RawJson> {
    let key = bearer(request.headers()).ok_or_else(|| {
        Error::unauthorized("a remote key is required")
            .hint("Make one with notify.create_remote_key(), and send it as `Authorization: Bearer <key>`.")
    })?;
    let apply = async |db: &Database, mutations: String| {
        db.call("apply_remote").arg("key", &key).arg("mutations", mutations).json_array().await
    };
    // Applying nothing proves the key, before a stranger can make us hold a large body.
    apply(&gateway.public_db, "[]".into()).await?;

    let _turn = UPLOADS.acquire().await;
    let Body(mutations) = Body::<Box<RawValue>>::from_request(request, &()).await?;
    apply(&gateway.db, Box::<str>::from(mutations).into()).await.map(RawJson)
}
