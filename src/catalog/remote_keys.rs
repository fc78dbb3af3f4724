//! Keys that let another database publish here. Only their hashes are stored.

use super::access::Binding;
use crate::model::{Code, Error, Result};
use crate::pg::{self, sql};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};

pub fn create(name: &str, binding: &Binding) -> Result<String> {
    let key = format!("epk_{}", BASE64_URL_SAFE_NO_PAD.encode(rand::random::<[u8; 32]>()));
    let (Binding { tenant, origin_system, app }, now) = (binding, pg::clock::now());
    match pg::execute(sql!("catalog/remote_keys", "create"), &[&name, &key, tenant, origin_system, app, &now])
    {
        0 => Err(Error::new(
            Code::Conflict,
            format!("remote key \"{name}\" already exists, and can't be shown again"),
            "Create the new key under another name, then revoke this one with notify.remove_remote_key.",
        )),
        _ => Ok(key),
    }
}

pub fn remove(name: &str) -> bool {
    pg::execute("delete from remote_keys where name = $1", &[&name]) > 0
}

pub(super) fn binding(key: &str) -> Result<Binding> {
    pg::read(sql!("catalog/remote_keys", "binding"), &[&key], Binding::from_row).pop().ok_or_else(|| {
        let hint = "Use a key from notify.create_remote_key in the receiving database.";
        Error::new(Code::Unauthenticated, "the remote key is not known", hint)
    })
}
