//! Tells inserted values from the template's own text after rendering.
//!
//! In a link or an address, how to escape a value depends on the text around it, which the engine's formatter
//! can't see. So it only fences each value with a character that it has removed from the value.

pub const FENCE: char = '\u{1}';

/// Joins the pieces, passing each value through `escape` with the text so far and the text still to come.
pub fn resolve(fenced: &str, mut escape: impl FnMut(&mut String, &str, &str)) -> String {
    let mut out = String::with_capacity(fenced.len());
    let mut rest = fenced.trim();
    while let Some((literal, tail)) = rest.split_once(FENCE) {
        let (value, after) = tail.split_once(FENCE).unwrap_or((tail, ""));
        out.push_str(literal);
        escape(&mut out, value, after);
        rest = after;
    }
    out + rest
}
