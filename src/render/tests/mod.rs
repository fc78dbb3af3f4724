mod escaping;
mod groups;
mod hostile;
mod language;

use super::*;
use serde_json::json;

const UNSUBSCRIBE: &str = "https://acme.test/unsubscribe?token=t";

fn some(text: &str) -> Option<String> {
    Some(text.into())
}

fn with_context<T>(data: &Data, run: impl FnOnce(&Context) -> T) -> T {
    let recipient = Person {
        id: "alice".into(),
        name: some("Alice"),
        timezone: Some(chrono_tz::Europe::Berlin),
        traits: Some(json!({"plan": "pro"})),
        ..Person::default()
    };
    let now = "2027-06-01T12:00:00Z".parse().unwrap();
    run(&Context { data, recipient: &recipient, unsubscribe_url: Some(UNSUBSCRIBE), label: "Label", now })
}

fn inbox(source: &Source, data: &str) -> Rendered {
    with_context(&Data::parse(data), |context| Template::compile(source).unwrap().inbox(context))
}

fn message(source: &Source, data: &str, format: Format) -> Result<Rendered, TemplateError> {
    with_context(&Data::parse(data), |context| Template::compile(source)?.message(context, format))
}

/// The body that a template gives in a text message, or the error.
fn body(template: &str, data: &str) -> Result<String, String> {
    let rendered = message(&Source { body: some(template), ..Source::default() }, data, Format::Text);
    rendered.map(|rendered| rendered.body.unwrap_or_default()).map_err(|error| error.to_string())
}
