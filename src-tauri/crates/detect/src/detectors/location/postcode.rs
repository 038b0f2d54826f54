//! Postcodes.

use std::ops::Range;

use super::super::pair::Value;
use super::super::{Pass, figure};
use crate::lexicon::Tags;
use crate::text::{Steps, is_capitalised, is_digits};

/// `9` is a digit and `A` a capital. These are the British and Canadian ones.
const LETTERED: [&str; 8] =
    ["A9 9AA", "A99 9AA", "AA9 9AA", "AA99 9AA", "A9A 9AA", "AA9A 9AA", "A9A 9A9", "A9A9A9"];
/// Longest first, so that a code is never cut short.
const NUMERIC: [&str; 11] = [
    "99999-9999",
    "99999-999",
    "9999-999",
    "999-9999",
    "9999 AA",
    "9999AA",
    "99-999",
    "999 99",
    "999999",
    "99999",
    "9999",
];

fn end_of(text: &str, start: usize, layouts: &[&str]) -> Option<usize> {
    let rest = &text.as_bytes()[start..];
    let fits = |(wanted, b): (u8, &u8)| match wanted {
        b'9' => b.is_ascii_digit(),
        b'A' => b.is_ascii_uppercase(),
        _ => *b == wanted,
    };
    let is_there = |layout: &&&str| {
        rest.len() >= layout.len()
            && layout.bytes().zip(rest).all(fits)
            && figure::ends_at(text, start + layout.len())
    };
    layouts.iter().find(is_there).map(|layout| start + layout.len())
}

/// The end of anything at `start` that may be a postcode.
pub(super) fn end_at(text: &str, start: usize) -> Option<usize> {
    end_of(text, start, if text.byte(start).is_ascii_digit() { &NUMERIC } else { &LETTERED })
}

/// A postcode at `word` that needs no street: a lettered one, or a town with its state and code.
pub(super) fn unmistakable(pass: &Pass, word: &Range<usize>) -> Option<Range<usize>> {
    let text = pass.text;
    if text.byte(word.start).is_ascii_uppercase() {
        let end = end_of(text, word.start, &LETTERED).filter(|end| *end > word.end)?;
        // The Royal Mail leaves these letters out. The sizes are those of disks and memory.
        let tail = &text[end - 2..end];
        let is_code = tail.ends_with(|c: char| c.is_ascii_digit())
            || !(tail.contains(['C', 'I', 'K', 'M', 'O', 'V']) || matches!(tail, "GB" | "TB"));
        let town = text.word_before(word.start, b", \n").is_some_and(|town| is_capitalised(&text[town]));
        return (is_code && town).then_some(word.start..end);
    }
    if !(4..=5).contains(&word.len())
        || !(text.byte_before(word.start, 2).is_ascii_uppercase()
            || text.byte_before(word.start, 3).is_ascii_uppercase())
        || !is_digits(&text[word.clone()])
    {
        return None;
    }
    let state = text.word_before(word.start, b" ,").filter(|state| pass.is(state, Tags::STATE))?;
    let town = text.word_before(state.start, b", ").filter(|town| is_capitalised(&text[town.clone()]))?;
    let is_american = word.len() == 5
        && state.len() == 2
        && (text.byte(town.end) == b',' || text[town.clone()].ends_with("PO"));
    let is_australian = word.len() == 4 && state.len() == 3;
    (is_american || is_australian).then_some(town.start..end_at(text, word.start)?)
}

/// The postcode that `value` is.
pub(in super::super) fn labelled_postcode(pass: &Pass, value: &Value) -> Option<Range<usize>> {
    let span = value.span.start..end_at(pass.text, value.span.start)?;
    (value.is_assigned()
        && span.end <= value.span.end
        && !figure::is_dummy(&pass.text[span.clone()])
        && pass.text[span.clone()] != *"12345")
        .then_some(span)
}
