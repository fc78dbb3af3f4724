//! Deliveries, from the outbox to the log: expand, decide, seal, lease, record.

mod advance;
mod allowance;
pub mod callbacks;
mod capture;
mod case;
mod company;
mod engine;
mod entry;
pub mod erasure;
mod expand;
pub mod explain;
pub mod external;
mod frozen;
pub mod health;
mod item;
mod lanes;
mod line;
mod log;
pub mod operate;
mod paces;
mod parcel;
mod reach;
pub mod reconsider;
mod record;
pub mod retention;
mod seal;
mod step;
mod suspects;
mod waiting;

pub use engine::Engine;
pub use item::Item;
pub use lanes::{Outlet, Room};
pub use parcel::{Parcel, Request};
pub use record::Reply;
pub use waiting::any_due;
