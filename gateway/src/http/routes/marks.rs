//! What a recipient does to notifications: read, archive, snooze and the rest.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;
use uuid::Uuid;

use super::Routes;
use crate::auth::Caller;
use crate::db::Call;
use crate::error::{Error, Result};
use crate::http::Shared;
use crate::http::extract::Body;

/// Declares a route for each line: the SQL function, its path, the body that it takes, and a summary.
macro_rules! marks {
    ($($function:ident $path:literal $body:ident $summary:literal,)*) => {
        $(
            #[utoipa::path(
                post,
                path = $path,
                summary = $summary,
                request_body = $body,
                responses((status = OK, description = "Done.", body = Count)),
            )]
            async fn $function(State(gateway): Shared, caller: Caller, Body(body): Body<$body>) -> Result<Json<Count>> {
                let count = body.apply(caller.inbox(&gateway.db, stringify!($function))).await?;
                Ok(Json(Count { count }))
            }
        )*

        pub fn routes() -> Routes {
            Routes::new()$(.routes(routes!($function)))*
        }
    };
}

marks! {
    mark_delivered "/v1/notifications/delivered" Ids "Record that a live client got these",
    mark_seen "/v1/notifications/seen" Ids "Mark as seen",
    mark_read "/v1/notifications/read" Ids "Mark as read, and so seen",
    mark_unread "/v1/notifications/unread" Ids "Mark as unread",
    archive "/v1/notifications/archive" Ids "Move to the archive",
    unarchive "/v1/notifications/unarchive" Ids "Bring back from the archive",
    snooze "/v1/notifications/snooze" Snooze "Hide until a given time",
    resolve "/v1/notifications/resolve" Ids "Resolve open items",
    dismiss "/v1/notifications/dismiss" Ids "Dismiss open items",
    delete "/v1/notifications/delete" Ids "Delete",
    mark_all_seen "/v1/notifications/seen-all" AsOf "Mark everything as seen",
    mark_all_read "/v1/notifications/read-all" AsOf "Mark everything as read",
    delete_read "/v1/notifications/delete-read" AsOf "Delete everything that is read",
}

#[derive(Serialize, ToSchema)]
struct Count {
    count: i64,
}

/// The answer counts those that are the caller's, and is 404 if none is.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Ids {
    ids: Vec<Uuid>,
}

impl Ids {
    async fn apply(self, call: Call<'_>) -> Result<i64> {
        let ids: Vec<_> = self.ids.iter().map(Uuid::to_string).collect();
        match call.arg("ids", format!("{{{}}}", ids.join(","))).get().await? {
            0 => Err(Error::new(StatusCode::NOT_FOUND, "none of these notifications is in your inbox")),
            count => Ok(count),
        }
    }
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Snooze {
    ids: Vec<Uuid>,
    until: DateTime<Utc>,
}

impl Snooze {
    async fn apply(self, call: Call<'_>) -> Result<i64> {
        Ids { ids: self.ids }.apply(call.arg("until", self.until.to_rfc3339())).await
    }
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct AsOf {
    /// From the feed that the user was looking at. What arrived later is left alone.
    as_of: Option<String>,
}

impl AsOf {
    async fn apply(self, call: Call<'_>) -> Result<i64> {
        call.optional("as_of", self.as_of).get().await
    }
}
