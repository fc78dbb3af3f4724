//! The connection pool.
//!
//! Each statement is one unnamed, self-contained round trip, and no session state is set, so the pool works
//! through PgBouncer in transaction mode.

mod batch;
mod call;
mod endpoint;
mod failure;

use std::sync::Arc;
use std::time::Duration;

use deadpool_postgres::{Manager, Object, Pool, PoolError, Runtime};
use tokio::sync::Semaphore;
use tokio::time::timeout;
use tokio_postgres::Row;
use tokio_postgres::types::{ToSql, Type};
use tokio_postgres_rustls::MakeRustlsConnect;

pub use self::batch::Batcher;
pub use self::call::Call;
pub use self::endpoint::Endpoint;
use crate::error::{Error, Result, StartError, with_causes};

pub const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const POOL_WAIT: Duration = Duration::from_secs(10);
const QUERY_TIMEOUT: Duration = Duration::from_secs(15);

pub type Param = (Box<dyn ToSql + Send + Sync>, Type);

#[derive(Clone)]
pub struct Database {
    pool: Pool,
    tls: MakeRustlsConnect,
    /// How many of the pool's connections this handle and its clones may hold.
    share: Arc<Semaphore>,
}

impl Database {
    /// Fails on a mistake in the set-up. A server that is merely down is waited for.
    pub async fn open(url: &str, pool_size: usize) -> std::result::Result<Self, StartError> {
        let Endpoint { config, tls } =
            Endpoint::parse(url).map_err(|error| format!("--database-url: {error}"))?;
        let pool = Pool::builder(Manager::new(config, tls.clone()))
            .max_size(pool_size)
            .runtime(Runtime::Tokio1)
            .create_timeout(Some(CONNECT_TIMEOUT))
            .wait_timeout(Some(POOL_WAIT))
            .build()?;

        match pool.get().await {
            Ok(client) => {
                client.batch_execute("select notify.wake_key(recipient => 'anyone')").await.map_err(|error| {
                    format!(
                        "can't use easy_ping in this database: {}\nhint: run CREATE EXTENSION easy_ping, then \
                         notify.grant_access('<role>', 'gateway') for the role in --database-url",
                        with_causes(&error)
                    )
                })?;
            }
            Err(PoolError::Backend(error)) if failure::is_refusal(&error) => {
                return Err(format!("can't connect to the database: {}", with_causes(&error)).into());
            }
            Err(error) => tracing::warn!("answering 503 until the database can be reached: {error}"),
        }
        Ok(Self { pool, tls, share: Arc::new(Semaphore::new(Semaphore::MAX_PERMITS)) })
    }

    /// A handle whose callers, however many, leave the rest of the pool to others.
    pub fn limited_to(&self, connections: usize) -> Self {
        Self { share: Arc::new(Semaphore::new(connections)), ..self.clone() }
    }

    pub async fn query(&self, sql: impl Into<String>, params: Vec<Param>) -> Result<Vec<Row>> {
        let turn = timeout(POOL_WAIT, self.share.clone().acquire_owned()).await;
        let turn = turn.map_err(|_| failure::unavailable())?;
        let client = self.pool.get().await.map_err(|_| failure::unavailable())?;
        // In a task of its own, or a caller who hangs up would return a busy connection to the pool.
        let run = self.clone().run(client, sql.into(), params);
        let task = tokio::spawn(async move {
            let _turn = turn;
            run.await
        });
        task.await.map_err(|error| Error::internal(&error))?
    }

    async fn run(self, client: Object, sql: String, params: Vec<Param>) -> Result<Vec<Row>> {
        let params: Vec<_> =
            params.iter().map(|(value, ty)| (&**value as &(dyn ToSql + Sync), ty.clone())).collect();
        if let Ok(outcome) = timeout(QUERY_TIMEOUT, client.query_typed(&sql, &params)).await {
            return outcome.map_err(failure::explain);
        }
        tracing::warn!("the database did not answer within {QUERY_TIMEOUT:?}");
        let cancel = Object::take(client).cancel_token();
        self.drop_idle_connections();
        tokio::spawn(async move { timeout(CONNECT_TIMEOUT, cancel.cancel_query(self.tls)).await });
        Err(failure::unavailable())
    }

    /// When one connection has gone silent the others probably have too, and each would cost a timeout.
    pub fn drop_idle_connections(&self) {
        self.pool.retain(|_, _| false);
    }
}
