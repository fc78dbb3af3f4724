//! Starts a worker for each database that has work. Past `easy_ping.max_workers` they take turns.

use crate::pg::shared::{self, Farewell, Latch, SEATS, Seat};
use crate::pg::{self, process};
use pgrx::bgworkers::{BackgroundWorkerStatus, DynamicBackgroundWorker};
use pgrx::pg_sys::{Datum, Oid};
use std::collections::HashMap;
use std::time::{Duration, Instant};

/// How often to look for new databases, which may be copies with work in them.
const RESCAN: Duration = Duration::from_secs(5);
/// How long a database waits for a seat before the workers are asked to make way.
const PATIENCE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(8);

struct Database {
    /// `None` while it has a worker, or has no use for one.
    due: Option<Instant>,
    inbox_changed: bool,
    after_crash: bool,
    /// Workers in a row that failed at once.
    failures: u32,
}

struct Launcher {
    databases: HashMap<Oid, Database>,
    /// A launcher that was restarted has none for the workers of the one before.
    handles: HashMap<usize, (DynamicBackgroundWorker, Instant)>,
    scanned_at: Instant,
}

pub fn main(_: usize) {
    process::connect(None, &[]);
    let restarted = shared::with(|shared| std::mem::replace(&mut shared.launcher, Latch::mine()).exists());
    let mut launcher =
        Launcher { databases: HashMap::new(), handles: HashMap::new(), scanned_at: Instant::now() };
    launcher.scan(true);
    for database in launcher.databases.values_mut() {
        (database.after_crash, database.inbox_changed) = (!restarted, restarted);
    }
    loop {
        launcher.clear_seats();
        launcher.hear_callers();
        let pause = launcher.fill_seats();
        let was_sending = pg::settings::SENDING.get();
        if process::sleep(pause, None) && pg::settings::SENDING.get() && !was_sending {
            launcher.visit_all();
        }
    }
}

impl Launcher {
    /// Only a start visits templates unasked: a visit would hold up the copying of one for nothing.
    fn scan(&mut self, templates_too: bool) {
        let Ok(found) = pg::transaction::run(|| Ok(process::databases())) else { return };
        let found: HashMap<_, _> = found.into_iter().collect();
        self.databases.retain(|oid, _| found.contains_key(oid));
        for (oid, template) in found {
            let due = (templates_too || !template).then(Instant::now);
            self.databases.entry(oid).or_insert(Database {
                due,
                inbox_changed: false,
                after_crash: false,
                failures: 0,
            });
        }
        self.scanned_at = Instant::now();
    }

    /// Those that have the extension and no worker, that is.
    fn visit_all(&mut self) {
        let waiting = self.databases.values_mut().filter_map(|database| database.due.as_mut());
        waiting.for_each(|due| *due = Instant::now().min(*due));
    }

    fn hear_callers(&mut self) {
        let callers = shared::with(|shared| std::mem::take(&mut shared.callers));
        if self.scanned_at.elapsed() >= RESCAN
            || callers.items().iter().any(|(oid, _)| !self.databases.contains_key(oid))
        {
            self.scan(false);
        }
        let everyone = self.databases.keys().filter(|_| callers.overflowed).map(|oid| (*oid, true));
        for (oid, inbox_changed) in Vec::from_iter(everyone.chain(callers.items().iter().copied())) {
            // It may have been seated since it called.
            let seated = shared::with(|shared| {
                let seat = shared.seats.iter_mut().find(|seat| seat.database == Some(oid))?;
                seat.news.look_around = true;
                seat.news.inboxes.overflowed |= inbox_changed;
                Some(seat.latch)
            });
            match (seated, self.databases.get_mut(&oid)) {
                (Some(latch), _) => latch.set(),
                (None, Some(database)) => {
                    database.inbox_changed |= inbox_changed;
                    let asked = database.due.filter(|due| database.failures > 0 || *due < Instant::now());
                    database.due = asked.or_else(|| Some(Instant::now()));
                }
                (None, None) => {}
            }
        }
    }

    fn clear_seats(&mut self) {
        for (index, pid) in taken_seats() {
            let gone = match self.handles.get(&index) {
                Some((handle, _)) => matches!(handle.pid(), Err(BackgroundWorkerStatus::Stopped)),
                None => !process::is_running(pid),
            };
            let leave = |shared: &mut shared::Shared| {
                (shared.seats[index].pid == pid).then(|| std::mem::take(&mut shared.seats[index]))
            };
            let Some(seat) = gone.then(|| shared::with(leave)).flatten() else { continue };
            let brief = self
                .handles
                .remove(&index)
                .is_some_and(|(_, started)| started.elapsed() < Duration::from_secs(1));
            let Some(database) = seat.database.and_then(|oid| self.databases.get_mut(&oid)) else { continue };
            database.failures = if seat.farewell.is_none() && brief { database.failures + 1 } else { 0 };
            database.after_crash = seat.farewell.is_none();
            // A worker that failed may have taken wake-ups with it.
            database.inbox_changed = seat.farewell.is_none() || !seat.news.inboxes.is_empty();
            let pause = match seat.farewell {
                None => Some(Duration::from_millis(250 << database.failures.min(8)).min(LONGEST_PAUSE)),
                _ if !seat.news.is_empty() => Some(Duration::ZERO),
                Some(Farewell::ReturnIn(pause)) => Some(pause),
                Some(Farewell::NoExtension) => None,
            };
            database.due = pause.map(|pause| Instant::now() + pause);
        }
    }

    /// Returns how long to sleep.
    fn fill_seats(&mut self) -> Duration {
        let (most, now) = (pg::settings::MAX_WORKERS.get() as usize, Instant::now());
        if taken_seats().len() < most
            && self.databases.values().any(|database| database.due.is_some_and(|due| due <= now))
        {
            // A worker sent to a database that has been dropped would log an error.
            self.scan(false);
        }
        let mut queue: Vec<_> =
            self.databases.iter().filter_map(|(oid, database)| Some((database.due?, oid.to_u32()))).collect();
        queue.sort_unstable();
        let mut queue = queue.into_iter().peekable();
        let mut refused = false;
        while !refused && taken_seats().len() < most {
            let Some((_, oid)) = queue.next_if(|(due, _)| *due <= Instant::now()) else { break };
            refused = !self.start(oid.into());
        }
        let next = if refused { Some(now - PATIENCE) } else { queue.next().map(|(due, _)| due) };
        let crowded = next.is_some_and(|due| due + PATIENCE <= now) || taken_seats().len() > most;
        report_starvation(refused && taken_seats().is_empty());
        let asked = shared::with(|shared| {
            shared.seats.each_mut().map(|seat| {
                let newly = seat.database.is_some()
                    && !std::mem::replace(&mut seat.asked_to_leave, crowded)
                    && crowded;
                if newly { seat.latch } else { Latch::default() }
            })
        });
        asked.into_iter().for_each(Latch::set);
        let unwatched = taken_seats().len() > self.handles.len();
        match next {
            _ if crowded || unwatched => Duration::from_millis(500),
            Some(due) if due <= now => PATIENCE,
            due => due.map_or(RESCAN, |due| due.duration_since(now).min(RESCAN)),
        }
    }

    /// False if Postgres has no process to spare.
    fn start(&mut self, oid: Oid) -> bool {
        let Some(database) = self.databases.get_mut(&oid) else { return true };
        let mut seat = Seat { database: Some(oid), after_crash: database.after_crash, ..Seat::default() };
        seat.news.inboxes.overflowed = database.inbox_changed;
        let taken = shared::with(|shared| {
            let free = shared.seats.iter().position(|seat| seat.database.is_none());
            let index = free.filter(|_| shared.seats.iter().all(|seat| seat.database != Some(oid)))?;
            shared.seats[index] = seat;
            Some(index)
        });
        let Some(index) = taken else {
            database.due = None;
            return true;
        };
        let worker =
            super::describe("easy_ping worker", "easy_ping_worker").set_argument(Some(Datum::from(index)));
        let Ok(handle) = worker.set_notify_pid(std::process::id().cast_signed()).load_dynamic() else {
            let seat = shared::with(|shared| std::mem::take(&mut shared.seats[index]));
            database.inbox_changed = !seat.news.inboxes.is_empty();
            return false;
        };
        (database.due, database.inbox_changed, database.after_crash) = (None, false, false);
        self.handles.insert(index, (handle, Instant::now()));
        true
    }
}

/// For `health()`, and once for the log.
fn report_starvation(starved: bool) {
    if !shared::with(|shared| std::mem::replace(&mut shared.out_of_processes, starved)) && starved {
        pgrx::warning!("easy_ping: no worker can start, so nothing is sent: raise max_worker_processes");
    }
}

/// Each with its worker's pid.
fn taken_seats() -> Vec<(usize, u32)> {
    let pids: [_; SEATS] =
        shared::with(|shared| shared.seats.each_ref().map(|seat| seat.database.map(|_| seat.pid)));
    pids.into_iter().enumerate().filter_map(|(index, pid)| Some((index, pid?))).collect()
}
