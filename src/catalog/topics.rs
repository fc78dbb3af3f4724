//! Who follows a topic. Membership belongs to one tenant, and is never inherited.

use super::directory::{self, Lists};
use crate::model::{Error, Result, limits};
use crate::pg::{self, sql};

pub const EVERYONE: &str = "*";

/// Sorted, and each once.
pub fn members(tenant: &str, topics: &[String]) -> Result<Vec<String>> {
    let limit = limits::RECIPIENTS as i64 + 1;
    let id = |row: &pg::Row| row.at::<String>(0);
    let mut members = Vec::new();
    let mut add = |mut more: Vec<String>| {
        members.append(&mut more);
        members.sort();
        members.dedup();
        if members.len() <= limits::RECIPIENTS {
            return Ok(());
        }
        let message = format!("the topic has more than {} members", limits::RECIPIENTS);
        Err(Error::limit(message, "Split it into smaller topics, and publish to each."))
    };
    if topics.iter().any(|topic| topic == EVERYONE) {
        add(pg::query(sql!("catalog/topics", "everyone"), &[&tenant, &limit], id))?;
        add(directory::members(Lists::Recipients, tenant, None, limit)?)?;
        add(directory::members(Lists::Topics, tenant, None, limit)?)?;
    } else {
        add(pg::query(sql!("catalog/topics", "followers"), &[&tenant, &topics, &limit], id))?;
        add(directory::members(Lists::Topics, tenant, Some(topics), limit)?)?;
    }
    Ok(members)
}

/// False when they followed it already.
pub fn follow(tenant: &str, topic: &str, recipient: &str) -> Result<bool> {
    if topic == EVERYONE {
        let hint =
            "It reaches everyone known in the tenant: call notify.set_recipient() to make someone known.";
        return Err(Error::invalid("the topic \"*\" can't be followed", hint));
    }
    Ok(pg::execute(sql!("catalog/topics", "follow"), &[&tenant, &topic, &recipient]) > 0)
}

pub fn unfollow(tenant: &str, topic: &str, recipient: &str) -> bool {
    pg::execute(sql!("catalog/topics", "unfollow"), &[&tenant, &topic, &recipient]) > 0
}
