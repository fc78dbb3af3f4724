//! Which transactions a statement could see. Ids and times don't follow commit order; this does.

use super::transaction::arrival_of;
use pgrx::pg_sys::{self, TransactionId};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct Snapshot {
    /// No transaction from this one on had ended.
    horizon: u64,
    /// How far before the horizon those that were still running are.
    running: Vec<u32>,
    own: Option<u64>,
}

/// The values of `items.arrival` that a snapshot could not see.
#[derive(Clone)]
pub struct Unseen {
    pub first: i64,
    /// A higher value was restored from another cluster.
    pub last: i64,
    pub running: Vec<i64>,
    /// The snapshot's own transaction, which is also among the running.
    pub own: Option<i64>,
}

impl Snapshot {
    /// The one that `pg::read` uses.
    pub fn active() -> Self {
        // SAFETY: a function that a statement calls has an active snapshot, whose arrays have the stated lengths.
        let (snapshot, own) =
            unsafe { (&*pg_sys::GetActiveSnapshot(), pg_sys::GetTopFullTransactionIdIfAny()) };
        // A standby can't tell transactions from subtransactions, and lists them all as the latter.
        let (ids, count) = match snapshot.takenDuringRecovery {
            true => (snapshot.subxip, snapshot.subxcnt as usize),
            false => (snapshot.xip, snapshot.xcnt as usize),
        };
        let (next, xmax) = (next_transaction(), u32::from(snapshot.xmax));
        let before = |id: TransactionId| xmax.wrapping_sub(id.into());
        Self {
            horizon: next - u64::from((next as u32).wrapping_sub(xmax)),
            // SAFETY: as above.
            running: (0..count).map(|i| before(unsafe { ids.add(i).read() })).collect(),
            own: Some(own.value).filter(|id| *id != 0),
        }
    }

    /// `None` if this server has yet to reach it, as after a restore from an older backup.
    pub fn unseen(&self) -> Option<Unseen> {
        let next = next_transaction();
        let running = self.running.iter().map(|before| self.horizon.saturating_sub((*before).into()));
        (self.horizon <= next).then(|| Unseen {
            first: arrival_of(self.horizon),
            last: arrival_of(next),
            running: running.chain(self.own).map(arrival_of).collect(),
            own: self.own.map(arrival_of),
        })
    }
}

/// Differs after a restore, a failover or a new CREATE EXTENSION, when transaction ids mean something else.
pub fn history() -> [u64; 4] {
    let mut timeline = 0;
    // SAFETY: reads shared state and the catalog. Only a primary has a timeline that it writes to.
    unsafe {
        if pg_sys::RecoveryInProgress() {
            pg_sys::GetXLogReplayRecPtr(&mut timeline);
        } else {
            timeline = pg_sys::GetWALInsertionTimeLine();
        }
        let schema = pg_sys::get_namespace_oid(super::role::PRIVATE_SCHEMA.as_ptr(), false);
        let [database, schema] = [pg_sys::MyDatabaseId, schema].map(|oid| oid.to_u32().into());
        [pg_sys::GetSystemIdentifier(), timeline.into(), database, schema]
    }
}

/// Differs after a crash, as recovery resets the statistics and a clean restart keeps them. A reset by hand counts too.
/// `None` on a standby, whose statistics say nothing of its primary.
pub fn last_crash() -> Option<u32> {
    // SAFETY: reads shared state, and this process' own copy of the statistics, which is never null.
    unsafe {
        (!pg_sys::RecoveryInProgress())
            .then(|| (*pg_sys::pgstat_fetch_stat_bgwriter()).stat_reset_timestamp as u32)
    }
}

fn next_transaction() -> u64 {
    // SAFETY: reads shared state.
    unsafe { pg_sys::ReadNextFullTransactionId() }.value
}
