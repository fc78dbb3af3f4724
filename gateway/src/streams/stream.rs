//! The life of one stream.
//!
//! It reads only when the connection has taken what it read last. Nothing queues for a slow client: its
//! wake-ups collapse into one, until it reads again or the write timeout drops it.

use std::sync::Arc;
use std::time::Duration;

use axum::http::StatusCode;
use tokio::time::{Instant, sleep_until};

use super::Streams;
use super::events::{Counts, EventId, HEARTBEAT, News};
use super::hub::{Subscription, Wake};
use super::reader::{Read, read_alone};
use crate::auth::Caller;
use crate::error::Result;

const HEARTBEAT_INTERVAL: Duration = Duration::from_secs(15);
/// Wake-ups are hints, and there are none while the worker is down. So a stream that hears them still polls,
/// this many times less often.
const BACKSTOP_FACTOR: u32 = 20;
const RETRY_DELAY: Duration = Duration::from_secs(1);

pub struct Stream {
    streams: Arc<Streams>,
    subscription: Subscription,
    caller: Arc<Caller>,
    expires: Instant,
    next_heartbeat: Instant,
    next_poll: Instant,
    // What the client has been told.
    cursor: String,
    counts: Counts,
    version: Option<String>,
}

impl Stream {
    /// Gives the stream and its first events.
    pub async fn open(
        streams: Arc<Streams>,
        caller: Caller,
        last_event_id: Option<&str>,
    ) -> Result<(Self, String)> {
        let caller = Arc::new(caller);
        let key = streams.db.call("wake_key").arg("recipient", &caller.recipient).get().await?;
        // Before the first read, so that no change falls between the two.
        let subscription = streams.hub.subscribe(key, &caller.tenant)?;

        let resume = last_event_id.map(EventId::parse);
        let read =
            |cursor| read_alone(&streams.db, Read { caller: caller.clone(), cursor, with_version: true });
        let news = match read(resume.map(|id| id.cursor.to_owned())).await {
            // A client would send a garbled id for ever, so tell it to start afresh.
            Err(error) if error.status.is_client_error() && resume.is_some() => {
                News { reset: true, ..read(None).await? }
            }
            news => news?,
        };
        let events = news.opening_events(resume);

        let now = Instant::now();
        let stream = Self {
            expires: now + caller.time_left(),
            next_heartbeat: now + HEARTBEAT_INTERVAL,
            next_poll: next_poll(&streams),
            cursor: news.cursor,
            counts: news.counts,
            version: news.version,
            streams,
            subscription,
            caller,
        };
        Ok((stream, events))
    }

    /// The next text to send, or `None` at the end.
    pub async fn next(&mut self) -> Option<String> {
        loop {
            let wake = tokio::select! {
                biased;
                () = sleep_until(self.expires.min(self.next_heartbeat).min(self.next_poll)) => None,
                wake = self.subscription.rung() => Some(wake?),
            };
            let now = Instant::now();
            if now >= self.expires {
                return None;
            }
            if wake.is_none() && now >= self.next_heartbeat {
                self.next_heartbeat = now + HEARTBEAT_INTERVAL;
                return Some(HEARTBEAT.to_owned());
            }
            match self.catch_up(wake.unwrap_or(Wake::Unsure)).await {
                Ok(Some(events)) => return Some(events),
                Ok(None) => {}
                Err(error) if error.status == StatusCode::SERVICE_UNAVAILABLE => {
                    self.next_poll = Instant::now() + RETRY_DELAY;
                }
                // The fault may lie with another stream of the batch. Reconnecting sorts out which.
                Err(_) => return None,
            }
        }
    }

    async fn catch_up(&mut self, wake: Wake) -> Result<Option<String>> {
        let with_version = wake == Wake::Unsure;
        let read = Read { caller: self.caller.clone(), cursor: Some(self.cursor.clone()), with_version };
        let news = self.streams.reader.read(read).await?;

        let unchanged =
            with_version && news.is_empty() && news.version == self.version && news.counts == self.counts;
        let events = (!unchanged).then(|| news.events(EventId::at(&self.cursor)));
        (self.cursor, self.counts, self.version) = (news.cursor, news.counts, news.version);
        self.next_poll = next_poll(&self.streams);
        Ok(events)
    }
}

fn next_poll(streams: &Streams) -> Instant {
    Instant::now() + streams.poll_interval * if streams.listening() { BACKSTOP_FACTOR } else { 1 }
}
