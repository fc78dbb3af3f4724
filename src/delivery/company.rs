//! Takes deliveries that wait together with those that must leave with them: in one request, or in one message.

use super::entry::Delivery;
use super::waiting::{self, Waiting};
use crate::model::Time;
use crate::pg::{self, Param, sql};
use crate::rules::gathering::MOST_GATHERED;
use chrono::TimeDelta;
use std::collections::{HashMap, HashSet};
use uuid::Uuid;

/// Waiting for the lock itself would hold up all other mail.
const AFTER_LOCK: TimeDelta = TimeDelta::seconds(1);

pub struct Taken {
    pub deliveries: Vec<Delivery>,
    /// When the first of those that had to be put back is due.
    pub put_back_until: Option<Time>,
}

pub fn take(ids: &[Uuid], now: Time) -> Taken {
    let mut taken = Taken { deliveries: waiting::take(ids), put_back_until: None };
    taken.complete_batches(now);
    taken.complete_messages(now);
    taken
}

impl Taken {
    /// A batch can't go while someone has locked a member.
    fn complete_batches(&mut self, now: Time) {
        let batches: Vec<_> = self.deliveries.iter().filter_map(|delivery| delivery.batch).collect();
        if batches.is_empty() {
            return;
        }
        self.deliveries.extend(pg::query(
            sql!("delivery/waiting", "take_batches"),
            &[&batches],
            waiting::from_row,
        ));
        let locked: Vec<Option<Uuid>> =
            pg::query(sql!("delivery/waiting", "batches_left"), &[&batches], |row| row.at(0));
        let incomplete =
            self.deliveries.extract_if(.., |delivery| locked.contains(&delivery.batch)).collect();
        self.put_back(incomplete, now + AFTER_LOCK, now);
    }

    /// It takes only as many companies as `MOST_GATHERED` rows make whole.
    fn complete_messages(&mut self, now: Time) {
        let mut companies = self.extract_companies();
        let found = companions(&companies);
        let whole = match found.get(MOST_GATHERED - 1) {
            Some((cut_short, _)) => (*cut_short).max(found[0].0 + 1),
            None => companies.len(),
        };
        self.put_back(companies.drain(whole..).flatten().collect(), now, now);

        let mut wanted: HashMap<Uuid, usize> = found
            .into_iter()
            .filter(|(company, _)| *company < whole)
            .map(|(company, id)| (id, company))
            .collect();
        for companion in waiting::take(&Vec::from_iter(wanted.keys().copied())) {
            if let Some(company) = wanted.remove(&companion.id) {
                companies[company].push(companion);
            }
        }
        let locked: HashSet<_> = wanted.into_values().collect();
        for (index, company) in companies.into_iter().enumerate() {
            // Part of a sealed message would go under its key, and the rest be dropped as a repeat.
            match locked.contains(&index) && company[0].envelope.is_some() {
                true => self.put_back(company, now + AFTER_LOCK, now),
                false => self.deliveries.extend(company),
            }
        }
    }

    /// Those of a batch have all been taken with it.
    fn extract_companies(&mut self) -> Vec<Vec<Delivery>> {
        let mut companies = HashMap::<_, Vec<_>>::new();
        for delivery in self.deliveries.extract_if(.., |d| d.gathering.is_some() && d.batch.is_none()) {
            companies
                .entry(delivery.company().map(|name| name.map(String::from)))
                .or_default()
                .push(delivery);
        }
        companies.into_values().collect()
    }

    fn put_back(&mut self, deliveries: Vec<Delivery>, due_at: Time, now: Time) {
        if !deliveries.is_empty() {
            let wait = |delivery| Waiting { delivery, due_at, lane: None };
            waiting::store(&Vec::from_iter(deliveries.into_iter().map(wait)), now);
            self.put_back_until = Some(self.put_back_until.map_or(due_at, |at| at.min(due_at)));
        }
    }
}

/// The first `MOST_GATHERED` that still wait, each after the index of its company, and in that order.
fn companions(companies: &[Vec<Delivery>]) -> Vec<(usize, Uuid)> {
    if companies.is_empty() {
        return Vec::new();
    }
    let params: [&dyn Param; 5] = [
        &pg::column(companies, |company| &company[0].recipient),
        &pg::column(companies, |company| &company[0].channel),
        &pg::column(companies, |company| &company[0].gathering),
        &pg::column(companies, |company| &company[0].tenant),
        &(MOST_GATHERED as i64),
    ];
    pg::query(sql!("delivery/waiting", "companions"), &params, |row| (row.at::<i64>(0) as usize, row.at(1)))
}
