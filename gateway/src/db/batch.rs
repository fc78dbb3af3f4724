//! Answers many questions with one statement.
//!
//! A batch is whatever has queued when a worker comes free, so a lone question waits for nothing.

use std::sync::Arc;

use tokio::sync::{Mutex, mpsc, oneshot};
use tokio_postgres::Row;

use crate::error::{Error, Result};

type Job<Question> = (Question, oneshot::Sender<Result<Row>>);

pub struct Batcher<Question>(mpsc::Sender<Job<Question>>);

impl<Question: Send + Sync + 'static> Batcher<Question> {
    /// `answer` gives one row for each question, in order.
    pub fn start<Answers: Future<Output = Result<Vec<Row>>> + Send>(
        workers: usize,
        batch_size: usize,
        answer: impl Fn(Vec<Question>) -> Answers + Clone + Send + 'static,
    ) -> Self {
        let (sender, queue) = mpsc::channel::<Job<Question>>(workers * batch_size);
        let queue = Arc::new(Mutex::new(queue));
        for _ in 0..workers {
            let (queue, answer, mut jobs) = (queue.clone(), answer.clone(), Vec::new());
            tokio::spawn(async move {
                while queue.lock().await.recv_many(&mut jobs, batch_size).await > 0 {
                    let (questions, replies): (Vec<_>, Vec<_>) = jobs.drain(..).unzip();
                    let answers = answer(questions);
                    let answers = match answers.await {
                        Ok(rows) => rows.into_iter().map(Ok).collect(),
                        Err(error) => vec![Err(error); replies.len()],
                    };
                    // A caller who left meanwhile no longer wants an answer.
                    replies.into_iter().zip(answers).for_each(|(reply, row)| drop(reply.send(row)));
                }
            });
        }
        Self(sender)
    }

    pub async fn ask(&self, question: Question) -> Result<Row> {
        let (reply, answer) = oneshot::channel();
        self.0.send((question, reply)).await.map_err(|error| Error::internal(&error))?;
        answer.await.map_err(|error| Error::internal(&error))?
    }
}
