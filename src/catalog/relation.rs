//! Reads one of the application's own views, with no more rights than whoever supplied it.

use super::definer::Definer;
use crate::model::{Code, Error, Result};
use crate::pg::{self, Param, Role, sql};
use uuid::Uuid;

/// A view or table as it is now: a migration may have changed it since it was registered.
pub struct Relation<'a> {
    /// Qualified and quoted.
    pub name: &'a str,
    owner: Role,
    definer: &'a Definer,
    /// Each column's name and type.
    columns: Vec<(String, String)>,
}

/// The types that an id can have. Ids are converted to the column's type, so that its index serves.
#[derive(Clone, Copy, PartialEq)]
pub enum IdType {
    Text,
    Uuid,
    Integer,
}

/// How long a query may take, or wait for a lock.
pub enum Patience {
    /// For what the worker reads, and must not be held up by.
    Brief,
    /// As long as the session's own timeouts allow.
    Callers,
}

impl<'a> Relation<'a> {
    pub fn open(name: &'a str, definer: &'a Definer) -> Result<Self> {
        let mut owner = None;
        let columns = pg::query(sql!("catalog/directory", "columns"), &[&name], |row| {
            owner = Some(Role(row.get("owner")));
            (row.get("name"), row.get("type"))
        });
        let owner = owner.ok_or_else(|| {
            let hint = "Restore it, or call notify.use_directory() or notify.remove_directory().";
            Error::new(Code::WrongState, format!("the directory's view {name} does not exist"), hint)
        })?;
        Ok(Self { name, owner, definer, columns })
    }

    pub fn has(&self, column: &str) -> bool {
        self.columns.iter().any(|(name, _)| name == column)
    }

    pub fn id_type(&self, column: &str) -> Result<IdType> {
        let found =
            self.columns.iter().find(|(name, _)| name == column).map(|(_, type_name)| type_name.as_str());
        let fault = match found {
            Some("text" | "character varying") => return Ok(IdType::Text),
            Some("uuid") => return Ok(IdType::Uuid),
            Some("smallint" | "integer" | "bigint") => return Ok(IdType::Integer),
            Some(other) => format!("column \"{column}\" of {} has type {other}", self.name),
            None => format!("{} has no column \"{column}\"", self.name),
        };
        Err(Error::invalid(fault, format!("Give it a column \"{column}\" of type text, uuid or integer.")))
    }

    /// A failure leaves the transaction usable.
    pub fn select<T>(
        &self,
        query: &str,
        params: &[&dyn Param],
        patience: Patience,
        each: impl FnMut(&pg::Row) -> T,
    ) -> Result<Vec<T>> {
        let run = || self.definer.run_on(self.owner, || pg::unplanned(query, params, each));
        let rows = match patience {
            Patience::Brief => super::hangs::attempt(self.name, run),
            Patience::Callers => pg::transaction::attempt(run),
        };
        rows.map_err(|error| Error {
            message: format!("could not read the directory {}: {error}", self.name),
            ..error
        })
    }
}

impl IdType {
    /// How the column would print this id, if it can hold it.
    pub fn spelling(self, id: &str) -> Option<String> {
        match self {
            Self::Text => Some(id.into()),
            Self::Uuid => Uuid::try_parse(id).ok().map(|id| id.to_string()),
            // 007 is someone other than 7.
            Self::Integer => {
                id.parse::<i64>().ok().map(|number| number.to_string()).filter(|printed| printed == id)
            }
        }
    }

    /// A condition that `column` is among the spellings in the text array `$parameter`.
    pub fn among(self, column: &str, parameter: usize) -> String {
        let type_name = match self {
            Self::Text => "text",
            Self::Uuid => "uuid",
            Self::Integer => "int8",
        };
        format!("{column} = any (${parameter}::pg_catalog.{type_name}[])")
    }
}
