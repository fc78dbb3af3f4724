//! Addresses that nothing is sent to, in any tenant: they bounced, complained or were barred.

use super::typed;
use crate::model::{Result, Time, limits};
use crate::pg::{self, sql};
use std::borrow::Cow;
use std::collections::HashSet;

const PRUNE_BATCH: i64 = 1000;

/// Those of `addresses` that are suppressed, spelt as given.
pub fn active(channel: &str, addresses: &[&str], now: Time) -> HashSet<String> {
    let keys: Vec<_> = addresses.iter().map(|address| key(address)).collect();
    let keys: Vec<&str> = keys.iter().map(AsRef::as_ref).collect();
    let address = |row: &pg::Row| addresses[row.at::<i64>(0) as usize].to_owned();
    pg::query(sql!("catalog/suppressions", "active"), &[&channel, &keys, &now], address).into_iter().collect()
}

/// For a provider's report, which never shortens a suppression.
pub fn add(channel: &str, address: &str, until: Option<Time>, reason: &str) {
    // No recipient has a longer address, and the index couldn't hold every one.
    if address.len() <= limits::ID_BYTES {
        store(channel, &key(address), until, reason, false);
    }
}

/// For an operator, whose `until` replaces the one before. Returns whether that changed anything.
pub fn set(channel: &str, address: &str, until: Option<Time>, reason: &str) -> Result<bool> {
    super::kinds::check_channel(channel)?;
    let address = match channel {
        "email" => typed::email(address)?,
        "sms" => typed::phone(address)?,
        _ => as_stored(address),
    };
    Ok(store(channel, &key(&address), until, reason, true))
}

pub fn remove(channel: &str, address: &str) -> bool {
    pg::execute(sql!("catalog/suppressions", "remove"), &[&channel, &&*key(&as_stored(address))]) > 0
}

/// One small batch of those that have run out. True when there may be more.
pub fn prune(now: Time) -> bool {
    pg::execute(sql!("catalog/suppressions", "prune"), &[&now, &PRUNE_BATCH]) == PRUNE_BATCH
}

fn store(channel: &str, key: &str, until: Option<Time>, reason: &str, replace: bool) -> bool {
    pg::execute(
        sql!("catalog/suppressions", "set"),
        &[&channel, &key, &until, &reason, &pg::clock::now(), &replace],
    ) > 0
}

fn as_stored(typed: &str) -> String {
    typed::phone(typed).unwrap_or_else(|_| typed.trim().into())
}

fn key(address: &str) -> Cow<'_, str> {
    if address.contains('@') && address.contains(char::is_uppercase) {
        address.to_lowercase().into()
    } else {
        address.into()
    }
}
