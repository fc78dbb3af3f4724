//! What every send has in common: a deadline, one outcome a message, and no secret in the result.

use crate::config::Secrets;
use crate::service::Sender;
use crate::shared::redact::{address_parts, redact};
use crate::{Message, Outcome};
use std::time::Duration;

const MAX_ID_BYTES: usize = 512;

/// A provider's connections and keys, shared by all of its sends.
pub struct Transport {
    sender: Box<dyn Sender>,
    secrets: Secrets,
    timeout: Duration,
}

impl Transport {
    pub(crate) fn new(sender: Box<dyn Sender>, secrets: Secrets, timeout: Duration) -> Self {
        Self { sender, secrets, timeout }
    }

    /// Sends up to the provider's `batch_size` messages, and returns their outcomes in the same order.
    pub async fn send(&self, messages: &[Message]) -> Vec<Outcome> {
        let timed_out = |_| Err(Outcome::Retry(format!("timed out after {} s", self.timeout.as_secs_f64())));
        let attempt = tokio::time::timeout(self.timeout, self.attempt(messages)).await;
        let mut outcomes = attempt.unwrap_or_else(timed_out).unwrap_or_else(|all| vec![all; messages.len()]);
        for (outcome, message) in outcomes.iter_mut().zip(messages) {
            make_safe(outcome, message, &self.secrets.0);
        }
        outcomes
    }

    /// Makes one request, so that the provider's rate holds.
    async fn attempt(&self, messages: &[Message]) -> Result<Vec<Outcome>, Outcome> {
        if let [message @ Message { batch: None, .. }] = messages {
            return Ok(vec![Outcome::Sent(self.sender.send(message).await?)]);
        }
        match self.sender.send_batch(messages).await {
            Ok(each) if each.len() != messages.len() => {
                Err(Outcome::Retry("the reply does not cover every message".into()))
            }
            Err(Outcome::Rejected(_) | Outcome::BadAddress(_)) => Err(Outcome::SendAlone),
            other => other,
        }
    }
}

/// Makes an outcome fit to store: bounded, and without `secrets` or any address.
pub fn make_safe(outcome: &mut Outcome, message: &Message, secrets: &[String]) {
    match outcome {
        Outcome::Sent(id) => {
            id.take_if(|id| id.len() > MAX_ID_BYTES || id.contains(char::is_control));
        }
        Outcome::SendAlone => {}
        Outcome::Retry(text)
        | Outcome::Throttled(_, text)
        | Outcome::Deferred(_, text)
        | Outcome::BadAddress(text)
        | Outcome::Rejected(text)
        | Outcome::ProviderFault(text) => {
            *text = redact(text, secrets.iter().chain(&address_parts(&message.address)));
        }
    }
}
