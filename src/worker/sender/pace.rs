//! How much one provider's sender is given: enough to stay busy until the next step, and no more,
//! since what is sealed is no longer checked against the rules.

use crate::delivery::Room;
use easy_ping_providers::Provider;
use std::time::{Duration, Instant};

/// A sender is given what it finished in this long, on top of its connections.
const WINDOW: Duration = Duration::from_millis(50);
const MOST_QUEUED: usize = 3000;
/// Requests a window, which is 2,000 a second.
const STREAMING: usize = 100;
/// How far ahead a rate's turns are handed out.
const AHEAD: Duration = Duration::from_millis(200);
/// A sender that has just been given work has yet to show how fast it is.
const WARM_UP: Duration = Duration::from_millis(500);

pub struct Pace {
    gap: Option<Duration>,
    next_turn: Instant,
    outstanding: usize,
    busy_since: Instant,
    window_start: Instant,
    /// Finished in the last window, and in this one.
    finished: [usize; 2],
}

impl Pace {
    pub fn new(rate: Option<f64>) -> Self {
        let (gap, now) = (rate.map(|rate| Duration::from_secs_f64(1.0 / rate)), Instant::now());
        Self { gap, next_turn: now, outstanding: 0, busy_since: now, window_start: now, finished: [0, 0] }
    }

    /// Returns when the request may leave.
    pub fn start_one(&mut self) -> Instant {
        let now = Instant::now();
        if self.outstanding == 0 && self.window_start.elapsed() > WARM_UP {
            self.busy_since = now;
        }
        self.outstanding += 1;
        let turn = self.next_turn.max(now);
        self.next_turn = turn + self.gap.unwrap_or_default();
        turn
    }

    /// `messages` is zero for a request that never left.
    pub fn finish_one(&mut self, messages: usize) {
        self.outstanding -= 1;
        let elapsed = self.window_start.elapsed();
        if elapsed >= WINDOW {
            self.finished = [if elapsed < WINDOW * 2 { self.finished[1] } else { 0 }, 0];
            self.window_start = Instant::now();
        }
        self.finished[1] += usize::from(messages > 0);
    }

    fn recent(&self) -> usize {
        if self.window_start.elapsed() < WINDOW * 3 { self.finished[0].max(self.finished[1]) } else { 0 }
    }

    pub fn outstanding(&self) -> usize {
        self.outstanding
    }

    pub fn is_streaming(&self) -> bool {
        self.outstanding > 0 && self.recent() >= STREAMING
    }

    pub fn has_rested(&self, time: Duration) -> bool {
        self.outstanding == 0 && self.next_turn.elapsed() > time
    }

    pub fn next_opening(&self) -> Option<Instant> {
        self.next_turn.checked_sub(AHEAD).filter(|opening| *opening > Instant::now())
    }

    pub fn room(&self, provider: &Provider, express_waiting: usize) -> Room {
        let (now, queue) = (Instant::now(), self.recent().min(MOST_QUEUED / provider.batch_size));
        let turns = match (self.gap, (now + AHEAD).checked_duration_since(self.next_turn.max(now))) {
            (None, _) => usize::MAX,
            (Some(gap), Some(ahead)) => 1 + ahead.div_duration_f64(gap) as usize,
            (Some(_), None) => 0,
        };
        let bulk = (provider.concurrency + queue).saturating_sub(self.outstanding);
        let express = bulk.max(queue.saturating_sub(express_waiting));
        let warming_up = self.gap.is_none()
            && (self.outstanding == 0 && self.recent() == 0 || self.busy_since.elapsed() < WARM_UP);
        Room {
            express: express.min(turns) * provider.batch_size,
            bulk: bulk.min(turns) * provider.batch_size,
            idle: self.outstanding == 0,
            brisk: warming_up || self.recent() >= STREAMING / 2,
            running_dry: self.outstanding < provider.concurrency + queue / 2,
        }
    }
}
