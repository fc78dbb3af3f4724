//! Talks to the server over connections that are kept between messages.
//!
//! lettre's own pool would take back a connection whose send was cut off by the deadline, and its errors
//! don't say which command was refused, which decides who is at fault.

use super::mime::Mail;
use super::refusal::{Refusal, Step};
use super::server::{Security, Server};
use lettre::transport::smtp::authentication::{Credentials, DEFAULT_MECHANISMS};
use lettre::transport::smtp::client::{AsyncSmtpConnection, TlsParameters};
use lettre::transport::smtp::extension::{ClientId, Extension, MailParameter};
use lettre::transport::smtp::{Error, commands};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// Past this a firewall may have dropped the connection without a word.
const MAX_IDLE: Duration = Duration::from_secs(30);

pub struct Sessions {
    server: Server,
    tls: Option<TlsParameters>,
    /// Never more than there have been sends at once.
    idle: Mutex<Vec<(AsyncSmtpConnection, Instant)>>,
}

impl Sessions {
    pub fn new(server: Server) -> Result<Self, String> {
        let tls = (server.security != Security::Plain).then(|| TlsParameters::new(server.host.clone()));
        let tls = tls.transpose().map_err(|error| format!("could not set up TLS: {error}"))?;
        Ok(Self { server, tls, idle: Mutex::default() })
    }

    pub async fn send(&self, mail: &Mail) -> Result<(), Refusal> {
        let mut connection = self.begin(mail).await?;
        let recipient = connection.command(commands::Rcpt::new(mail.to.clone(), Vec::new())).await;
        if let Err(error) = recipient {
            if error.status().is_some() && connection.command(commands::Rset).await.is_ok() {
                self.idle().push((connection, Instant::now()));
            }
            return Err(Step::Recipient.failed(error));
        }
        let content = |error| Step::Content.failed(error);
        Step::Content.expect(3, connection.command(commands::Data).await.map_err(content)?)?;
        Step::Content.expect(2, connection.message(&mail.content).await.map_err(content)?)?;
        self.idle().push((connection, Instant::now()));
        Ok(())
    }

    /// A connection that has accepted the sender. That also shows whether a kept one is still alive.
    async fn begin(&self, mail: &Mail) -> Result<AsyncSmtpConnection, Refusal> {
        if let Some(mut connection) = self.take_idle()
            && name_sender(&mut connection, mail).await.is_ok()
        {
            return Ok(connection);
        }
        let mut connection = self.open().await.map_err(|error| Step::Connect.failed(error))?;
        name_sender(&mut connection, mail).await?;
        Ok(connection)
    }

    async fn open(&self) -> Result<AsyncSmtpConnection, Error> {
        let Server { host, port, security, login } = &self.server;
        let tls_for = |wanted| self.tls.clone().filter(|_| *security == wanted);
        let (address, name) = ((host.as_str(), *port), ClientId::default());
        let mut connection =
            AsyncSmtpConnection::connect_tokio1(address, None, &name, tls_for(Security::Tls), None).await?;
        if let Some(tls) = tls_for(Security::StartTls) {
            connection.starttls(tls, &name).await?;
        }
        if let Some((user, password)) = login {
            connection.auth(DEFAULT_MECHANISMS, &Credentials::new(user.clone(), password.clone())).await?;
        }
        Ok(connection)
    }

    fn take_idle(&self) -> Option<AsyncSmtpConnection> {
        let mut idle = self.idle();
        idle.retain(|(_, since)| since.elapsed() < MAX_IDLE);
        idle.pop().map(|(connection, _)| connection)
    }

    fn idle(&self) -> MutexGuard<'_, Vec<(AsyncSmtpConnection, Instant)>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

async fn name_sender(connection: &mut AsyncSmtpConnection, mail: &Mail) -> Result<(), Refusal> {
    // Everything but an address is encoded, so only an address can need more than ASCII.
    let international = !mail.content.is_ascii();
    if international && !connection.server_info().supports_feature(Extension::SmtpUtfEight) {
        return Err(Refusal::ascii_only());
    }
    let parameters = Vec::from_iter(international.then_some(MailParameter::SmtpUtfEight));
    let command = commands::Mail::new(Some(mail.from.clone()), parameters);
    connection.command(command).await.map(drop).map_err(|error| Step::Sender.failed(error))
}
