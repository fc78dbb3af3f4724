//! What handlers take from a request, refused in the gateway's own error format.

use std::sync::Arc;

use axum::Json;
use axum::extract::rejection::{BytesRejection, JsonRejection, PathRejection, QueryRejection};
use axum::extract::{FromRequest, FromRequestParts, Query, Request};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode};
use headers::authorization::Bearer;
use headers::{Authorization, Cookie, HeaderMapExt};
use serde::de::DeserializeOwned;

use super::{Gateway, origin};
use crate::auth::Caller;
use crate::error::{Error, Result};

pub const TOKEN_COOKIE: &str = "easy_ping_token";

/// The only way for a handler to learn who is calling, so none can skip the origin check or the rate limit.
impl FromRequestParts<Arc<Gateway>> for Caller {
    type Rejection = Error;

    async fn from_request_parts(request: &mut Parts, gateway: &Arc<Gateway>) -> Result<Self> {
        if !request.method.is_safe() {
            origin::check(&request.headers, &gateway.config)?;
        }
        let token = bearer(&request.headers).or_else(|| cookie(&request.headers)).ok_or_else(|| {
            Error::unauthorized("a token is required")
                .hint(format!("Send it as `Authorization: Bearer <token>`, or in the cookie {TOKEN_COOKIE}."))
        })?;
        let caller = gateway.auth.identify(&token).await?;
        gateway.rate_limiter.check((&caller.tenant, &caller.recipient))?;
        Ok(caller)
    }
}

pub fn bearer(headers: &HeaderMap) -> Option<String> {
    Some(headers.typed_get::<Authorization<Bearer>>()?.token().to_owned())
}

fn cookie(headers: &HeaderMap) -> Option<String> {
    Some(headers.typed_get::<Cookie>()?.get(TOKEN_COOKIE)?.to_owned())
}

/// A JSON body. Requiring its content type keeps other sites' forms out.
pub struct Body<T>(pub T);

impl<T: DeserializeOwned, S: Sync + Send> FromRequest<S> for Body<T> {
    type Rejection = Error;

    async fn from_request(request: Request, state: &S) -> Result<Self> {
        Ok(Self(Json::from_request(request, state).await?.0))
    }
}

pub struct Params<T>(pub T);

impl<T: DeserializeOwned, S: Sync> FromRequestParts<S> for Params<T> {
    type Rejection = Error;

    async fn from_request_parts(request: &mut Parts, _: &S) -> Result<Self> {
        Ok(Self(Query::try_from_uri(&request.uri)?.0))
    }
}

macro_rules! refuse {
    ($($rejection:ty),*) => {$(
        impl From<$rejection> for Error {
            fn from(rejection: $rejection) -> Self {
                refusal(rejection.status(), rejection.body_text())
            }
        }
    )*};
}

refuse!(BytesRejection, JsonRejection, PathRejection, QueryRejection);

fn refusal(status: StatusCode, cause: String) -> Error {
    match status {
        StatusCode::PAYLOAD_TOO_LARGE => Error::new(status, "the body is too large")
            .hint("The limit is 64 KiB, or 16 MiB for /v1/mutations. Send less at a time."),
        StatusCode::UNSUPPORTED_MEDIA_TYPE => Error::new(status, cause),
        _ => Error::new(StatusCode::BAD_REQUEST, cause),
    }
}
