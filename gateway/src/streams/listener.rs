//! The gateway's one LISTEN connection.
//!
//! LISTEN succeeds through a transaction pooler and then hears nothing, and a dead link is just as quiet. So
//! the connection must first hear a probe sent from another one, and afterwards keep answering pings. Streams
//! poll whenever it isn't known to work.

use std::convert::Infallible;
use std::future::poll_fn;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Notify;
use tokio::time::{sleep, timeout};
use tokio_postgres::{AsyncMessage, Client};
use uuid::Uuid;

use super::hub::Hub;
use crate::db::{CONNECT_TIMEOUT, Database, Endpoint};
use crate::error::with_causes;

const CHANNEL: &str = "easy_ping";
const PING_INTERVAL: Duration = Duration::from_secs(5);
const ANSWER_TIMEOUT: Duration = Duration::from_secs(5);
const RECONNECT_DELAY: Duration = Duration::from_secs(1);
const DEAF_RETRY_DELAY: Duration = Duration::from_secs(60);

#[derive(PartialEq)]
enum Fault {
    Deaf,
    Lost(String),
}

impl From<tokio_postgres::Error> for Fault {
    fn from(error: tokio_postgres::Error) -> Self {
        Self::Lost(with_causes(&error))
    }
}

pub async fn run(endpoint: Endpoint, db: Database, hub: Arc<Hub>) {
    let mut logged = None;
    loop {
        let Err(fault) = listen(&endpoint, &db, &hub).await;
        if hub.listening() {
            db.drop_idle_connections();
            hub.set_listening(false);
            logged = None;
        }
        let (cause, delay) = match &fault {
            Fault::Deaf => (
                "LISTEN hears nothing, as through a transaction pooler; set --direct-database-url to go past it",
                DEAF_RETRY_DELAY,
            ),
            Fault::Lost(cause) => (cause.as_str(), RECONNECT_DELAY),
        };
        if logged.as_ref() != Some(&fault) {
            tracing::warn!("polling for changes: {cause}");
        }
        logged = Some(fault);
        sleep(delay).await;
    }
}

async fn listen(endpoint: &Endpoint, db: &Database, hub: &Hub) -> Result<Infallible, Fault> {
    let (client, mut connection) =
        within(CONNECT_TIMEOUT, endpoint.config.connect(endpoint.tls.clone())).await?;
    let probe_heard = Notify::new();

    let relay = async {
        while let Some(message) = poll_fn(|context| connection.poll_message(context)).await {
            match message? {
                AsyncMessage::Notification(sent) if sent.channel() == CHANNEL => hub.wake(sent.payload()),
                AsyncMessage::Notification(_) => probe_heard.notify_one(),
                _ => {}
            }
        }
        Err(Fault::Lost("the connection closed".into()))
    };
    let supervise = async {
        probe(&client, db, &probe_heard).await?;
        // Only now, or a pooler's server connection would be left receiving every wake-up.
        within(ANSWER_TIMEOUT, client.batch_execute(&format!("listen {CHANNEL}"))).await?;
        hub.set_listening(true);
        tracing::info!("hearing wake-ups");
        loop {
            sleep(PING_INTERVAL).await;
            within(ANSWER_TIMEOUT, client.check_connection()).await?;
        }
    };
    tokio::select! {
        fault = relay => fault,
        fault = supervise => fault,
    }
}

async fn probe(client: &Client, db: &Database, heard: &Notify) -> Result<(), Fault> {
    let channel = format!("{CHANNEL}_probe_{}", Uuid::now_v7().simple());
    within(ANSWER_TIMEOUT, client.batch_execute(&format!("listen {channel}"))).await?;
    db.query(format!("notify {channel}"), Vec::new()).await.map_err(|error| Fault::Lost(error.error))?;
    timeout(ANSWER_TIMEOUT, heard.notified()).await.map_err(|_| Fault::Deaf)
}

async fn within<T>(
    limit: Duration,
    request: impl Future<Output = Result<T, tokio_postgres::Error>>,
) -> Result<T, Fault> {
    Ok(timeout(limit, request).await.map_err(|_| Fault::Lost("the database does not answer".into()))??)
}
