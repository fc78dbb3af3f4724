//! What a call does to the item that already has its identity.

use super::states::Outcome;

/// A publication has a content hash; a withdrawal has none. Revision 0 is no revision.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stamp {
    pub revision: i64,
    pub content: Option<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stored {
    pub stamp: Stamp,
    /// By its producer. What the recipient deleted still counts as published.
    pub withdrawn: bool,
}

/// `None` when the call reuses a revision for something else.
pub fn judge(call: Stamp, stored: Option<Stored>) -> Option<Outcome> {
    let withdrawing = call.content.is_none();
    let standing = stored.is_some_and(|stored| !stored.withdrawn);
    if withdrawing && call.revision == 0 {
        return Some(if standing { Outcome::Withdrawn } else { Outcome::Duplicate });
    }
    match stored.map(|stored| stored.stamp) {
        Some(stored) if call.revision < stored.revision => Some(Outcome::Stale),
        Some(stored) if call.revision == stored.revision && call.revision > 0 => {
            (call.content == stored.content).then_some(Outcome::Duplicate)
        }
        _ if withdrawing => Some(Outcome::Withdrawn),
        _ if !standing => Some(Outcome::Created),
        _ if call.revision == 0 => Some(Outcome::Duplicate),
        _ => Some(Outcome::Updated),
    }
}

#[cfg(test)]
mod tests {
    use super::{Outcome::*, *};

    #[test]
    fn follows_the_revision_table() {
        let publish = |revision, content| Stamp { revision, content: Some(content) };
        let withdraw = |revision| Stamp { revision, content: None };
        let live = |stamp| Some(Stored { stamp, withdrawn: false });
        let gone = |stamp| Some(Stored { stamp, withdrawn: true });
        for (call, stored, outcome) in [
            (withdraw(0), None, Some(Duplicate)),
            (withdraw(0), live(publish(3, 1)), Some(Withdrawn)),
            (withdraw(2), None, Some(Withdrawn)),
            (publish(0, 1), None, Some(Created)),
            (publish(2, 1), live(publish(3, 1)), Some(Stale)),
            (publish(0, 1), gone(withdraw(1)), Some(Stale)),
            (publish(4, 2), live(publish(3, 1)), Some(Updated)),
            (publish(4, 2), gone(withdraw(3)), Some(Created)),
            (withdraw(4), gone(withdraw(3)), Some(Withdrawn)),
            (publish(3, 1), gone(publish(3, 1)), Some(Duplicate)),
            (publish(3, 2), live(publish(3, 1)), None),
            (withdraw(3), live(publish(3, 1)), None),
            (publish(0, 2), live(publish(0, 1)), Some(Duplicate)),
            (publish(0, 1), gone(publish(0, 1)), Some(Created)),
        ] {
            assert_eq!(judge(call, stored), outcome, "{call:?} on {stored:?}");
        }
    }
}
