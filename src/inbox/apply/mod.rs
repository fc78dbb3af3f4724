//! The one writer of items' content. Every publication and withdrawal, from any source, ends up here.

mod adopt;
mod call;
mod holders;
mod mutation;
mod outbox;
mod recipients;
mod store;
mod write;

pub use adopt::adopt;
pub use call::check_data;
pub use holders::{Holders, revise, withdraw_all};
pub use mutation::Mutation;
pub use recipients::{Wording, followers, switched_off};
pub use write::Written;

use crate::catalog::access::Rights;
use crate::model::states::Outcome;
use crate::model::{Error, Result, limits};
use crate::pg::Jsonb;
use call::Call;

pub fn one(mut mutation: Mutation, rights: &Rights) -> Result<Written> {
    let recipient = mutation.take_recipient()?;
    write_one(&Call::check(mutation, rights)?, &recipient)
}

/// Returns how many items were written. Repeated recipients and the actor are left out.
pub fn many(mutation: Mutation, mut recipients: Vec<&str>, rights: &Rights) -> Result<i64> {
    let call = Call::check(mutation, rights)?;
    recipients.retain(|recipient| Some(*recipient) != call.given.actor.as_deref());
    // Identities are locked in this order, or two overlapping fan-outs could deadlock.
    recipients.sort_unstable();
    recipients.dedup();
    let mut count = 0;
    write::write(&call, &recipients, |written| count += i64::from(written.outcome.changed()))?;
    Ok(count)
}

/// The outcomes are those of applying the mutations in order.
pub fn all(mutations: Vec<Mutation>, rights: &Rights) -> Result<Vec<Written>> {
    let numbered =
        |index: usize| move |error: Error| Error { message: format!("mutation {index}: {error}"), ..error };
    let mut calls = Vec::with_capacity(mutations.len());
    for (index, mut mutation) in mutations.into_iter().enumerate() {
        let recipient = mutation.take_recipient().map_err(numbered(index))?;
        calls.push((index, recipient, Call::check(mutation, rights).map_err(numbered(index))?));
    }
    // Only the order within one identity matters, and a stable sort keeps it.
    calls.sort_by(|(_, a, a_call), (_, b, b_call)| (a_call.identity, a).cmp(&(b_call.identity, b)));
    let mut results = vec![Written { id: None, outcome: Outcome::Duplicate }; calls.len()];
    for (index, recipient, call) in calls {
        results[index] = write_one(&call, &recipient).map_err(numbered(index))?;
    }
    Ok(results)
}

/// Reads an array of mutations, or a single one. `name` is the argument's.
pub fn parse(name: &str, json: &Jsonb) -> Result<Vec<Mutation>> {
    if let Some(length) = json.array_length().filter(|length| *length > limits::MUTATIONS) {
        let message = format!("{name} has {length} entries, over the limit of {}", limits::MUTATIONS);
        return Err(Error::limit(message, "Split them over several calls."));
    }
    let text = json.text(name, limits::JSON_BYTES, limits::DATA_DEPTH + 2)?;
    let elements: Vec<&serde_json::value::RawValue> = match text.starts_with('[') {
        true => serde_json::from_str(&text),
        false => serde_json::from_str(&text).map(|only| vec![only]),
    }
    .expect("jsonb is valid JSON");
    let parse = |(index, element): (usize, &serde_json::value::RawValue)| {
        Mutation::parse(element.get())
            .map_err(|error| Error { message: format!("{name}[{index}]: {error}"), ..error })
    };
    elements.into_iter().enumerate().map(parse).collect()
}

fn write_one(call: &Call, recipient: &str) -> Result<Written> {
    let mut only = None;
    write::write(call, &[recipient], |written| only = Some(written))?;
    Ok(only.expect("every recipient has an outcome"))
}
