//! One provider's requests, and the tasks that send them: one for each connection.

use crate::catalog::providers::Configured;
use crate::delivery::{Reply, Request};
use chrono::TimeDelta;
use easy_ping_providers::{Outcome, Provider, Transport};
use futures_util::FutureExt;
use std::collections::VecDeque;
use std::io::Write;
use std::os::unix::net::UnixStream;
use std::panic::AssertUnwindSafe;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use tokio::sync::OnceCell;
use uuid::Uuid;

/// A request that has waited this long past its turn goes back, to be checked against the rules again.
const STALE: Duration = Duration::from_secs(2);

/// Holds no more than the requests that were sent out.
pub struct Mailbox {
    replies: Mutex<Vec<Reply>>,
    ringer: UnixStream,
}

impl Mailbox {
    pub fn new(ringer: UnixStream) -> Arc<Self> {
        Arc::new(Self { replies: Mutex::default(), ringer })
    }

    /// So that the sending thread never allocates with the lock held: if that failed, it would keep the lock.
    pub fn make_room(&self, requests: usize) {
        lock(&self.replies).reserve(requests);
    }

    pub fn take(&self) -> Vec<Reply> {
        lock(&self.replies).drain(..).collect()
    }

    fn put(&self, reply: Reply) {
        let mut replies = lock(&self.replies);
        replies.push(reply);
        if replies.len() == 1 {
            // A full socket is already readable.
            (&self.ringer).write_all(&[0]).ok();
        }
    }
}

pub struct Queue {
    id: Uuid,
    edition: Uuid,
    provider: Arc<Provider>,
    transport: OnceCell<Transport>,
    mailbox: Arc<Mailbox>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// Each with the time when it may leave.
    express: VecDeque<(Instant, Request)>,
    bulk: VecDeque<(Instant, Request)>,
    tasks: usize,
    /// Replies that say stop, which the worker has yet to act on. Nothing leaves meanwhile.
    halts: usize,
    halted_at: Option<Instant>,
}

impl Queue {
    pub fn new(configured: &Configured, mailbox: Arc<Mailbox>) -> Arc<Self> {
        let (id, edition, provider) = (configured.id, configured.edition, configured.provider.clone());
        Arc::new(Self { id, edition, provider, transport: OnceCell::new(), mailbox, state: Mutex::default() })
    }

    pub fn express_waiting(&self) -> usize {
        lock(&self.state).express.len()
    }

    /// Call it inside the runtime.
    pub fn push(self: &Arc<Self>, jobs: Vec<(Instant, Request)>, bulk: bool, connections: usize) {
        let mut state = lock(&self.state);
        let more = jobs.len().min(connections - state.tasks);
        state.tasks += more;
        if bulk { &mut state.bulk } else { &mut state.express }.extend(jobs);
        drop(state);
        (0..more).for_each(|_| drop(tokio::spawn(self.clone().work())));
    }

    pub fn acknowledge(&self, outcomes: &[Outcome]) {
        if says_stop(outcomes) {
            // A queue that was closed and opened again did not see this reply.
            let mut state = lock(&self.state);
            state.halts = state.halts.saturating_sub(1);
        }
    }

    fn next(&self) -> Option<(Instant, Request)> {
        let mut state = lock(&self.state);
        let next = state.express.pop_front().or_else(|| state.bulk.pop_front());
        state.tasks -= usize::from(next.is_none());
        next
    }

    async fn work(self: Arc<Self>) {
        while let Some((turn, mut request)) = self.next() {
            let taken_at = Instant::now();
            if turn > taken_at {
                tokio::time::sleep_until(turn.into()).await;
            }
            let started = Instant::now();
            let outcomes = match self.is_halted(turn.min(taken_at)) || started > turn + STALE {
                true => Vec::new(),
                false => self.send(&mut request).await,
            };
            if says_stop(&outcomes) {
                let mut state = lock(&self.state);
                (state.halts, state.halted_at) = (state.halts + 1, Some(Instant::now()));
            }
            let duration = TimeDelta::from_std(started.elapsed()).unwrap_or_default();
            self.mailbox.put(Reply { provider: self.id, edition: self.edition, request, outcomes, duration });
        }
    }

    fn is_halted(&self, waiting_since: Instant) -> bool {
        let state = lock(&self.state);
        state.halts > 0 || state.halted_at.is_some_and(|at| at > waiting_since)
    }

    async fn send(&self, request: &mut Request) -> Vec<Outcome> {
        let sealed =
            request.envelopes.iter_mut().map(|envelope| std::mem::take(&mut envelope.sealed.message));
        let messages: Vec<_> = sealed.collect();
        let attempt = async {
            match self.transport.get_or_try_init(|| async { self.provider.connect() }).await {
                Ok(transport) => transport.send(&messages).await,
                Err(fault) => vec![Outcome::ProviderFault(fault); messages.len()],
            }
        };
        let outcomes = AssertUnwindSafe(attempt).catch_unwind().await;
        let outcomes =
            outcomes.unwrap_or_else(|_| vec![Outcome::Retry("the sender panicked".into()); messages.len()]);
        for (envelope, message) in request.envelopes.iter_mut().zip(messages) {
            envelope.sealed.message = message;
        }
        outcomes
    }
}

fn says_stop(outcomes: &[Outcome]) -> bool {
    outcomes.iter().any(|outcome| matches!(outcome, Outcome::Throttled(..) | Outcome::ProviderFault(_)))
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
