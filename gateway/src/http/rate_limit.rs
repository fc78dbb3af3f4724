//! Limits how often each caller may ask. A minute's allowance may be spent at once.

use std::hash::{BuildHasher, Hash, RandomState};
use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;

use axum::http::StatusCode;
use governor::clock::Clock;
use governor::{DefaultKeyedRateLimiter, Quota};

use crate::error::{Error, Result};

const SWEEP_INTERVAL: Duration = Duration::from_secs(10);

pub struct RateLimiter {
    /// Keyed by a hash, so that an entry is small whatever names the caller.
    buckets: Option<Arc<DefaultKeyedRateLimiter<u64>>>,
    hasher: RandomState,
}

impl RateLimiter {
    pub fn start(per_minute: u32) -> Self {
        let quota = NonZeroU32::new(per_minute).map(Quota::per_minute);
        let buckets = quota.map(|quota| Arc::new(DefaultKeyedRateLimiter::keyed(quota)));
        if let Some(buckets) = buckets.clone() {
            tokio::spawn(async move {
                loop {
                    tokio::time::sleep(SWEEP_INTERVAL).await;
                    buckets.retain_recent();
                    buckets.shrink_to_fit();
                }
            });
        }
        Self { buckets, hasher: RandomState::new() }
    }

    pub fn check(&self, caller: impl Hash) -> Result<()> {
        let Some(buckets) = &self.buckets else { return Ok(()) };
        buckets.check_key(&self.hasher.hash_one(caller)).map_err(|refusal| {
            let wait = refusal.wait_time_from(buckets.clock().now());
            Error::new(StatusCode::TOO_MANY_REQUESTS, "too many requests")
                .hint("Wait as long as Retry-After says.")
                .retry_after(wait.as_secs() + 1)
        })
    }
}
