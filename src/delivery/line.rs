//! The deliveries of one priority that wait for one provider. Tenants take turns.

use crate::model::states::Priority;
use crate::pg::{self, sql};
use uuid::Uuid;

/// Sorts after any tenant's name in practice, as the last code point is not a character.
const PAST_ALL_TENANTS: &str = "\u{10ffff}\u{10ffff}";

/// The last row that was taken. It also steps over dead rows that a long transaction keeps in the index.
#[derive(Default)]
pub struct Line {
    tenant: String,
    id: Uuid,
}

impl Line {
    /// Starts with the tenant that comes after this one.
    pub fn after(tenant: &str) -> Self {
        Self { tenant: tenant.into(), id: Uuid::nil() }
    }

    /// Fewer than `wanted` means that the line has ended, but for what others have locked.
    pub fn next(&mut self, lane: Uuid, priority: Priority, wanted: usize) -> Vec<Uuid> {
        let (tenant, id) = (self.tenant.clone(), self.id);
        let just_past = format!("{tenant}\u{1}");
        let later_tenants = (tenant.as_str(), Uuid::max(), PAST_ALL_TENANTS);
        let earlier_tenants = ("", Uuid::nil(), tenant.as_str());
        let same_tenant = (tenant.as_str(), id, just_past.as_str());
        let mut found = Vec::new();
        for (after_tenant, after_id, before) in [later_tenants, earlier_tenants, same_tenant] {
            let limit = (wanted - found.len()) as i64;
            if limit > 0 {
                let params: [&dyn pg::Param; 6] =
                    [&lane, &(priority as i32), &after_tenant, &after_id, &before, &limit];
                found.extend(pg::query(sql!("delivery/waiting", "line"), &params, |row| {
                    (self.id, self.tenant) = (row.get("id"), row.get("tenant"));
                    self.id
                }));
            }
        }
        found
    }

    pub fn joined_by(&mut self, id: Uuid) {
        if id <= self.id {
            self.rewind();
        }
    }

    pub fn rewind(&mut self) {
        self.id = Uuid::nil();
    }
}

/// A probe takes the newest, since the oldest may be what the provider keeps refusing.
pub fn newest(lane: Uuid, priority: Priority) -> Option<Uuid> {
    pg::query_one(sql!("delivery/waiting", "end_of_line"), &[&lane, &(priority as i32)])
}

pub fn all() -> Vec<(Uuid, Priority)> {
    pg::query(sql!("delivery/waiting", "lines"), &[], |row| {
        (row.get("lane"), Priority::from_rank(row.get("priority")))
    })
}
