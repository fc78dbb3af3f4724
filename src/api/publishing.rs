//! Publishing, revising and withdrawing.

use super::{copied_list, writing};
use crate::catalog::access::Rights;
use crate::inbox::apply::{self, Holders, Mutation};
use crate::model::{Error, Result, Time, limits, required};
use crate::pg::{Jsonb, Sql};
use pgrx::prelude::*;
use uuid::Uuid;

/// The three publishing functions differ only in how they name their recipients.
macro_rules! publishing {
    ($(fn $name:ident($to:ident: $($to_type:tt)+) -> [$($returns:tt)+] { |$mutation:ident, $rights:ident| $body:expr })+) => {$(
        #[pg_extern]
        fn $name(
            $to: $($to_type)+,
            kind: Option<&str>,
            data: default!(Option<Sql<Jsonb>>, "'{}'"),
            key: default!(Option<&str>, "NULL"),
            revision: default!(Option<i64>, "NULL"),
            tenant: default!(Option<&str>, "''"),
            actor: default!(Option<&str>, "NULL"),
            subject: default!(Option<&str>, "NULL"),
            source: default!(Option<&str>, "NULL"),
            rule: default!(Option<&str>, "NULL"),
            severity: default!(Option<&str>, "NULL"),
            status: default!(Option<&str>, "NULL"),
            action_requested: default!(Option<bool>, "NULL"),
            created_at: default!(Option<Sql<Time>>, "NULL"),
            send_at: default!(Option<Sql<Time>>, "NULL"),
            expires_at: default!(Option<Sql<Time>>, "NULL"),
            channels: default!(Option<Array<'_, &str>>, "NULL"),
            address: default!(Option<Sql<Jsonb>>, "NULL"),
            attachments: default!(Option<Sql<Jsonb>>, "NULL"),
            realert: default!(Option<bool>, "NULL"),
            audience: default!(Option<&str>, "NULL"),
            app: default!(Option<&str>, "NULL"),
            visibility: default!(Option<&str>, "NULL"),
            origin_system: default!(Option<&str>, "NULL"),
            origin_scope: default!(Option<&str>, "NULL"),
            origin_subject: default!(Option<&str>, "NULL"),
        ) -> $($returns)+ {
            writing(|caller| {
                copy!(limits::copied: kind, key, tenant, actor, subject, source, rule, severity, status);
                copy!(limits::copied: audience, app, visibility, origin_system, origin_scope, origin_subject);
                let $mutation = Mutation {
                    data: Sql::take(data),
                    created_at: Sql::take(created_at),
                    send_at: Sql::take(send_at),
                    expires_at: Sql::take(expires_at),
                    channels: copied_list("channels", channels)?,
                    address: Sql::take(address),
                    attachments: Sql::take(attachments),
                    kind, key, revision, tenant, actor, subject, source, rule, severity, status, action_requested,
                    realert, audience, app, visibility, origin_system, origin_scope, origin_subject,
                    ..Mutation::default()
                };
                let $rights = &Rights::of(caller)?;
                $body
            })
        }
    )+};
}

publishing! {
    fn publish(recipient: Option<&str>) -> [Option<Sql<Uuid>>] {
        |mutation, rights| {
            copy!(limits::copied: recipient);
            let written = apply::one(Mutation { recipient, ..mutation }, rights)?;
            Ok(written.id.filter(|_| written.outcome.changed()).map(Sql))
        }
    }

    fn publish_many(recipients: Option<Array<'_, &str>>) -> [i64] {
        |mutation, rights| apply::many(mutation, checked(required("recipients", recipients.as_ref())?)?, rights)
    }

    fn publish_topic(topic: Option<&str>) -> [i64] {
        |mutation, rights| {
            let followers = apply::followers(topic, &mutation)?;
            apply::many(mutation, followers.iter().map(String::as_str).collect(), rights)
        }
    }
}

fn checked<'a>(recipients: &'a Array<'_, &str>) -> Result<Vec<&'a str>> {
    if recipients.len() > limits::RECIPIENTS {
        let message =
            format!("recipients has {} entries, over the limit of {}", recipients.len(), limits::RECIPIENTS);
        return Err(Error::limit(message, "Split them over several calls."));
    }
    recipients.iter().map(|recipient| limits::id("an entry of recipients", recipient)).collect()
}

#[pg_extern]
fn withdraw(
    recipient: Option<&str>,
    kind: Option<&str>,
    key: Option<&str>,
    revision: default!(Option<i64>, "NULL"),
    tenant: default!(Option<&str>, "''"),
    audience: default!(Option<&str>, "NULL"),
    app: default!(Option<&str>, "NULL"),
    origin_system: default!(Option<&str>, "NULL"),
    origin_scope: default!(Option<&str>, "NULL"),
) -> bool {
    writing(|caller| {
        copy!(limits::copied: recipient, kind, key, tenant, audience, app, origin_system, origin_scope);
        let identity = Mutation {
            recipient,
            kind,
            key,
            tenant,
            audience,
            origin_system,
            origin_scope,
            ..Mutation::default()
        };
        let mutation = Mutation { withdrawn: Some(true), revision, app, ..identity };
        Ok(apply::one(mutation, &Rights::of(caller)?)?.outcome.changed())
    })
}

#[pg_extern]
fn revise(
    kind: Option<&str>,
    key: default!(Option<&str>, "NULL"),
    data: default!(Option<Sql<Jsonb>>, "NULL"),
    subject: default!(Option<&str>, "NULL"),
    tenant: default!(Option<&str>, "''"),
    origin_system: default!(Option<&str>, "NULL"),
) -> i64 {
    writing(|caller| {
        let holders = Holders { tenant: limits::tenant(tenant)?, kind, key, subject, origin_system };
        apply::revise(&holders, &required("data", data)?.0, &Rights::of(caller)?)
    })
}

#[pg_extern]
fn withdraw_all(
    kind: default!(Option<&str>, "NULL"),
    key: default!(Option<&str>, "NULL"),
    subject: default!(Option<&str>, "NULL"),
    tenant: default!(Option<&str>, "''"),
    origin_system: default!(Option<&str>, "NULL"),
) -> i64 {
    writing(|caller| {
        let holders = Holders { tenant: limits::tenant(tenant)?, kind, key, subject, origin_system };
        apply::withdraw_all(&holders, &Rights::of(caller)?)
    })
}

#[pg_extern]
fn apply(
    mutations: Option<Sql<Jsonb>>,
) -> TableIterator<'static, (name!(index, i32), name!(id, Option<Sql<Uuid>>), name!(outcome, &'static str))> {
    TableIterator::new(writing(|caller| apply_as(&Rights::of(caller)?, parsed(mutations)?)))
}

#[pg_extern]
fn apply_remote(
    key: Option<&str>,
    mutations: Option<Sql<Jsonb>>,
) -> TableIterator<'static, (name!(index, i32), name!(id, Option<Sql<Uuid>>), name!(outcome, &'static str))> {
    TableIterator::new(writing(|_| {
        let rights = Rights::for_remote_key(required("key", key)?)?;
        let (mut mutations, binding) = (parsed(mutations)?, rights.bound().unwrap_or_default());
        mutations.iter_mut().for_each(|mutation| mutation.fill_from(&binding));
        apply_as(&rights, mutations)
    }))
}

fn parsed(mutations: Option<Sql<Jsonb>>) -> Result<Vec<Mutation>> {
    apply::parse("mutations", &required("mutations", mutations)?.0)
}

fn apply_as(
    rights: &Rights,
    mutations: Vec<Mutation>,
) -> Result<Vec<(i32, Option<Sql<Uuid>>, &'static str)>> {
    let results = apply::all(mutations, rights)?;
    Ok((0..)
        .zip(results)
        .map(|(index, written)| (index, written.id.map(Sql), written.outcome.as_str()))
        .collect())
}

#[pg_extern]
fn adopt(previous: Option<Sql<Jsonb>>, current: Option<Sql<Jsonb>>) -> Option<Sql<Uuid>> {
    writing(|caller| {
        let previous = apply::parse("previous", &required("previous", previous)?.0)?;
        let Ok([current]) =
            <[Mutation; 1]>::try_from(apply::parse("current", &required("current", current)?.0)?)
        else {
            return Err(Error::invalid(
                "current is not one identity",
                "Pass an object with recipient, kind and key.",
            ));
        };
        Ok(apply::adopt(previous, current, &Rights::of(caller)?)?.map(Sql))
    })
}
