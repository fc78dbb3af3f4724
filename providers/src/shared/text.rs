//! A message as one piece of text, for services that have no title.

/// The title, body and link, a line each. A relative link means nothing outside the application.
pub fn compose(message: &crate::Message, link: fn(&str) -> String) -> String {
    let url = message.url.as_deref().filter(|url| crate::config::parse::http_url(url).is_ok());
    let link = url.map(link).unwrap_or_default();
    let lines = [message.title.trim(), message.body.trim(), &link];
    lines.into_iter().filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}
