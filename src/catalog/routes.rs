//! Routes by kind, channel and tenant. Each field comes from the most specific route that sets it.

use super::{kinds, typed};
use crate::model::{Error, Result, limits};
use crate::pg::{self, cache::Cache, sql};
use crate::rules::route::Route;
use chrono::TimeDelta;
use std::rc::Rc;

const MOST_DAYS: i64 = 3653;
/// The time of each message in a throttle's window is stored.
const MOST_THROTTLE_COUNT: i32 = 1000;

pub fn get(kind: &str, channel: &str, tenant: &str) -> Rc<Route> {
    thread_local! {
        static USUAL: Rc<Route> = Rc::default();
        static VARIES: Cache<String, (bool, bool)> = Cache::default();
        static CACHE: Cache<String, Rc<Route>> = Cache::default();
    }
    let read = |row: &pg::Row| (row.get("routed"), row.get("by_tenant"));
    let (routed, by_tenant) = VARIES
        .with(|cache| cache.get(kind, || pg::read(sql!("catalog/routes", "varies"), &[&kind], read)[0]));
    if !routed {
        return USUAL.with(Rc::clone);
    }
    // Until some tenant has a route of its own, they all share one cache entry.
    let tenant = if by_tenant { tenant } else { "" };
    let load = || {
        let found = pg::read(sql!("catalog/routes", "lookup"), &[&kind, &channel, &tenant], Fields::read);
        Rc::new(found.into_iter().rfold(Route::default(), |broader, fields| fields.over(broader)))
    };
    CACHE.with(|cache| cache.get(&[kind, channel, tenant].join("\0"), load))
}

/// One stored route. `None` leaves a field to a broader one.
pub struct Fields {
    pub enabled: Option<bool>,
    pub opt_in: Option<bool>,
    pub topics: Option<Vec<String>>,
    pub sources: Option<Vec<String>>,
    pub delay: Option<TimeDelta>,
    pub unless_read: Option<bool>,
    pub digest: Option<String>,
    pub batch_window: Option<TimeDelta>,
    pub throttle_count: Option<i32>,
    pub throttle_window: Option<TimeDelta>,
}

impl Fields {
    fn read(row: &pg::Row) -> Self {
        Self {
            enabled: row.get("enabled"),
            opt_in: row.get("opt_in"),
            topics: row.get("topics"),
            sources: row.get("sources"),
            delay: row.get("delay"),
            unless_read: row.get("unless_read"),
            digest: row.get("digest"),
            batch_window: row.get("batch_window"),
            throttle_count: row.get("throttle_count"),
            throttle_window: row.get("throttle_window"),
        }
    }

    fn over(self, broader: Route) -> Route {
        let throttle = self.throttle_count.map(|count| count as usize).zip(self.throttle_window);
        Route {
            enabled: self.enabled.unwrap_or(broader.enabled),
            opt_in: self.opt_in.unwrap_or(broader.opt_in),
            topics: self.topics.unwrap_or(broader.topics),
            sources: self.sources.or(broader.sources),
            delay: self.delay.unwrap_or(broader.delay),
            unless_read: self.unless_read.unwrap_or(broader.unless_read),
            digest: self.digest.and_then(|digest| digest.parse().ok()).or(broader.digest),
            batch_window: self.batch_window.or(broader.batch_window).filter(|window| !window.is_zero()),
            throttle: throttle.or(broader.throttle),
        }
    }

    fn check(&self) -> Result<()> {
        for (name, list) in [("topics", &self.topics), ("sources", &self.sources)] {
            let mut entries = list.iter().flatten();
            entries
                .try_for_each(|entry| limits::id(&format!("an entry of {name}"), Some(entry)).map(drop))?;
        }
        for (name, span) in [("delay", self.delay), ("batch_window", self.batch_window)] {
            typed::span(name, span.unwrap_or_default(), MOST_DAYS)?;
        }
        let hint = "For five messages an hour, pass throttle_count => 5, throttle_window => '1 hour'.";
        match (self.throttle_count, self.throttle_window) {
            (None, None) => Ok(()),
            (Some(1..=MOST_THROTTLE_COUNT), Some(window)) => {
                typed::positive_span("throttle_window", window, MOST_DAYS).map(drop)
            }
            (Some(count), Some(_)) => Err(Error::invalid(
                format!("throttle_count is {count}, not from 1 to {MOST_THROTTLE_COUNT}"),
                hint,
            )),
            _ => Err(Error::invalid("throttle_count and throttle_window go together", hint)),
        }
    }
}

/// Which route. `''` stands for every kind, channel or tenant.
pub struct Key<'a> {
    pub kind: &'a str,
    channel: String,
    tenant: &'a str,
}

impl<'a> Key<'a> {
    pub fn parse(kind: Option<&'a str>, channel: Option<&str>, tenant: Option<&'a str>) -> Result<Self> {
        let kind = typed::kind_or_all(kind)?;
        Ok(Self { kind, channel: typed::channel_or_all(channel)?, tenant: limits::tenant(tenant)? })
    }

    /// Replaces the route. Returns whether that changed it.
    pub fn set(&self, fields: &Fields) -> Result<bool> {
        if !self.kind.is_empty() {
            kinds::defined(self.kind)?;
        }
        kinds::check_channel(&self.channel)?;
        fields.check()?;
        let digest =
            fields.digest.as_deref().map(typed::schedule).transpose()?.map(|digest| digest.to_string());
        let Self { kind, channel, tenant } = self;
        let Fields { enabled, opt_in, topics, sources, delay, unless_read, batch_window: batch, .. } = fields;
        let (count, window) = (&fields.throttle_count, &fields.throttle_window);
        Ok(pg::execute(
            sql!("catalog/routes", "set"),
            &[
                kind,
                tenant,
                channel,
                enabled,
                opt_in,
                topics,
                sources,
                delay,
                unless_read,
                &digest,
                batch,
                count,
                window,
            ],
        ) > 0)
    }

    pub fn remove(&self) -> bool {
        pg::execute(sql!("catalog/routes", "remove"), &[&self.kind, &self.tenant, &self.channel]) > 0
    }
}
