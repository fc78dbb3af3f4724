//! Hands over, or erases, all that is stored about a person or a tenant.

use crate::catalog::forgotten;
use crate::inbox::marks::Chosen;
use crate::inbox::{changes, watermarks};
use crate::model::Time;
use crate::pg::{self, Jsonb, Param, sql};
use uuid::Uuid;

const LATECOMERS_BATCH: usize = 100;

/// With no tenant, from all of them.
pub fn export(recipient: &str, tenant: Option<&str>) -> Jsonb {
    pg::read(sql!("delivery/erasure", "export"), &[&recipient, &tenant], |row| row.at(0)).remove(0)
}

/// Returns how many items went, their own and those of which they were the actor.
pub fn forget_recipient(recipient: &str, tenant: Option<&str>) -> i64 {
    let now = pg::clock::now();
    forgotten::add(recipient, tenant, now);
    erase(recipient, tenant, now)
}

/// Erases again those whom a publish reached that was uncommitted at the time. True when there may be more.
pub fn erase_latecomers(now: Time) -> bool {
    let batch = || {
        let people = forgotten::take_outraced(LATECOMERS_BATCH, now);
        for (recipient, tenant) in &people {
            if pg::query_one(sql!("delivery/erasure", "has_items"), &[recipient, tenant]) == Some(true) {
                erase(recipient, tenant.as_deref(), now);
            }
        }
        Ok(people.len() == LATECOMERS_BATCH)
    };
    pg::attempt_briefly(batch).unwrap_or_else(|error| {
        tracing::warn!("an erasure could not be completed, and will be tried again: {error}");
        false
    })
}

fn erase(recipient: &str, tenant: Option<&str>, now: Time) -> i64 {
    let whom: [&dyn Param; 2] = [&recipient, &tenant];
    let mut locked: Vec<(Uuid, String)> = pg::query(sql!("delivery/erasure", "lock_person"), &whom, |row| {
        (row.get("id"), row.get("recipient"))
    });
    locked.retain(|(_, holder)| holder != recipient);
    let (acted, mut holders): (Vec<_>, Vec<_>) =
        locked.iter().map(|(id, holder)| (*id, holder.as_str())).unzip();
    Chosen::locked(&acted).erase(now);
    pg::execute(sql!("delivery/erasure", "anonymise"), &[&acted]);
    changes::reconsider(&acted);
    holders.push(recipient);
    changes::announce(&holders);

    // A suppression holds in every tenant, so no single one may lift it.
    if tenant.is_none() {
        pg::execute(sql!("delivery/erasure", "drop_suppressions"), &whom);
    }
    let own = drop_items(&whom);
    watermarks::leave_tenant(Some(recipient), tenant);
    drop_rows("recipient", "recipient = $1 and tenant = coalesce($2, tenant)", &whom);
    own + acted.len() as i64
}

/// Its configuration goes too. Returns how many items went.
pub fn forget_tenant(tenant: &str) -> i64 {
    let whom: [&dyn Param; 2] = [&None::<&str>, &tenant];
    let count = drop_items(&whom);
    watermarks::leave_tenant(None, Some(tenant));
    drop_rows("tenant", "tenant = $2", &whom);
    pg::wake::every_inbox();
    count
}

fn drop_items(whom: &[&dyn Param]) -> i64 {
    let gone =
        |row: &pg::Row| (row.get("count"), row.get("messages"), row.get::<Option<Vec<Uuid>>>("attachments"));
    let (count, messages, attachments): (i64, Option<Vec<Uuid>>, _) =
        pg::query(sql!("delivery/erasure", "drop_items"), whom, gone).remove(0);
    changes::release(messages.unwrap_or_default());
    pg::execute(sql!("delivery/erasure", "drop_attachments"), &[&attachments]);
    count
}

/// From the parcels, and from every table that has this column.
fn drop_rows(column: &str, condition: &str, whom: &[&dyn Param]) {
    pg::execute(sql!("delivery/erasure", "settle_parcels"), whom);
    for table in pg::query(sql!("delivery/erasure", "tables"), &[&column], |row| row.at::<String>(0)) {
        pg::unplanned(&format!("delete from {table} where {condition}"), whom, |_| ());
    }
}
