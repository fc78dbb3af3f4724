//! Changes an item for everyone who holds it now.

use super::call::check_data;
use super::recipients::Wording;
use super::store::{store_message, text_of};
use super::write::CHUNK;
use crate::catalog::access::Rights;
use crate::catalog::kinds;
use crate::inbox::changes::{self, Order};
use crate::model::identity::key_range;
use crate::model::states::Priority;
use crate::model::{Error, Result, Time, ids, limits};
use crate::pg::{self, Jsonb, sql};
use std::collections::BTreeMap;
use uuid::Uuid;

pub struct Holders<'a> {
    pub tenant: &'a str,
    pub kind: Option<&'a str>,
    pub key: Option<&'a str>,
    pub subject: Option<&'a str>,
    pub origin_system: Option<&'a str>,
}

pub struct Held {
    pub id: Uuid,
    pub recipient: String,
    pub message: Option<Uuid>,
    pub mirror: Option<String>,
}

impl Holders<'_> {
    /// Locks them, leaving out these boxes. Each comes with its actor.
    fn lock(&self, rights: &Rights, but_for: &[char]) -> Result<Vec<(Held, Option<String>)>> {
        let bound = rights.bound();
        let origin_system =
            self.origin_system.or(bound.as_ref().and_then(|bound| bound.origin_system.as_deref()));
        let app = bound.as_ref().and_then(|bound| bound.app.as_deref());
        rights.check_publish(self.tenant, origin_system.unwrap_or_default(), app)?;
        let statement = match (self.key, self.subject) {
            (Some(_), _) => sql!("inbox/apply", "holders_of_key"),
            (_, Some(_)) => sql!("inbox/apply", "holders_of_subject"),
            _ => {
                return Err(Error::invalid(
                    "key and subject are both null",
                    "Pass one, to say which items to change.",
                ));
            }
        };
        let (first, last) = key_range(self.tenant, self.key.unwrap_or_default());
        let Self { tenant, kind, key, subject, .. } = self;
        Ok(pg::query(
            statement,
            &[tenant, kind, subject, &origin_system, &app, &but_for, key, &first, &last],
            |row| {
                let (id, recipient) = (row.get("id"), row.get("recipient"));
                (
                    Held { id, recipient, message: row.get("message"), mirror: row.get("mirror") },
                    row.get("actor"),
                )
            },
        ))
    }
}

pub fn withdraw_all(holders: &Holders, rights: &Rights) -> Result<i64> {
    let held: Vec<_> = holders.lock(rights, &['w'])?.into_iter().map(|(held, _)| held).collect();
    held.chunks(CHUNK).for_each(|held| withdraw(holders.tenant, held, 0, pg::clock::now()));
    Ok(held.len() as i64)
}

/// The rows are locked.
pub(super) fn withdraw(tenant: &str, held: &[Held], revision: i64, now: Time) {
    if !held.is_empty() {
        pg::execute(sql!("inbox/apply", "withdraw"), &[&ids_of(held), &revision, &now]);
        changes::reconsider(&ids_of(held));
        changed(tenant, held, now);
    }
}

pub fn revise(holders: &Holders, data: &Jsonb, rights: &Rights) -> Result<i64> {
    let (kind, json, now) =
        (kinds::get(limits::id("kind", holders.kind)?), check_data(data)?, pg::clock::now());
    kind.check(&json)?;
    // A collapsing kind's wording names the actor.
    let mut by_actor = BTreeMap::<_, Vec<_>>::new();
    for (held, actor) in holders.lock(rights, &['w', 'd'])? {
        by_actor.entry(actor.filter(|_| kind.collapse)).or_default().push(held);
    }
    for (actor, held) in &by_actor {
        let wording = Wording::new(&kind, holders.tenant, &json, actor.as_deref(), now);
        let common = wording.common.as_ref().map_or([None; 3], text_of);
        let message = (held.len() > 1).then(|| ids::new(now));
        message.inspect(|id| store_message(*id, *id, common, data));
        for held in held.chunks(CHUNK) {
            let personal =
                if wording.common.is_none() { wording.personal(&recipients_of(held)) } else { Vec::new() };
            let own =
                personal.iter().map(text_of).chain(message.is_none().then_some(common)).take(held.len());
            let [titles, bodies, urls] =
                [0, 1, 2].map(|part| own.clone().map(|text| text[part]).collect::<Vec<_>>());
            let inline = message.is_none().then_some(data);
            pg::execute(
                sql!("inbox/apply", "revise"),
                &[&ids_of(held), &titles, &bodies, &urls, &inline, &message, &now],
            );
            changed(holders.tenant, held, now);
        }
    }
    Ok(by_actor.values().map(Vec::len).sum::<usize>() as i64)
}

fn changed(tenant: &str, held: &[Held], now: Time) {
    changes::announce(&recipients_of(held));
    changes::release(held.iter().filter_map(|held| held.message).collect());
    let mut mirrors = BTreeMap::<_, Vec<_>>::new();
    for (channel, id) in held.iter().filter_map(|held| Some((held.mirror.as_deref()?, held.id))) {
        mirrors.entry(channel).or_default().push(id);
    }
    for (channel, items) in mirrors {
        Order { tenant, channel, reason: None, priority: Priority::of(items.len(), false), now }
            .listing(&items);
    }
}

fn ids_of(held: &[Held]) -> Vec<Uuid> {
    held.iter().map(|held| held.id).collect()
}

fn recipients_of(held: &[Held]) -> Vec<&str> {
    held.iter().map(|held| held.recipient.as_str()).collect()
}
