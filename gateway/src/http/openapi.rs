//! The OpenAPI document, generated from the same declarations that make the router.

use std::sync::Arc;

use axum::http::header;
use axum::response::IntoResponse;
use axum::{Extension, Router};
use bytes::Bytes;
use utoipa::OpenApi;
use utoipa::openapi::security::{ApiKey, ApiKeyValue, Http, HttpAuthScheme, SecurityScheme};
use utoipa::openapi::{Content, Ref, ResponseBuilder};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::Gateway;
use super::extract::TOKEN_COOKIE;
use crate::error::Error;

#[derive(OpenApi)]
#[openapi(info(title = "easy_ping gateway"), components(schemas(Error)), security(("token" = []), ("cookie" = [])))]
struct Preamble;

/// Adds `/openapi.json`, which describes `routes` and itself.
pub fn documented(routes: OpenApiRouter<Arc<Gateway>>) -> Router<Arc<Gateway>> {
    let (router, mut api) = OpenApiRouter::with_openapi(Preamble::openapi())
        .merge(routes)
        .routes(routes!(openapi))
        .split_for_parts();

    let bearer = || SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    api.components.get_or_insert_default().add_security_schemes_from_iter([
        ("token", bearer()),
        ("cookie", SecurityScheme::ApiKey(ApiKey::Cookie(ApiKeyValue::new(TOKEN_COOKIE)))),
        ("remote_key", bearer()),
    ]);

    let failure = ResponseBuilder::new()
        .description("The request failed.")
        .content("application/json", Content::new(Some(Ref::from_schema_name("Error"))))
        .build();
    for path in api.paths.paths.values_mut() {
        for operation in
            [&mut path.get, &mut path.post, &mut path.put, &mut path.delete].into_iter().flatten()
        {
            operation.responses.responses.entry("default".into()).or_insert_with(|| failure.clone().into());
        }
    }

    router.layer(Extension(Document(serde_json::json!(api).to_string().into())))
}

#[derive(Clone)]
struct Document(Bytes);

/// This document
#[utoipa::path(
    get,
    path = "/openapi.json",
    security(()),
    responses((status = OK, description = "OpenAPI 3.1.", body = Object)),
)]
async fn openapi(Extension(document): Extension<Document>) -> impl IntoResponse {
    ([(header::CONTENT_TYPE, "application/json")], document.0)
}
