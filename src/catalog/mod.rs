//! Configuration and people: what is set through the API and read, cached or in batches, by the rest.

pub mod access;
pub mod forgotten;
pub mod installation;
pub mod remote_keys;
