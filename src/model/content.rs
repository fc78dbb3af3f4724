//! Compares content as jsonb does, by hash.

use super::identity::digest;
use std::borrow::Cow;

/// `json` is jsonb's own text, whose keys are already ordered. `fields` are the other arguments.
pub fn hash(json: &str, fields: &[Option<&str>]) -> i64 {
    let json = without_trailing_zeros(json);
    let mut parts = vec![&*json];
    parts.extend(fields.iter().map(|field| field.unwrap_or("\u{1}")));
    digest(&parts).cast_signed()
}

/// jsonb keeps the zeros of `1.50`, yet calls it equal to `1.5`.
fn without_trailing_zeros(json: &str) -> Cow<'_, str> {
    if !["0,", "0}", "0]"].iter().any(|end| json.contains(end)) {
        return json.into();
    }
    let mut kept = String::with_capacity(json.len());
    let (mut in_string, mut escaped, mut in_fraction) = (false, false, false);
    for c in json.chars() {
        if in_fraction && !c.is_ascii_digit() {
            kept.truncate(kept.trim_end_matches('0').trim_end_matches('.').len());
            in_fraction = false;
        }
        in_fraction |= c == '.' && !in_string;
        in_string ^= c == '"' && !escaped;
        escaped = c == '\\' && !escaped;
        kept.push(c);
    }
    kept.into()
}

#[cfg(test)]
mod tests {
    use super::hash;

    #[test]
    fn numbers_compare_by_value_and_strings_by_text() {
        assert_eq!(hash(r#"{"a": 1.50, "b": [10.00]}"#, &[]), hash(r#"{"a": 1.5, "b": [10]}"#, &[]));
        assert_ne!(hash(r#"{"a": 10}"#, &[]), hash(r#"{"a": 1}"#, &[]));
        assert_ne!(hash(r#"{"a": "\"1.50,"}"#, &[]), hash(r#"{"a": "\"1.5,"}"#, &[]));
    }

    #[test]
    fn an_absent_field_differs_from_an_empty_one() {
        assert_ne!(hash("{}", &[None]), hash("{}", &[Some("")]));
    }
}
