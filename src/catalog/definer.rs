//! Whose SQL a trigger, reminder or directory is. It runs with that role's rights, whoever or whatever sets it off.

use crate::model::{Code, Error, Result};
use crate::pg::{self, Role};

#[derive(Clone)]
pub struct Definer {
    pub role: String,
    pub search_path: String,
}

impl Definer {
    pub fn new(role: Role, search_path: &str) -> Self {
        // Unless it is named last, the temporary tables of whoever fires a trigger would come first.
        let schemas = [search_path.trim(), "pg_temp"];
        let schemas: Vec<_> = schemas.into_iter().filter(|schemas| !schemas.is_empty()).collect();
        Self { role: role.name(), search_path: schemas.join(", ") }
    }

    pub fn from_row(row: &pg::Row) -> Self {
        Self { role: row.get("role"), search_path: row.get("search_path") }
    }

    pub fn role(&self) -> Result<Role> {
        Role::named(&self.role).ok_or_else(|| {
            let message = format!("role \"{}\", which defined it, no longer exists", self.role);
            Error::new(Code::Unknown, message, "Define it again as another role, or remove it.")
        })
    }

    pub fn run<T>(&self, body: impl FnOnce() -> T) -> Result<T> {
        Ok(pg::as_role(self.role()?, &self.search_path, body))
    }

    /// For reading a view. Its `owner` can redefine it at any time, and must not gain the definer's rights by that.
    pub fn run_on<T>(&self, owner: Role, body: impl FnOnce() -> T) -> Result<T> {
        let definer = self.role()?;
        Ok(pg::as_role(if definer.has_rights_of(owner) { owner } else { definer }, &self.search_path, body))
    }
}
