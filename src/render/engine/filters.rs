//! Filters for words, and the built-in ones made to treat null as nothing.

use super::print::text;
use super::refusal;
use crate::render::link;
use minijinja::value::{Rest, ValueKind, ValueOrKwargs};
use minijinja::{Environment, Error, State, Value, filters};

pub fn install(env: &mut Environment) {
    env.add_filter("plural", plural);
    env.add_filter("truncate", truncate);
    let join = Value::from_function(filters::join);
    env.add_filter("join", move |state: &mut State, args: Rest<ValueOrKwargs>| {
        let mut args = args.into_values();
        if let Some(list) = args.first_mut().filter(|list| list.kind() == ValueKind::Seq) {
            *list =
                list.try_iter()?.filter(|item| !item.is_none()).map(|item| printable(state, item)).collect();
        }
        join.call(state, &args)
    });
    env.add_filter("nl2br", nl2br);
    env.add_filter("default", default);
    env.add_filter("d", default);
    env.add_test("absolute", |url: &Value| url.as_str().is_some_and(link::is_absolute));
    for (name, filter) in [
        ("upper", Value::from_function(filters::upper)),
        ("lower", Value::from_function(filters::lower)),
        ("title", Value::from_function(filters::title)),
        ("capitalize", Value::from_function(filters::capitalize)),
        ("replace", Value::from_function(filters::replace)),
        ("length", Value::from_function(filters::length)),
        ("string", Value::from_function(filters::string)),
        ("safe", Value::from_function(filters::safe)),
        ("escape", Value::from_function(filters::escape)),
        ("e", Value::from_function(filters::escape)),
        ("trim", Value::from_function(|text: &str| text.trim().to_owned())),
        ("urlencode", Value::from_function(urlencode)),
    ] {
        env.add_filter(name, move |state: &mut State, args: Rest<ValueOrKwargs>| {
            let mut args = args.into_values();
            match args.first_mut() {
                Some(missing) if missing.is_undefined() => return Ok(missing.clone()),
                Some(value) => *value = printable(state, value.clone()),
                None => {}
            }
            filter.call(state, &args)
        });
    }
}

/// A null, number or boolean as the text that it prints as.
fn printable(state: &State, value: Value) -> Value {
    match value.kind() {
        ValueKind::None | ValueKind::Number | ValueKind::Bool => text(state, &value).into(),
        _ => value,
    }
}

/// `count | plural('reply', 'replies')` is the word for that many; the second form defaults to adding an s.
fn plural(count: &Value, one: &str, many: Option<&str>) -> Result<Value, Error> {
    if count.is_undefined() {
        return Ok(count.clone());
    }
    let number = match count.as_str() {
        _ if count.is_none() => Some(0.0),
        Some(digits) => digits.trim().parse().ok(),
        None => f64::try_from(count.clone()).ok().or(count.len().map(|len| len as f64)),
    };
    match number.ok_or_else(|| refusal("plural needs a number or a list"))?.abs() {
        1.0 => Ok(one.into()),
        _ => Ok(many.map_or_else(|| format!("{one}s"), String::from).into()),
    }
}

/// At most `length` characters, the last being an ellipsis if any were cut.
fn truncate(state: &State, value: &Value, length: Option<usize>) -> Value {
    let (text, length) = (text(state, value), length.unwrap_or(255));
    if text.chars().nth(length).is_none() {
        return value.clone();
    }
    let kept: String = text.chars().take(length.saturating_sub(1)).collect();
    format!("{}…", kept.trim_end()).into()
}

fn nl2br(state: &mut State, value: Value) -> Result<Value, Error> {
    Ok(Value::from_safe_string(state.format(value)?.lines().collect::<Vec<_>>().join("<br>\n")))
}

/// In SQL an absent value is usually null rather than missing, so both take the fallback.
fn default(value: Value, fallback: Option<Value>, if_empty: Option<bool>) -> Value {
    let absent = value.is_undefined() || value.is_none() || (if_empty == Some(true) && !value.is_true());
    if absent { fallback.unwrap_or_else(|| "".into()) } else { value }
}

/// Safe, so that a link doesn't encode it again.
fn urlencode(value: &Value) -> Result<Value, Error> {
    filters::urlencode(value).map(Value::from_safe_string)
}
