//! Base64 as it reaches us: either alphabet, padded or not, perhaps broken into lines.

use base64::prelude::*;

pub fn decode(text: &str) -> Option<Vec<u8>> {
    let symbols = text.trim_end().trim_end_matches('=').bytes().filter(|byte| !byte.is_ascii_whitespace());
    let standard = symbols.map(|byte| match byte {
        b'-' => b'+',
        b'_' => b'/',
        other => other,
    });
    BASE64_STANDARD_NO_PAD.decode(standard.collect::<Vec<_>>()).ok()
}
