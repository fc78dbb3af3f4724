//! Goes once through one reminder, and publishes what is due and not yet made.

use super::ORIGIN;
use super::cadence::Occurrence;
use super::open_row::OpenRow;
use super::rule::{Rule, Stored};
use super::scan::Scan;
use super::source::Source;
use crate::model::identity::Identity;
use crate::model::states::Audience;
use crate::model::{Error, Result, Time};
use crate::pg::{self, sql, transaction};
use crate::rules::wall_clock::local;
use crate::sources::row;
use chrono::TimeDelta;
use std::collections::HashSet;
use std::rc::Rc;
use std::time::{Duration, Instant};

/// The longest between two passes, and so how far each looks ahead.
pub const LONGEST_REST: TimeDelta = TimeDelta::minutes(15);
const FURTHEST_WEST: TimeDelta = TimeDelta::hours(12);
const FURTHEST_EAST: TimeDelta = TimeDelta::hours(14);

pub struct Pass {
    pub stored: Rc<Stored>,
    pub started: Time,
    /// The soonest that a row which it saw falls due.
    pub upcoming: Option<Time>,
    /// The first thing that went wrong.
    pub fault: Option<Error>,
    /// What it would have cost with nothing to publish.
    pub reading: Duration,
    scan: Option<Scan>,
}

type Due<'a> = (&'a OpenRow, Occurrence);

impl Pass {
    pub fn new(stored: Rc<Stored>, now: Time) -> Self {
        Self { stored, started: now, upcoming: None, fault: None, reading: Duration::ZERO, scan: None }
    }

    /// False when it is over.
    pub fn step(&mut self, now: Time) -> bool {
        let began = Instant::now();
        let rows = self.stored.clone().attempt(|| self.read()).unwrap_or_else(|error| {
            self.fault = Some(error);
            None
        });
        let due: Vec<_> = rows.iter().flatten().flat_map(|row| self.due(row, now)).collect();
        let fresh = not_yet_made(due, &self.stored.rule);
        self.reading += began.elapsed();
        self.publish(&fresh, now);
        rows.is_some()
    }

    fn read(&mut self) -> Result<Option<Vec<OpenRow>>> {
        let scan = match &mut self.scan {
            Some(scan) => scan,
            None => {
                let first =
                    self.started - FURTHEST_WEST - TimeDelta::days(self.stored.rule.grace_days.into());
                let last = self.started + FURTHEST_EAST + LONGEST_REST;
                self.scan.insert(Scan::new(
                    Source::open(self.stored.clone())?,
                    first.date_naive()..=last.date_naive(),
                ))
            }
        };
        let rows = scan.step()?;
        self.fault = self.fault.take().or(scan.passed_over.take());
        Ok(rows)
    }

    fn due<'a>(&mut self, row: &'a OpenRow, now: Time) -> Vec<Due<'a>> {
        let rule = &self.stored.rule;
        let today = (local(now, row.zone).date() - row.date).num_days();
        let mut due = Vec::new();
        for occurrence in rule.cadence.between(today - i64::from(rule.grace_days), today + 1) {
            match row.time(occurrence, rule) {
                Some(time) if time > now => self.upcoming = Some(self.upcoming.map_or(time, |t| t.min(time))),
                _ => due.push((row, occurrence)),
            }
        }
        due
    }

    /// Halves a batch that fails, until the rows to blame stand alone.
    fn publish(&mut self, due: &[Due], now: Time) {
        let Some((first, _)) = due.first() else { return };
        let rule = &self.stored.rule;
        let items =
            due.iter().map(|(row, occurrence)| Ok(row.item(*occurrence, local(now, row.zone).date(), rule)));
        let Err(error) = transaction::attempt(|| row::publish(items, &rule.definer)) else { return };
        if due.len() == 1 {
            self.fault.get_or_insert(Error { message: format!("row {:.60}: {error}", first.id), ..error });
        } else {
            due.chunks(due.len().div_ceil(2)).for_each(|half| self.publish(half, now));
        }
    }
}

/// Publishing would turn these away too, but only after rendering them, and on every pass.
fn not_yet_made<'a>(due: Vec<Due<'a>>, rule: &Rule) -> Vec<Due<'a>> {
    if due.is_empty() {
        return due;
    }
    let identity = |(row, occurrence): &Due| {
        let audience =
            row.argument("audience").and_then(|typed| typed.parse().ok()).unwrap_or(Audience::User);
        let (tenant, key) = (&row.tenant, &row.key(*occurrence));
        Identity { tenant, audience, origin_system: ORIGIN, origin_scope: &rule.name, key }.hash()
    };
    let identities: Vec<_> = due.iter().map(identity).collect();
    let recipients: Vec<_> = due.iter().map(|(row, _)| &row.recipient).collect();
    let made = pg::query(sql!("sources/reminders", "made"), &[&identities, &recipients], |row| row.at(0));
    let made: HashSet<i64> = made.into_iter().collect();
    due.into_iter().zip(1..).filter(|(_, n)| !made.contains(n)).map(|(due, _)| due).collect()
}
