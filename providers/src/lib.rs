//! The outside services: a message goes in, an outcome comes out. Nothing here knows of Postgres.
//!
//! [`Provider`] and [`Transport`] are the front. Behind them `services/` has one module a service, written
//! against `service.rs` with the help of `config/` and `shared/`.

mod attachment;
mod config;
mod message;
mod outcome;
mod provider;
mod report;
mod service;
mod services;
mod shared;
mod transport;

pub use attachment::parse_attachments;
pub use config::ConfigError;
pub use message::{Attachment, Message};
pub use outcome::Outcome;
pub use provider::{Provider, parse_device, prepare, redacted};
pub use report::{CallbackError, Report, ReportStatus};
pub use service::{Destination, Device, Format, Mode};
#[doc(hidden)]
pub use services::web_push::Pusher;
pub use shared::mailbox::{check_mailbox, parse_email};
pub use transport::{Transport, make_safe};
