//! What the worker checks by the clock, since nothing tells it: whether it should leave, and what it missed.

use super::{SURVEY, WATCH, Worker};
use crate::catalog::installation::{self, Standing};
use crate::model::{Result, Time};
use crate::pg::shared::Farewell;
use crate::pg::{self, process};
use std::time::{Duration, Instant};

/// A worker that lasts this long was not started straight into another crash.
const SETTLED: Duration = Duration::from_secs(10);

impl Worker {
    pub(super) fn watch(&mut self) -> Result<Option<Farewell>> {
        if !self.news.look_around && !self.news.prepared && self.watched.elapsed() < WATCH {
            return Ok(None);
        }
        self.watched = Instant::now();
        process::flush_statistics();
        let look = || {
            process::let_owner_end_us();
            Ok((process::extension_exists(), process::database_is_wanted()))
        };
        match pg::transaction::run(look)? {
            (false, _) => Ok(Some(self.leave_empty_handed())),
            (_, true) => Ok(Some(self.make_way())),
            _ => self.look_around().map(|()| None),
        }
    }

    fn look_around(&mut self) -> Result<()> {
        if self.started.elapsed() > SETTLED {
            self.false_starts.forgive(&mut self.link)?;
        }
        let mut link = self.link;
        link.transaction(|_| {
            pg::cache::catch_up_with_writers();
            let prepared = std::mem::take(&mut self.news.prepared);
            if prepared {
                self.wake_ups.deferred.merge(&self.news.inboxes);
            }
            let told = std::mem::take(&mut self.news.look_around);
            let committed = (prepared || self.wake_ups.is_watching())
                && self.wake_ups.watch_prepared(&mut self.news.inboxes);
            if told || committed {
                self.chores.hasten();
            }
            if told || committed || self.surveyed.elapsed() >= SURVEY {
                self.survey(pg::clock::now());
            }
            Ok(())
        })?;
        self.link = link;
        Ok(())
    }

    fn survey(&mut self, now: Time) {
        self.surveyed = Instant::now();
        self.sender.close_unused();
        self.wake_ups.hear_alarms(&mut self.news.inboxes, now);
        match installation::get().standing {
            Standing::Unused => {}
            Standing::Copy => self.complaints.say(
                "this database is a restored dump or a copy, so nothing is sent until notify.activate() is called",
            ),
            Standing::Active if !pg::settings::SENDING.get() => {
                self.complaints.say("easy_ping.sending is off, so nothing is sent")
            }
            Standing::Active => {
                if self.false_starts.keep_happening() {
                    self.engine.take_care();
                }
                self.engine.survey(Some(&self.sender.held()), now);
            }
        }
    }
}
