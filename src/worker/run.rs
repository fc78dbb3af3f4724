//! The worker's loop: record replies, take a step, send, wake listeners, sleep.
//!
//! Each part is a short transaction of its own, and none is open during a network call.

use super::chores::Chores;
use super::logging::Log;
use super::seat::Seat;
use super::sender::Sender;
use super::wake_ups::{self, WakeUps};
use crate::catalog::installation::{self, Standing};
use crate::delivery::{Engine, Reply};
use crate::model::{Code, Error, Result, Time};
use crate::pg::shared::{Farewell, News};
use crate::pg::{self, process};
use crate::sources;
use chrono::TimeDelta;
use std::ffi::CStr;
use std::time::{Duration, Instant};
use uuid::Uuid;

/// How often to see whether someone is waiting to drop, rename or copy the database.
const WATCH: Duration = Duration::from_secs(1);
/// How often to look for work that woke nobody.
const SURVEY: Duration = Duration::from_secs(5);
/// How long a busy worker keeps its seat once another database wants one.
const TURN: Duration = Duration::from_secs(2);
/// The longest that a database goes without a visit.
const LONGEST_ABSENCE: Duration = Duration::from_secs(600);
/// A worker that lasts this long was not started straight into another crash.
const SETTLED: Duration = Duration::from_secs(10);
/// More deliveries than one step takes from the head of every queue.
const CAUTION: usize = 3000;
/// Under load, the worker lets this much gather before it looks again.
const GATHER_COMMITS: Duration = Duration::from_millis(3);
const GATHER_REPLIES: Duration = Duration::from_millis(10);

/// Whatever the database's own defaults are. It gives way at once to anyone who holds a lock.
const SETTINGS: &[(&CStr, &CStr)] = &[
    (c"default_transaction_isolation", c"read committed"),
    (c"default_transaction_read_only", c"off"),
    (c"lock_timeout", c"100ms"),
    (c"client_min_messages", c"error"),
];

struct Worker {
    engine: Engine,
    sender: Sender,
    wake_ups: WakeUps,
    chores: Chores,
    news: News,
    replies: Vec<Reply>,
    /// Whether it may change and send anything.
    sending: bool,
    /// How far the notification clock is from real time.
    clock_offset: TimeDelta,
    started: Instant,
    watched: Instant,
    surveyed: Instant,
    /// The last thing that was logged as a reason for not working, so that it is logged once.
    complaint: String,
    after_restart: AfterRestart,
}

#[derive(PartialEq)]
enum AfterRestart {
    Uncounted,
    Counted,
    Settled,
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
    let mut worker = Worker::new(seat.first_visit);
    let farewell = loop {
        let asked_to_leave = seat.collect(&mut worker.news);
        let next = worker.round(asked_to_leave);
        log.flush();
        match next {
            Ok(Next::Leave(farewell)) => break farewell,
            Ok(Next::Continue { busy, crowded }) => worker.rest(busy, crowded),
            Err(error) => worker.recover_from(&error),
        }
    };
    worker.settle().ok();
    worker.news.inboxes.merge(&worker.wake_ups.deferred);
    seat.leave(farewell, &worker.news);
}

impl Worker {
    fn new(first_visit: bool) -> Self {
        let (news, now) = (News { look_around: true, prepared: true, ..News::default() }, Instant::now());
        Self {
            engine: Engine::new(sources::closed),
            sender: Sender::new()
                .unwrap_or_else(|error| pgrx::error!("easy_ping: can't open a socket pair: {error}")),
            wake_ups: WakeUps::new(),
            chores: Chores::new(),
            news,
            replies: Vec::new(),
            sending: false,
            clock_offset: TimeDelta::zero(),
            started: now,
            watched: now,
            surveyed: now,
            complaint: String::new(),
            after_restart: if first_visit { AfterRestart::Uncounted } else { AfterRestart::Settled },
        }
    }

    fn round(&mut self, asked_to_leave: bool) -> Result<Next> {
        if self.news.look_around || self.news.prepared || self.watched.elapsed() >= WATCH {
            self.watched = Instant::now();
            process::flush_statistics();
            match pg::transaction::run(|| Ok((process::extension_exists(), process::database_is_wanted())))? {
                (false, _) => return Ok(self.leave_empty_handed()),
                (_, true) => return Ok(self.make_way()),
                _ => self.look_around()?,
            }
        }
        let changed = self.news.inboxes.items().len();
        self.record()?;
        // A bell should not wait for a long step, nor a single message for the bell.
        if self.engine.has_backlog() || self.news.fan_out {
            self.notify()?;
        }
        let winding_down = asked_to_leave && self.started.elapsed() > TURN;
        let (handled, singles) = if winding_down { (0, 0) } else { self.step()? };
        self.notify()?;
        let busy = handled > singles
            || self.sending && self.engine.has_singles() && !winding_down
            || !winding_down && self.chores()?;
        if asked_to_leave && self.sender.is_idle() && (winding_down || !busy && handled == 0) {
            return Ok(Next::Leave(Farewell::ReturnIn(if winding_down {
                Duration::ZERO
            } else {
                self.absence()
            })));
        }
        Ok(Next::Continue { busy, crowded: changed.max(singles) >= 3 && !busy })
    }

    /// Runs `body` in a transaction, with the notification clock's time.
    fn transaction<T>(&mut self, body: impl FnOnce(&mut Self, Time) -> Result<T>) -> Result<T> {
        pg::transaction::run(|| {
            pg::as_owner(|_| {
                let (installation, now) = (installation::get(), pg::clock::now());
                installation.check_version()?;
                self.clock_offset = now - pg::clock::real();
                self.news.look_around |= installation.may_send() && !self.sending;
                self.sending = installation.may_send();
                body(self, now)
            })
        })
    }

    fn now(&self) -> Time {
        pg::clock::real() + self.clock_offset
    }

    fn look_around(&mut self) -> Result<()> {
        if self.started.elapsed() > SETTLED {
            self.settle()?;
        }
        self.transaction(|worker, _| {
            pg::cache::catch_up_with_writers();
            let prepared = std::mem::take(&mut worker.news.prepared);
            if prepared {
                worker.wake_ups.deferred.merge(&worker.news.inboxes);
            }
            let told = std::mem::take(&mut worker.news.look_around);
            let committed = (prepared || worker.wake_ups.is_watching())
                && worker.wake_ups.watch_prepared(&mut worker.news.inboxes);
            if told || committed || worker.surveyed.elapsed() >= SURVEY {
                worker.survey(told, pg::clock::now());
            }
            Ok(())
        })
    }

    fn survey(&mut self, told: bool, now: Time) {
        self.surveyed = Instant::now();
        self.sending = installation::get().may_send();
        self.sender.close_unused();
        self.wake_ups.hear_alarms(&mut self.news.inboxes, self.sending, now);
        if told {
            self.chores.reminders.hasten();
        }
        if !self.sending {
            return self.complain(match installation::get().standing {
                Standing::Unused => "",
                Standing::Copy => "this database is a restored dump or a copy, so nothing is sent until notify.activate() is called",
                Standing::Active => "easy_ping.sending is off, so nothing is sent",
            });
        }
        if self.after_restart == AfterRestart::Uncounted {
            self.after_restart = AfterRestart::Counted;
            if pg::query_one::<i32>("update false_starts set count = count + 1 returning count", &[])
                > Some(1)
            {
                self.engine.caution = CAUTION;
            }
        }
        self.engine.survey(Some(&self.sender.held()), now);
    }

    fn settle(&mut self) -> Result<()> {
        if self.after_restart == AfterRestart::Counted {
            self.transaction(|_, _| Ok(pg::execute("update false_starts set count = 0", &[])))?;
            self.after_restart = AfterRestart::Settled;
        }
        Ok(())
    }

    fn record(&mut self) -> Result<()> {
        self.sender.collect(&mut self.replies);
        if !self.replies.is_empty() {
            let locked = self.transaction(|worker, now| Ok(worker.engine.record(&worker.replies, now)))?;
            self.sender.release(&mut self.replies, &locked);
        }
        Ok(())
    }

    /// Returns how much it handled, and how much of that was single calls.
    fn step(&mut self) -> Result<(usize, usize)> {
        if let Some(from) = self.news.outbox_from.take() {
            self.engine.published(Uuid::from_u128(from), std::mem::take(&mut self.news.fan_out));
        }
        if self.wake_ups.next_alarm <= self.now() {
            self.transaction(|worker, now| {
                worker.wake_ups.hear_alarms(&mut worker.news.inboxes, worker.sending, now);
                Ok(())
            })?;
        }
        if !self.sending || !self.engine.may_have_work(self.now()) {
            return Ok((0, 0));
        }
        let progress = self
            .transaction(|worker, now| Ok(worker.sending.then(|| worker.engine.step(&worker.sender, now))))?;
        let progress = progress.unwrap_or_default();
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

    /// True if any has more to do.
    fn chores(&mut self) -> Result<bool> {
        let mut more = false;
        for pick in [|chores: &mut Chores| &mut chores.reminders, |chores: &mut Chores| &mut chores.retention]
            as [fn(&mut Chores) -> &mut _; 2]
        {
            let now = self.now();
            if self.sending && pick(&mut self.chores).is_due(now) {
                if let Err(error) = self.transaction(|worker, now| pick(&mut worker.chores).run(now)) {
                    self.complain_of(&error);
                }
                let now = self.now();
                more |= pick(&mut self.chores).is_due(now);
            }
        }
        Ok(more)
    }

    /// How long until anything is due by the clock.
    fn until_due(&self) -> Duration {
        let now = self.now();
        let work =
            [self.engine.next_due(now), self.chores.reminders.due()].into_iter().filter(|_| self.sending);
        let due = work.fold(self.wake_ups.next_alarm, Time::min);
        let opening = self.sender.next_opening().filter(|_| self.sending && self.engine.has_backlog());
        let by_rate = opening.map_or(Duration::MAX, |at| at.duration_since(Instant::now()));
        (due - now).to_std().unwrap_or_default().min(by_rate)
    }

    fn absence(&self) -> Duration {
        let soon = self.wake_ups.is_watching() || self.sending && self.engine.has_fan_outs();
        self.until_due().min(if soon { SURVEY } else { LONGEST_ABSENCE })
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
                Some(self.sender.socket()).filter(|_| !self.sender.is_idle()),
            ),
        };
        let due = self.until_due().max(Duration::from_millis(1));
        self.news.look_around |= process::sleep(pause.min(due), socket);
    }

    fn leave_empty_handed(&mut self) -> Next {
        self.news.clear();
        self.after_restart = AfterRestart::Settled;
        Next::Leave(Farewell::NoExtension)
    }

    /// Postgres waits five seconds for us to go. What is still on its way after two is sent again later.
    fn make_way(&mut self) -> Next {
        let deadline = Instant::now() + Duration::from_secs(2);
        while !self.sender.is_idle() && Instant::now() < deadline && self.record().is_ok() {
            process::sleep(GATHER_REPLIES, None);
        }
        let unfinished = !self.sender.is_idle() || self.engine.may_have_work(self.now());
        (self.news.look_around, self.news.prepared) = (false, false);
        Next::Leave(Farewell::ReturnIn(if unfinished { WATCH } else { self.absence().clamp(WATCH, SURVEY) }))
    }

    /// What the engine remembered was rolled back. Unless a lock was to blame, some row may be.
    fn recover_from(&mut self, error: &Error) {
        let extension_went = pg::transaction::run(|| Ok(process::extension_exists())) == Ok(false);
        let caution = if error.code == Code::Concurrent { self.engine.caution } else { CAUTION };
        self.engine = Engine::new(sources::closed);
        self.engine.caution = caution;
        self.news.look_around = true;
        if !extension_went {
            self.complain_of(error);
            process::sleep(Duration::ZERO, None);
            std::thread::sleep(if error.code == Code::WrongState { WATCH } else { WATCH / 5 });
        }
    }

    fn complain_of(&mut self, error: &Error) {
        if error.code != Code::Concurrent {
            self.complain(&format!("{} ({})", error.message, error.hint));
        }
    }

    fn complain(&mut self, reason: &str) {
        if !reason.is_empty() && self.complaint != reason {
            tracing::warn!("{reason}");
            self.complaint = reason.into();
        }
    }
}
