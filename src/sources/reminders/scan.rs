//! Walks the rows of a source that may have a reminder on given days, a few at a time.
//!
//! No cursor can outlast a step's transaction, so it holds a page of keys, and reads their rows when it needs them.

use super::open_row::OpenRow;
use super::source::{Dates, Key, ROWS_BYTES, Source};
use crate::model::{Error, Result};
use chrono::{NaiveDate, TimeDelta};

const KEYS_A_PAGE: usize = 20_000;
const ROWS_A_STEP: usize = 250;
/// An earlier date is a placeholder, not something overdue.
const EARLIEST: NaiveDate = NaiveDate::from_ymd_opt(1900, 1, 1).unwrap();

pub struct Scan {
    pub source: Source,
    days: Dates,
    /// The dates that one offset brings to `days`. Earlier ones are done.
    window: Dates,
    /// What is left of the page, last first.
    keys: Vec<Key>,
    /// Set when the window may have another page.
    resume_after: Option<Key>,
    /// How many rows to ask for next. It grows while they prove small.
    stride: usize,
    /// Why it passed over a row, if it had to.
    pub passed_over: Option<Error>,
}

impl Scan {
    pub fn new(source: Source, days: Dates) -> Self {
        let (days, window) = (source.widen(days), EARLIEST..=EARLIEST);
        Self { source, days, window, keys: vec![], resume_after: None, stride: 1, passed_over: None }
    }

    /// None at the end. A step may find nothing and not be the last.
    pub fn step(&mut self) -> Result<Option<Vec<OpenRow>>> {
        if self.keys.is_empty() {
            if self.resume_after.is_none() && !self.next_window()? {
                return Ok(None);
            }
            self.keys = self.source.keys(&self.window, self.resume_after.as_ref(), KEYS_A_PAGE)?;
            self.resume_after = self.keys.get(KEYS_A_PAGE - 1).cloned();
            if self.keys.first().is_some_and(|(id, _)| id.is_empty()) {
                self.passed_over =
                    Some(Error::invalid("a row has no id", "Give every row of the source an id."));
            }
            self.keys.retain(|(id, _)| !id.is_empty());
            self.keys.dedup();
            self.keys.reverse();
        }
        if self.keys.is_empty() { Ok(Some(vec![])) } else { self.next_rows().map(Some) }
    }

    fn next_rows(&mut self) -> Result<Vec<OpenRow>> {
        let keys = self.keys.split_off(self.keys.len().saturating_sub(self.stride));
        let rows = self.source.rows(&self.window, &keys)?;
        match (&rows, &keys[..]) {
            (Some(_), _) => self.stride = ROWS_A_STEP.min(self.stride * 2),
            (None, [(id, _)]) => {
                let message = format!("row {id:.60} is over the limit of {} MiB", ROWS_BYTES >> 20);
                self.passed_over = Some(Error::limit(message, "Leave its large columns out of the source."));
            }
            (None, _) => {
                self.stride = keys.len() / 2;
                self.keys.extend(keys);
            }
        }
        Ok(rows.unwrap_or_default())
    }

    /// Leaps over dates that no offset reaches, and then over those that no row has.
    fn next_window(&mut self) -> Result<bool> {
        let Some(reachable) = self.window_from(*self.window.end() + TimeDelta::days(1)) else {
            return Ok(false);
        };
        let last = *self.days.end() - TimeDelta::days(self.source.stored.rule.cadence.offsets[0].into());
        let first = self.source.first_date(&(*reachable.start()..=last))?;
        Ok(first.and_then(|first| self.window_from(first)).map(|window| self.window = window).is_some())
    }

    fn window_from(&self, date: NaiveDate) -> Option<Dates> {
        let occurrence = self.source.stored.rule.cadence.latest((*self.days.end() - date).num_days())?;
        let offset = TimeDelta::days(occurrence.offset);
        Some(date.max(*self.days.start() - offset)..=*self.days.end() - offset)
    }
}
