//! What a scan reports.

use std::fmt;
use std::ops::Range;

use crate::Class;

/// One sensitive value in a text.
#[derive(Clone, PartialEq, Eq)]
pub struct Finding {
    /// The class that the value belongs to.
    pub class: Class,
    /// A noun for sentences, such as "e-mail address" or "GitHub token".
    pub kind: &'static str,
    /// The bytes of the original text to mark or replace. Always on character boundaries.
    pub span: Range<usize>,
    /// The value, decoded and normalised, so that two spellings of it are equal.
    pub value: String,
    /// Whether the value could be read only after decoding.
    pub encoded: bool,
}

/// A stretch of the original text, and what it says once decoded.
#[derive(Clone, PartialEq, Eq)]
pub struct Decoded {
    /// The bytes of the original text.
    pub span: Range<usize>,
    /// What they decode to. Each layer of a nested encoding is listed.
    pub text: String,
}

/// All that a scan learned about a text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Inspection {
    /// The findings, in the order of their spans. Those of different classes may overlap.
    pub findings: Vec<Finding>,
    /// The encoded stretches that held text.
    pub decoded: Vec<Decoded>,
}

// Values stay out of `Debug`, so that no log line can hold one.
impl fmt::Debug for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({}) at {:?}", self.kind, self.class, self.span)
    }
}

impl fmt::Debug for Decoded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} bytes decoded from {:?}", self.text.len(), self.span)
    }
}

/// Counts a finding's kind in words: "a card number", "2 e-mail addresses".
pub fn plural(kind: &str, count: usize) -> String {
    if count == 1 {
        return format!("{} {kind}", if starts_with_vowel_sound(kind) { "an" } else { "a" });
    }
    // In "pair of coordinates" the noun that counts comes first.
    let (noun, rest) = kind.split_at(kind.find(" of ").unwrap_or(kind.len()));
    match noun.as_bytes() {
        [.., b's', b'i', b's'] => format!("{count} {}es{rest}", &noun[..noun.len() - 2]),
        [.., b's' | b'x'] | [.., b'c' | b's', b'h'] => format!("{count} {noun}es{rest}"),
        [.., before, b'y'] if !b"aeiou".contains(before) => {
            format!("{count} {}ies{rest}", &noun[..noun.len() - 1])
        }
        _ => format!("{count} {noun}s{rest}"),
    }
}

fn starts_with_vowel_sound(kind: &str) -> bool {
    match kind.as_bytes() {
        [b'n', b'p', b'm', ..] | [b'x', b'A', b'I', ..] => true,
        // An initialism is read letter by letter: "an SSH key", "a US passport".
        [first, second, ..] if first.is_ascii_uppercase() && second.is_ascii_uppercase() => {
            b"AEFHILMNORSX".contains(first)
        }
        [first, ..] => b"aeiou".contains(&first.to_ascii_lowercase()),
        [] => false,
    }
}
