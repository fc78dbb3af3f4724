//! The SQL API. Each function checks access, parses its arguments and makes one call.
//!
//! Arguments are `Option`s, so that a null gets our error and not a silent null result.
//! Text is borrowed, so that a huge value is refused before anything copies it.

// A SQL function has as many arguments as its contract gives it, and a row type as many columns.
#![allow(clippy::too_many_arguments, clippy::type_complexity)]

/// Replaces borrowed arguments with copies, made by a function that checks their size and is told their name.
macro_rules! copy {
    ($checked:path: $($argument:ident),+) => {
        $(let $argument = $checked(stringify!($argument), $argument)?;)+
    };
}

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

use crate::catalog::{access::Rights, installation};
use crate::model::{Error, Result, limits, required};
use crate::pg::{self, Role};
use pgrx::Array;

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

/// A recipient and tenant whose settings the caller may see and change.
fn permitted<'a>(
    caller: Role,
    recipient: Option<&'a str>,
    tenant: Option<&'a str>,
) -> Result<(&'a str, &'a str)> {
    let (recipient, tenant) = (limits::id("recipient", recipient)?, limits::tenant(tenant)?);
    Rights::of(caller)?.check_recipient(recipient, tenant)?;
    Ok((recipient, tenant))
}

/// `limits::copied`, for a list of names.
fn copied_list(name: &str, list: Option<Array<'_, &str>>) -> Result<Option<Vec<String>>> {
    let Some(list) = list else { return Ok(None) };
    if list.len() > limits::NAMES {
        return Err(Error::limit(format!("{name} lists more than {}", limits::NAMES), "List fewer."));
    }
    let entry = format!("an entry of {name}");
    list.iter().map(|text| required(&entry, limits::copied(&entry, text)?)).collect::<Result<_>>().map(Some)
}
