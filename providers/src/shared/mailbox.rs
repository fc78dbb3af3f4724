//! Email addresses, and the headers that every email service sets alike.

use crate::config::{Config, ConfigError};
use crate::{Message, Outcome};
use lettre::{Address, message::Mailbox};
use url::Url;

const MAX_ADDRESS_BYTES: usize = 254;
const MAX_MAILBOX_BYTES: usize = 512;
const MAX_SUBJECT_CHARS: usize = 500;

/// A bare address, trimmed.
pub fn parse_email(text: &str) -> Result<String, ConfigError> {
    address(text.trim()).map(|address| address.to_string()).ok_or_else(|| {
        ConfigError::new("the email address is not valid", "Give one bare address, like alice@example.com.")
    })
}

/// An address that may have a name.
pub fn check_mailbox(text: &str) -> Result<(), ConfigError> {
    mailbox(text).map(drop).map_err(|expected| {
        ConfigError::new(format!("\"{text:.100}\" is not an email address"), format!("Give {expected}."))
    })
}

fn address(text: &str) -> Option<Address> {
    (text.len() <= MAX_ADDRESS_BYTES && !text.contains(char::is_control)).then(|| text.parse().ok())?
}

/// People write `Acme, Inc. <hi@acme.test>` without the quotes that a header needs, so the name is free text.
fn mailbox(text: &str) -> Result<Mailbox, &'static str> {
    let text = text.trim();
    let (name, email) = text.strip_suffix('>').and_then(|rest| rest.rsplit_once('<')).unwrap_or(("", text));
    let name = name.trim();
    let name = match name.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(quoted) => quoted.replace("\\\"", "\""),
        None => name.to_owned(),
    };
    address(email.trim())
        .filter(|_| text.len() <= MAX_MAILBOX_BYTES && !name.contains(char::is_control))
        .map(|email| Mailbox::new(Some(name).filter(|name| !name.is_empty()), email))
        .ok_or("one address, like hi@acme.com or Acme <hi@acme.com>")
}

/// A provider's `from` and `reply_to`, which a message may override.
#[derive(Clone)]
pub struct Identity {
    from: Mailbox,
    reply_to: Option<Mailbox>,
}

pub struct Headers {
    pub from: Mailbox,
    pub reply_to: Option<Mailbox>,
    pub to: Address,
    pub subject: String,
    pub extra: Vec<(&'static str, String)>,
}

impl Identity {
    pub fn new(config: &Config) -> Result<Self, ConfigError> {
        Ok(Self { from: config.required("from", mailbox)?, reply_to: config.optional("reply_to", mailbox)? })
    }

    pub fn headers(&self, message: &Message) -> Result<Headers, Outcome> {
        let own = |name: &str, text: &Option<String>| {
            let invalid = |expected| Outcome::Rejected(format!("the template's {name} is not {expected}"));
            text.as_deref().map(mailbox).transpose().map_err(invalid)
        };
        let to = address(&message.address);
        let words: Vec<_> = message.title.split(char::is_control).filter(|part| !part.is_empty()).collect();
        Ok(Headers {
            from: own("sender", &message.sender)?.unwrap_or_else(|| self.from.clone()),
            reply_to: own("reply_to", &message.reply_to)?.or_else(|| self.reply_to.clone()),
            to: to.ok_or_else(|| Outcome::BadAddress("the email address is not valid".into()))?,
            subject: words.join(" ").chars().take(MAX_SUBJECT_CHARS).collect(),
            extra: extra_headers(message),
        })
    }
}

fn extra_headers(message: &Message) -> Vec<(&'static str, String)> {
    // Keeps out-of-office replies away (RFC 3834).
    let mut headers = vec![("Auto-Submitted", "auto-generated".to_owned())];
    if let Some(url) = message.unsubscribe_url.as_deref().and_then(|url| Url::parse(url).ok()) {
        headers.push(("List-Unsubscribe", format!("<{url}>")));
        headers.push(("List-Unsubscribe-Post", "List-Unsubscribe=One-Click".to_owned()));
    }
    headers
}

/// A refusal of the sender stops the provider, unless it was one template's own sender.
pub fn sender_refused(messages: &[Message], reason: String) -> Outcome {
    if messages.iter().any(|message| message.sender.is_some()) {
        Outcome::Rejected(reason)
    } else {
        Outcome::ProviderFault(reason)
    }
}
