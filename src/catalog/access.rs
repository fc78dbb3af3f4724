//! Access levels. Privileges decide which functions a role may call, and `Rights` for whom.

use super::remote_keys;
use crate::model::states::Level;
use crate::model::{Code, Error, Result, limits};
use crate::pg::{self, Role, cache::Cache, settings, sql};
use std::rc::Rc;

/// What a publisher is limited to. `None` allows any value.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Binding {
    pub tenant: Option<String>,
    pub origin_system: Option<String>,
    pub app: Option<String>,
}

impl Binding {
    pub fn new(tenant: Option<&str>, origin_system: Option<&str>, app: Option<&str>) -> Result<Self> {
        Ok(Self {
            tenant: limits::copied("tenant", tenant)?,
            origin_system: limits::copied("origin_system", origin_system)?,
            app: limits::copied("app", app)?,
        })
    }

    pub(super) fn from_row(row: &pg::Row) -> Self {
        Self { tenant: row.get("tenant"), origin_system: row.get("origin_system"), app: row.get("app") }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    Nobody,
    /// The one that `easy_ping.recipient` names.
    Session,
    Everyone,
}

#[derive(Clone)]
pub struct Rights {
    publishing: Option<Rc<Binding>>,
    reach: Reach,
}

impl Rights {
    pub fn of(caller: Role) -> Result<Self> {
        thread_local! {
            static CACHE: Cache<Role, Result<Rights>> = Cache::default();
        }
        CACHE.with(|cache| cache.get(&caller, || Self::load(caller)))
    }

    pub fn for_remote_key(key: &str) -> Result<Self> {
        Ok(Self { publishing: Some(remote_keys::binding(key)?.into()), reach: Reach::Nobody })
    }

    fn load(caller: Role) -> Result<Self> {
        let held: Vec<(String, Binding, bool)> =
            pg::read(sql!("catalog/access", "held"), &[&caller.0], |row| {
                (row.get("level"), Binding::from_row(row), row.get("own"))
            });
        let has = |level: Level| held.iter().any(|grant| grant.0 == level.as_str());
        if has(Level::App) || has(Level::Admin) || caller.has_rights_of(Role::owner()) {
            return Ok(Self { publishing: Some(Rc::default()), reach: Reach::Everyone });
        }
        let mut publishers = held.iter().filter(|grant| grant.0 == Level::Publisher.as_str());
        let first = publishers.next();
        if first.is_some_and(|(_, binding, own)| !own && publishers.any(|other| other.1 != *binding)) {
            return Err(denied(
                format!("role \"{}\" inherits several different publisher bindings", caller.name()),
                "SET ROLE to one of them, or give this role its own with notify.grant_access.",
            ));
        }
        let reach = match (has(Level::Gateway), has(Level::Recipient)) {
            (true, _) => Reach::Everyone,
            (_, true) => Reach::Session,
            _ => Reach::Nobody,
        };
        Ok(Self { publishing: first.map(|grant| grant.1.clone().into()), reach })
    }

    /// `None` unless the caller is a publisher with a limit. It doesn't replace `check_publish`.
    pub fn bound(&self) -> Option<Binding> {
        self.publishing.as_deref().filter(|binding| **binding != Binding::default()).cloned()
    }

    pub fn check_publish(&self, tenant: &str, origin_system: &str, app: Option<&str>) -> Result<()> {
        let binding = self.publishing.as_deref().ok_or_else(|| lacks(Level::Publisher))?;
        for (name, bound, given) in [
            ("tenant", &binding.tenant, Some(tenant)),
            ("origin_system", &binding.origin_system, Some(origin_system)),
            ("app", &binding.app, app),
        ] {
            if let Some(bound) = bound.as_deref().filter(|bound| given != Some(bound)) {
                let message = format!("this publisher is bound to {name} \"{bound}\"");
                return Err(denied(message, format!("Pass {name} => '{bound}'.")));
            }
        }
        Ok(())
    }

    pub fn check_recipient(&self, recipient: &str, tenant: &str) -> Result<()> {
        let is = |setting: Option<std::ffi::CString>, value: &str| {
            setting.is_some_and(|named| !named.is_empty() && named.as_bytes() == value.as_bytes())
        };
        match self.reach {
            Reach::Everyone => Ok(()),
            Reach::Nobody => Err(lacks(Level::Recipient)),
            Reach::Session if !is(settings::RECIPIENT.get(), recipient) => Err(denied(
                format!("recipient \"{recipient}\" is not the one that easy_ping.recipient names"),
                "Run SET LOCAL easy_ping.recipient in this transaction, and pass the same recipient.",
            )),
            Reach::Session if !tenant.is_empty() && !is(settings::TENANT.get(), tenant) => Err(denied(
                format!("tenant \"{tenant}\" is not the one that easy_ping.tenant names"),
                "Run SET LOCAL easy_ping.tenant in this transaction, and pass the same tenant.",
            )),
            Reach::Session => Ok(()),
        }
    }

    /// The operator audience is not a recipient's own to read.
    pub fn check_operator(&self) -> Result<()> {
        if self.reach == Reach::Everyone { Ok(()) } else { Err(lacks(Level::App)) }
    }
}

/// Adds a level to those that the role has, or replaces that level's binding.
pub fn grant(name: &str, level: Level, binding: &Binding) -> Result<()> {
    if level != Level::Publisher && *binding != Binding::default() {
        return Err(Error::invalid(
            format!("the {} level can't be bound to a tenant, origin_system or app", level.as_str()),
            "Leave those arguments out, or grant the publisher level.",
        ));
    }
    let role = grantable(name).ok_or_else(|| {
        let hint = "Create the role first, and pass its exact name. PUBLIC and pg_ roles can't have a level.";
        Error::new(Code::Unknown, format!("role \"{name:.63}\" can't be given access"), hint)
    })?;
    take_turn();
    pg::execute(sql!("catalog/access", "drop_stale"), &[&name, &role.0]);
    let Binding { tenant, origin_system, app } = binding;
    pg::execute(sql!("catalog/access", "grant"), &[&name, &level.as_str(), tenant, origin_system, app]);
    pg::execute(sql!("catalog/access", "set_privileges"), &[&name]);
    Ok(())
}

/// With no level, all of them. The role need not exist any more.
pub fn remove(name: &str, level: Option<Level>) -> bool {
    take_turn();
    let removed = pg::execute(sql!("catalog/access", "remove"), &[&name, &level.map(Level::as_str)]) > 0;
    if let Some(role) = grantable(name) {
        pg::execute(sql!("catalog/access", "drop_stale"), &[&name, &role.0]);
        pg::execute(sql!("catalog/access", "set_privileges"), &[&name]);
    }
    removed
}

fn grantable(name: &str) -> Option<Role> {
    Role::named(name).filter(|role| !name.starts_with("pg_") && role.name() == name)
}

/// Two GRANTs on one function at once fail with "tuple concurrently updated".
fn take_turn() {
    pg::execute("lock grants in share row exclusive mode", &[]);
}

fn lacks(level: Level) -> Error {
    denied(
        format!("the current role does not have the {} level", level.as_str()),
        format!("Have an admin run notify.grant_access('<role>', '{}').", level.as_str()),
    )
}

fn denied(message: impl Into<String>, hint: impl Into<String>) -> Error {
    Error::new(Code::Denied, message, hint)
}
