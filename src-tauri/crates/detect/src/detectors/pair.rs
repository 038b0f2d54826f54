//! Finds the value that follows a label, in configuration, code, markup, commands and sentences.

use std::ops::Range;

use crate::lexicon::{LEXICON, Tags};
use crate::text::{Steps, is_digits, is_in};

/// The most of a line that is taken as a value. Readers cut it down to what they expect.
const LONGEST_VALUE: usize = 1024;
const QUOTES: [(char, char); 8] =
    [('"', '"'), ('\'', '\''), ('`', '`'), ('“', '”'), ('‘', '’'), ('„', '“'), ('«', '»'), ('「', '」')];

/// How firmly a value is tied to its label.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Link {
    /// It is the whole of a JSON field or a table's cell.
    Field,
    /// `label: value`, `label = value`, `<label>value` or `--label value`.
    Assigned,
    /// "label is value".
    Said,
    /// It merely comes next.
    Adjacent,
}

/// What follows a label.
#[derive(Clone)]
pub(super) struct Value {
    /// Exact if `delimited`, and otherwise the rest of the line.
    pub span: Range<usize>,
    pub link: Link,
    /// Whether quotes, tags or a field's own ends mark the value off.
    pub delimited: bool,
}

impl Value {
    /// The value that starts at `start`, inside its quotes if it has any.
    pub fn at(text: &str, start: usize, link: Link) -> Value {
        let line = start..text.line_end(start, LONGEST_VALUE);
        match quoted(text, &line) {
            Some(span) => Value { span, link, delimited: true },
            None => Value { span: line, link, delimited: false },
        }
    }

    /// Whether syntax, not mere word order, ties the value to its label.
    pub fn is_assigned(&self) -> bool {
        matches!(self.link, Link::Field | Link::Assigned)
    }
}

/// The inside of the quotes that `line` starts with.
pub(super) fn quoted(text: &str, line: &Range<usize>) -> Option<Range<usize>> {
    let rest = &text[line.clone()];
    // Python and SQL put a letter before some strings.
    let prefix = usize::from(matches!(rest.as_bytes(), [b'b' | b'r' | b'u' | b'N' | b'E', b'"' | b'\'', ..]));
    let first = rest[prefix..].chars().next()?;
    let (open, close) = QUOTES.into_iter().find(|(open, _)| *open == first)?;
    let start = prefix + open.len_utf8();
    let mut inside = rest[start..].char_indices().peekable();
    while let Some((offset, c)) = inside.next() {
        let is_doubled = c == close && offset > 0 && inside.peek().is_some_and(|(_, next)| *next == close);
        if c == '\\' || is_doubled {
            inside.next();
        } else if c == close {
            return Some(line.start + start..line.start + start + offset);
        }
    }
    None
}

/// The end of the key whose label ends at `end`, past words such as "number". There is none if the
/// identifier goes on to mean something else, as `password_policy` does.
pub(super) fn key_end(text: &str, mut end: usize) -> Option<usize> {
    for _ in 0..4 {
        let start = end + usize::from(is_in(text.byte(end), b" _-."));
        let part = &text[start..text.part_end(start)];
        if part.is_empty() {
            break;
        }
        let is_joined = !is_in(text.byte(end), b" .");
        let is_index =
            part.len() <= 2 && is_digits(part) && is_joined && !is_in(text.byte(start + part.len()), b"-.");
        if !is_index && !LEXICON.is(part, Tags::FILLER) {
            let is_number = text.byte(end) == b'-' && is_digits(part);
            return ((!is_joined && text.byte(end) != b'.')
                || is_number
                || text.byte(start).is_ascii_digit())
            .then_some(end);
        }
        end = start + part.len();
    }
    Some(end)
}

/// The value after the key that spans `key`.
pub(super) fn value_after(text: &str, key: &Range<usize>) -> Value {
    let closed = text.skip(key.end, 4, |b| is_in(b, b"\"'`]*.\\"));
    let is_quoted_key = text[key.end..closed].contains(['"', '\'']);
    let mut at = text.skip_blanks(closed);
    if text.byte(at) == b'(' && at > closed {
        let remark = text.skip(at, 32, |b| b != b')' && b != b'\n');
        if text.byte(remark) == b')' && is_in(text.byte(remark + 1), b":=") {
            at = remark + 1;
        }
    }
    let rest = &text[at..];
    let assigned = |start: usize| Value::at(text, text.skip_blanks(start), Link::Assigned);
    if let Some(start) = value_attribute(text, closed) {
        return assigned(start);
    }
    match rest.as_bytes() {
        [b':', b':', ..] | [b':', b'/', b'/', ..] => {
            Value { span: at..at, link: Link::Adjacent, delimited: false }
        }
        [b'=', b'=', b'=', ..] => assigned(at + 3),
        [b'=', b'>' | b'=', ..] | [b':', b'=', ..] => assigned(at + 2),
        [b':', ..] => assigned(after_colon(text, at + 1)),
        [b'=' | b'#', ..] => assigned(at + 1 + usize::from(rest.starts_with("#:"))),
        // A heading on a line of its own.
        [b'\n', ..] if at == key.end && is_heading(text, key.start) => {
            Value::at(text, at + 1, Link::Adjacent)
        }
        [b'?', b' ', ..] => Value::at(text, text.skip_blanks(at + 1), Link::Said),
        [b'>', ..] if at == closed => element_text(text, at + 1),
        // `setProperty("password", "…")` and `setPassword("…")`.
        [b',', ..] if is_quoted_key && is_first_argument(text, key.start) => assigned(at + 1),
        [b'(', b'"' | b'\'', ..] if at == key.end => assigned(at + 1),
        _ if rest.starts_with('：') => assigned(at + '：'.len_utf8()),
        _ if at > closed && is_flag(text, key.start) => assigned(at),
        _ => {
            let value = said(text, at);
            let is_apart =
                value.link == Link::Said || (at > closed && !is_quoted_key) || text.byte(at) == b',';
            if is_apart || is_in(text.byte(at), b"-(") { value } else { Value { span: at..at, ..value } }
        }
    }
}

/// The value that comes first in "… is the password", "use … as my token" and "… (passport)".
pub(super) fn value_before(text: &str, label_start: usize) -> Option<Value> {
    let mut end = label_start.checked_sub(1)?;
    if text.byte(end) != b'(' {
        let words = std::iter::successors(text.word_before(label_start, b" "), |word| {
            text.word_before(word.start, b" ")
        });
        let link = words.take(3).find(|word| matches!(&text[word.clone()], "as" | "is"))?;
        end = link.start;
    }
    let end = end.checked_sub(1).filter(|&end| text.byte(end) == b' ')?;
    let start = text.skip_back(end, 256, |b| !b.is_ascii_whitespace());
    let inside = quoted(text, &(start..end));
    (start < end).then(|| Value {
        delimited: inside.is_some(),
        span: inside.unwrap_or(start..end),
        link: Link::Said,
    })
}

fn identifier_start(text: &str, at: usize) -> usize {
    text.skip_back(at, 48, |b| b.is_ascii_alphanumeric() || is_in(b, b"_-."))
}

fn is_heading(text: &str, label_start: usize) -> bool {
    is_in(
        text.byte_before(text.skip_back(label_start, 16, |b| b.is_ascii_alphabetic() || is_in(b, b" #")), 1),
        b"\0\n",
    )
}

fn is_flag(text: &str, label_start: usize) -> bool {
    text.byte(identifier_start(text, label_start)) == b'-'
}

fn is_first_argument(text: &str, label_start: usize) -> bool {
    text.byte_before(identifier_start(text, label_start), 2) == b'('
}

/// Where the value starts in `name="password" value="…"` and in its YAML and JSON forms.
fn value_attribute(text: &str, key_end: usize) -> Option<usize> {
    let start = text.skip(key_end, 32, |b| b.is_ascii_whitespace() || is_in(b, b",\""));
    let word = text.get(start..start + 5).filter(|word| word.eq_ignore_ascii_case("value"))?;
    let sign = text.skip(start + word.len(), 2, |b| is_in(b, b"\" "));
    is_in(text.byte(sign), b":=").then_some(sign + 1)
}

/// Past Markdown's emphasis, a type annotation, or a line break before a lone value.
fn after_colon(text: &str, at: usize) -> usize {
    let at = text.skip_blanks(if text[at..].starts_with("** ") { at + 2 } else { at });
    let type_end = text.skip(at, 16, |b| b.is_ascii_alphabetic() || b == b'&');
    if type_end > at && text[type_end..].starts_with(" = ") {
        return type_end + 3;
    }
    let next = text.skip(at, 24, |b| b.is_ascii_whitespace());
    let line = &text[next..text.line_end(next, 80)];
    if next > at && !line.contains([':', '=']) { next } else { at }
}

fn element_text(text: &str, start: usize) -> Value {
    let start = start + if text[start..].starts_with("<![CDATA[") { 9 } else { 0 };
    let end = text.skip(start, 256, |b| b != b'<' && b != b']');
    let is_closed = text[end..].starts_with("</") || text[end..].starts_with("]]>");
    Value {
        span: if is_closed { text.trimmed(start..end) } else { start..start },
        link: Link::Assigned,
        delimited: true,
    }
}

fn said(text: &str, at: usize) -> Value {
    let mut value = at;
    for _ in 0..3 {
        let word = text.word_at(value);
        if !is_in(text.byte(word.end), b" :") || !LEXICON.is(&text[word.clone()], Tags::COPULA) {
            break;
        }
        value = text.skip(word.end, 4, |b| is_in(b, b" :"));
    }
    Value::at(text, value, if value > at { Link::Said } else { Link::Adjacent })
}
