//! The built-in email layout and digest.

use super::engine::Program;
use super::{Source, TemplateError};
use std::sync::LazyLock;

type BuiltIn = LazyLock<Result<Program, TemplateError>>;

static LAYOUT: BuiltIn = LazyLock::new(|| Program::compile("layout", &compact(include_str!("layout.html"))));
static CONTENT: BuiltIn = LazyLock::new(|| Program::compile("html", &compact(include_str!("content.html"))));

const DIGEST_TITLE: &str = "{{ items[0].title if count == 1 else count ~ ' new notifications' }}";

pub fn layout<'a>() -> Result<&'a Program, TemplateError> {
    LAYOUT.as_ref().map_err(Clone::clone)
}

pub fn content<'a>() -> Result<&'a Program, TemplateError> {
    CONTENT.as_ref().map_err(Clone::clone)
}

pub fn digest(own: &Source) -> Source {
    let or = |part: &Option<String>, default: &str| part.clone().or_else(|| Some(default.into()));
    Source {
        title: or(&own.title, DIGEST_TITLE),
        body: or(&own.body, include_str!("digest.txt")),
        // Without a part the newest item's own url would stand for them all.
        url: or(&own.url, ""),
        // A body of the user's own is meant for the HTML part too.
        html: if own.body.is_some() {
            own.html.clone()
        } else {
            or(&own.html, &compact(include_str!("digest.html")))
        },
        ..own.clone()
    }
}

/// Indentation is for the reader, and would be sent with every email.
fn compact(html: &str) -> String {
    html.lines().map(str::trim).collect()
}
