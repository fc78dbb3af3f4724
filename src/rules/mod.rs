//! The rules of sending. Pure: `now` is an argument.

pub mod quiet_hours;
pub mod schedule;
pub mod wall_clock;
