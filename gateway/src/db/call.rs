//! One call of a function in schema `notify`, with named arguments, answered as JSON.

use bytes::BytesMut;
use serde::de::DeserializeOwned;
use tokio_postgres::types::{Format, IsNull, ToSql, Type, to_sql_checked};

use super::{Database, Param};
use crate::error::{Error, Result};

/// Names are static, so nothing that a caller sent can become part of the statement.
pub struct Call<'a> {
    db: &'a Database,
    function: &'static str,
    names: Vec<&'static str>,
    params: Vec<Param>,
}

impl Database {
    pub fn call(&self, function: &'static str) -> Call<'_> {
        Call { db: self, function, names: Vec::new(), params: Vec::new() }
    }
}

impl Call<'_> {
    /// Passes text, for Postgres to read as whatever type the argument has.
    pub fn arg(self, name: &'static str, value: impl Into<String>) -> Self {
        self.typed(name, Literal(value.into()), Type::UNKNOWN)
    }

    /// Leaves the argument at its default when there is no value.
    pub fn optional(self, name: &'static str, value: Option<impl Into<String>>) -> Self {
        match value {
            Some(value) => self.arg(name, value),
            None => self,
        }
    }

    pub fn typed(mut self, name: &'static str, value: impl ToSql + Send + Sync + 'static, ty: Type) -> Self {
        self.names.push(name);
        self.params.push((Box::new(value), ty));
        self
    }

    /// The only value or row; `null` if there is none.
    pub async fn json(self) -> Result<String> {
        self.select("to_json(result)", "null").await
    }

    /// Every row, as an array.
    pub async fn json_array(self) -> Result<String> {
        self.select("json_agg(result)", "[]").await
    }

    pub async fn get<T: DeserializeOwned>(self) -> Result<T> {
        serde_json::from_str(&self.json().await?).map_err(|error| Error::internal(&error))
    }

    async fn select(self, column: &str, nothing: &str) -> Result<String> {
        let args: Vec<_> =
            self.names.iter().zip(1..).map(|(name, n)| format!("\"{name}\" => ${n}")).collect();
        let sql = format!("select {column}::text from notify.{}({}) result", self.function, args.join(", "));
        let rows = self.db.query(sql, self.params).await?;
        Ok(rows.first().and_then(|row| row.get(0)).unwrap_or(nothing).to_owned())
    }
}

#[derive(Debug)]
struct Literal(String);

impl ToSql for Literal {
    fn to_sql(
        &self,
        _: &Type,
        out: &mut BytesMut,
    ) -> std::result::Result<IsNull, Box<dyn std::error::Error + Sync + Send>> {
        out.extend_from_slice(self.0.as_bytes());
        Ok(IsNull::No)
    }

    fn accepts(_: &Type) -> bool {
        true
    }

    fn encode_format(&self, _: &Type) -> Format {
        Format::Text
    }

    to_sql_checked!();
}
