//! The background processes: one launcher, and a worker for each database that has work.

mod chores;
mod false_starts;
mod launcher;
mod link;
mod logging;
mod run;
mod seat;
mod sender;
mod wake_ups;

use crate::pg::process::entry_point;
use pgrx::bgworkers::{BackgroundWorkerBuilder, BgWorkerStartTime};
use std::time::Duration;

entry_point!(easy_ping_launcher, launcher::main);
entry_point!(easy_ping_worker, run::main);

pub fn register() {
    describe("easy_ping launcher", "easy_ping_launcher")
        .set_restart_time(Some(Duration::from_secs(2)))
        .load();
}

/// It starts only once recovery has finished, so a standby has none until it is promoted.
fn describe(name: &str, function: &str) -> BackgroundWorkerBuilder {
    BackgroundWorkerBuilder::new(name)
        .set_type(name)
        .set_library("easy_ping")
        .set_function(function)
        .enable_spi_access()
        .set_start_time(BgWorkerStartTime::RecoveryFinished)
}
