//! Shares out the process's file descriptors. Postgres draws on the same ones, and crashes for want of one.

use std::io;

pub struct Sockets {
    total: usize,
    taken: usize,
}

impl Sockets {
    /// A service usually starts with a soft limit of 1,024, far below its hard one.
    pub fn new() -> io::Result<Self> {
        let files = rlimit::increase_nofile_limit(u64::MAX)?;
        Ok(Self { total: usize::try_from(files / 2).unwrap_or(usize::MAX), taken: 0 })
    }

    pub fn are_spent(&self) -> bool {
        self.taken >= self.total
    }

    /// Raises one provider's connections towards `wanted`. It gets at least one, and never all.
    pub fn grow(&mut self, connections: &mut usize, wanted: usize) {
        let most = (*connections + self.total.saturating_sub(self.taken)).min(self.total / 4 * 3);
        let more = wanted.min(most).max(1).saturating_sub(*connections);
        *connections += more;
        self.taken += more;
    }

    pub fn give_back(&mut self, connections: usize) {
        self.taken -= connections;
    }
}
