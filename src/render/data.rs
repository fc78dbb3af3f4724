//! A notification's data, as templates see it.

use minijinja::Value;
use serde_json::value::RawValue;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

/// As deep as published data may be. What lies deeper reads as null.
const MAX_DEPTH: usize = 64;

#[derive(Clone, Debug, Default)]
pub struct Data(Arc<Fields>);

#[derive(Debug, Default)]
pub(super) struct Fields {
    pub values: BTreeMap<String, Value>,
    /// How each float was written, by its bits: `19.90` computes as a number and still prints as a price.
    pub spellings: BTreeMap<u64, Box<str>>,
}

impl Data {
    /// Anything but a JSON object gives no variables.
    pub fn parse(json_text: &str) -> Data {
        let mut fields = Fields::default();
        fields.values = fields.object(json_text, 0);
        fields.into()
    }

    pub fn from_json(json: &serde_json::Value) -> Data {
        Data::parse(&json.to_string())
    }

    pub(super) fn fields(&self) -> &Fields {
        &self.0
    }

    pub(super) fn text(&self, name: &str) -> Option<&str> {
        self.0.values.get(name)?.as_str()
    }
}

impl From<Fields> for Data {
    fn from(fields: Fields) -> Data {
        Data(Arc::new(fields))
    }
}

impl Fields {
    fn object(&mut self, json: &str, depth: usize) -> BTreeMap<String, Value> {
        let members: BTreeMap<String, &RawValue> = serde_json::from_str(json).unwrap_or_default();
        members.into_iter().map(|(name, raw)| (name, self.value(raw.get(), depth + 1))).collect()
    }

    fn value(&mut self, json: &str, depth: usize) -> Value {
        match json.as_bytes().first() {
            _ if depth > MAX_DEPTH => Value::from(()),
            Some(b'"') => Value::from(string(json)),
            Some(b'{') => Value::from_object(self.object(json, depth)),
            Some(b'[') => {
                let items: Vec<&RawValue> = serde_json::from_str(json).unwrap_or_default();
                items.into_iter().map(|raw| self.value(raw.get(), depth + 1)).collect()
            }
            Some(b't') => Value::from(true),
            Some(b'f') => Value::from(false),
            Some(b'n') | None => Value::from(()),
            Some(_) => self.number(json),
        }
    }

    fn number(&mut self, json: &str) -> Value {
        if let Ok(integer) = json.parse::<i64>() {
            return Value::from(integer);
        }
        if let Ok(integer) = json.parse::<i128>() {
            return Value::from(integer);
        }
        match json.parse::<f64>() {
            Ok(float) if float.is_finite() && self.spell(float, json) => Value::from(float),
            _ => Value::from(json),
        }
    }

    /// False when the float already stands for another number, which it can't tell from this one.
    fn spell(&mut self, float: f64, json: &str) -> bool {
        let known = self.spellings.entry(float.to_bits()).or_insert_with(|| json.into());
        let same = known.trim_end_matches('0') == json.trim_end_matches('0');
        if same && json.len() > known.len() {
            *known = json.into();
        }
        same
    }
}

fn string(json: &str) -> Cow<'_, str> {
    match serde_json::from_str::<&str>(json) {
        Ok(unescaped) => Cow::Borrowed(unescaped),
        Err(_) => Cow::Owned(serde_json::from_str(json).unwrap_or_default()),
    }
}
