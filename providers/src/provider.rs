//! A provider: a service type and its config.

use crate::config::{Config, ConfigError, HIDDEN, Secrets, env_name, without_credentials};
use crate::report::{Callback, CallbackError, Report};
use crate::service::{Destination, Device, Format, Mode, Service, ServiceType};
use crate::services::TYPES;
use crate::transport::Transport;
use chrono::{DateTime, Utc};
use serde_json::{Value, json};
use std::{collections::HashMap, fmt, sync::Arc, time::Duration};
use url::Url;

const COMMON_KEYS: &[&str] = &["channel", "rank", "rate", "concurrency", "timeout"];
const MAX_CONFIG_BYTES: usize = 64 * 1024;
const DEFAULT_TIMEOUT_SECONDS: f64 = 30.0;

#[derive(Clone)]
pub struct Provider {
    pub channel: String,
    /// Among a channel's providers, the lowest is tried first.
    pub rank: i32,
    /// Requests a second.
    pub rate: Option<f64>,
    pub concurrency: usize,
    pub timeout: Duration,
    pub batch_size: usize,
    pub destination: Destination,
    pub format: Format,
    pub mode: Mode,
    service: Arc<dyn Service>,
}

impl Provider {
    /// Reads a config that [`prepare`] returned. It is quick, and needs no runtime.
    pub fn new(type_name: &str, config: &Value) -> Result<Self, ConfigError> {
        Self::build(service_type(type_name)?, config, false)
    }

    fn build(kind: &ServiceType, values: &Value, check_secrets: bool) -> Result<Self, ConfigError> {
        let config = Config { type_name: kind.name, values, check_secrets };
        let profile = (kind.build)(&config)?;
        let channel = config.optional("channel", channel_name)?.unwrap_or_else(|| profile.channel.into());
        let timeout = config.number("timeout", 0.01..=600.0)?.unwrap_or(DEFAULT_TIMEOUT_SECONDS);
        Ok(Self {
            rank: config.number("rank", -1_000_000..=1_000_000)?.unwrap_or(0),
            rate: config.number("rate", 0.001..=1_000_000.0)?.or(profile.rate),
            concurrency: config.number("concurrency", 1..=10_000)?.unwrap_or(profile.concurrency),
            timeout: Duration::from_secs_f64(timeout),
            batch_size: profile.batch_size,
            destination: profile.destination,
            format: match (profile.destination, channel.as_str()) {
                (Destination::Any, "email") => Format::Email,
                (Destination::Any, "slack") => Format::Slack,
                _ => profile.format,
            },
            mode: profile.mode,
            service: profile.service,
            channel,
        })
    }

    /// The VAPID key that browsers subscribe with, in unpadded base64url.
    pub fn public_key(&self) -> Option<String> {
        self.service.public_key()
    }

    /// Checks the signature of a request from the service, and reads it. Header names are in lower case.
    pub fn callback(
        &self,
        url: &str,
        headers: &HashMap<String, String>,
        body: &[u8],
        now: DateTime<Utc>,
    ) -> Result<Vec<Report>, CallbackError> {
        self.service.callback(&Callback { url, headers, body, now })
    }

    /// An error, such as an unset variable, is a fault of the provider as a whole, and is safe to log.
    pub fn connect(&self) -> Result<Transport, String> {
        let mut secrets = Secrets::default();
        let sender = self.service.connect(&mut secrets)?;
        Ok(Transport::new(sender, secrets, self.timeout))
    }
}

impl fmt::Debug for Provider {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Provider").field("channel", &self.channel).finish_non_exhaustive()
    }
}

/// Checks a config in full and returns what to store. `previous` is the config that it replaces.
pub fn prepare(type_name: &str, config: Value, previous: Option<&Value>) -> Result<Value, ConfigError> {
    let kind = service_type(type_name)?;
    let mut config = if config.is_null() { json!({}) } else { config };
    let Some(object) = config.as_object().filter(|_| config.to_string().len() <= MAX_CONFIG_BYTES) else {
        return Err(ConfigError::new(
            "a provider's config must be a JSON object of at most 64 KiB",
            "Write it like {\"url\": \"...\"}.",
        ));
    };
    let valid = [kind.keys, kind.secrets, COMMON_KEYS].concat();
    if let Some(key) = object.keys().find(|key| !valid.contains(&key.as_str())) {
        return Err(ConfigError::unknown(&format!("{} config key", kind.name), key, valid));
    }
    (kind.complete)(&mut config, previous);
    Provider::build(kind, &config, true)?;
    Ok(config)
}

/// The config with its secrets hidden.
pub fn redacted(type_name: &str, config: &Value) -> Value {
    let public = service_type(type_name).map_or(&[][..], |kind| kind.keys);
    let shown = |key: &str, value: &Value| {
        if value.is_null() || env_name(value).is_some() || COMMON_KEYS.contains(&key) {
            return value.clone();
        }
        if !public.contains(&key) {
            return HIDDEN.into();
        }
        let Some(url) = value.as_str().and_then(|text| Url::parse(text).ok()) else { return value.clone() };
        let masked = without_credentials(url.clone());
        if masked == url { value.clone() } else { masked.as_str().into() }
    };
    let entries = config.as_object().into_iter().flatten();
    Value::Object(entries.map(|(key, value)| (key.clone(), shown(key, value))).collect())
}

/// Checks a subscription, against `provider`'s `allowed_origins` if it has any.
pub fn parse_device(
    device_type: &str,
    subscription: &Value,
    provider: Option<&Provider>,
) -> Result<Device, ConfigError> {
    let parsers = || TYPES.iter().filter_map(|kind| Some((kind.name, kind.parse_device?)));
    let Some((_, parse)) = parsers().find(|(name, _)| *name == device_type) else {
        return Err(ConfigError::unknown("device type", device_type, parsers().map(|(name, _)| name)));
    };
    parse(subscription, provider.and_then(|provider| provider.service.allowed_origins()))
}

fn service_type(name: &str) -> Result<&'static ServiceType, ConfigError> {
    TYPES
        .iter()
        .find(|kind| kind.name == name)
        .ok_or_else(|| ConfigError::unknown("provider type", name, TYPES.iter().map(|kind| kind.name)))
}

fn channel_name(text: &str) -> Result<String, &'static str> {
    let name = text.to_lowercase();
    let fits = (1..=64).contains(&name.len()) && !matches!(name.as_str(), "inbox" | "live");
    fits.then_some(name).ok_or("a name of 1 to 64 bytes other than inbox and live")
}
