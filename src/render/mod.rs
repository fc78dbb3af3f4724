//! Templates: data and a person in, text that is safe where it lands out. Pure, and bounded in time and memory.

mod data;
mod defaults;
mod engine;
mod error;
mod group;
mod header;
mod inserts;
mod link;
mod scope;
mod template;
#[cfg(test)]
mod tests;

pub use data::Data;
use error::TemplateError;
pub use group::Entry;
pub use link::checked as checked_url;
pub use scope::{Context, Person};
pub use template::{Format, Rendered, Source, Template};
