//! Which publications are the same item.

use super::states::Audience;
use sha2::{Digest, Sha256};
use uuid::Uuid;

/// The parts of an item's identity other than its recipient.
pub struct Identity<'a> {
    pub tenant: &'a str,
    pub audience: Audience,
    pub origin_system: &'a str,
    pub origin_scope: &'a str,
    pub key: &'a str,
}

impl Identity<'_> {
    /// The raw parts would overflow a btree row. The first half covers only the tenant and key, so
    /// that one index range holds every item with that key.
    pub fn hash(&self) -> Uuid {
        let all = [self.tenant, self.audience.as_str(), self.origin_system, self.origin_scope, self.key];
        Uuid::from_u64_pair(digest(&[self.tenant, self.key]), digest(&all))
    }
}

/// The first and last hash that an item with this key can have.
pub fn key_range(tenant: &str, key: &str) -> (Uuid, Uuid) {
    let high = digest(&[tenant, key]);
    (Uuid::from_u64_pair(high, 0), Uuid::from_u64_pair(high, u64::MAX))
}

/// Stored in rows, so it must never change. Text has no NUL, which makes NUL a safe separator.
pub fn digest(parts: &[&str]) -> u64 {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update(part);
        hasher.update([0]);
    }
    shortened(hasher.finalize().into())
}

/// The first eight bytes of a hash.
pub fn shortened(hash: [u8; 32]) -> u64 {
    u64::from_be_bytes(hash.as_chunks().0[0])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hash(origin_system: &str, origin_scope: &str) -> Uuid {
        Identity { tenant: "t", audience: Audience::User, origin_system, origin_scope, key: "k" }.hash()
    }

    #[test]
    fn moving_a_boundary_between_parts_changes_the_identity() {
        assert_ne!(hash("ab", "c"), hash("a", "bc"));
    }

    #[test]
    fn every_scope_of_a_key_falls_in_its_range() {
        let (first, last) = key_range("t", "k");
        assert!((first..=last).contains(&hash("erp", "invoices")));
        assert!(key_range("u", "k").0 != first);
    }
}
