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
