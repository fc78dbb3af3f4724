//! Carries `tracing` events to the Postgres log. Only the main thread may call Postgres, so they
//! cross a bounded channel, and a flood of them is dropped.

use crate::model::{Code, Error};
use crate::pg;
use std::io::{self, Write};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

#[derive(Clone)]
struct Lines(SyncSender<String>);

impl Write for Lines {
    fn write(&mut self, event: &[u8]) -> io::Result<usize> {
        self.0.try_send(String::from_utf8_lossy(event).trim().replace('\0', "")).ok();
        Ok(event.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub struct Log {
    events: Receiver<String>,
    /// `log_line_prefix` has none for a background process.
    database: String,
}

impl Log {
    pub fn start() -> Self {
        let (sender, receiver) = sync_channel(256);
        let format =
            tracing_subscriber::fmt().without_time().with_target(false).with_max_level(tracing::Level::INFO);
        format.with_writer(move || Lines(sender.clone())).try_init().ok();
        Self {
            events: receiver,
            database: pg::transaction::run(|| Ok(pg::process::database_name())).unwrap_or_default(),
        }
    }

    pub fn flush(&self) {
        let database = &self.database;
        for event in self.events.try_iter() {
            match event.split_once(' ').unwrap_or_default() {
                ("INFO", message) => pgrx::log!("easy_ping: {message} (database \"{database}\")"),
                (_, message) => pgrx::warning!("easy_ping: {message} (database \"{database}\")"),
            }
        }
    }
}

/// Logs a reason for not working once, however often it recurs.
#[derive(Default)]
pub struct Complaints(String);

impl Complaints {
    pub fn say(&mut self, reason: &str) {
        if self.0 != reason {
            tracing::warn!("{reason}");
            self.0 = reason.into();
        }
    }

    /// Giving way to someone's lock is routine.
    pub fn of(&mut self, error: &Error) {
        if error.code != Code::Concurrent {
            self.say(&format!("{} ({})", error.message, error.hint));
        }
    }
}
