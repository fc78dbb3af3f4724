//! Pushes through Firebase Cloud Messaging's HTTP v1 API.

use crate::config::{Config, ConfigError, Secret, Secrets, env_name, parse};
use crate::service::{Attempt, Destination, Profile, Sender, Service, ServiceType};
use crate::shared::http::{self, Reply};
use crate::shared::push;
use crate::{Message, Outcome};
use async_trait::async_trait;
use chrono::Utc;
use jsonwebtoken::{Algorithm, EncodingKey, Header};
use reqwest::Client;
use serde::Deserialize;
use serde_json::{Value, json};
use std::time::{Duration, Instant};
use tokio::sync::Mutex;
use url::Url;

pub const TYPE: ServiceType = ServiceType {
    keys: &["base_url"],
    secrets: &["service_account"],
    complete: account_as_text,
    parse_device: Some(push::parse_token),
    ..ServiceType::new("fcm", build)
};

const SCOPE: &str = "https://www.googleapis.com/auth/firebase.messaging";
const MAX_PAYLOAD_BYTES: usize = 4096;
const MIN_QUOTA_WAIT: Duration = Duration::from_secs(60);

struct Fcm {
    base_url: Url,
    account: Secret<Account>,
}

struct Account {
    project_id: String,
    client_email: String,
    token_uri: Url,
    key: EncodingKey,
}

/// The key file may be pasted in as an object, but a secret is stored as a string.
fn account_as_text(config: &mut Value, _previous: Option<&Value>) {
    if let Some(account) = config.get_mut("service_account")
        && account.is_object()
        && env_name(account).is_none()
    {
        *account = account.to_string().into();
    }
}

fn build(config: &Config) -> Result<Profile, ConfigError> {
    let parse = |json: &str| account(json).ok_or("the JSON of a service account's key file");
    let fcm = Fcm {
        account: config.secret("service_account", parse)?,
        base_url: config.base_url("https://fcm.googleapis.com")?,
    };
    Ok(Profile { rate: Some(10_000.0), ..Profile::new(fcm, "push", Destination::Device(TYPE.name)) })
}

fn account(json: &str) -> Option<Account> {
    let file: Value = serde_json::from_str(json).ok()?;
    let key = EncodingKey::from_rsa_pem(file["private_key"].as_str()?.as_bytes()).ok()?;
    jsonwebtoken::encode(&Header::new(Algorithm::RS256), &json!({}), &key).ok()?;
    Some(Account {
        project_id: file["project_id"].as_str()?.to_owned(),
        client_email: file["client_email"].as_str()?.to_owned(),
        token_uri: parse::http_url(file["token_uri"].as_str()?).ok()?,
        key,
    })
}

impl Service for Fcm {
    fn connect(&self, secrets: &mut Secrets) -> Result<Box<dyn Sender>, String> {
        let account = secrets.reveal(&self.account)?;
        let url = http::join(&self.base_url, &["v1", "projects", &account.project_id, "messages:send"]);
        Ok(Box::new(Api { client: http::build(http::builder())?, url, account, token: Mutex::default() }))
    }
}

struct Api {
    client: Client,
    url: Url,
    account: Account,
    /// With the time at which to renew it. The lock makes concurrent sends share one renewal.
    token: Mutex<Option<(String, Instant)>>,
}

#[derive(Deserialize)]
struct Grant {
    access_token: String,
    expires_in: u32,
}

#[derive(Deserialize)]
struct Accepted {
    name: String,
}

impl Api {
    async fn token(&self) -> Result<String, Outcome> {
        let mut cached = self.token.lock().await;
        if let Some((token, _)) = cached.as_ref().filter(|(_, renew_at)| Instant::now() < *renew_at) {
            return Ok(token.clone());
        }
        let grant = self.log_in().await?;
        let renew_at = Instant::now() + Duration::from_secs(grant.expires_in.into()).mul_f64(0.9);
        Ok(cached.insert((grant.access_token, renew_at)).0.clone())
    }

    async fn log_in(&self) -> Result<Grant, Outcome> {
        let Account { client_email, token_uri, key, .. } = &self.account;
        let now = Utc::now().timestamp();
        let claims = json!({
            "iss": client_email, "aud": token_uri.as_str(), "scope": SCOPE, "iat": now, "exp": now + 3600,
        });
        let assertion = push::sign_jwt(&Header::new(Algorithm::RS256), &claims, key)?;
        let form = [("grant_type", "urn:ietf:params:oauth:grant-type:jwt-bearer"), ("assertion", &assertion)];
        let reply = http::send(self.client.post(token_uri.clone()).form(&form)).await?;
        if !reply.is_success() {
            return Err(Outcome::ProviderFault(format!("could not log in: {}", reply.summary())));
        }
        // The body may hold a token, so it is not quoted.
        reply.json().map_err(|_| Outcome::ProviderFault("could not log in: unreadable reply".into()))
    }
}

#[async_trait]
impl Sender for Api {
    async fn send(&self, message: &Message) -> Attempt {
        let device = push::device_token(message)?;
        // The device's token doesn't count towards the limit.
        let body = push::fit_json(message, MAX_PAYLOAD_BYTES + device.len(), |push| {
            let mut data = json!({ "id": push.id, "kind": push.kind });
            if let Some(url) = push.url {
                data["url"] = url.into();
            }
            json!({ "message": {
                "token": device,
                "notification": { "title": push.title, "body": push.body },
                "data": data,
                // With the tag, a retry replaces the first copy on the device.
                "android": { "ttl": format!("{}s", push::TTL_SECONDS), "notification": { "tag": message.id } },
            }})
        })?;
        let request = http::post_json(&self.client, &self.url, body).bearer_auth(self.token().await?);
        let reply = http::send(request).await?;
        if reply.is_success() {
            return Ok(Some(reply.json::<Accepted>()?.name));
        }
        if reply.status == 401 {
            self.token.lock().await.take();
        }
        Err(failure(&reply))
    }
}

fn failure(reply: &Reply) -> Outcome {
    let error = &reply.error::<Value>()["error"];
    let code =
        error["details"].as_array().into_iter().flatten().find_map(|detail| detail["errorCode"].as_str());
    let about_device = error["message"].as_str().is_some_and(|text| text.to_lowercase().contains("device"));
    match (reply.status, code) {
        (_, Some("UNREGISTERED")) => Outcome::BadAddress(reply.summary()),
        // Another project's token, or a platform that this project isn't set up for: other devices are fine.
        (_, Some("SENDER_ID_MISMATCH" | "THIRD_PARTY_AUTH_ERROR")) => Outcome::Rejected(reply.summary()),
        (404, _) => Outcome::ProviderFault(reply.summary()),
        (429, _) if about_device => reply.deferred(),
        (429, _) => Outcome::Throttled(reply.retry_after.max(Some(MIN_QUOTA_WAIT)), reply.summary()),
        _ => reply.failure(),
    }
}
