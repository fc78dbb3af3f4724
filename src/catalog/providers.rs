//! The providers that an admin has set, and which of them serve a tenant's channel.

use crate::model::{Code, Error, Result};
use crate::pg::{self, Jsonb, cache::Cache, sql};
use easy_ping_providers::{Destination, Provider};
use serde_json::Value;
use std::rc::Rc;
use std::sync::Arc;
use uuid::Uuid;

pub struct Configured {
    pub id: Uuid,
    /// New whenever it is set or resumed.
    pub edition: Uuid,
    pub name: String,
    pub tenant: String,
    pub paused: bool,
    pub provider: Arc<Provider>,
}

pub type List = Rc<Vec<Rc<Configured>>>;

pub fn get(id: Uuid) -> Option<Rc<Configured>> {
    thread_local! {
        static CACHE: Cache<Uuid, Option<Rc<Configured>>> = Cache::default();
    }
    let read = |row: &pg::Row| {
        let type_name: String = row.get("type");
        let config = serde_json::from_str(&row.get::<String>("config")).ok()?;
        Some(Rc::new(Configured {
            id,
            edition: row.get("edition"),
            name: row.get("name"),
            tenant: row.get("tenant"),
            paused: row.get("paused"),
            provider: Arc::new(Provider::new(&type_name, &config).ok()?),
        }))
    };
    CACHE.with(|cache| {
        cache.get(&id, || pg::read(sql!("catalog/providers", "get"), &[&id], read).pop().flatten())
    })
}

/// In any tenant.
pub fn named(name: &str) -> Vec<Rc<Configured>> {
    thread_local! {
        static CACHE: Cache<String, Vec<Rc<Configured>>> = Cache::default();
    }
    CACHE.with(|cache| cache.get(name, || select(sql!("catalog/providers", "named"), &[&name])))
}

/// In the order that they are tried, paused ones included.
pub fn serving(channel: &str, tenant: &str) -> List {
    thread_local! {
        static VARIES: Cache<(), bool> = Cache::default();
        static CACHE: Cache<String, List> = Cache::default();
    }
    let load = || {
        let found = select(sql!("catalog/providers", "on_channel"), &[&channel, &tenant]);
        let (mut own, mut shared): (Vec<_>, Vec<_>) =
            found.into_iter().partition(|found| found.tenant == tenant);
        // A shared room would show one tenant's notifications to another's people.
        shared.retain(|shared| shared.provider.destination != Destination::Room);
        shared.retain(|shared| !own.iter().any(|own| replaces(&own.provider, &shared.provider)));
        own.append(&mut shared);
        own.sort_by(|a, b| (a.provider.rank, &a.name).cmp(&(b.provider.rank, &b.name)));
        Rc::new(own)
    };
    // Until some tenant has a provider of its own, they all share one cache entry.
    let varies = || pg::read_one(sql!("catalog/providers", "varies"), &[]) == Some(true);
    let alike = !tenant.is_empty() && !VARIES.with(|cache| cache.get(&(), varies));
    let key = if alike { channel.to_owned() } else { [channel, tenant].join("\0") };
    CACHE.with(|cache| cache.get(&key, load))
}

/// The one whose settings a new device of this type must suit, on whatever channel.
pub fn for_devices(device_type: &str, tenant: &str) -> Option<Rc<Configured>> {
    let load = || select(sql!("catalog/providers", "of_type"), &[&device_type, &tenant]);
    let found = pg::transaction::with_latest_snapshot(load);
    found.into_iter().min_by_key(|found| (found.tenant != tenant, found.provider.rank))
}

fn replaces(own: &Provider, shared: &Provider) -> bool {
    !matches!((own.destination, shared.destination), (Destination::Device(a), Destination::Device(b)) if a != b)
}

fn select(ids: &'static str, params: &[&dyn pg::Param]) -> Vec<Rc<Configured>> {
    pg::read(ids, params, |row| row.at(0)).into_iter().filter_map(get).collect()
}

/// `Web-Push` is `web_push`.
pub fn type_name(typed: &str) -> String {
    typed.trim().to_lowercase().replace(['-', ' '], "_")
}

/// Setting it again keeps its id, and any key that was made for it, and resumes it.
pub fn set(name: &str, tenant: &str, type_name: &str, config: Value) -> Result<Uuid> {
    let previous =
        pg::query_one::<String>(sql!("catalog/providers", "previous"), &[&tenant, &name, &type_name]);
    let previous = previous.and_then(|config| serde_json::from_str(&config).ok());
    let config = easy_ping_providers::prepare(type_name, config, previous.as_ref())?;
    let channel = super::typed::channel(&Provider::new(type_name, &config)?.channel)?;
    let redacted = Jsonb::from_value(&easy_ping_providers::redacted(type_name, &config));
    let params: [&dyn pg::Param; _] =
        [&name, &tenant, &type_name, &channel, &Jsonb::from_value(&config), &redacted];
    Ok(pg::query(sql!("catalog/providers", "set"), &params, |row| row.at(0))[0])
}

pub fn remove(name: &str, tenant: &str) -> bool {
    pg::execute(sql!("catalog/providers", "remove"), &[&tenant, &name]) > 0
}

pub fn set_paused(name: &str, tenant: &str, paused: bool) -> Result<()> {
    if pg::execute(sql!("catalog/providers", "set_paused"), &[&tenant, &name, &paused]) > 0 {
        return Ok(());
    }
    let message = format!("provider \"{name}\" does not exist");
    Err(Error::new(Code::Unknown, message, "Check its name and tenant against notify.providers."))
}

pub fn pause_all() {
    pg::execute(sql!("catalog/providers", "pause_all"), &[]);
}

/// Whether a channel goes to one shared room, and not to each recipient.
pub fn is_room(channel: &str, tenant: &str) -> bool {
    serving(channel, tenant).first().is_some_and(|first| first.provider.destination == Destination::Room)
}
