//! SMS through Twilio, and its reports of delivery.

use crate::config::{Config, ConfigError, Secret, Secrets, parse};
use crate::report::{Callback, CallbackError, Report, ReportStatus};
use crate::service::{Attempt, Destination, Profile, Sender, Service, ServiceType};
use crate::shared::{base64_text, http, redact::redact, text};
use crate::{Message, Outcome};
use async_trait::async_trait;
use aws_lc_rs::hmac;
use reqwest::Client;
use serde::Deserialize;
use url::{Position, Url, form_urlencoded};

pub const TYPE: ServiceType = ServiceType {
    keys: &["account_sid", "from", "status_callback", "base_url"],
    secrets: &["auth_token"],
    ..ServiceType::new("twilio", build)
};

#[derive(Clone)]
struct Twilio {
    url: Url,
    account_sid: String,
    auth_token: Secret<String>,
    /// The form field that names the sender, and its value.
    from: (&'static str, String),
    status_callback: Option<Url>,
}

fn build(config: &Config) -> Result<Profile, ConfigError> {
    let account_sid = config.required("account_sid", parse::token)?;
    let base_url = config.base_url("https://api.twilio.com")?;
    let twilio = Twilio {
        url: http::join(&base_url, &["2010-04-01", "Accounts", &account_sid, "Messages.json"]),
        account_sid,
        auth_token: config.secret("auth_token", parse::token)?,
        from: config.required("from", sender)?,
        status_callback: config.optional("status_callback", parse::http_url)?,
    };
    Ok(Profile { concurrency: 20, ..Profile::new(twilio, "sms", Destination::Address("phone")) })
}

fn sender(text: &str) -> Result<(&'static str, String), &'static str> {
    match text {
        "" => Err("a phone number, a sender name or a messaging service's SID"),
        _ if text.starts_with("MG") && text.len() == 34 => Ok(("MessagingServiceSid", text.to_owned())),
        _ if text.starts_with('+') => Ok(("From", text.replace([' ', '-', '.', '(', ')'], ""))),
        _ => Ok(("From", text.to_owned())),
    }
}

impl Service for Twilio {
    fn connect(&self, secrets: &mut Secrets) -> Result<Box<dyn Sender>, String> {
        let auth_token = secrets.reveal(&self.auth_token)?;
        Ok(Box::new(Api { client: http::client(&self.url)?, auth_token, account: self.clone() }))
    }

    fn callback(&self, callback: &Callback) -> Result<Vec<Report>, CallbackError> {
        let token = self.auth_token.value().map_err(|_| CallbackError::Unsupported)?;
        let signature =
            base64_text::decode(callback.signed_header("x-twilio-signature")?).unwrap_or_default();
        let mut fields: Vec<_> = form_urlencoded::parse(callback.body).collect();
        fields.sort();
        let signed_fields: String = fields.iter().flat_map(|(name, value)| [&**name, &**value]).collect();
        let key = hmac::Key::new(hmac::HMAC_SHA1_FOR_LEGACY_USE_ONLY, token.as_bytes());
        let signed_for =
            |url: String| hmac::verify(&key, (url + &signed_fields).as_bytes(), &signature).is_ok();
        // Behind a proxy the URL that reached us is not the one that Twilio was given, and signed.
        let urls = Url::parse(callback.url).ok().into_iter().chain(self.status_callback.clone());
        if !urls.flat_map(|url| with_and_without_port(&url)).any(signed_for) {
            return Err(CallbackError::BadSignature);
        }
        reports(|wanted| fields.iter().find(|(name, _)| name == wanted).map(|(_, value)| &**value))
    }
}

/// Twilio signs either form.
fn with_and_without_port(url: &Url) -> [String; 2] {
    let (host, rest) = (&url[..Position::AfterHost], &url[Position::BeforePath..]);
    [format!("{host}:{}{rest}", url.port_or_known_default().unwrap_or_default()), format!("{host}{rest}")]
}

fn reports<'a>(field: impl Fn(&str) -> Option<&'a str>) -> Result<Vec<Report>, CallbackError> {
    let status = match field("MessageStatus").ok_or(CallbackError::Malformed)? {
        "delivered" => ReportStatus::Delivered,
        "undelivered" => ReportStatus::Bounced,
        "failed" => ReportStatus::Failed,
        _ => return Ok(Vec::new()),
    };
    let unknown_or_landline = matches!(field("ErrorCode"), Some("30005" | "30006"));
    Ok(vec![Report {
        provider_message_id: field("MessageSid").ok_or(CallbackError::Malformed)?.to_owned(),
        status,
        suppress: field("To").filter(|_| unknown_or_landline).map(str::to_owned),
        detail: field("ErrorCode").map(|code| redact(&format!("Twilio error {code}"), [])),
    }])
}

struct Api {
    client: Client,
    auth_token: String,
    account: Twilio,
}

#[derive(Deserialize)]
struct Queued {
    sid: String,
}

#[derive(Default, Deserialize)]
struct ApiError {
    code: u32,
}

#[async_trait]
impl Sender for Api {
    async fn send(&self, message: &Message) -> Attempt {
        let Twilio { url, account_sid, from, status_callback, .. } = &self.account;
        let body = text::compose(message, str::to_owned);
        let mut form = vec![("To", message.address.as_str()), (from.0, &from.1), ("Body", &body)];
        form.extend(status_callback.iter().map(|url| ("StatusCallback", url.as_str())));
        let request = self.client.post(url.clone()).basic_auth(account_sid, Some(&self.auth_token));
        let reply = http::send(request.form(&form)).await?;
        if reply.is_success() {
            return Ok(Some(reply.json::<Queued>()?.sid));
        }
        Err(match reply.error::<ApiError>().code {
            // Not a number, or one that can't take SMS. An opt-out (21610) is left to be rejected, since the
            // person can undo it without our knowing.
            21211 | 21614 => Outcome::BadAddress(reply.summary()),
            // No such account, or `from` is not one of its senders.
            20404 | 21212 | 21606 | 21659 | 21660 => Outcome::ProviderFault(reply.summary()),
            _ => reply.failure(),
        })
    }
}
