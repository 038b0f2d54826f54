//! Output that a terminal shows and never obeys.

use std::io::{self, IsTerminal as _, Write};

use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::Serialize;

/// `text` with its control, hidden and direction-changing characters spelt out.
pub fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if is_hidden(character) {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

fn is_hidden(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}'
            | '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{e0000}'..='\u{e007f}')
}

/// Writes a message for the user to standard error.
pub fn complain(message: &str) {
    let lines: Vec<_> = message.lines().map(visible).collect();
    let _ = writeln!(io::stderr(), "assent: {}", lines.join("\n  "));
}

/// Whether the error only says that nobody reads the output any more, as after `| head`.
pub fn reader_left(error: &anyhow::Error) -> bool {
    let kind = error.downcast_ref().map(io::Error::kind);
    kind.or_else(|| error.downcast_ref().and_then(serde_json::Error::io_error_kind))
        == Some(io::ErrorKind::BrokenPipe)
}

/// Tells the user what to do next, if there is one at the terminal.
pub fn hint(message: &str) {
    if io::stderr().is_terminal() {
        let _ = writeln!(io::stderr(), "{}", visible(message));
    }
}

/// Writes one line of JSON. Hidden characters become escapes, which mean the same to a parser.
pub fn print_json(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    let json = serde_json::to_string(value)?;
    let mut written = 0;
    for (at, hidden) in json.match_indices(is_hidden) {
        out.write_all(&json.as_bytes()[written..at])?;
        hidden.encode_utf16().try_for_each(|unit| write!(out, "\\u{unit:04x}"))?;
        written = at + hidden.len();
    }
    writeln!(out, "{}", &json[written..])
}

/// A Unix time in milliseconds, as the clock on this computer showed it.
pub fn local_time(milliseconds: i64) -> String {
    let time = Timestamp::from_millisecond(milliseconds).unwrap_or_default();
    time.to_zoned(TimeZone::system()).strftime("%F %T").to_string()
}

/// "1 grant", "2 grants".
pub fn count<N: std::fmt::Display + PartialEq + From<u8>>(number: N, noun: &str) -> String {
    format!("{number} {noun}{}", if number == N::from(1) { "" } else { "s" })
}

/// Whether what the user `typed` is this name, in any case, or this id.
pub fn names(typed: &str, name: &str, id: &str) -> bool {
    typed == id || typed.to_lowercase() == name.to_lowercase()
}
