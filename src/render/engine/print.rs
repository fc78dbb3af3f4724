//! How a value becomes text, escaped for where it lands.

use crate::render::inserts::FENCE;
use crate::render::scope::Scope;
use minijinja::value::ValueKind;
use minijinja::{AutoEscape, Error, Output, State, Value};
use std::borrow::Cow;
use std::fmt::{self, Write};
use std::sync::Arc;

#[derive(Clone, Copy, PartialEq)]
pub enum Escape {
    None,
    Html,
    Slack,
    /// Marks each value, for `inserts::resolve` to escape.
    Fenced,
}

const SLACK: &str = "slack";
const SLACK_SPECIALS: &[char] = &['&', '<', '>'];

impl Escape {
    /// Text that no template placed, made fit for a title or body.
    pub fn plain(self, text: &str) -> String {
        let mut out = String::with_capacity(text.len());
        let special = if self == Escape::Slack { SLACK_SPECIALS } else { &[] };
        // Writing to a string can't fail.
        let _ = text.split('\0').try_for_each(|piece| entities(&mut out, piece, special));
        out
    }
}

impl From<Escape> for AutoEscape {
    fn from(escape: Escape) -> AutoEscape {
        match escape {
            Escape::None => AutoEscape::None,
            Escape::Html => AutoEscape::Html,
            Escape::Slack => AutoEscape::Custom(SLACK.into()),
            Escape::Fenced => AutoEscape::Custom("fenced".into()),
        }
    }
}

pub fn format(out: &mut Output, state: &mut State, value: &Value) -> Result<(), Error> {
    let text = text(state, value);
    Ok(match state.auto_escape() {
        _ if value.is_safe() => out.write_str(&text),
        AutoEscape::None => out.write_str(&text),
        AutoEscape::Custom(name) if name == SLACK => entities(out, &text, SLACK_SPECIALS),
        AutoEscape::Custom(_) => write!(out, "{FENCE}{}{FENCE}", text.replace(FENCE, "")),
        _ => entities(out, &text, &['&', '<', '>', '"', '\'']),
    }?)
}

/// Null is nothing, and a number is as the data spelt it.
pub fn text<'v>(state: &State, value: &'v Value) -> Cow<'v, str> {
    match value.kind() {
        ValueKind::String => value.as_str().unwrap_or_default().into(),
        ValueKind::None | ValueKind::Undefined => "".into(),
        ValueKind::Bool => if value.is_true() { "true" } else { "false" }.into(),
        ValueKind::Number if !value.is_integer() => {
            decimal(state, f64::try_from(value.clone()).unwrap_or(f64::NAN)).into()
        }
        _ => value.to_string().into(),
    }
}

fn decimal(state: &State, float: f64) -> String {
    let spelling = |scope: Arc<Scope>| Some(scope.data.fields().spellings.get(&float.to_bits())?.to_string());
    // Fifteen digits are all that a float is sure of: 19.9 * 3 is not 59.699999999999996 to a reader.
    Scope::of(state)
        .and_then(spelling)
        .unwrap_or_else(|| format!("{float:.14e}").parse().unwrap_or(float).to_string())
}

/// The `~` operator. The engine's own would print null as `None`.
pub fn concat(state: &mut State, left: Value, right: Value) -> Result<Value, Error> {
    for missing in [&left, &right].into_iter().filter(|value| value.is_undefined()) {
        state.format(missing.clone())?;
    }
    if left.is_safe() || right.is_safe() {
        return Ok(Value::from_safe_string(state.format(left)? + &state.format(right)?));
    }
    Ok([text(state, &left), text(state, &right)].concat().into())
}

fn entities(out: &mut impl Write, text: &str, special: &[char]) -> fmt::Result {
    let mut written = 0;
    for (at, found) in text.match_indices(special) {
        out.write_str(&text[written..at])?;
        out.write_str(match found {
            "&" => "&amp;",
            "<" => "&lt;",
            ">" => "&gt;",
            "\"" => "&quot;",
            _ => "&#39;",
        })?;
        written = at + 1;
    }
    out.write_str(&text[written..])
}
