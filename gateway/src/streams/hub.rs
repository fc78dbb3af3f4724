//! Finds the open streams that a wake-up is for.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::http::StatusCode;
use tokio::sync::Notify;

use crate::error::{Error, Result};
use crate::metrics::Metrics;

const EVERYONE: &str = "*";

type Bells = HashMap<String, Vec<Arc<Bell>>>;

pub struct Hub {
    bells: Mutex<Bells>,
    closed: AtomicBool,
    max_streams: usize,
    max_recipient_streams: usize,
    metrics: Arc<Metrics>,
}

/// However often it rings while its stream is busy, the stream reads once.
#[derive(Default)]
struct Bell {
    /// Recipients of one name share a key, whatever their tenant.
    tenant: String,
    rung: Notify,
    changed: AtomicBool,
}

/// Why a stream should read.
#[derive(Clone, Copy, PartialEq)]
pub enum Wake {
    /// The database said that the inbox changed.
    Changed,
    /// It may have: a wake-up could have been missed.
    Unsure,
}

impl Hub {
    pub fn new(max_streams: usize, max_recipient_streams: usize, metrics: Arc<Metrics>) -> Self {
        Self { bells: Mutex::default(), closed: false.into(), max_streams, max_recipient_streams, metrics }
    }

    pub fn subscribe(self: &Arc<Self>, key: String, tenant: &str) -> Result<Subscription> {
        let mut bells = self.bells();
        if self.metrics.streams.get() as usize >= self.max_streams {
            return Err(Error::unavailable("this gateway has no room for another stream").retry_after(5));
        }
        let own = bells.get(&key).into_iter().flatten().filter(|bell| bell.tenant == tenant);
        if own.count() >= self.max_recipient_streams {
            let error = format!("this recipient already has {} streams open", self.max_recipient_streams);
            return Err(Error::new(StatusCode::TOO_MANY_REQUESTS, error).hint("Close one.").retry_after(5));
        }
        let bell = Arc::new(Bell { tenant: tenant.to_owned(), ..Bell::default() });
        bells.entry(key.clone()).or_default().push(bell.clone());
        self.metrics.streams.inc();
        Ok(Subscription { hub: self.clone(), key, bell })
    }

    /// Takes the payload of one `NOTIFY easy_ping`.
    pub fn wake(&self, keys: &str) {
        self.metrics.wake_ups.inc();
        for key in keys.split(',') {
            if key == EVERYONE {
                return self.ring_all(Wake::Changed);
            }
            self.bells().get(key).into_iter().flatten().for_each(|bell| bell.ring(Wake::Changed));
        }
    }

    pub fn listening(&self) -> bool {
        self.metrics.listening.get() == 1
    }

    /// Either way there was a gap, so every stream looks for what it missed.
    pub fn set_listening(&self, listening: bool) {
        if self.metrics.listening.set(listening.into()) != i64::from(listening) {
            self.ring_all(Wake::Unsure);
        }
    }

    pub fn close(&self) {
        self.closed.store(true, SeqCst);
        self.ring_all(Wake::Unsure);
    }

    fn ring_all(&self, wake: Wake) {
        self.bells().values().flatten().for_each(|bell| bell.ring(wake));
    }

    fn bells(&self) -> MutexGuard<'_, Bells> {
        self.bells.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Bell {
    fn ring(&self, wake: Wake) {
        self.changed.fetch_or(wake == Wake::Changed, SeqCst);
        self.rung.notify_one();
    }
}

pub struct Subscription {
    hub: Arc<Hub>,
    key: String,
    bell: Arc<Bell>,
}

impl Subscription {
    /// Waits for the next ring, or gives `None` once the gateway is stopping.
    pub async fn rung(&self) -> Option<Wake> {
        let closed = || self.hub.closed.load(SeqCst);
        if !closed() {
            self.bell.rung.notified().await;
        }
        let changed = self.bell.changed.swap(false, SeqCst);
        (!closed()).then_some(if changed { Wake::Changed } else { Wake::Unsure })
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        let mut bells = self.hub.bells();
        if let Some(others) = bells.get_mut(&self.key) {
            others.retain(|bell| !Arc::ptr_eq(bell, &self.bell));
            if others.is_empty() {
                bells.remove(&self.key);
            }
        }
        self.hub.metrics.streams.dec();
    }
}
