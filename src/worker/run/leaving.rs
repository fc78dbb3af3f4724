//! How a worker gives up its seat, and what it does after an error.

use super::{GATHER_REPLIES, Next, SURVEY, TURN, WATCH, Worker};
use crate::delivery;
use crate::model::{Code, Error, Result};
use crate::pg::shared::Farewell;
use crate::pg::{self, process};
use crate::worker::false_starts::FalseStarts;
use std::time::{Duration, Instant};

/// The longest that a database goes without a visit.
const LONGEST_ABSENCE: Duration = Duration::from_secs(600);
/// How long one goes without when its schema doesn't match the library.
const MISMATCHED: Duration = Duration::from_secs(60);

impl Worker {
    /// Its turn is over, but what is on its way is seen through.
    pub(super) fn wind_down(&mut self) -> Next {
        if self.sender.is_idle() {
            return Next::Leave(Farewell::ReturnIn(Duration::ZERO));
        }
        // Work that is due must not cut this short, as none is taken.
        self.news.look_around |= process::sleep(GATHER_REPLIES * 5, None);
        Next::Continue { busy: true, crowded: false }
    }

    /// Work that someone else has locked, or has only prepared, comes free without a word.
    pub(super) fn absence(&mut self) -> Result<Duration> {
        let soon = self.wake_ups.is_watching()
            || self.link.sending && self.link.transaction(|now| Ok(delivery::any_due(now)))?;
        Ok(self.until_due().min(if soon { SURVEY } else { LONGEST_ABSENCE }))
    }

    pub(super) fn leave_empty_handed(&mut self) -> Farewell {
        self.news.clear();
        self.false_starts = FalseStarts::new(false);
        Farewell::NoExtension
    }

    /// Postgres waits five seconds for us to go. What is still on its way after two is sent again later.
    pub(super) fn make_way(&mut self) -> Farewell {
        let deadline = Instant::now() + Duration::from_secs(2);
        while !self.sender.is_idle() && Instant::now() < deadline && self.record().is_ok() {
            process::sleep(GATHER_REPLIES, None);
        }
        (self.news.look_around, self.news.prepared) = (false, false);
        Farewell::ReturnIn(if self.idle { self.until_due().clamp(WATCH, SURVEY) } else { WATCH })
    }

    /// What the engine remembered was rolled back. Unless a lock was to blame, some row may be.
    pub(super) fn recover_from(&mut self, error: &Error, asked_to_leave: bool) -> Next {
        if pg::transaction::run(|| Ok(process::extension_exists())) == Ok(false) {
            return Next::Leave(self.leave_empty_handed());
        }
        self.complaints.of(error);
        let mismatched = error.code == Code::WrongState;
        if asked_to_leave && self.sender.is_idle() && (mismatched || self.started.elapsed() > TURN) {
            if mismatched {
                self.news.clear();
            }
            return Next::Leave(Farewell::ReturnIn(if mismatched { MISMATCHED } else { WATCH }));
        }
        self.engine.start_over();
        if !mismatched && error.code != Code::Concurrent {
            self.engine.take_care();
        }
        self.news.look_around = true;
        std::thread::sleep(if mismatched { WATCH } else { WATCH / 5 });
        Next::Continue { busy: true, crowded: false }
    }
}
