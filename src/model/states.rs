//! The closed sets of words in the API.

use super::{Error, Result};

macro_rules! words {
    ($(#[$doc:meta])* $name:ident, $argument:literal { $($variant:ident = $word:literal),+ $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name { $($variant),+ }

        impl $name {
            pub fn as_str(self) -> &'static str {
                match self { $(Self::$variant => $word),+ }
            }
        }

        impl std::str::FromStr for $name {
            type Err = Error;

            fn from_str(typed: &str) -> Result<Self> {
                $(if typed.trim().eq_ignore_ascii_case($word) { return Ok(Self::$variant) })+
                Err(Error::invalid(
                    format!("{} \"{typed:.60}\" is not known", $argument),
                    format!("Use one of: {}.", [$($word),+].join(", ")),
                ))
            }
        }
    };
}

words!(Audience, "audience" { User = "user", Operator = "operator" });

words!(Level, "level" {
    Publisher = "publisher",
    Recipient = "recipient",
    Gateway = "gateway",
    App = "app",
    Admin = "admin",
});

words!(Visibility, "visibility" { Tenant = "tenant", App = "app", Unclassified = "unclassified" });

words!(
    /// What the producer says an item is. The recipient may then resolve or dismiss an open one.
    Workflow, "status" { Notice = "notice", Open = "open" }
);

words!(
    /// What a reader sees: the producer's workflow, or how the recipient closed it.
    Status, "status" { Notice = "notice", Open = "open", Resolved = "resolved", Dismissed = "dismissed" }
);

words!(Outcome, "outcome" {
    Created = "created",
    Updated = "updated",
    Withdrawn = "withdrawn",
    Stale = "stale",
    Duplicate = "duplicate",
    Forgotten = "forgotten",
});

words!(
    /// Why a delivery did not send.
    Reason, "reason" {
        OptedOut = "opted_out",
        ChannelUnavailable = "channel_unavailable",
        NoAddress = "no_address",
        Suppressed = "suppressed",
        Throttled = "throttled",
        AlreadyRead = "already_read",
        Disabled = "disabled",
        Expired = "expired",
        Withdrawn = "withdrawn",
        RenderError = "render_error",
        Rejected = "rejected",
        Exhausted = "exhausted",
    }
);

/// Which deliveries go first. Tables store the rank.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize,
)]
pub enum Priority {
    Urgent = 0,
    #[default]
    Single = 1,
    /// Part of a fan-out.
    Bulk = 2,
}

impl Priority {
    pub const ALL: [Self; 3] = [Self::Urgent, Self::Single, Self::Bulk];

    pub fn of(recipients: usize, urgent: bool) -> Self {
        match (recipients, urgent) {
            (21.., _) => Self::Bulk,
            (_, true) => Self::Urgent,
            (_, false) => Self::Single,
        }
    }

    pub fn from_rank(rank: i32) -> Self {
        Self::ALL.into_iter().find(|priority| *priority as i32 == rank).unwrap_or_default()
    }
}

impl Outcome {
    pub fn changed(self) -> bool {
        matches!(self, Self::Created | Self::Updated | Self::Withdrawn)
    }
}

impl Reason {
    /// The status of a delivery that ended for this reason.
    pub fn status(self) -> &'static str {
        match self {
            Self::Withdrawn => "cancelled",
            Self::RenderError | Self::Rejected | Self::Exhausted => "failed",
            _ => "skipped",
        }
    }
}

/// Channels that `publish` serves itself, with no provider.
pub const INBOX: &str = "inbox";
pub const LIVE: &str = "live";
