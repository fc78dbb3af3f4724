//! Lets an application send a channel's messages itself.

use super::writing;
use crate::catalog::typed;
use crate::delivery::external::{self, Claimed};
use crate::model::{Error, limits, required};
use crate::pg::{self, Jsonb, Sql};
use crate::sources;
use base64::prelude::{BASE64_STANDARD, Engine};
use chrono::TimeDelta;
use easy_ping_providers::Outcome;
use pgrx::prelude::*;
use serde_json::json;
use uuid::Uuid;

const MOST_CLAIMED: i32 = 1000;

#[pg_extern]
fn claim(
    channel: Option<&str>,
    n: default!(Option<i32>, "10"),
) -> TableIterator<
    'static,
    (
        name!(id, Sql<Uuid>),
        name!(lease, Sql<Uuid>),
        name!(idempotency_key, Sql<Uuid>),
        name!(attempt, i32),
        name!(notification_id, Sql<Uuid>),
        name!(tenant, String),
        name!(recipient, String),
        name!(kind, String),
        name!(address, Option<String>),
        name!(title, String),
        name!(body, String),
        name!(url, Option<String>),
        name!(html, Option<String>),
        name!(data, Sql<Jsonb>),
        name!(email, Sql<Jsonb>),
    ),
> {
    let claimed = writing(|_| {
        let n = required("n", n)?;
        if !(1..=MOST_CLAIMED).contains(&n) {
            return Err(Error::invalid(
                format!("n is {n}"),
                format!("Claim from 1 to {MOST_CLAIMED} at a time."),
            ));
        }
        external::claim(&typed::channel(required("channel", channel)?)?, n as usize, sources::closed)
    });
    TableIterator::new(claimed.into_iter().map(|Claimed { id, lease, attempt, message: m }| {
        let files = m.attachments.iter().map(|file| {
            json!({"filename": file.filename, "content_type": file.content_type, "content": BASE64_STANDARD.encode(&file.content)})
        });
        let email = json!({
            "sender": m.sender, "reply_to": m.reply_to, "unsubscribe_url": m.unsubscribe_url, "attachments": Vec::from_iter(files),
        });
        let (address, data, email) = (Some(m.address).filter(|a| !a.is_empty()), Jsonb::parse(&m.data), Jsonb::from_value(&email));
        let (key, item) = (Sql(m.id), Sql(m.notification_id));
        (Sql(id), Sql(lease), key, attempt, item, m.tenant, m.recipient, m.kind, address, m.title, m.body, m.url, m.html, Sql(data), Sql(email))
    }))
}

#[pg_extern]
fn complete(
    id: Option<Sql<Uuid>>,
    lease: Option<Sql<Uuid>>,
    outcome: default!(Option<&str>, "'sent'"),
    error: default!(Option<&str>, "NULL"),
    provider_message_id: default!(Option<&str>, "NULL"),
    retry_after: default!(Option<Sql<TimeDelta>>, "NULL"),
) -> bool {
    writing(|_| {
        let outcome = limits::short("outcome", required("outcome", outcome)?)?.trim().to_lowercase();
        let error = format!("{:.2000}", error.unwrap_or(&outcome));
        let outcome = match outcome.as_str() {
            "sent" => Outcome::Sent(limits::copied("provider_message_id", provider_message_id)?),
            "retry" => Outcome::Retry(error),
            "throttled" => Outcome::Throttled(retry_after.and_then(|Sql(wait)| wait.to_std().ok()), error),
            "bad_address" => Outcome::BadAddress(error),
            "rejected" | "failed" => Outcome::Rejected(error),
            "provider_fault" => Outcome::ProviderFault(error),
            other => {
                let hint = "Use one of: sent, retry, throttled, bad_address, rejected, provider_fault.";
                return Err(Error::invalid(format!("outcome \"{other:.60}\" is not known"), hint));
            }
        };
        external::complete(
            required("id", id)?.0,
            required("lease", lease)?.0,
            outcome,
            sources::closed,
            pg::clock::now(),
        )
    })
}
