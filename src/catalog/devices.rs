//! The browsers and phones that take a recipient's pushes.

use super::providers;
use crate::model::{Code, Error, Result, Time, ids};
use crate::pg::{self, Jsonb, sql};
use chrono::TimeDelta;
use serde_json::Value;
use uuid::Uuid;

const MOST_DEVICES: i32 = 20;
const UNUSED_AFTER: TimeDelta = TimeDelta::days(270);
const PRUNE_BATCH: i64 = 200;

#[derive(Clone, Debug)]
pub struct Device {
    pub id: Uuid,
    pub device_type: String,
    /// As JSON, which is a push's address.
    pub subscription: String,
}

/// A list for each of `recipients`.
pub fn load(tenant: &str, recipients: &[&str]) -> Vec<Vec<Device>> {
    let mut lists = vec![Vec::new(); recipients.len()];
    pg::query(sql!("catalog/devices", "load"), &[&tenant, &recipients], |row| {
        let list = &mut lists[row.get::<i64>("index") as usize];
        list.push(Device {
            id: row.get("id"),
            device_type: row.get("type"),
            subscription: row.get("subscription"),
        });
    });
    lists
}

/// Adding it again renews its keys and keeps its id.
pub fn add(recipient: &str, tenant: &str, device_type: &str, subscription: &Value) -> Result<Uuid> {
    let device = parse(tenant, device_type, subscription)?;
    let (subscription, now) = (Jsonb::from_value(&device.subscription), pg::clock::now());
    let params: [&dyn pg::Param; _] = [
        &recipient,
        &tenant,
        &device_type,
        &device.endpoint,
        &subscription,
        &now,
        &ids::new(now),
        &MOST_DEVICES,
    ];
    loop {
        let read = |row: &pg::Row| (row.get("id"), row.get("taken"), row.get("full"));
        match pg::query(sql!("catalog/devices", "add"), &params, read)[0] {
            (Some(id), _, _) => return Ok(id),
            (None, true, _) => {
                let hint = "Remove it from its owner with notify.remove_device(), or subscribe afresh.";
                return Err(Error::new(Code::Conflict, "the device belongs to another recipient", hint));
            }
            (None, false, true) => {
                let message = format!("the recipient has {MOST_DEVICES} devices, which is the limit");
                return Err(Error::limit(message, "Remove one with notify.remove_device()."));
            }
            (None, false, false) => {}
        }
    }
}

/// The endpoint or token alone is enough, as `notify.devices` shows it.
pub fn remove(recipient: &str, tenant: &str, subscription: &Value) -> bool {
    let given =
        [subscription, &subscription["endpoint"], &subscription["token"]].into_iter().find_map(Value::as_str);
    let read = |row: &pg::Row| (row.get("id"), row.get("type"), row.get("endpoint"));
    let mut own: Vec<(Uuid, String, String)> =
        pg::query(sql!("catalog/devices", "own"), &[&recipient, &tenant], read);
    own.retain(|(_, device_type, endpoint)| {
        given == Some(endpoint)
            || parse(tenant, device_type, subscription).is_ok_and(|device| device.endpoint == *endpoint)
    });
    pg::execute(sql!("catalog/devices", "remove"), &[&pg::column(&own, |(id, ..)| *id)]);
    !own.is_empty()
}

/// Passes over any that someone has locked.
pub fn remove_dead(ids: &[Uuid]) {
    pg::execute(sql!("catalog/devices", "remove_dead"), &[&ids]);
}

/// One small batch. True when there may be more.
pub fn prune(now: Time) -> bool {
    pg::query_one(sql!("catalog/devices", "prune"), &[&now, &PRUNE_BATCH, &UNUSED_AFTER]) == Some(true)
}

/// The key that browsers subscribe with.
pub fn push_key(tenant: &str) -> Option<String> {
    providers::for_devices("web_push", tenant)?.provider.public_key()
}

fn parse(tenant: &str, device_type: &str, subscription: &Value) -> Result<easy_ping_providers::Device> {
    let configured = providers::for_devices(device_type, tenant);
    let provider = configured.as_ref().map(|configured| &*configured.provider);
    Ok(easy_ping_providers::parse_device(device_type, subscription, provider)?)
}
