//! Watching and steering delivery.

use super::{permitted, reading, writing};
use crate::catalog::kinds;
use crate::delivery::health::{self, Check};
use crate::delivery::{Item, callbacks, explain, operate, retention};
use crate::inbox::apply::check_data;
use crate::inbox::watermarks::{self, Progress};
use crate::model::{Code, Error, Time, limits, required};
use crate::pg::{self, Jsonb, Sql};
use crate::rules::decide::Decision;
use crate::sources;
use chrono::Datelike;
use pgrx::prelude::*;
use uuid::Uuid;

#[pg_extern]
fn health() -> TableIterator<
    'static,
    (name!(name, &'static str), name!(ok, bool), name!(detail, String), name!(hint, Option<String>)),
> {
    let checks = reading(|_| {
        let failing = |name, faults: Vec<String>, hint: &str| {
            Check::of(name, "none is failing", faults.into_iter().map(|fault| (fault, hint.into())))
        };
        let [triggers, reminders] = sources::faults();
        let triggers = failing("triggers", triggers, "Define it again, or call notify.remove_trigger.");
        let reminders = failing("reminders", reminders, "Repair its view or grants, or define it again.");
        Ok(health::checks(pg::clock::now()).into_iter().chain(triggers).chain(reminders))
    });
    TableIterator::new(checks.map(|check| (check.name, check.hint.is_none(), check.detail, check.hint)))
}

#[pg_extern]
fn run() -> i64 {
    writing(|_| {
        let now = pg::clock::now();
        sources::rewind();
        while sources::sweep(now)?.is_some_and(|next| next <= now) {}
        let handled = operate::run(sources::closed, pg::clock::now());
        while watermarks::sweep() == Progress::Made {}
        while retention::sweep(now) {}
        Ok(handled)
    })
}

#[pg_extern]
fn retry(ids: Option<Sql<Vec<Uuid>>>) -> i64 {
    writing(|_| Ok(operate::retry(&required("ids", ids)?.0, pg::clock::now())))
}

#[pg_extern]
fn cancel(ids: Option<Sql<Vec<Uuid>>>) -> i64 {
    writing(|_| Ok(operate::cancel(&required("ids", ids)?.0, pg::clock::now())))
}

#[pg_extern]
fn activate(backlog: Option<&str>) -> i64 {
    writing(|_| {
        match limits::short("backlog", required("backlog", backlog)?)?.trim().to_lowercase().as_str() {
            "send" => operate::activate(false, pg::clock::now()),
            "cancel" => operate::activate(true, pg::clock::now()),
            other => Err(Error::invalid(
                format!("backlog \"{other:.60}\" is not known"),
                "Use one of: send, cancel.",
            )),
        }
    })
}

#[pg_extern]
fn set_clock(now: Option<Sql<Time>>) -> Sql<Time> {
    writing(|_| {
        let Sql(now) = required("now", now)?;
        if !pg::settings::TEST_CLOCK.get() {
            let hint = "Set easy_ping.test_clock = on, in a test database only.";
            return Err(Error::new(Code::WrongState, "the test clock is off", hint));
        }
        if !(1971..=9000).contains(&now.year()) {
            return Err(Error::invalid("now is not between the years 1971 and 9000", "Pass a real time."));
        }
        pg::clock::set(now);
        Ok(Sql(now))
    })
}

#[pg_extern]
fn explain(
    recipient: Option<&str>,
    kind: Option<&str>,
    data: default!(Option<Sql<Jsonb>>, "'{}'"),
    tenant: default!(Option<&str>, "''"),
    source: default!(Option<&str>, "NULL"),
) -> TableIterator<
    'static,
    (
        name!(channel, String),
        name!(action, &'static str),
        name!(at, Option<Sql<Time>>),
        name!(reason, Option<&'static str>),
        name!(decided_by, &'static str),
        name!(provider, Option<String>),
        name!(detail, Option<String>),
    ),
> {
    let (now, explanations) = reading(|caller| {
        let (recipient, tenant) = permitted(caller, recipient, tenant)?;
        copy!(limits::copied: source);
        let (kind, now) = (kinds::get(limits::id("kind", kind)?), pg::clock::now());
        let json = data.map_or(Ok("{}".into()), |Sql(data)| check_data(&data))?;
        let (recipient, tenant) = (recipient.into(), tenant.into());
        let item = Item {
            recipient,
            tenant,
            kind: kind.name.clone(),
            source,
            created_at: now,
            json: Some(json),
            ..Item::default()
        };
        Ok((now, explain::explain(&kind, item, now)?))
    });
    TableIterator::new(explanations.into_iter().map(move |e| {
        let (action, at, reason) = match e.decision {
            Decision::Skip(reason) => ("skip", None, Some(reason.as_str())),
            Decision::Wait(until) => ("wait", Some(until).filter(|until| *until < Time::MAX_UTC), None),
            Decision::Gather(until) => ("gather", Some(until), None),
            Decision::Send => ("send", Some(now), None),
        };
        (e.channel, action, at.map(Sql), reason, e.decided_by, e.provider, e.detail)
    }))
}

#[pg_extern]
fn receive_callback(
    provider: Option<&str>,
    url: Option<&str>,
    headers: Option<Sql<Jsonb>>,
    body: Option<&[u8]>,
) -> i64 {
    writing(|_| {
        let headers =
            serde_json::from_value(required("headers", headers)?.0.value("headers", limits::DATA_BYTES)?)
                .map_err(|_| {
                    Error::invalid(
                        "headers is not an object of strings",
                        "Pass each by its name in lower case.",
                    )
                })?;
        let (url, body) = (required("url", url)?, required("body", body)?);
        if url.len() + body.len() > 1 << 20 {
            return Err(Error::limit(
                "the callback is over the limit of 1 MiB",
                "Pass only the service's own requests.",
            ));
        }
        callbacks::receive(limits::id("provider", provider)?, url, &headers, body)
    })
}
