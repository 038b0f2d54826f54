//! Private keys in PEM, OpenSSH, PGP and PuTTY armour.

use std::ops::Range;

use super::super::Pass;
use crate::Class;
use crate::text::{Steps, is_in};

/// The least key material that is more than an illustration. An Ed25519 key has 64 characters.
const SHORTEST_BODY: usize = 40;

/// The key whose armour has the word `BEGIN`, or PuTTY's `Private-Lines`, at `opening`.
pub(in super::super) fn armoured_key(pass: &mut Pass, opening: &Range<usize>) -> Option<usize> {
    let text = pass.text;
    let (start, mut at) = if text[opening.clone()].starts_with("Private-") {
        (opening.start, text.line_end(opening.end, 8))
    } else {
        let title_end =
            text.skip(opening.end, 48, |b| b.is_ascii_uppercase() || b.is_ascii_digit() || b == b' ');
        if !text[opening.end..title_end].contains("PRIVATE KEY") || text.byte(title_end) != b'-' {
            return None;
        }
        (text.skip_back(opening.start, 5, |b| is_in(b, b"- ")), text.skip(title_end, 5, |b| b == b'-'))
    };
    // The value is the key material alone, however its lines are wrapped, quoted or escaped.
    let (mut body, mut end) = (String::new(), at);
    for _ in 0..1024 {
        at = text.skip(at, 64, |b| b.is_ascii_whitespace() || is_in(b, b"\"',>"));
        if text.byte(at) == b'\\' {
            at = text.skip(text.skip(at, 8, |b| b == b'\\'), 1, |b| is_in(b, b"nr"));
            continue;
        }
        if text[at..].starts_with("-----END") {
            end = text.skip(text.skip(at + 8, 48, |b| b.is_ascii_uppercase() || b == b' '), 5, |b| b == b'-');
            break;
        }
        let line_end = text.skip(at, 16 * 1024, |b| b.is_ascii_alphanumeric() || is_in(b, b"+/="));
        let is_header = body.is_empty()
            && ["Proc-Type:", "DEK-Info:", "Version:", "Comment:"].iter().any(|h| text[at..].starts_with(h));
        if is_header {
            at = text.skip(at, 128, |b| !is_in(b, b"\n\\"));
        } else if line_end - at >= 16
            || (line_end > at
                && !body.is_empty()
                && !is_in(text.byte(line_end), b":-")
                && is_last(text, line_end))
        {
            body.push_str(&text[at..line_end]);
            (at, end) = (line_end, line_end);
        } else {
            break;
        }
    }
    let is_key = body.len() >= SHORTEST_BODY && !body.contains("XXXXXXXX") && !body.contains("xxxxxxxx");
    is_key.then(|| pass.report_value(Class::Secret, "private key", start..end, body))?
}

/// Whether a short run that ends at `end` is the key's last line, and not a word that follows the key.
fn is_last(text: &str, end: usize) -> bool {
    let rest = &text[end..text.floor_char_boundary(end + 48)];
    rest.contains("-----END") || text.byte_before(end, 1) == b'='
}
