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
        let mut outcomes = Vec::with_capacity(messages.len());
        let finished = tokio::time::timeout(self.timeout, self.attempt(messages, &mut outcomes)).await;
        if finished.is_err() {
            let timed_out = format!("timed out after {} s", self.timeout.as_secs_f64());
            outcomes.resize(messages.len(), Outcome::Retry(timed_out));
        }
        for (outcome, message) in outcomes.iter_mut().zip(messages) {
            make_safe(outcome, message, &self.secrets.0);
        }
        outcomes
    }

    /// Appends to `outcomes` as it goes, so that what was learnt before the deadline is kept.
    async fn attempt(&self, messages: &[Message], outcomes: &mut Vec<Outcome>) {
        if messages.len() > 1 {
            match self.sender.send_batch(messages).await {
                Ok(each) if each.len() == messages.len() => return *outcomes = each,
                Ok(_) => {
                    let garbled = Outcome::Retry("the reply does not cover every message".into());
                    return outcomes.resize(messages.len(), garbled);
                }
                // Some member is at fault, and sending them singly shows which.
                Err(refusal) if refusal.is_final() => {}
                Err(fault) => return outcomes.resize(messages.len(), fault),
            }
        }
        for message in messages {
            let outcome = self.sender.send(message).await.map_or_else(|failure| failure, Outcome::Sent);
            if !outcome.is_final() {
                // The rest wait with it, which also keeps them in order.
                return outcomes.resize(messages.len(), outcome);
            }
            outcomes.push(outcome);
        }
    }
}

/// Makes an outcome fit to store: bounded, and without `secrets` or any address.
pub fn make_safe(outcome: &mut Outcome, message: &Message, secrets: &[String]) {
    match outcome {
        Outcome::Sent(id) => {
            id.take_if(|id| id.len() > MAX_ID_BYTES || id.contains(char::is_control));
        }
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
