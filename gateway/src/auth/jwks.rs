//! Keeps a copy of the public keys that an issuer publishes.

use std::sync::{Arc, PoisonError, RwLock};
use std::time::Duration;

use jsonwebtoken::jwk::{JwkSet, PublicKeyUse};
use jsonwebtoken::{AlgorithmFamily, DecodingKey};
use tokio::sync::Mutex;
use tokio::time::{Instant, sleep, sleep_until};
use url::{Host, Url};

use crate::error::{Error, Result, StartError, with_causes};

const REFRESH_INTERVAL: Duration = Duration::from_secs(5 * 60);
/// How long keys outlast an outage of their source. The issuer may have withdrawn one meanwhile.
const MAX_AGE: Duration = Duration::from_secs(60 * 60);
/// Anyone can send an unknown key id, so the fetches that they cause are spaced out.
const FETCH_SPACING: Duration = Duration::from_secs(1);
const FETCH_TIMEOUT: Duration = Duration::from_secs(5);
const MAX_BYTES: usize = 1024 * 1024;

pub struct Jwks {
    url: Url,
    http: reqwest::Client,
    copy: RwLock<Option<KeySet>>,
    last_fetch: Mutex<Option<Fetch>>,
}

struct KeySet {
    keys: Vec<(Option<String>, DecodingKey)>,
    fetched: Instant,
}

#[derive(Clone, Copy)]
struct Fetch {
    began: Instant,
    succeeded: bool,
}

impl Jwks {
    pub fn start(url: Url) -> std::result::Result<Arc<Self>, StartError> {
        if url.scheme() != "https" && !is_loopback(&url) {
            return Err("--jwks-url must be https: whoever can change its reply can read every inbox".into());
        }
        let http = reqwest::Client::builder()
            .timeout(FETCH_TIMEOUT)
            .redirect(reqwest::redirect::Policy::none())
            .build()?;
        let jwks = Arc::new(Self { url, http, copy: RwLock::default(), last_fetch: Mutex::default() });
        let refresher = jwks.clone();
        tokio::spawn(async move {
            loop {
                refresher.refresh().await;
                sleep(REFRESH_INTERVAL).await;
            }
        });
        Ok(jwks)
    }

    pub async fn key(self: &Arc<Self>, id: Option<&str>) -> Result<DecodingKey> {
        if let Some(key) = self.find(id) {
            return Ok(key);
        }
        // The issuer may have just rotated. A task of its own, or hanging up would defeat the spacing.
        let jwks = self.clone();
        if !tokio::spawn(async move { jwks.refresh().await }).await.unwrap_or(false) {
            return Err(
                Error::unavailable("the JWT signing keys can't be fetched").hint("See the gateway's log.")
            );
        }
        self.find(id)
            .ok_or_else(|| Error::unauthorized("the JWT's kid names no key that its issuer publishes"))
    }

    fn find(&self, id: Option<&str>) -> Option<DecodingKey> {
        let copy = self.copy.read().unwrap_or_else(PoisonError::into_inner);
        let keys = &copy.as_ref().filter(|copy| copy.fetched.elapsed() < MAX_AGE)?.keys;
        match (id, keys.as_slice()) {
            (None, [(_, only)]) => Some(only.clone()),
            _ => keys.iter().find(|(key_id, _)| key_id.as_deref() == id).map(|(_, key)| key.clone()),
        }
    }

    /// Whether a fetch that began after this call succeeded. Concurrent callers share one.
    async fn refresh(&self) -> bool {
        let asked = Instant::now();
        let mut last_fetch = self.last_fetch.lock().await;
        match *last_fetch {
            Some(fetch) if fetch.began >= asked => return fetch.succeeded,
            Some(fetch) => sleep_until(fetch.began + FETCH_SPACING).await,
            None => {}
        }
        let began = Instant::now();
        let fetched = self.fetch().await;
        let succeeded = fetched.is_ok();
        match fetched {
            Ok(keys) => *self.copy.write().unwrap_or_else(PoisonError::into_inner) = Some(keys),
            Err(error) => tracing::warn!("can't read --jwks-url: {}", with_causes(&*error)),
        }
        *last_fetch = Some(Fetch { began, succeeded });
        succeeded
    }

    async fn fetch(&self) -> std::result::Result<KeySet, StartError> {
        let mut response = self.http.get(self.url.clone()).send().await?;
        if !response.status().is_success() {
            return Err(format!("it answered {}", response.status()).into());
        }
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await? {
            body.extend_from_slice(&chunk);
            if body.len() > MAX_BYTES {
                return Err(format!("its reply is over {MAX_BYTES} bytes").into());
            }
        }
        let keys: Vec<_> = serde_json::from_slice::<JwkSet>(&body)?
            .keys
            .iter()
            .filter(|jwk| jwk.common.public_key_use != Some(PublicKeyUse::Encryption))
            .filter_map(|jwk| Some((jwk.common.key_id.clone(), DecodingKey::from_jwk(jwk).ok()?)))
            // A published secret is no secret.
            .filter(|(_, key)| key.family() != AlgorithmFamily::Hmac)
            .collect();
        if keys.is_empty() {
            return Err("it lists no public signing key".into());
        }
        Ok(KeySet { keys, fetched: Instant::now() })
    }
}

fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}
