//! Who is at fault when a server says no.

use crate::shared::mailbox::sender_refused;
use crate::{Message, Outcome};
use lettre::transport::smtp::{Error, response::Response};
use std::error::Error as _;

#[derive(Clone, Copy)]
pub enum Step {
    /// Up to and including the login.
    Connect,
    Sender,
    Recipient,
    Content,
}

pub struct Refusal {
    step: Step,
    /// The reply's code, unless there was no readable reply.
    code: Option<u16>,
    text: String,
}

impl Step {
    pub fn failed(self, error: Error) -> Refusal {
        let code = error.status().map(u16::from);
        let text = match (code, error.source()) {
            (Some(_), Some(words)) => words.to_string(),
            _ => error.to_string(),
        };
        Refusal { step: self, code, text }
    }

    /// lettre takes any 2xx or 3xx as success, whichever the command calls for.
    pub fn expect(self, first_digit: u16, response: Response) -> Result<(), Refusal> {
        match u16::from(response.code()) {
            code if code / 100 == first_digit => Ok(()),
            code => Err(Refusal { step: self, code: Some(code), text: "unexpected reply".into() }),
        }
    }
}

impl Refusal {
    pub fn ascii_only() -> Self {
        Self { step: Step::Content, code: Some(553), text: "the server takes only ASCII addresses".into() }
    }

    pub fn outcome(self, message: &Message) -> Outcome {
        let reason = match self.code {
            Some(code) => format!("SMTP {code} {}", self.text),
            None => format!("SMTP: {}", self.text),
        };
        // The enhanced status code of RFC 3463, where the server gives one.
        let enhanced = self.text.split_whitespace().next().unwrap_or_default();
        match (self.step, self.code.unwrap_or_default(), enhanced) {
            // Often just a limit on connections, while the others go on sending.
            (Step::Connect, 421, _) => Outcome::Retry(reason),
            (Step::Connect, ..) | (_, 530 | 534 | 535 | 538, _) => Outcome::ProviderFault(reason),
            (_, ..500, _) => Outcome::Retry(reason),
            (Step::Sender, ..) | (_, _, "5.1.7" | "5.1.8") => {
                sender_refused(std::slice::from_ref(message), reason)
            }
            (_, _, "5.1.1" | "5.1.2" | "5.1.3" | "5.1.6" | "5.1.10" | "5.2.1") => Outcome::BadAddress(reason),
            _ => Outcome::Rejected(reason),
        }
    }
}
