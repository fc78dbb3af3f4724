//! Text that becomes a subject or an address header.

use super::inserts;

const MAX_CHARS: usize = 500;

/// One trimmed line, cut if it is very long. None when nothing is left.
pub fn line(text: &str) -> Option<String> {
    let breaks = |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}');
    let mut line = String::with_capacity(text.len().min(MAX_CHARS));
    for piece in text.split(breaks).map(str::trim).filter(|piece| !piece.is_empty()) {
        if !line.is_empty() {
            line.push(' ');
        }
        line.push_str(piece);
    }
    if let Some((end, _)) = line.char_indices().nth(MAX_CHARS) {
        line.truncate(end);
        line.push('…');
    }
    Some(line).filter(|line| !line.is_empty())
}

/// A rendered sender or reply-to. A value may be the whole of it; within it, a value can't add an address.
pub fn address(fenced: &str) -> Option<String> {
    line(&inserts::resolve(fenced, |address, value, after| {
        let whole = address.is_empty() && after.is_empty();
        let in_name = after.chars().take(MAX_CHARS).any(|c| c == '<');
        let special = |c: char| r#"<>()[]\,;:""#.contains(c) || (in_name && c == '@');
        address.extend(value.chars().filter(|c| whole || !special(*c)));
    }))
}
