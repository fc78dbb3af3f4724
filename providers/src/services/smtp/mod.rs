//! Email through any SMTP server.

mod mime;
mod refusal;
mod server;
mod session;

use crate::Message;
use crate::config::{Config, ConfigError, Secret, Secrets};
use crate::service::{Attempt, Destination, Format, Profile, Sender, Service, ServiceType};
use crate::shared::mailbox::Identity;
use async_trait::async_trait;
use server::Server;
use session::Sessions;

pub const TYPE: ServiceType =
    ServiceType { keys: &["url", "from", "reply_to"], ..ServiceType::new("smtp", build) };

struct Smtp {
    server: Secret<Server>,
    identity: Identity,
}

fn build(config: &Config) -> Result<Profile, ConfigError> {
    let smtp = Smtp { server: config.secret("url", Server::parse)?, identity: Identity::new(config)? };
    Ok(Profile {
        format: Format::Email,
        concurrency: 10,
        ..Profile::new(smtp, "email", Destination::Address("email"))
    })
}

impl Service for Smtp {
    fn connect(&self, secrets: &mut Secrets) -> Result<Box<dyn Sender>, String> {
        let server = secrets.reveal(&self.server)?;
        secrets.0.extend(server.login.iter().map(|(_, password)| password.clone()));
        Ok(Box::new(Relay { sessions: Sessions::new(server)?, identity: self.identity.clone() }))
    }
}

struct Relay {
    sessions: Sessions,
    identity: Identity,
}

#[async_trait]
impl Sender for Relay {
    async fn send(&self, message: &Message) -> Attempt {
        let mail = mime::compose(message, self.identity.headers(message)?)?;
        self.sessions.send(&mail).await.map_err(|refusal| refusal.outcome(message))?;
        Ok(Some(mail.message_id))
    }
}
