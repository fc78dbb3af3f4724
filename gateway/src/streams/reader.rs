//! Catches streams up, many to a statement, so that an announcement to everyone costs a few dozen.

use std::sync::Arc;
use std::time::Instant;

use tokio_postgres::Row;
use tokio_postgres::types::{ToSql, Type};

use super::events::News;
use crate::auth::Caller;
use crate::db::{Batcher, Database, Param};
use crate::error::{Error, Result};
use crate::metrics::Metrics;

const BATCH_SIZE: usize = 128;

pub struct Read {
    pub caller: Arc<Caller>,
    pub cursor: Option<String>,
    /// Whether to fetch `inbox_version` too, which costs a scan of the inbox.
    pub with_version: bool,
}

pub struct Reader(Batcher<Read>);

impl Reader {
    pub fn start(db: Database, concurrency: usize, metrics: Arc<Metrics>) -> Self {
        Self(Batcher::start(concurrency, BATCH_SIZE, move |reads| {
            let (db, metrics) = (db.clone(), metrics.clone());
            async move {
                let began = Instant::now();
                let rows = catch_up(&db, &reads).await;
                metrics.stream_batch_seconds.observe(began.elapsed().as_secs_f64());
                metrics.stream_reads.inc_by(reads.len() as u64);
                rows
            }
        }))
    }

    pub async fn read(&self, read: Read) -> Result<News> {
        news(&self.0.ask(read).await?)
    }
}

/// For input that the database hasn't accepted yet, and that could fail a whole batch.
pub async fn read_alone(db: &Database, read: Read) -> Result<News> {
    news(&catch_up(db, &[read]).await?[0])
}

/// One row for each read, in order.
async fn catch_up(db: &Database, reads: &[Read]) -> Result<Vec<Row>> {
    let params = vec![
        column(reads, Type::TEXT_ARRAY, |read| read.caller.recipient.clone()),
        column(reads, Type::TEXT_ARRAY, |read| read.caller.tenant.clone()),
        column(reads, Type::TEXT_ARRAY, |read| read.caller.app.clone()),
        column(reads, Type::TEXT_ARRAY, |read| read.cursor.clone()),
        column(reads, Type::BOOL_ARRAY, |read| read.with_version),
    ];
    db.query(include_str!("catch_up.sql"), params).await
}

fn column<T: ToSql + Send + Sync + 'static>(reads: &[Read], ty: Type, field: impl Fn(&Read) -> T) -> Param {
    (Box::new(reads.iter().map(field).collect::<Vec<_>>()), ty)
}

fn news(row: &Row) -> Result<News> {
    let news = serde_json::from_str(row.get(0)).map_err(|error| Error::internal(&error))?;
    Ok(News { version: row.get(1), ..news })
}
