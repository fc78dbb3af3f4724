//! Catches streams up, many to a statement.
//!
//! A batch is whatever has queued when a reader comes free. A lone wake-up therefore waits for nothing, and an
//! announcement to everyone costs a few dozen statements.

use std::sync::Arc;
use std::time::Instant;

use tokio::sync::{Mutex, mpsc, oneshot};
use tokio_postgres::Row;
use tokio_postgres::types::{ToSql, Type};

use super::events::News;
use crate::auth::Caller;
use crate::db::{Database, Param};
use crate::error::{Error, Result};
use crate::metrics::Metrics;

const BATCH_SIZE: usize = 128;

pub struct Read {
    pub caller: Arc<Caller>,
    pub cursor: Option<String>,
    /// Whether to fetch `inbox_version` too, which costs a scan of the inbox.
    pub with_version: bool,
}

type Job = (Read, oneshot::Sender<Result<Row>>);

/// The queue needs no bound, as each stream waits for its answer.
pub struct Reader(mpsc::UnboundedSender<Job>);

impl Reader {
    pub fn start(db: Database, concurrency: usize, metrics: Arc<Metrics>) -> Self {
        let (sender, queue) = mpsc::unbounded_channel();
        let queue = Arc::new(Mutex::new(queue));
        for _ in 0..concurrency {
            tokio::spawn(work(db.clone(), queue.clone(), metrics.clone()));
        }
        Self(sender)
    }

    pub async fn read(&self, read: Read) -> Result<News> {
        let (reply, answer) = oneshot::channel();
        self.0.send((read, reply)).map_err(|error| Error::internal(&error))?;
        news(&answer.await.map_err(|error| Error::internal(&error))??)
    }
}

/// For input that the database hasn't accepted yet, and that could fail a whole batch.
pub async fn read_alone(db: &Database, read: Read) -> Result<News> {
    news(&catch_up(db, &[read]).await?[0])
}

async fn work(db: Database, queue: Arc<Mutex<mpsc::UnboundedReceiver<Job>>>, metrics: Arc<Metrics>) {
    let mut jobs = Vec::new();
    while queue.lock().await.recv_many(&mut jobs, BATCH_SIZE).await > 0 {
        let (reads, replies): (Vec<_>, Vec<_>) = jobs.drain(..).unzip();
        let began = Instant::now();
        let outcome = catch_up(&db, &reads).await;
        metrics.stream_batch_seconds.observe(began.elapsed().as_secs_f64());
        metrics.stream_reads.inc_by(reads.len() as u64);
        // A stream that closed meanwhile no longer wants its answer.
        match outcome {
            Ok(rows) => replies.into_iter().zip(rows).for_each(|(reply, row)| drop(reply.send(Ok(row)))),
            Err(error) => replies.into_iter().for_each(|reply| drop(reply.send(Err(error.clone())))),
        }
    }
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
