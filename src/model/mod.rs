//! The vocabulary that every other folder shares. Pure.

pub mod content;
mod error;
pub mod identity;
pub mod ids;
pub mod limits;
pub mod revision;
pub mod states;

pub use error::{Code, Error, Result, required};

pub type Time = chrono::DateTime<chrono::Utc>;
