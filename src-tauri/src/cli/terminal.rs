//! Output that a terminal shows and never obeys.

use std::io::{self, Write as _};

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
