//! Turns away late publishes to people who were erased, knowing them only by keyed hashes.

use super::installation::{self, Key};
use super::sealed;
use crate::model::Time;
use crate::pg::{self, cache::Cache, sql};
use chrono::TimeDelta;
use std::collections::HashSet;

const KEPT: TimeDelta = TimeDelta::days(30);
const PURPOSE: &str = "erased person";

/// With no tenant, in all of them.
pub fn add(recipient: &str, tenant: Option<&str>, now: Time) {
    let (key, sealed) = (key(), sealed::seal(PURPOSE, &(recipient, tenant)));
    let (person, tenant) = (hash(&key, recipient), tenant.map(|tenant| hash(&key, tenant)));
    pg::execute("insert into forgotten values ($1, $2, $3, $4)", &[&person, &tenant, &(now + KEPT), &sealed]);
}

/// Up to `most` people, with their tenants, to whom a transaction that has now ended may have published
/// unaware of their erasure. Call it in a subtransaction, whose id is newer than any that is running.
pub fn take_outraced(most: usize, now: Time) -> Vec<(String, Option<String>)> {
    pg::execute("select pg_stat_clear_snapshot()", &[]);
    let open = |row: &pg::Row| sealed::open(PURPOSE, &row.at::<String>(0));
    pg::query(sql!("catalog/forgotten", "take_outraced"), &[&now, &(most as i64)], open)
        .into_iter()
        .flatten()
        .collect()
}

/// Those of these recipients to whom nothing may be published.
pub fn among(tenant: &str, recipients: &[&str], now: Time) -> HashSet<String> {
    let mut found = HashSet::new();
    if last_expiry().is_none_or(|expiry| expiry <= now) {
        return found;
    }
    let key = key();
    let tenant = hash(&key, tenant);
    for chunk in recipients.chunks(10_000) {
        let people: Vec<_> = chunk.iter().map(|recipient| hash(&key, recipient)).collect();
        let read =
            || pg::read(sql!("catalog/forgotten", "among"), &[&people, &tenant, &now], |row| row.at(0));
        let erased: HashSet<i64> = pg::transaction::with_latest_snapshot(read).into_iter().collect();
        let named = chunk.iter().zip(&people).filter(|(_, person)| erased.contains(person));
        found.extend(named.map(|(recipient, _)| recipient.to_string()));
    }
    found
}

/// The person is back: in this tenant or, for `''`, in all of them.
pub fn lift(recipient: &str, tenant: &str) {
    if last_expiry().is_some() {
        let key = key();
        let tenant = (!tenant.is_empty()).then(|| hash(&key, tenant));
        pg::execute(sql!("catalog/forgotten", "lift"), &[&hash(&key, recipient), &tenant]);
    }
}

/// Only adding a row refreshes this, as too late a time costs no more than a lookup.
fn last_expiry() -> Option<Time> {
    thread_local! {
        static CACHE: Cache<(), Option<Time>> = Cache::default();
    }
    CACHE
        .with(|cache| cache.get(&(), || pg::read_one("select max(expires_at) from forgotten", &[]).flatten()))
}

fn key() -> Key {
    installation::get().lasting_key("forgotten")
}

fn hash(key: &Key, id: &str) -> i64 {
    installation::keyed_hash(key, id).cast_signed()
}
