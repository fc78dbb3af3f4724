//! The outside services: a message goes in, an outcome comes out. Nothing here knows of Postgres.

mod message;
mod outcome;

pub use message::{Attachment, Message};
pub use outcome::Outcome;
