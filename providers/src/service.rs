//! What a module in `services/` supplies.

use crate::config::{Config, ConfigError, Secrets};
use crate::report::{Callback, CallbackError, Report};
use crate::{Message, Outcome};
use async_trait::async_trait;
use serde_json::Value;
use std::sync::Arc;
use url::Origin;

/// Where a provider's messages go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Destination {
    /// The recipient's address of this name: `email`, `phone` or `slack`.
    Address(&'static str),
    /// Each of the recipient's devices of this type.
    Device(&'static str),
    /// One message a recipient, who needs no address.
    Recipient,
    /// A shared room: one message however many recipients there are.
    Room,
    /// Whatever the channel's name implies.
    Any,
}

/// How a message must be rendered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// `body` is the whole text part and `html` the whole HTML part.
    Email,
    Text,
    /// The title and body are escaped for Slack.
    Slack,
    /// Nothing is rendered; `data` is a mutation.
    Mutation,
}

/// Who does the sending.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Network,
    Capture,
    External,
}

/// A browser or phone that takes pushes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Device {
    /// Its identity: a URL or a token.
    pub endpoint: String,
    /// In normal form. As JSON text this is a message's `address`.
    pub subscription: Value,
}

/// Reads a subscription, given the provider's `allowed_origins` if it has any.
pub type ParseDevice = fn(&Value, Option<&[Origin]>) -> Result<Device, ConfigError>;

pub struct ServiceType {
    pub name: &'static str,
    /// Config keys that may be shown, less any credentials in a URL.
    pub keys: &'static [&'static str],
    /// Config keys that are never shown.
    pub secrets: &'static [&'static str],
    /// Must be quick, and do no I/O.
    pub build: fn(&Config) -> Result<Profile, ConfigError>,
    /// Completes a config before it is stored, given the one that it replaces.
    pub complete: fn(&mut Value, Option<&Value>),
    pub parse_device: Option<ParseDevice>,
}

impl ServiceType {
    pub const fn new(name: &'static str, build: fn(&Config) -> Result<Profile, ConfigError>) -> Self {
        Self { name, keys: &[], secrets: &[], build, complete: |_, _| (), parse_device: None }
    }
}

/// A configured service, with its defaults for the keys that every config takes.
pub struct Profile {
    pub service: Arc<dyn Service>,
    pub channel: &'static str,
    pub destination: Destination,
    pub format: Format,
    pub mode: Mode,
    pub rate: Option<f64>,
    pub concurrency: usize,
    pub batch_size: usize,
}

impl Profile {
    pub fn new(service: impl Service + 'static, channel: &'static str, destination: Destination) -> Self {
        Self {
            service: Arc::new(service),
            channel,
            destination,
            format: Format::Text,
            mode: Mode::Network,
            rate: None,
            concurrency: 100,
            batch_size: 1,
        }
    }
}

pub trait Service: Send + Sync {
    /// Does the set-up that every message would otherwise repeat. Opens no connection.
    fn connect(&self, secrets: &mut Secrets) -> Result<Box<dyn Sender>, String>;

    fn callback(&self, _callback: &Callback) -> Result<Vec<Report>, CallbackError> {
        Err(CallbackError::Unsupported)
    }

    fn public_key(&self) -> Option<String> {
        None
    }

    fn allowed_origins(&self) -> Option<&[Origin]> {
        None
    }
}

/// `Ok` is the service's id for an accepted message, if it gave one.
pub type Attempt = Result<Option<String>, Outcome>;

/// The transport adds the deadline and redacts the outcomes, so a sender does neither.
#[async_trait]
pub trait Sender: Send + Sync {
    async fn send(&self, message: &Message) -> Attempt;

    /// One outcome a message, or one for the whole request. A batch that is `Rejected` as a whole is then
    /// sent one message at a time.
    async fn send_batch(&self, _messages: &[Message]) -> Result<Vec<Outcome>, Outcome> {
        Err(Outcome::Rejected("the service takes no batches".into()))
    }
}

/// Stands in for the service where the database or the application does the sending.
struct NoNetwork;

impl Service for NoNetwork {
    fn connect(&self, _: &mut Secrets) -> Result<Box<dyn Sender>, String> {
        Err("this provider does not send over the network".into())
    }
}

impl Profile {
    pub fn without_network(mode: Mode) -> Self {
        Self { mode, ..Self::new(NoNetwork, "email", Destination::Any) }
    }
}
