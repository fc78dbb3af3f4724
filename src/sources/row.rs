//! A row of a user's query as a mutation: some columns are arguments, and the rest are its data.

use crate::catalog::access::Rights;
use crate::catalog::definer::Definer;
use crate::inbox::apply::{self, Mutation};
use crate::model::{Error, Result, limits};
use serde_json::value::{RawValue, to_raw_value};
use std::collections::BTreeMap;

const ARGUMENTS: [&str; 8] =
    ["recipient", "kind", "tenant", "key", "revision", "actor", "subject", "withdrawn"];

/// Values stay as Postgres wrote them, so that no number is rounded.
type Object = BTreeMap<String, Box<RawValue>>;

#[derive(Clone, Default)]
pub struct SourceRow {
    pub arguments: Object,
    pub data: Object,
}

/// The argument that a column stands for, unless it is data.
pub fn argument(column: &str) -> Option<&str> {
    column.strip_prefix("notify_").or(ARGUMENTS.contains(&column).then_some(column))
}

impl SourceRow {
    /// `json` is the row through `to_jsonb`.
    pub fn parse(json: &str) -> Result<Self> {
        let mut row = Self::default();
        for (column, value) in object(json)? {
            match argument(&column) {
                Some("data") => object(value.get())?.into_iter().for_each(|(name, value)| {
                    row.data.entry(name).or_insert(value);
                }),
                Some(name) => drop(row.arguments.insert(name.into(), value)),
                None => drop(row.data.insert(column, value)),
            }
        }
        Ok(row)
    }

    pub fn mutation(mut self) -> Result<Mutation> {
        self.arguments.insert("data".into(), raw(&self.data));
        Mutation::parse(raw(&self.arguments).get())
    }
}

pub fn raw(value: &impl serde::Serialize) -> Box<RawValue> {
    to_raw_value(value).expect("maps with text keys are JSON")
}

/// A string or a number, as text.
pub fn text(object: &Object, name: &str) -> Option<String> {
    let json = object.get(name)?.get();
    serde_json::from_str(json).unwrap_or_else(|_| Some(json.into()))
}

fn object(json: &str) -> Result<Object> {
    serde_json::from_str::<Option<Object>>(json).map(Option::unwrap_or_default).map_err(|_| {
        Error::invalid("notify_data is not a JSON object", "Select an object, or a column for each value.")
    })
}

pub fn check_columns(columns: &[String], required: &[&str]) -> Result<()> {
    let name = |column: &'_ String| argument(column).unwrap_or(column).to_owned();
    if let Some(missing) =
        required.iter().find(|wanted| !columns.iter().any(|column| name(column) == **wanted))
    {
        return Err(Error::invalid(
            format!("there is no column named {missing}"),
            format!("Add one, as in: select ... as {missing}."),
        ));
    }
    for (i, column) in columns.iter().enumerate() {
        if columns[..i].contains(column) {
            return Err(Error::invalid(format!("two columns are named \"{column}\""), "Name each with AS."));
        }
        if let Some(argument) = argument(column)
            && Mutation::parse(raw(&BTreeMap::from([(argument, ())])).get()).is_err()
        {
            return Err(Error::invalid(
                format!("column \"{column}\" names no argument of publish"),
                "Check the spelling, or if it is data, drop the notify_ prefix.",
            ));
        }
    }
    Ok(())
}

/// With the definer's rights as they are now.
pub fn publish(rows: impl IntoIterator<Item = Result<SourceRow>>, definer: &Definer) -> Result<()> {
    let mut mutations = rows.into_iter().map(|row| row?.mutation()).peekable();
    while mutations.peek().is_some() {
        let batch = mutations.by_ref().take(limits::MUTATIONS).collect::<Result<_>>()?;
        apply::all(batch, &Rights::of(definer.role()?)?)?;
    }
    Ok(())
}
