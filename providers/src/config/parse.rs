//! The kinds of value that several services take. An error completes "… is not ".

use url::Url;

/// A key or an id: something that can stand in a header.
pub fn token(text: &str) -> Result<String, &'static str> {
    let fits = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_graphic());
    fits.then(|| text.to_owned()).ok_or("text without spaces or special characters")
}

pub fn http_url(text: &str) -> Result<Url, &'static str> {
    Url::parse(text)
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https"))
        .ok_or("an http:// or https:// URL")
}
