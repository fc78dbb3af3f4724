//! A publication or withdrawal as its caller gave it, through arguments or as JSON.

use crate::catalog::access::Binding;
use crate::model::{Error, Result, Time, limits};
use crate::pg::{self, Jsonb};
use serde::{Deserialize, Deserializer, de};
use serde_json::value::RawValue;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Mutation {
    #[serde(deserialize_with = "text")]
    pub recipient: Option<String>,
    pub kind: Option<String>,
    pub data: Option<Jsonb>,
    #[serde(deserialize_with = "text")]
    pub key: Option<String>,
    #[serde(deserialize_with = "integer")]
    pub revision: Option<i64>,
    #[serde(deserialize_with = "text", default = "no_tenant")]
    pub tenant: Option<String>,
    #[serde(deserialize_with = "text")]
    pub actor: Option<String>,
    #[serde(deserialize_with = "text")]
    pub subject: Option<String>,
    pub source: Option<String>,
    pub rule: Option<String>,
    pub severity: Option<String>,
    pub status: Option<String>,
    pub action_requested: Option<bool>,
    #[serde(deserialize_with = "time")]
    pub created_at: Option<Time>,
    #[serde(deserialize_with = "time")]
    pub send_at: Option<Time>,
    #[serde(deserialize_with = "time")]
    pub expires_at: Option<Time>,
    #[serde(deserialize_with = "names")]
    pub channels: Option<Vec<String>>,
    pub address: Option<Jsonb>,
    pub attachments: Option<Jsonb>,
    pub realert: Option<bool>,
    pub audience: Option<String>,
    pub app: Option<String>,
    pub visibility: Option<String>,
    pub origin_system: Option<String>,
    pub origin_scope: Option<String>,
    #[serde(deserialize_with = "text")]
    pub origin_subject: Option<String>,
    pub withdrawn: Option<bool>,
    /// Replaces the content of an item at the same revision, as `revise` does.
    pub revised: Option<bool>,
    pub silent: Option<bool>,
    pub title: Option<String>,
    pub body: Option<String>,
    pub url: Option<String>,
    #[serde(deserialize_with = "time")]
    pub seen_at: Option<Time>,
    #[serde(deserialize_with = "time")]
    pub read_at: Option<Time>,
    #[serde(deserialize_with = "time")]
    pub archived_at: Option<Time>,
}

impl Mutation {
    pub fn parse(json: &str) -> Result<Self> {
        let hint = "Each is an object whose keys are the arguments of publish.";
        if !json.starts_with('{') {
            return Err(Error::invalid("it is not an object", hint));
        }
        serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(json))
            .map_err(|error| Error::invalid(format!("{:.600}", error.to_string()), hint))
    }

    /// Takes from the binding what it leaves out. Another database forwards an unset value as `''`.
    pub fn fill_from(&mut self, binding: &Binding) {
        for (own, bound) in [
            (&mut self.tenant, &binding.tenant),
            (&mut self.origin_system, &binding.origin_system),
            (&mut self.app, &binding.app),
        ] {
            if bound.is_some() && own.as_deref().is_none_or(str::is_empty) {
                own.clone_from(bound);
            }
        }
    }

    pub(super) fn take_recipient(&mut self) -> Result<String> {
        limits::id("recipient", self.recipient.as_deref())?;
        Ok(self.recipient.take().unwrap_or_default())
    }
}

fn no_tenant() -> Option<String> {
    Some(String::new())
}

/// An id may be a number, as it is in `to_jsonb(row)`.
fn text<'de, D: Deserializer<'de>>(json: D) -> std::result::Result<Option<String>, D::Error> {
    let raw = <&RawValue>::deserialize(json)?.get();
    match raw.starts_with(|c: char| c == '-' || c.is_ascii_digit()) {
        true => Ok(Some(raw.into())),
        false => serde_json::from_str(raw).map_err(de::Error::custom),
    }
}

/// A long list is refused unread, as each name takes many times the memory of its text.
fn names<'de, D: Deserializer<'de>>(json: D) -> std::result::Result<Option<Vec<String>>, D::Error> {
    match <&RawValue>::deserialize(json)?.get() {
        raw if raw.len() > 4096 => Err(de::Error::custom("the list is too long")),
        raw => serde_json::from_str(raw).map_err(de::Error::custom),
    }
}

/// A bigint may be a string, as it is in JavaScript.
fn integer<'de, D: Deserializer<'de>>(json: D) -> std::result::Result<Option<i64>, D::Error> {
    text(json)?.map(|digits| digits.trim().parse().map_err(de::Error::custom)).transpose()
}

/// Postgres reads it, so that any spelling which works as an argument works here.
fn time<'de, D: Deserializer<'de>>(json: D) -> std::result::Result<Option<Time>, D::Error> {
    Ok(Option::<String>::deserialize(json)?
        .and_then(|typed| pg::read_one("select $1::timestamptz", &[&typed])))
}

impl<'de> Deserialize<'de> for Jsonb {
    fn deserialize<D: Deserializer<'de>>(json: D) -> std::result::Result<Self, D::Error> {
        Ok(Self::parse(<&RawValue>::deserialize(json)?.get()))
    }
}
