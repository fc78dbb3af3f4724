//! The worker's loop: record replies, take a step, send, wake listeners, sleep.
//!
//! Each part is a short transaction of its own, and none is open during a network call.

mod leaving;
mod watch;

use super::chores::Chores;
use super::false_starts::FalseStarts;
use super::link::Link;
use super::logging::{Complaints, Log};
use super::seat::Seat;
use super::sender::Sender;
use super::wake_ups::{self, WakeUps};
use crate::catalog::installation;
use crate::delivery::{Engine, Reply};
use crate::model::{Code, Error, Result, Time};
use crate::pg::shared::{Farewell, News};
use crate::pg::{self, process};
use crate::sources;
use std::ffi::CStr;
use std::time::{Duration, Instant};
use uuid::Uuid;

/// How often to see whether someone is waiting to drop, rename or copy the database.
const WATCH: Duration = Duration::from_secs(1);
/// How often to look for work that woke nobody.
const SURVEY: Duration = Duration::from_secs(5);
/// How long a busy worker keeps its seat once another database wants one.
const TURN: Duration = Duration::from_secs(2);
/// Under load, the worker lets this much gather before it looks again.
const GATHER_COMMITS: Duration = Duration::from_millis(3);
/// Commits this close together are load, though each be seen alone.
const CLOSE: Duration = Duration::from_micros(200);
const GATHER_REPLIES: Duration = Duration::from_millis(10);

/// Whatever the database's own defaults are. It gives way at once to anyone who holds a lock.
const SETTINGS: &[(&CStr, &CStr)] = &[
    (c"default_transaction_isolation", c"read committed"),
    (c"default_transaction_read_only", c"off"),
    (c"lock_timeout", c"100ms"),
    (c"client_min_messages", c"error"),
];

struct Worker {
    link: Link,
    engine: Engine,
    sender: Sender,
    wake_ups: WakeUps,
    chores: Chores,
    false_starts: FalseStarts,
    complaints: Complaints,
    news: News,
    replies: Vec<Reply>,
    /// The last round found nothing to do.
    idle: bool,
    started: Instant,
    watched: Instant,
    surveyed: Instant,
    /// When an inbox last changed.
    heard: Instant,
}

enum Next {
    Continue { busy: bool, crowded: bool },
    Leave(Farewell),
}

pub fn main(seat: usize) {
    let Some(seat) = Seat::take(seat) else { return };
    process::connect(Some(seat.database), SETTINGS);
    seat.listen();
    let log = Log::start();
    let mut worker = Worker::new(seat.after_crash);
    let farewell = loop {
        let asked_to_leave = seat.collect(&mut worker.news);
        let next =
            worker.round(asked_to_leave).unwrap_or_else(|error| worker.recover_from(&error, asked_to_leave));
        log.flush();
        match next {
            Next::Leave(farewell) => break farewell,
            // Waiting for a lock or a synchronous standby resets the latch, and news sets it only once.
            Next::Continue { busy, crowded } => worker.rest(busy || seat.has_news(), crowded),
        }
    };
    worker.false_starts.forgive(&mut worker.link).ok();
    worker.news.inboxes.merge(&worker.wake_ups.deferred);
    seat.leave(farewell, &worker.news);
}

impl Worker {
    fn new(after_crash: bool) -> Self {
        let now = Instant::now();
        Self {
            link: Link::default(),
            engine: Engine::new(sources::closed),
            sender: Sender::new()
                .unwrap_or_else(|error| pgrx::error!("easy_ping: can't set up its sender: {error}")),
            wake_ups: WakeUps::new(),
            chores: Chores::new(),
            false_starts: FalseStarts::new(after_crash),
            complaints: Complaints::default(),
            news: News { look_around: true, prepared: true, ..News::default() },
            replies: Vec::new(),
            idle: false,
            started: now,
            watched: now,
            surveyed: now,
            heard: now,
        }
    }

    fn round(&mut self, asked_to_leave: bool) -> Result<Next> {
        if let Some(farewell) = self.watch()? {
            return Ok(Next::Leave(farewell));
        }
        let changed = self.news.inboxes.items().len();
        let close = changed > 0 && std::mem::replace(&mut self.heard, Instant::now()).elapsed() < CLOSE;
        self.record()?;
        // A bell should not wait for a long step, nor a single message for the bell.
        if self.engine.has_backlog() || self.news.fan_out {
            self.notify()?;
        }
        if asked_to_leave && !self.idle && self.started.elapsed() > TURN {
            self.notify()?;
            return Ok(self.wind_down());
        }
        let (handled, singles) = self.step()?;
        self.notify()?;
        let busy = handled > singles
            || self.link.sending
                && (self.engine.has_singles() || self.chores.run_due(&mut self.link, &mut self.complaints));
        self.idle = self.sender.is_idle() && !busy && handled == 0;
        if asked_to_leave && self.idle {
            return Ok(Next::Leave(Farewell::ReturnIn(self.absence()?)));
        }
        Ok(Next::Continue { busy, crowded: (close || changed.max(singles) >= 3) && !busy })
    }

    fn record(&mut self) -> Result<()> {
        self.sender.collect(&mut self.replies);
        if !self.replies.is_empty() {
            let locked = self.link.transaction(|now| Ok(self.engine.record(&self.replies, now)))?;
            self.sender.release(&mut self.replies, &locked);
        }
        Ok(())
    }

    /// Returns how much it handled, and how much of that was single calls.
    fn step(&mut self) -> Result<(usize, usize)> {
        if let Some(from) = self.news.outbox_from.take() {
            self.engine.published(Uuid::from_u128(from), std::mem::take(&mut self.news.fan_out));
        }
        self.wake_ups.next_alarm =
            self.news.alarm.take().into_iter().fold(self.wake_ups.next_alarm, Time::min);
        if self.wake_ups.next_alarm <= self.link.now() {
            self.link.transaction(|now| {
                self.wake_ups.hear_alarms(&mut self.news.inboxes, now);
                Ok(())
            })?;
        }
        if !self.link.sending || !self.engine.may_have_work(self.link.now()) {
            return Ok((0, 0));
        }
        let step = |now| Ok(installation::get().may_send().then(|| self.engine.step(&self.sender, now)));
        let progress = self.link.transaction(step)?.unwrap_or_default();
        for parcel in progress.parcels {
            self.sender.send(parcel).map_err(|error| {
                Error::new(Code::Concurrent, format!("can't start a thread: {error}"), "")
            })?;
        }
        Ok((progress.handled, progress.singles))
    }

    fn notify(&mut self) -> Result<()> {
        if !self.news.inboxes.is_empty() {
            pg::transaction::run(|| {
                wake_ups::notify(&self.news.inboxes);
                Ok(())
            })?;
            self.news.inboxes.clear();
        }
        Ok(())
    }

    /// How long until anything is due by the clock.
    fn until_due(&self) -> Duration {
        let (now, sending) = (self.link.now(), self.link.sending);
        let work = [self.engine.next_due(now), self.chores.next_due()].into_iter().filter(|_| sending);
        let due = work.fold(self.wake_ups.next_alarm, Time::min);
        let opening = self.sender.next_opening().filter(|_| sending && self.engine.has_backlog());
        let by_rate = opening.map_or(Duration::MAX, |at| at.duration_since(Instant::now()));
        (due - now).to_std().unwrap_or_default().min(by_rate)
    }

    fn rest(&mut self, busy: bool, crowded: bool) {
        if crowded {
            std::thread::sleep(GATHER_COMMITS);
        }
        let (pause, socket) = match () {
            () if busy || self.news.look_around => (Duration::ZERO, None),
            () if self.sender.is_streaming() || !self.replies.is_empty() => (GATHER_REPLIES, None),
            () => (
                WATCH.saturating_sub(self.watched.elapsed()),
                (!self.sender.is_idle()).then_some(self.sender.socket()),
            ),
        };
        let due = self.until_due().max(Duration::from_millis(1));
        self.news.look_around |= process::sleep(pause.min(due), socket);
    }
}
