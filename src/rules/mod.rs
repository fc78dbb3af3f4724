//! The rules of sending. Pure: `now` is an argument.

pub mod backoff;
pub mod decide;
pub mod gathering;
pub mod preference;
pub mod quiet_hours;
pub mod route;
pub mod schedule;
pub mod wall_clock;
