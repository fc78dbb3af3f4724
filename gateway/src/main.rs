//! The HTTP face of easy_ping. It names the caller, calls the SQL API and relays the answer; it keeps no
//! state and no inbox logic, so any number of gateways can serve one database.

mod auth;
mod config;
mod db;
mod error;
mod http;
mod metrics;
mod server;
mod streams;

use std::process::ExitCode;
use std::sync::Arc;

use clap::Parser;
use tokio::signal::unix::{SignalKind, signal};

use crate::auth::Authenticator;
use crate::config::Config;
use crate::db::Database;
use crate::error::StartError;
use crate::http::{Gateway, RateLimiter};
use crate::metrics::Metrics;
use crate::streams::Streams;

#[tokio::main]
async fn main() -> ExitCode {
    let config = Config::parse();
    tracing_subscriber::fmt().with_writer(std::io::stderr).with_target(false).init();
    match run(config).await {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

async fn run(config: Config) -> Result<(), StartError> {
    let metrics = Arc::new(Metrics::new());
    let db = Database::open(&config.database_url, config.pool_size.get()).await?;
    let gateway = Arc::new(Gateway {
        auth: Authenticator::new(&config.jwt, db.clone())?,
        streams: Streams::start(&config, db.clone(), metrics.clone())?,
        rate_limiter: RateLimiter::start(config.rate_limit),
        public_db: db.limited_to(config.pool_size.get().div_ceil(4)),
        db,
        metrics,
        config,
    });

    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    let stop = async {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
        tracing::info!("shutting down");
        gateway.streams.close();
    };
    server::serve(&gateway.config, http::router(gateway.clone()), stop).await
}
