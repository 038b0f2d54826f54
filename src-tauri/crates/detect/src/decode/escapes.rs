//! Rewrites the lines that hold escapes or disguised characters, and maps spans back.

use std::ops::Range;

use super::look_alikes;
use crate::text::{Steps, bits, block_at, is_in};

/// How much of a long line is kept on each side of an escape, for labels and other context.
const MARGIN: usize = 160;
const ENTITIES: [(&str, char); 7] =
    [("amp", '&'), ("quot", '"'), ("apos", '\''), ("lt", '<'), ("gt", '>'), ("nbsp", ' '), ("commat", '@')];

/// The length of an escape, and the character it stands for, if any.
pub(super) type Escape = (usize, Option<char>);

/// A stretch of text with its escapes undone.
pub(crate) struct Unescaped {
    pub span: Range<usize>,
    pub text: String,
    /// Where each escape ends in `text` and in the original. Between two, offsets move in step.
    marks: Vec<(usize, usize)>,
}

impl Unescaped {
    /// The span of the original that `span` of the rewritten text came from.
    pub fn original(&self, span: &Range<usize>) -> Range<usize> {
        let locate = |at: usize| {
            let passed = self.marks.partition_point(|&(rewritten, _)| rewritten <= at);
            let (rewritten, original) = self.marks[..passed].last().copied().unwrap_or((0, self.span.start));
            original + (at - rewritten)
        };
        locate(span.start)..locate(span.end)
    }

    fn copy_to(&mut self, original: &str, end: usize) {
        self.text.push_str(&original[self.span.end..end]);
        self.span.end = end;
    }
}

/// The stretches of `text` that have escapes, rewritten. Nothing in `skip`, which is sorted, counts as one.
pub(crate) fn unescape(text: &str, skip: &[Range<usize>]) -> Vec<Unescaped> {
    let mut stretches: Vec<Unescaped> = Vec::new();
    let mut skip = skip.iter().peekable();
    let mut base = 0;
    while base < text.len() {
        while let Some(span) = skip.next_if(|span| span.start <= base) {
            base = base.max(span.end);
        }
        let block = block_at(text.as_bytes(), base);
        let mut candidates =
            bits(&block, |b| is_in(b, b"%\\&+")) | look_alikes::candidates(text, base, &block);
        while candidates != 0 {
            let at = base + candidates.trailing_zeros() as usize;
            candidates &= candidates - 1;
            if stretches.last().is_none_or(|open| open.span.end <= at)
                && let Some(escape) = escape_at(text, at)
            {
                add(&mut stretches, text, at, escape);
            }
        }
        base += 64;
    }
    if let Some(open) = stretches.last_mut() {
        open.copy_to(text, margin_after(text, open.span.end, text.len()));
    }
    stretches
}

fn add(stretches: &mut Vec<Unescaped>, text: &str, at: usize, (length, meaning): Escape) {
    let reached = stretches.last_mut().map(|open| {
        open.copy_to(text, margin_after(text, open.span.end, at));
        open.span.end
    });
    let start = margin_before(text, at, reached.unwrap_or(0));
    if reached.is_none_or(|reached| reached + 1 < start) {
        stretches.push(Unescaped { span: start..start, text: String::new(), marks: Vec::new() });
    }
    if let Some(open) = stretches.last_mut() {
        open.copy_to(text, at);
        open.text.extend(meaning);
        open.span.end = at + length;
        open.marks.push((open.text.len(), open.span.end));
    }
}

// Margins end at white space, so that no value is cut into something it is not.
fn margin_after(text: &str, from: usize, limit: usize) -> usize {
    let end = text.line_end(from, MARGIN.min(limit - from));
    text.skip(end, limit - end, |b| !b.is_ascii_whitespace())
}

fn margin_before(text: &str, from: usize, limit: usize) -> usize {
    let start = text.skip_back(from, MARGIN.min(from - limit), |b| b != b'\n');
    text.skip_back(start, start - limit, |b| !b.is_ascii_whitespace())
}

fn escape_at(text: &str, at: usize) -> Option<Escape> {
    match text.byte(at) {
        b'%' => bytes_in_hex(text, at, "%"),
        b'\\' => backslash(text, at),
        b'&' => entity(text, at),
        b'+' => is_form_space(text, at).then_some((1, Some(' '))),
        _ => look_alikes::at(text, at),
    }
}

fn hex_at(text: &str, at: usize, digits: usize) -> Option<u32> {
    (at..at + digits).try_fold(0, |value, at| Some(value << 4 | char::from(text.byte(at)).to_digit(16)?))
}

/// One character whose UTF-8 bytes are each written as `prefix` and two hex digits.
fn bytes_in_hex(text: &str, at: usize, prefix: &str) -> Option<Escape> {
    let width = prefix.len() + 2;
    let byte = |index: usize| {
        let start = at + index * width;
        text.get(start..)?
            .starts_with(prefix)
            .then(|| hex_at(text, start + prefix.len(), 2))?
            .map(|b| b as u8)
    };
    let mut bytes = [byte(0)?, 0, 0, 0];
    let length = (bytes[0].leading_ones() as usize).clamp(1, 4);
    for (index, slot) in bytes.iter_mut().enumerate().take(length).skip(1) {
        *slot = byte(index)?;
    }
    let meaning = std::str::from_utf8(&bytes[..length]).ok()?.chars().next()?;
    // "%02d" is a format, not an escape.
    (!meaning.is_control() || meaning.is_whitespace()).then_some((length * width, Some(meaning)))
}

fn backslash(text: &str, at: usize) -> Option<Escape> {
    let (length, meaning) = match text.byte(at + 1) {
        b'n' => (2, '\n'),
        b'r' => (2, '\r'),
        b't' => (2, '\t'),
        quoted @ (b'"' | b'\'' | b'\\' | b'/') => (2, char::from(quoted)),
        b'x' => return bytes_in_hex(text, at, "\\x"),
        b'u' => {
            let first = hex_at(text, at + 2, 4)? as u16;
            let second = text[at + 6..].starts_with("\\u").then(|| hex_at(text, at + 8, 4)).flatten();
            let meaning = char::decode_utf16([first, second.unwrap_or(0) as u16]).next()?.ok()?;
            (6 * meaning.len_utf16(), meaning)
        }
        _ => return None,
    };
    Some((length, Some(meaning)))
}

fn entity(text: &str, at: usize) -> Option<Escape> {
    let end = text.skip(at + 1, 9, |b| b.is_ascii_alphanumeric() || b == b'#');
    if text.byte(end) != b';' {
        return None;
    }
    let name = &text[at + 1..end];
    let meaning = match name.as_bytes() {
        [b'#', b'x' | b'X', ..] => char::from_u32(u32::from_str_radix(&name[2..], 16).ok()?)?,
        [b'#', ..] => char::from_u32(name[1..].parse().ok()?)?,
        _ => ENTITIES.iter().find(|(known, _)| *known == name)?.1,
    };
    Some((end + 1 - at, Some(meaning)))
}

/// Whether the `+` at `at` is a space in the value of a query or form.
fn is_form_space(text: &str, at: usize) -> bool {
    let in_value = |b: u8| b.is_ascii_alphanumeric() || is_in(b, b"%+-._");
    if !in_value(text.byte_before(at, 1)) || !in_value(text.byte(at + 1)) || text.byte(at + 1) == b'+' {
        return false;
    }
    let (start, end) = (text.skip_back(at, 64, in_value), text.skip(at, 64, in_value));
    let key = text.skip_back(start.saturating_sub(1), 32, in_value);
    let in_query = text.byte_before(start, 1) == b'='
        && (is_in(text.byte_before(key, 1), b"?&") || text.byte(end) == b'&');
    in_query || text[start..end].contains('%')
}
