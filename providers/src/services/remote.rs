//! Forwards mutations to another database's gateway, which applies a request's all or none.

use crate::config::{Config, ConfigError, Secret, Secrets, parse};
use crate::service::{Attempt, Destination, Format, Profile, Sender, Service, ServiceType};
use crate::shared::http;
use crate::{Message, Outcome};
use async_trait::async_trait;
use reqwest::Client;
use serde::Deserialize;
use url::Url;
use uuid::Uuid;

pub const TYPE: ServiceType =
    ServiceType { keys: &["url"], secrets: &["key"], ..ServiceType::new("remote", build) };

const MAX_REQUEST_BYTES: usize = 16 * 1024 * 1024;

struct Remote {
    url: Url,
    key: Secret<String>,
}

fn build(config: &Config) -> Result<Profile, ConfigError> {
    let url = http::join(&config.required("url", parse::http_url)?, &["v1", "mutations"]);
    let remote = Remote { url, key: config.secret("key", parse::token)? };
    Ok(Profile {
        format: Format::Mutation,
        // One request at a time, as mutations without a revision apply in the order they arrive.
        concurrency: 1,
        batch_size: 100,
        ..Profile::new(remote, "remote", Destination::Recipient)
    })
}

impl Service for Remote {
    fn connect(&self, secrets: &mut Secrets) -> Result<Box<dyn Sender>, String> {
        let key = secrets.reveal(&self.key)?;
        Ok(Box::new(Gateway { client: http::client(&self.url)?, url: self.url.clone(), key }))
    }
}

struct Gateway {
    client: Client,
    url: Url,
    key: String,
}

#[derive(Deserialize)]
struct Applied {
    id: Option<Uuid>,
}

impl Gateway {
    /// The remote items' ids, in order.
    async fn apply(&self, messages: &[Message]) -> Result<Vec<Option<String>>, Outcome> {
        let mutations: Vec<&str> = messages.iter().map(|message| &*message.data).collect();
        if mutations.iter().map(|mutation| mutation.len() + 1).sum::<usize>() >= MAX_REQUEST_BYTES {
            return Err(Outcome::Rejected("the mutation is larger than 16 MiB".into()));
        }
        let body = format!("[{}]", mutations.join(",")).into_bytes();
        let reply = http::send(http::post_json(&self.client, &self.url, body).bearer_auth(&self.key)).await?;
        match reply.status {
            200 => {}
            403 | 409 => return Err(Outcome::Rejected(reply.summary())),
            _ => return Err(reply.failure()),
        }
        let applied: Vec<Applied> = reply.json()?;
        if applied.len() != messages.len() {
            return Err(reply.garbled());
        }
        Ok(applied.iter().map(|row| row.id.map(String::from)).collect())
    }
}

#[async_trait]
impl Sender for Gateway {
    async fn send(&self, message: &Message) -> Attempt {
        Ok(self.apply(std::slice::from_ref(message)).await?.pop().flatten())
    }

    async fn send_batch(&self, messages: &[Message]) -> Result<Vec<Outcome>, Outcome> {
        Ok(self.apply(messages).await?.into_iter().map(Outcome::Sent).collect())
    }
}
