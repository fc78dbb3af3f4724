//! Items: writing their content, reading them, and what recipients do to them.

pub mod apply;
pub mod catch_up;
pub mod changes;
pub mod counts;
pub mod feed;
mod fold;
pub mod marks;
mod moment;
pub mod scope;
pub mod watermarks;
