//! Postgres' C interface behind safe types. All of the crate's `unsafe` is in this folder.

#![allow(unsafe_code)]

mod argument;
pub mod cache;
pub mod clock;
mod deadline;
mod jsonb;
mod memory;
pub mod planner;
pub mod process;
mod regclass;
mod report;
mod role;
pub mod settings;
pub mod shared;
pub mod snapshot;
mod spi;
mod table;
pub mod transaction;
pub mod trigger;
mod value;
pub mod wake;

pub use argument::Sql;
pub use deadline::attempt_briefly;
pub use jsonb::Jsonb;
pub use regclass::Regclass;
pub use report::{raise, warn};
pub use role::{Role, as_owner, as_role};
pub(crate) use spi::sql;
pub use spi::{Row, column, execute, named_statement, planned, query, query_one, read, read_one, unplanned};
pub use table::{NewRow, Table};
pub use value::Param;
