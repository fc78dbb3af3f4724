//! Configuration and people: what is set through the API and read, cached or in batches, by the rest.

pub mod access;
mod data_schema;
pub mod definer;
pub mod devices;
pub mod directory;
pub mod forgotten;
pub mod hangs;
pub mod installation;
pub mod kinds;
pub mod preferences;
pub mod preview;
pub mod providers;
pub mod recipients;
mod relation;
pub mod remote_keys;
pub mod routes;
mod sealed;
pub mod settings;
pub mod suppressions;
pub mod templates;
pub mod tokens;
pub mod topics;
pub mod typed;
pub mod undefined_kinds;
pub mod unsubscribe;
