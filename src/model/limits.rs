//! The stated limits on what a caller may pass.

use super::{Error, Result, required};

pub const ID_BYTES: usize = 512;
pub const DATA_BYTES: usize = 64 * 1024;
pub const DATA_DEPTH: usize = 64;
pub const CODE_BYTES: usize = 256 * 1024;
/// Entries of a text array other than `recipients`.
pub const NAMES: usize = 1000;
pub const MUTATIONS: usize = 1000;
pub const RECIPIENTS: usize = 5_000_000;
/// Any one jsonb argument; room for 10 MiB of attachments in base64.
pub const JSON_BYTES: usize = 96 * 1024 * 1024;

/// An id, key or name that may be empty.
pub fn short<'a>(name: &str, value: &'a str) -> Result<&'a str> {
    if value.len() > ID_BYTES {
        return Err(Error::limit(
            format!("{name} is {} bytes long, over the limit of {ID_BYTES}", value.len()),
            format!("Pass a shorter {name}, such as a hash of this one."),
        ));
    }
    Ok(value)
}

/// A copy of one that may be null. The size comes first, as a failed allocation would end the session.
pub fn copied(name: &str, value: Option<&str>) -> Result<Option<String>> {
    value.map(|value| short(name, value).map(String::from)).transpose()
}

/// The same for a template or a query.
pub fn copied_code(name: &str, value: Option<&str>) -> Result<Option<String>> {
    if value.is_some_and(|value| value.len() > CODE_BYTES) {
        return Err(Error::limit(
            format!("{name} is over the limit of {} KiB", CODE_BYTES >> 10),
            "Shorten it.",
        ));
    }
    Ok(value.map(String::from))
}

/// An id that must be given.
pub fn id<'a>(name: &str, value: Option<&'a str>) -> Result<&'a str> {
    match required(name, value)? {
        "" => Err(Error::invalid(format!("{name} is empty"), format!("Pass a value for {name}."))),
        value => short(name, value),
    }
}

/// A null tenant is refused: taking it for `''` would show the item in every tenant.
pub fn tenant(value: Option<&str>) -> Result<&str> {
    short("tenant", required("tenant", value)?)
}
