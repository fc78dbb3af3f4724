//! Email through Resend's API, and its reports of delivery.

use crate::config::{Config, ConfigError, Secret, Secrets, parse};
use crate::report::{Callback, CallbackError, Report, ReportStatus};
use crate::service::{Attempt, Destination, Format, Profile, Sender, Service, ServiceType};
use crate::shared::http::{self, Reply};
use crate::shared::mailbox::{Identity, sender_refused};
use crate::shared::{redact::redact, standard_webhooks::SigningKey};
use crate::{Message, Outcome};
use async_trait::async_trait;
use base64::prelude::*;
use reqwest::{Client, RequestBuilder};
use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;

pub const TYPE: ServiceType = ServiceType {
    keys: &["from", "reply_to", "base_url"],
    secrets: &["api_key", "webhook_secret"],
    ..ServiceType::new("resend", build)
};

struct Resend {
    base_url: Url,
    identity: Identity,
    api_key: Secret<String>,
    webhook_key: Option<Secret<SigningKey>>,
}

fn build(config: &Config) -> Result<Profile, ConfigError> {
    let resend = Resend {
        api_key: config.secret("api_key", parse::token)?,
        identity: Identity::new(config)?,
        base_url: config.base_url("https://api.resend.com")?,
        webhook_key: config.optional_secret("webhook_secret", SigningKey::parse)?,
    };
    Ok(Profile {
        format: Format::Email,
        rate: Some(5.0),
        concurrency: 5,
        batch_size: 100,
        ..Profile::new(resend, "email", Destination::Address("email"))
    })
}

impl Service for Resend {
    fn connect(&self, secrets: &mut Secrets) -> Result<Box<dyn Sender>, String> {
        Ok(Box::new(Api {
            api_key: secrets.reveal(&self.api_key)?,
            client: http::client(&self.base_url)?,
            single_url: http::join(&self.base_url, &["emails"]),
            batch_url: http::join(&self.base_url, &["emails", "batch"]),
            identity: self.identity.clone(),
        }))
    }

    fn callback(&self, callback: &Callback) -> Result<Vec<Report>, CallbackError> {
        let key = self.webhook_key.as_ref().and_then(|key| key.value().ok());
        let key = key.ok_or(CallbackError::Unsupported)?;
        let (id, timestamp) = (callback.signed_header("svix-id")?, callback.signed_header("svix-timestamp")?);
        if !key.verify(id, timestamp, callback.body, callback.signed_header("svix-signature")?, callback.now)
        {
            return Err(CallbackError::BadSignature);
        }
        reports(&serde_json::from_slice(callback.body).map_err(|_| CallbackError::Malformed)?)
    }
}

fn reports(event: &Value) -> Result<Vec<Report>, CallbackError> {
    let data = &event["data"];
    let bounce = &data["bounce"];
    let (status, suppress, detail) = match event["type"].as_str().ok_or(CallbackError::Malformed)? {
        "email.delivered" => (ReportStatus::Delivered, false, None),
        "email.bounced" => (ReportStatus::Bounced, bounce["type"] == "Permanent", bounce["message"].as_str()),
        "email.complained" => (ReportStatus::Complained, true, Some("marked as spam")),
        "email.failed" => (ReportStatus::Failed, false, data["failed"]["reason"].as_str()),
        "email.suppressed" => (ReportStatus::Failed, false, Some("on Resend's suppression list")),
        _ => return Ok(Vec::new()),
    };
    Ok(vec![Report {
        provider_message_id: data["email_id"].as_str().ok_or(CallbackError::Malformed)?.to_owned(),
        status,
        suppress: data["to"][0].as_str().filter(|_| suppress).map(str::to_owned),
        detail: detail.map(|text| redact(text, [])),
    }])
}

struct Api {
    client: Client,
    single_url: Url,
    batch_url: Url,
    api_key: String,
    identity: Identity,
}

#[derive(Deserialize)]
struct Accepted {
    id: String,
}

#[derive(Deserialize)]
struct BatchReply {
    /// Only the accepted emails, in order.
    data: Vec<Accepted>,
    errors: Option<Vec<Refused>>,
}

#[derive(Deserialize)]
struct Refused {
    index: usize,
    message: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ApiError {
    name: String,
    message: String,
}

impl Api {
    fn email(&self, message: &Message) -> Result<Value, Outcome> {
        let headers = self.identity.headers(message)?;
        let mut email = json!({
            "from": headers.from.to_string(),
            "to": [headers.to.to_string()],
            "subject": headers.subject,
            "text": message.body,
            "headers": Value::from_iter(headers.extra),
        });
        if let Some(reply_to) = headers.reply_to {
            email["reply_to"] = reply_to.to_string().into();
        }
        if let Some(html) = &message.html {
            email["html"] = html.as_str().into();
        }
        if !message.attachments.is_empty() {
            let files = message.attachments.iter().map(|file| {
                let content = BASE64_STANDARD.encode(&file.content);
                json!({ "filename": file.filename, "content_type": file.content_type, "content": content })
            });
            email["attachments"] = files.collect();
        }
        Ok(email)
    }

    fn request(&self, url: &Url, key: String, body: Value) -> Result<RequestBuilder, Outcome> {
        let request = http::post_json(&self.client, url, http::to_json(&body)?);
        Ok(request.bearer_auth(&self.api_key).header("idempotency-key", key))
    }

    /// One outcome for each of `emails`, which are those of `messages` that could be written.
    async fn post_batch(&self, messages: &[Message], emails: Vec<Value>) -> Result<Vec<Outcome>, Outcome> {
        let count = emails.len();
        let key = format!("batch-{}", messages[0].batch.unwrap_or(messages[0].id));
        let request = self.request(&self.batch_url, key, emails.into())?;
        let reply = http::send(request.header("x-batch-validation", "permissive")).await?;
        if is_repeat(&reply) {
            // The batch has lost a member since a request whose reply was lost, and that one held all of these.
            return Ok(vec![Outcome::Sent(None); count]);
        }
        if !reply.is_success() {
            return Err(failure(&reply, messages));
        }
        let BatchReply { data, errors } = reply.json()?;
        let mut accepted = data.into_iter();
        let outcome = |index| match errors.iter().flatten().find(|error| error.index == index) {
            Some(error) => Some(invalid(&error.message, error.message.clone())),
            None => accepted.next().map(|email| Outcome::Sent(Some(email.id))),
        };
        (0..count).map(outcome).collect::<Option<_>>().ok_or_else(|| reply.garbled())
    }
}

#[async_trait]
impl Sender for Api {
    async fn send(&self, message: &Message) -> Attempt {
        let request = self.request(&self.single_url, message.id.to_string(), self.email(message)?)?;
        let reply = http::send(request).await?;
        if !reply.is_success() {
            return Err(failure(&reply, std::slice::from_ref(message)));
        }
        Ok(Some(reply.json::<Accepted>()?.id))
    }

    async fn send_batch(&self, messages: &[Message]) -> Result<Vec<Outcome>, Outcome> {
        let mut emails = Vec::new();
        let unwritable: Vec<_> = messages
            .iter()
            .map(|message| self.email(message).map(|email| emails.push(email)).err())
            .collect();
        let sent = if emails.is_empty() { Vec::new() } else { self.post_batch(messages, emails).await? };
        let mut sent = sent.into_iter();
        Ok(unwritable.into_iter().filter_map(|failure| failure.or_else(|| sent.next())).collect())
    }
}

/// Resend has taken a request with this key and another body.
fn is_repeat(reply: &Reply) -> bool {
    reply.status == 409 && reply.error::<ApiError>().name == "invalid_idempotent_request"
}

fn failure(reply: &Reply, messages: &[Message]) -> Outcome {
    let ApiError { name, message } = reply.error();
    match (reply.status, name.as_str()) {
        (429, "daily_quota_exceeded" | "monthly_quota_exceeded") => Outcome::ProviderFault(reply.summary()),
        // The first request with this key may have gone out, so a new key would risk a duplicate.
        _ if is_repeat(reply) => Outcome::Rejected(reply.summary()),
        (400, _) if message.contains("API key") => Outcome::ProviderFault(reply.summary()),
        (403, "validation_error") => sender_refused(messages, reply.summary()),
        (422, _) => invalid(&message, reply.summary()),
        _ => reply.failure(),
    }
}

/// Only the wording says which field was at fault.
fn invalid(wording: &str, reason: String) -> Outcome {
    if wording.contains("`to`") { Outcome::BadAddress(reason) } else { Outcome::Rejected(reason) }
}
