//! Links are http(s) or relative, and a value inside one can't move it to another scheme or host.

use super::inserts;
use percent_encoding::{AsciiSet, CONTROLS, NON_ALPHANUMERIC, utf8_percent_encode};
use url::{ParseError, Url};

const MAX_BYTES: usize = 8192;

/// What would end a link in text, HTML or Slack, or be read as a slash.
const NEVER_RAW: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'\\').add(b'|').add(b'`');
const IN_PATH: &AsciiSet = &NEVER_RAW.add(b'?').add(b'#');
const IN_QUERY: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// The link, if it is one that we may show.
pub fn checked(link: &str) -> Option<String> {
    let link = utf8_percent_encode(link.trim(), NEVER_RAW).to_string();
    let allowed = match Url::parse(&link) {
        Ok(url) => matches!(url.scheme(), "http" | "https"),
        Err(error) => error == ParseError::RelativeUrlWithoutBase && !link.starts_with("//"),
    };
    (allowed && !link.is_empty() && link.len() <= MAX_BYTES).then_some(link)
}

pub fn is_absolute(link: &str) -> bool {
    Url::parse(link).is_ok()
}

/// Escapes each value in a rendered url template for its position, and checks the result.
pub fn assemble(fenced: &str) -> Option<String> {
    let mut moved = false;
    let link = inserts::resolve(fenced, |link, value, _| {
        let escapes = match link.split_once("://") {
            _ if link.len() > MAX_BYTES => return,
            _ if link.is_empty() => return link.push_str(value.trim()),
            _ if link.contains(['?', '#']) => IN_QUERY,
            Some((_, host)) if !host.contains('/') => {
                moved |= !stays_on_host(host, value);
                NEVER_RAW
            }
            None if !link.contains('/') => {
                moved |= value.contains(':');
                IN_PATH
            }
            _ => IN_PATH,
        };
        link.extend(utf8_percent_encode(value, escapes));
    });
    checked(&link).filter(|_| !moved)
}

/// A value may give the host, or a label of it, or start the path. It may not extend a host that is written out.
fn stays_on_host(host: &str, value: &str) -> bool {
    let is_name = value.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '.' | ':'));
    let is_open = !host.contains('.') || host.ends_with(['.', ':']);
    value.is_empty() || (is_name && is_open) || (!host.is_empty() && value.starts_with(['/', '?', '#']))
}
