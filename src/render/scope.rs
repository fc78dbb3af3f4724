//! The variables of one rendering.

use super::Data;
use chrono::{DateTime, Utc};
use chrono_tz::Tz;
use minijinja::value::Object;
use minijinja::{State, Value, context};
use std::sync::Arc;

/// Under this name, which no template can spell, filters find the scope itself.
const SELF: &str = "#scope";

#[derive(Clone, Debug, Default)]
pub struct Person {
    pub id: String,
    pub name: Option<String>,
    pub email: Option<String>,
    pub locale: Option<String>,
    pub timezone: Option<Tz>,
    pub traits: Option<serde_json::Value>,
}

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub data: &'a Data,
    pub recipient: &'a Person,
    pub unsubscribe_url: Option<&'a str>,
    /// The kind's label or name: the title when there is no other.
    pub label: &'a str,
    pub now: DateTime<Utc>,
}

#[derive(Debug)]
pub(super) struct Scope {
    pub data: Data,
    pub zone: Tz,
    now: DateTime<Utc>,
    /// Ours, which the data can't shadow.
    reserved: Vec<(&'static str, Value)>,
}

impl Scope {
    /// The person is left out unless `personal`, as most templates never ask.
    pub fn new(context: &Context, personal: bool) -> Scope {
        let mut reserved = Vec::new();
        if personal {
            reserved.push(("recipient", recipient(context.recipient)));
            reserved.push(("unsubscribe_url", context.unsubscribe_url.into()));
        }
        let zone = context.recipient.timezone.unwrap_or(Tz::UTC);
        Scope { data: context.data.clone(), zone, now: context.now, reserved }
    }

    pub fn with(&self, more: impl IntoIterator<Item = (&'static str, Value)>) -> Arc<Scope> {
        let reserved = self.reserved.iter().cloned().chain(more).collect();
        Arc::new(Scope { data: self.data.clone(), reserved, ..*self })
    }

    pub fn of(state: &State) -> Option<Arc<Scope>> {
        state.lookup(SELF)?.downcast_object()
    }
}

impl Object for Scope {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        self.get_value_by_str(key.as_str()?)
    }

    fn get_value_by_str(self: &Arc<Self>, name: &str) -> Option<Value> {
        if name == SELF {
            return Some(Value::from_dyn_object(self.clone()));
        }
        let reserved = self.reserved.iter().find(|(known, _)| *known == name).map(|(_, value)| value);
        let value = reserved.or_else(|| self.data.fields().values.get(name)).cloned();
        value.or_else(|| (name == "now").then(|| self.now.to_rfc3339().into()))
    }
}

fn recipient(person: &Person) -> Value {
    let traits = person.traits.as_ref().map(|traits| Data::from_json(traits).fields().values.clone());
    context! {
        id => person.id.as_str(),
        name => person.name.as_deref(),
        email => person.email.as_deref(),
        locale => person.locale.as_deref(),
        timezone => person.timezone.map(Tz::name),
        traits => Value::from_object(traits.unwrap_or_default()),
    }
}
