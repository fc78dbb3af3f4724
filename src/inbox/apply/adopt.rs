//! Moves an item from old identities to a new one, without showing or sending anything new.

use super::Mutation;
use super::call::Call;
use super::holders;
use super::store::{self, Content, Found, Target};
use crate::catalog::access::Rights;
use crate::inbox::{changes, watermarks};
use crate::model::states::Audience;
use crate::model::{Result, ids};
use crate::pg::{self, sql};
use uuid::Uuid;

/// Returns the item that now has the current identity, if any does.
pub fn adopt(previous: Vec<Mutation>, current: Mutation, rights: &Rights) -> Result<Option<Uuid>> {
    let reclassifies = current.app.is_some() || current.visibility.is_some();
    let mut identities = Vec::new();
    for (index, mut mutation) in std::iter::once(current).chain(previous).enumerate() {
        let recipient = mutation.take_recipient()?;
        let call = Call::check(Mutation { withdrawn: Some(true), revision: None, ..mutation }, rights)?;
        identities.push((call, recipient, index == 0));
    }
    identities.sort_by(|(a_call, a, _), (b_call, b, _)| (a_call.identity, a).cmp(&(b_call.identity, b)));
    identities.dedup_by(|(a_call, a, _), (b_call, b, _)| (a_call.identity, a) == (b_call.identity, b));

    let (mut old, mut current) = (Vec::new(), None);
    for (call, recipient, is_current) in &identities {
        match lock(call, recipient)? {
            found if *is_current => current = Some((call, recipient, found)),
            Some(found) if !found.stored.withdrawn => old.push((call, recipient, found)),
            _ => {}
        }
    }
    let (call, recipient, existing) =
        current.expect("a stable sort keeps the current identity ahead of its repeats");
    let heir: Option<Uuid> = match existing {
        Some(_) => None,
        None => {
            pg::query_one(sql!("inbox/apply", "newest"), &[&Vec::from_iter(old.iter().map(|old| old.2.id))])
        }
    };
    for (old_call, old_recipient, found) in old {
        if heir == Some(found.id) {
            rename(found.id, call, recipient, reclassifies);
            changes::announce(&[old_recipient, recipient]);
        } else {
            holders::withdraw(&old_call.tenant, &[found.held_by(old_recipient)], 0, call.now);
        }
    }
    Ok(heir.or(existing.filter(|found| !found.stored.withdrawn).map(|found| found.id)))
}

/// Holds the identity until commit, whether or not an item has it.
fn lock(call: &Call, recipient: &str) -> Result<Option<Found>> {
    let target =
        Target { id: ids::new(call.now), recipient, listed: false, live: false, muted: None, text: None };
    let (placeholders, collided) = store::insert(call, &Content::default(), vec![target]);
    store::remove_tombstones(&Vec::from_iter(placeholders.iter().map(|target| target.id)), 0);
    let found = store::find(call, &collided).pop().flatten();
    if let Some(found) = found.as_ref().filter(|found| !found.stored.withdrawn) {
        call.rights.check_publish(&call.tenant, &call.origin_system, found.app.as_deref())?;
    }
    Ok(found)
}

fn rename(id: Uuid, to: &Call, recipient: &str, reclassifies: bool) {
    watermarks::pass(&[id], Some(recipient));
    pg::execute(
        sql!("inbox/apply", "move"),
        &[
            &id,
            &to.identity,
            &to.tenant,
            &recipient,
            &(to.audience == Audience::Operator),
            &to.origin_system,
            &to.given.origin_scope.as_ref().unwrap_or(&to.kind.name),
            &to.given.key,
            &to.now,
            &reclassifies,
            &to.given.app,
            &to.stored_visibility(),
            &ids::new(to.now),
        ],
    );
}
