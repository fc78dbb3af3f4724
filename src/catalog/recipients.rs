//! Who each recipient is and how to reach them: what was set here, over what the directory says.

use super::{directory, typed};
use crate::model::{Error, Result, limits};
use crate::pg::{self, sql};
use crate::render::Person;
use crate::rules::quiet_hours::QuietHours;
use serde_json::Value;
use std::collections::BTreeMap;

pub(super) const FIELDS: [&str; 8] =
    ["email", "phone", "addresses", "name", "timezone", "locale", "quiet_hours", "traits"];
/// For `addresses` and for `traits`, which are loaded for hundreds of recipients at once.
pub const JSON_BYTES: usize = 16 * 1024;

#[derive(Clone, Debug, Default)]
pub struct Profile {
    pub person: Person,
    pub phone: Option<String>,
    pub addresses: BTreeMap<String, String>,
    pub quiet_hours: Option<QuietHours>,
}

impl Profile {
    pub fn address(&self, name: &str) -> Option<&str> {
        let own = match name {
            "email" => self.person.email.as_ref(),
            "phone" => self.phone.as_ref(),
            _ => None,
        };
        own.or_else(|| self.addresses.get(name)).map(String::as_str)
    }

    /// Takes what it still lacks. A bad value counts as none, so that one row can't stop a batch.
    fn fill(&mut self, fields: &Fields) {
        fn fill<T>(slot: &mut Option<T>, text: &Option<String>, parse: impl Fn(&str) -> Result<T>) {
            if slot.is_none() {
                *slot = text.as_deref().and_then(|text| parse(text).ok());
            }
        }
        fill(&mut self.person.email, &fields.email, typed::email);
        fill(&mut self.phone, &fields.phone, typed::phone);
        fill(&mut self.person.name, &fields.name, name);
        fill(&mut self.person.timezone, &fields.timezone, typed::timezone);
        fill(&mut self.person.locale, &fields.locale, typed::locale);
        fill(&mut self.quiet_hours, &fields.quiet_hours, typed::quiet_hours);
        fill(&mut self.person.traits, &fields.traits, |text| object("traits", text));
        if let Some(Ok(Value::Object(addresses))) =
            fields.addresses.as_deref().map(|text| object("addresses", text))
        {
            for (name, address) in addresses.iter().filter_map(|(name, value)| address(name, value).ok()?) {
                self.addresses.entry(name).or_insert(address);
            }
        }
    }
}

/// A recipient's fields as text, the JSON ones too.
pub struct Fields {
    pub email: Option<String>,
    pub phone: Option<String>,
    pub addresses: Option<String>,
    pub name: Option<String>,
    pub timezone: Option<String>,
    pub locale: Option<String>,
    pub quiet_hours: Option<String>,
    pub traits: Option<String>,
}

impl Fields {
    /// The columns are in the order of `FIELDS`, from `first` on.
    pub(super) fn read(row: &pg::Row, first: usize) -> Self {
        let [email, phone, addresses, name, timezone, locale, quiet_hours, traits] =
            std::array::from_fn(|column| row.at(first + column));
        Self { email, phone, addresses, name, timezone, locale, quiet_hours, traits }
    }

    /// In normal form, in the order of `FIELDS`.
    fn checked(&self) -> Result<[Option<String>; 8]> {
        let check =
            |text: &Option<String>, parse: fn(&str) -> Result<String>| text.as_deref().map(parse).transpose();
        Ok([
            check(&self.email, typed::email)?,
            check(&self.phone, typed::phone)?,
            check(&self.addresses, |text| {
                Ok(Value::from_iter(parse_addresses(&object("addresses", text)?)?).to_string())
            })?,
            check(&self.name, |text| Ok(limits::short("name", text.trim())?.into()))?,
            check(&self.timezone, |text| Ok(typed::timezone(text)?.name().into()))?,
            check(&self.locale, typed::locale)?,
            check(&self.quiet_hours, |text| Ok(typed::quiet_hours(text)?.to_string()))?,
            check(&self.traits, |text| object("traits", text).map(|_| text.into()))?,
        ])
    }
}

/// A profile for each of `recipients`, known or not. Fails only when the directory can't be read.
pub fn load(tenant: &str, recipients: &[&str]) -> Result<Vec<Profile>> {
    let blank = |id: &&str| Profile {
        person: Person { id: (*id).into(), ..Person::default() },
        ..Profile::default()
    };
    let mut profiles: Vec<_> = recipients.iter().map(blank).collect();
    pg::query(sql!("catalog/recipients", "load"), &[&tenant, &recipients], |row| {
        profiles[row.at::<i64>(0) as usize].fill(&Fields::read(row, 1));
    });
    directory::people(tenant, recipients, |position, fields| profiles[position].fill(fields))?;
    Ok(profiles)
}

/// Sets the fields given and clears those named. Returns whether it wrote anything.
pub fn set(recipient: &str, tenant: &str, fields: &Fields, clear: &[String]) -> Result<bool> {
    let values = fields.checked()?;
    let to_clear =
        |typed: &String| match FIELDS.iter().position(|field| typed.trim().eq_ignore_ascii_case(field)) {
            Some(index) if values[index].is_none() => Ok(FIELDS[index]),
            Some(index) => Err(Error::invalid(
                format!("{} is both set and cleared", FIELDS[index]),
                "Do one or the other.",
            )),
            None => {
                let hint = format!("Use any of: {}.", FIELDS.join(", "));
                Err(Error::invalid(format!("clear names \"{typed:.60}\", which is not a field"), hint))
            }
        };
    let clear = clear.iter().map(to_clear).collect::<Result<Vec<_>>>()?;
    let mut params: Vec<&dyn pg::Param> = vec![&recipient, &tenant];
    params.extend(values.iter().map(|value| value as &dyn pg::Param));
    params.push(&clear);
    Ok(pg::execute(sql!("catalog/recipients", "set"), &params) > 0)
}

pub fn remove(recipient: &str, tenant: &str) -> bool {
    pg::execute(sql!("catalog/recipients", "remove"), &[&recipient, &tenant]) > 0
}

/// Checks and normalises an object such as `{"email": …, "slack": …}`.
pub fn parse_addresses(value: &Value) -> Result<BTreeMap<String, String>> {
    let entries =
        value.as_object().ok_or_else(|| Error::invalid("an address must be a JSON object", ADDRESS_HINT))?;
    entries.iter().filter_map(|(name, value)| address(name, value).transpose()).collect()
}

const ADDRESS_HINT: &str = r#"Write it like {"email": "alice@example.com", "slack": "U012AB3CD"}."#;

fn address(name: &str, value: &Value) -> Result<Option<(String, String)>> {
    let name = typed::channel(name)?;
    let text = match value {
        Value::Null => return Ok(None),
        Value::String(text) if !text.trim().is_empty() && !text.trim().contains(char::is_control) => {
            text.trim()
        }
        _ => {
            return Err(Error::invalid(
                format!("the \"{name}\" address is not a line of text"),
                ADDRESS_HINT,
            ));
        }
    };
    Ok(Some(match name.as_str() {
        "email" => (name, typed::email(text)?),
        "phone" | "sms" => ("phone".into(), typed::phone(text)?),
        _ => (name, limits::short("an address", text)?.into()),
    }))
}

fn name(text: &str) -> Result<String> {
    Ok(limits::id("name", Some(text.trim()))?.into())
}

fn object(name: &str, json: &str) -> Result<Value> {
    let parsed = (json.len() <= JSON_BYTES).then(|| serde_json::from_str(json).ok()).flatten();
    parsed.filter(Value::is_object).ok_or_else(|| {
        Error::invalid(format!("{name} must be a JSON object"), r#"Write it like {"name": "value"}."#)
    })
}
