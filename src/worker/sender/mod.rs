//! Hands parcels to a tokio thread and collects the replies. That thread never calls Postgres.

mod pace;
mod queue;
mod sockets;

use crate::catalog::providers::Configured;
use crate::delivery::{Outlet, Parcel, Reply, Room};
use crate::pg::process;
use easy_ping_providers::Mode;
use pace::Pace;
use queue::{Mailbox, Queue};
use sockets::Sockets;
use std::collections::{HashMap, HashSet};
use std::io::{self, Read};
use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::runtime::Runtime;
use uuid::Uuid;

/// What one provider may have on its way, so that large messages can't swell the worker.
const LANE_BYTES: usize = 16 << 20;
/// An unused provider's connections and keys are let go after this long.
const IDLE: Duration = Duration::from_secs(120);

pub struct Sender {
    /// Started at the first send, as many visits to a database send nothing. It is never shut down:
    /// that would wait for a hung lookup.
    runtime: Option<&'static Runtime>,
    mailbox: Arc<Mailbox>,
    bell: UnixStream,
    sockets: Sockets,
    /// By provider and edition.
    lanes: HashMap<(Uuid, Uuid), Lane>,
    /// How many requests of each parcel have yet to be recorded.
    held: HashMap<Uuid, usize>,
}

struct Lane {
    queue: Arc<Queue>,
    pace: Pace,
    bytes: usize,
    /// The most that it has had in use, which its transport keeps open.
    connections: usize,
}

impl Sender {
    pub fn new() -> io::Result<Self> {
        let (bell, ringer) = UnixStream::pair()?;
        bell.set_nonblocking(true)?;
        ringer.set_nonblocking(true)?;
        Ok(Self {
            runtime: None,
            mailbox: Mailbox::new(ringer),
            bell,
            sockets: Sockets::new()?,
            lanes: HashMap::new(),
            held: HashMap::new(),
        })
    }

    /// Readable when there are replies.
    pub fn socket(&self) -> RawFd {
        self.bell.as_raw_fd()
    }

    pub fn held(&self) -> Vec<Uuid> {
        self.held.keys().copied().collect()
    }

    pub fn is_idle(&self) -> bool {
        self.held.is_empty()
    }

    /// Replies are coming so fast that they are better collected in batches.
    pub fn is_streaming(&self) -> bool {
        self.lanes.values().any(|lane| lane.pace.is_streaming())
    }

    /// When a provider that its rate holds back can take more.
    pub fn next_opening(&self) -> Option<Instant> {
        self.lanes.values().filter_map(|lane| lane.pace.next_opening()).min()
    }

    /// If it fails, the parcel is not held, and so is taken back at the next survey.
    pub fn send(&mut self, parcel: Parcel) -> io::Result<()> {
        let _inside = self.runtime()?.enter();
        let Parcel { provider, bulk, requests } = parcel;
        if self.sockets.are_spent() {
            self.close(Duration::ZERO);
        }
        let lane = self.lanes.entry((provider.id, provider.edition)).or_insert_with(|| Lane {
            queue: Queue::new(&provider, self.mailbox.clone()),
            pace: Pace::new(provider.provider.rate),
            bytes: 0,
            connections: 0,
        });
        let jobs = requests.into_iter().map(|request| {
            *self.held.entry(request.parcel).or_default() += 1;
            lane.bytes += request.bytes();
            (lane.pace.start_one(), request)
        });
        let jobs = jobs.collect();
        self.mailbox.make_room(self.held.values().sum());
        self.sockets.grow(&mut lane.connections, lane.pace.outstanding().min(provider.provider.concurrency));
        lane.queue.push(jobs, bulk, lane.connections);
        Ok(())
    }

    pub fn collect(&mut self, replies: &mut Vec<Reply>) {
        if self.is_idle() {
            return;
        }
        while self.bell.read(&mut [0; 64]).is_ok_and(|read| read > 0) {}
        for reply in self.mailbox.take() {
            if let Some(lane) = self.lanes.get_mut(&(reply.provider, reply.edition)) {
                lane.bytes -= reply.request.bytes();
                lane.pace.finish_one(reply.outcomes.len());
            }
            replies.push(reply);
        }
    }

    /// Drops the replies that have been recorded, which is all but those of `locked` parcels.
    pub fn release(&mut self, replies: &mut Vec<Reply>, locked: &HashSet<Uuid>) {
        for reply in replies.extract_if(.., |reply| !locked.contains(&reply.request.parcel)) {
            self.held.entry(reply.request.parcel).and_modify(|requests| *requests -= 1);
            if let Some(lane) = self.lanes.get(&(reply.provider, reply.edition)) {
                lane.queue.acknowledge(&reply.outcomes);
            }
        }
        self.held.retain(|_, requests| *requests > 0);
    }

    pub fn close_unused(&mut self) {
        self.close(IDLE);
    }

    fn close(&mut self, rested: Duration) {
        // A transport must be dropped inside the runtime.
        let _inside = self.runtime.map(Runtime::enter);
        for (_, lane) in self.lanes.extract_if(|_, lane| lane.pace.has_rested(rested)) {
            self.sockets.give_back(lane.connections);
        }
    }

    fn runtime(&mut self) -> io::Result<&'static Runtime> {
        if let Some(runtime) = self.runtime {
            return Ok(runtime);
        }
        process::skip_exit_handlers();
        let mut builder = tokio::runtime::Builder::new_multi_thread();
        builder.worker_threads(1).max_blocking_threads(16).thread_name("easy_ping").enable_all();
        let runtime = process::with_signals_blocked(|| builder.build())?;
        Ok(self.runtime.insert(Box::leak(Box::new(runtime))))
    }
}

impl Outlet for Sender {
    fn room(&self, configured: &Configured) -> Room {
        let provider = &configured.provider;
        match self.lanes.get(&(configured.id, configured.edition)) {
            _ if provider.mode != Mode::Network => Room::default(),
            Some(lane) if lane.bytes > LANE_BYTES => {
                Room { brisk: lane.pace.is_streaming(), ..Room::default() }
            }
            Some(lane) => lane.pace.room(provider, lane.queue.express_waiting()),
            None => Pace::new(provider.rate).room(provider, 0),
        }
    }
}
