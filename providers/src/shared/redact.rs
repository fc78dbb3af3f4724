//! Makes a service's own words safe to store and log.

use crate::config::HIDDEN;
use regex::Regex;
use serde_json::Value;
use std::sync::LazyLock;

const MAX_CHARS: usize = 500;
/// Striking out anything shorter would wreck the text and give the secret away by its gaps.
const MIN_SECRET_BYTES: usize = 4;

static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"[^\s<>()\[\]"'`,;:]+@[^\s<>()\[\]"'`,;:]+|\+[0-9]{7,}"#).expect("the pattern is valid")
});

/// One bounded line, without `secrets` or anything like an email address or a phone number.
pub fn redact<'a>(text: &str, secrets: impl IntoIterator<Item = &'a String>) -> String {
    let secrets = secrets.into_iter().filter(|secret| secret.len() >= MIN_SECRET_BYTES);
    let text = secrets.fold(text.to_owned(), |text, secret| text.replace(secret, HIDDEN));
    let text = ADDRESS.replace_all(&text, HIDDEN);
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    words.flat_map(|word| " ".chars().chain(word.chars())).skip(1).take(MAX_CHARS).collect()
}

/// The ways in which a reply might quote a message's address.
pub fn address_parts(address: &str) -> Vec<String> {
    let Ok(Value::Object(subscription)) = serde_json::from_str(address) else {
        return vec![address.to_owned(), address.trim_start_matches('+').to_owned()];
    };
    // A push endpoint's secret is the end of its URL.
    let texts = subscription.values().filter_map(Value::as_str);
    texts.flat_map(|text| [text, text.rsplit('/').next().unwrap_or(text)]).map(str::to_owned).collect()
}
