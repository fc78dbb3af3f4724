//! What more than one service needs.

pub mod base64_text;
pub mod http;
pub mod mailbox;
pub mod push;
pub mod redact;
pub mod standard_webhooks;
pub mod text;
