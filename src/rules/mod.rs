//! The rules of sending. Pure: `now` is an argument.

pub mod preference;
pub mod quiet_hours;
pub mod route;
pub mod schedule;
pub mod wall_clock;
