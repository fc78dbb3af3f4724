//! The handlers. Each makes a call or two into the SQL API.

mod callbacks;
mod devices;
mod inbox;
mod marks;
mod mutations;
mod preferences;
mod schemas;
mod status;
mod unsubscribe;

use std::sync::Arc;

use axum::http::{HeaderValue, header};
use axum::response::{IntoResponse, Response};
use utoipa_axum::router::OpenApiRouter;

use super::Gateway;

type Routes = OpenApiRouter<Arc<Gateway>>;

pub fn all() -> Routes {
    inbox::routes()
        .merge(marks::routes())
        .merge(preferences::routes())
        .merge(devices::routes())
        .merge(unsubscribe::routes())
        .merge(callbacks::routes())
        .merge(mutations::routes())
        .merge(status::routes())
}

/// JSON from the database, relayed without being parsed.
struct RawJson(String);

impl IntoResponse for RawJson {
    fn into_response(self) -> Response {
        ([(header::CONTENT_TYPE, HeaderValue::from_static("application/json"))], self.0).into_response()
    }
}
