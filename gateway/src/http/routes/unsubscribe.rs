//! The page behind an unsubscribe link.
//!
//! Mail scanners fetch every link, so GET only asks. POST acts, whether it comes from the page's button or
//! from a mailbox provider's one-click request (RFC 8058); the token is all the authority that it needs.

use std::sync::LazyLock;

use axum::extract::State;
use axum::extract::rejection::BytesRejection;
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use bytes::Bytes;
use minijinja::{Environment, context};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

use super::Routes;
use crate::error::{Error, Result};
use crate::http::extract::Params;
use crate::http::{Gateway, Shared};

const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; form-action 'self'; frame-ancestors 'none'";

static TEMPLATES: LazyLock<Environment> = LazyLock::new(Environment::new);

pub fn routes() -> Routes {
    Routes::new().routes(routes!(confirm_unsubscribe, unsubscribe))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Link {
    /// From the link in a message.
    token: String,
}

/// What a token turns off.
#[derive(Deserialize)]
struct Scope {
    channel: String,
    label: Option<String>,
}

/// Ask whether to unsubscribe, changing nothing
#[utoipa::path(
    get,
    path = "/unsubscribe",
    security(()),
    params(Link),
    responses(
        (status = OK, description = "A page with a button.", body = String, content_type = "text/html"),
        (status = "default", description = "A page that says what failed.", body = String, content_type = "text/html"),
    ),
)]
async fn confirm_unsubscribe(State(gateway): Shared, link: Result<Params<Link>>) -> Result<Response> {
    page("ask", async { scope(&gateway, &link?.0).await }.await)
}

/// Unsubscribe
#[utoipa::path(
    post,
    path = "/unsubscribe",
    security(()),
    params(Link),
    responses(
        (status = OK, description = "Done, now or earlier.", body = String, content_type = "text/html"),
        (status = "default", description = "A page that says what failed.", body = String, content_type = "text/html"),
    ),
)]
async fn unsubscribe(
    State(gateway): Shared,
    link: Result<Params<Link>>,
    body: std::result::Result<Bytes, BytesRejection>,
) -> Result<Response> {
    let outcome = async {
        let (Params(link), _) = (link?, body?);
        let scope = scope(&gateway, &link).await?;
        gateway.db.call("unsubscribe").arg("token", link.token).json().await?;
        Ok(scope)
    };
    page("done", outcome.await)
}

async fn scope(gateway: &Gateway, link: &Link) -> Result<Scope> {
    gateway.rate_limiter.check(&link.token)?;
    let scope: Option<Scope> =
        gateway.public_db.call("unsubscribe_info").arg("token", &link.token).get().await?;
    scope.ok_or_else(|| Error::new(StatusCode::BAD_REQUEST, "the link is invalid or has expired"))
}

fn page(state: &str, outcome: Result<Scope>) -> Result<Response> {
    let (status, values) = match outcome {
        Ok(Scope { channel, label }) => (StatusCode::OK, context! { state, channel, label }),
        Err(Error {
            status: status @ (StatusCode::BAD_REQUEST | StatusCode::UNPROCESSABLE_ENTITY), ..
        }) => (status, context! { state => "invalid" }),
        Err(error) => (error.status, context! { state => "failed" }),
    };
    // The name's extension turns HTML escaping on.
    let html = TEMPLATES
        .render_named_str("unsubscribe.html", include_str!("unsubscribe.html"), values)
        .map_err(|error| Error::internal(&error))?;
    // The address holds the token, so it must not travel on as a referrer.
    let headers = [(header::CONTENT_SECURITY_POLICY, POLICY), (header::REFERRER_POLICY, "no-referrer")];
    Ok((status, headers, Html(html)).into_response())
}
