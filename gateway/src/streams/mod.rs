//! Event streams.
//!
//! The `listener` hears wake-ups and rings the streams concerned through the `hub`. A `stream` that was rung
//! asks the `reader`, which catches many up in one statement, and writes the answer as `events`.

mod events;
mod hub;
mod listener;
mod reader;
mod stream;

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use futures_util::StreamExt;
use futures_util::stream::{iter, unfold};

pub use self::events::Counts;
use self::hub::Hub;
use self::reader::Reader;
use self::stream::Stream;
use crate::auth::Caller;
use crate::config::Config;
use crate::db::{Database, Endpoint};
use crate::error::{Result, StartError};
use crate::metrics::Metrics;

pub struct Streams {
    db: Database,
    hub: Arc<Hub>,
    reader: Reader,
    poll_interval: Duration,
}

impl Streams {
    pub fn start(
        config: &Config,
        db: Database,
        metrics: Arc<Metrics>,
    ) -> std::result::Result<Arc<Self>, StartError> {
        let url = config.direct_database_url.as_ref().unwrap_or(&config.database_url);
        let endpoint = Endpoint::parse(url).map_err(|error| format!("--direct-database-url: {error}"))?;
        let hub = Arc::new(Hub::new(capacity(config)?, config.max_recipient_streams.get(), metrics.clone()));
        tokio::spawn(listener::run(endpoint, db.clone(), hub.clone()));
        // Half of the pool stays free for requests while an announcement goes out.
        let reader = Reader::start(db.clone(), config.pool_size.get().div_ceil(2), metrics);
        Ok(Arc::new(Self { db, hub, reader, poll_interval: config.poll_interval }))
    }

    /// The stream's starting point is fixed by the time that this returns.
    pub async fn open(self: &Arc<Self>, caller: Caller, last_event_id: Option<&str>) -> Result<Body> {
        let (stream, opening) = Stream::open(self.clone(), caller, last_event_id).await?;
        let rest = unfold(stream, |mut stream| async move { Some((stream.next().await?, stream)) });
        Ok(Body::from_stream(iter([opening]).chain(rest).map(Ok::<_, Infallible>)))
    }

    pub fn listening(&self) -> bool {
        self.hub.listening()
    }

    /// Ends every stream. Clients reconnect elsewhere and catch up.
    pub fn close(&self) {
        self.hub.close();
    }
}

/// Streams leave a tenth of the process's sockets to other requests and to the database.
fn capacity(config: &Config) -> std::io::Result<usize> {
    let files = rlimit::increase_nofile_limit(u64::MAX)?;
    let room = usize::try_from(files - files / 10).unwrap_or(usize::MAX);
    if room < config.max_streams.get() {
        tracing::info!("the limit of {files} open files leaves room for {room} streams");
    }
    Ok(room.min(config.max_streams.get()))
}
