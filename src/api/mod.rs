//! The SQL API. Each function checks access, parses its arguments and makes one call.
//!
//! Arguments are `Option`s, so that a null gets our error and not a silent null result.

// A SQL function has as many arguments as its contract gives it, and a row type as many columns.
#![allow(clippy::too_many_arguments, clippy::type_complexity)]

mod access;
mod deliveries;
mod erasure;
mod external;
mod inbox;
mod kinds;
mod people;
mod preferences;
mod providers;
mod publishing;
mod schema;
mod sources;
mod templates;

use crate::catalog::installation;
use crate::model::Result;
use crate::pg::{self, Role};

/// Runs a function's body as the extension's owner, and raises its error. `body` is told who called.
fn reading<T>(body: impl FnOnce(Role) -> Result<T>) -> T {
    pg::cache::catch_up();
    pg::as_owner(|caller| installation::get().check_version().and_then(|()| body(caller)))
        .unwrap_or_else(|error| pg::raise(error))
}

/// The same, for a function that may write.
fn writing<T>(body: impl FnOnce(Role) -> Result<T>) -> T {
    reading(|caller| {
        installation::get().claim();
        body(caller)
    })
}
