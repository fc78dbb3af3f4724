//! Carries `tracing` events to the Postgres log. Only the main thread may call Postgres, so they
//! cross a bounded channel, and a flood of them is dropped.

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

pub struct Log(Receiver<String>);

impl Log {
    pub fn start() -> Self {
        let (sender, receiver) = sync_channel(256);
        let format =
            tracing_subscriber::fmt().without_time().with_target(false).with_max_level(tracing::Level::INFO);
        format.with_writer(move || Lines(sender.clone())).try_init().ok();
        Self(receiver)
    }

    pub fn flush(&self) {
        for event in self.0.try_iter() {
            match event.split_once(' ').unwrap_or_default() {
                ("INFO", message) => pgrx::log!("easy_ping: {message}"),
                (_, message) => pgrx::warning!("easy_ping: {message}"),
            }
        }
    }
}
