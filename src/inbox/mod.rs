//! Items: writing their content, reading them, and what recipients do to them.

pub mod changes;
