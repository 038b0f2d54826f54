//! Passwords. They have no format, so each is judged by how firmly its label holds it.

use std::ops::Range;

use super::super::pair::{Link, Value};
use super::super::{Pass, labelled, parts};
use super::{is_placeholder, is_wordy};
use crate::lexicon::{LEXICON, Tags};
use crate::text::{Mix, Steps, is_in, switches};

const SHORTEST: usize = 4;
const LONGEST: usize = 160;

/// The password in `value`.
pub(in super::super) fn password(pass: &Pass, value: &Value) -> Option<Range<usize>> {
    let text = pass.text;
    let span = extent(text, value);
    let candidate = &text[span.clone()];
    let is_password = match value.link {
        Link::Field | Link::Assigned if value.delimited => is_literal(candidate),
        Link::Assigned if is_statement(text, &span) => false,
        Link::Assigned => looks_chosen(candidate) || (is_setting(text, &span) && is_literal(candidate)),
        _ if value.delimited => {
            is_literal(candidate)
                && !candidate.contains(' ')
                && (text.byte_before(span.start, 1) != b'`' || looks_chosen(candidate))
        }
        _ => looks_chosen(candidate) && is_complex(candidate),
    };
    if is_password { Some(span) } else { later_in_sentence(pass, value) }
}

/// After a word with other meanings, only something that looks like a password counts.
pub(in super::super) fn possible_password(pass: &Pass, value: &Value) -> Option<Range<usize>> {
    let span = extent(pass.text, value);
    let candidate = &pass.text[span.clone()];
    let is_convincing = value.link != Link::Adjacent
        || (switches(candidate) > 1 && candidate.contains(['!', '#', '$', '@', '*']));
    if is_convincing && looks_chosen(candidate) && (value.is_assigned() || is_complex(candidate)) {
        return Some(span);
    }
    let is_mixed = |mix: Mix| mix.lower > 0 && mix.upper > 0 && mix.digits > 0;
    later_in_sentence(pass, value).filter(|span| is_mixed(Mix::of(pass.text[span.clone()].as_bytes())))
}

/// "The password for the staging box is …": a password after a link word, later in the sentence.
fn later_in_sentence(pass: &Pass, value: &Value) -> Option<Range<usize>> {
    let text = pass.text;
    if value.is_assigned() || value.delimited {
        return None;
    }
    let mut at = value.span.start;
    for _ in 0..10 {
        let end = text.skip(at, 48, |b| !b.is_ascii_whitespace());
        let word = &text[at..end];
        if end >= value.span.end || word.ends_with(['.', ';', '{']) {
            break;
        }
        at = text.skip_blanks(end);
        if word.ends_with([':', '?'])
            || matches!(word, "=" | "-" | "–" | "—" | "->" | "it's")
            || LEXICON.is(word, Tags::COPULA)
        {
            let span = extent(text, &Value::at(text, at, Link::Said));
            let candidate = &text[span.clone()];
            if looks_chosen(candidate) && is_complex(candidate) {
                return Some(span);
            }
        }
    }
    None
}

/// A delimited value whole, or a bare one up to white space, the next setting or closing punctuation.
pub(super) fn extent(text: &str, value: &Value) -> Range<usize> {
    if value.delimited {
        return value.span.clone();
    }
    let start = value.span.start;
    let run = &text[start..text.skip(start, LONGEST.min(value.span.len()), |b| !b.is_ascii_whitespace())];
    let starts_setting = |at: usize| {
        let key_end = text.skip(start + at + 1, 32, |b| {
            b.is_ascii_alphabetic() || b == b'_' || (b == b' ' && run.byte(at) == b';')
        });
        key_end > start + at + 1
            && (text.byte(key_end) == b'=' || (text.byte(key_end) == b':' && run.byte(at) == b','))
    };
    let is_end = |&(at, b): &(usize, u8)| match b {
        b'"' | b'\'' | b'`' => !run.byte(at + 1).is_ascii_alphanumeric(),
        b'\\' => is_in(run.byte(at + 1), b"nr\"'"),
        b'&' | b';' | b',' => starts_setting(at),
        b'<' => run.byte(at + 1) == b'/',
        _ => false,
    };
    let mut bare = run[..run.bytes().enumerate().find(is_end).map_or(run.len(), |(at, _)| at)]
        .trim_end_matches(['.', ',', ';']);
    let line = &text[text.skip_back(start, 120, |b| b != b'\n')..start];
    for (open, close) in [('(', ')'), ('{', '}'), ('[', ']')] {
        if bare.ends_with(close) && !bare.contains(open) && line.rfind(open) > line.rfind(close) {
            bare = &bare[..bare.len() - 1];
        }
    }
    start..start + bare.len()
}

/// Whether a bare value is a variable in an assignment of a programming language.
fn is_statement(text: &str, span: &Range<usize>) -> bool {
    let line = text[text.skip_back(span.start, 80, |b| b != b'\n')..span.start].trim_start();
    let declares = ["let ", "const ", "var ", "self.", "this."].iter().any(|start| line.starts_with(start));
    line.ends_with(" = ") && (declares || text.byte(span.end) == b';')
}

/// Whether a bare value is a whole setting, as in an environment file, a URL or YAML, and not code.
fn is_setting(text: &str, span: &Range<usize>) -> bool {
    let candidate = &text[span.clone()];
    let (sign, next) = (text.byte_before(span.start, 1), text.byte(span.end));
    let ends_line = is_in(next, b"\0\r\n");
    let key =
        &text[text.skip_back(span.start - 1, 32, |b| b.is_ascii_alphanumeric() || b == b'_')..span.start];
    let is_variable = sign == b'=' && !key.contains(char::is_lowercase);
    let is_plain = candidate.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'-')
        && parts(candidate).count() <= candidate.split('-').count();
    let is_type = candidate.starts_with(char::is_uppercase) && !is_variable;
    let is_one_line = (sign == b'=' && (ends_line || is_in(next, b"& \\")))
        || (ends_line && text.byte_before(span.start, 2) == b':');
    is_plain
        && !is_type
        && is_one_line
        && candidate.len() >= 6
        && (is_variable || !LEXICON.is_common(candidate))
}

/// Whether a string that is given as a password is one, and not a caption, a name or a hash.
pub(super) fn is_literal(candidate: &str) -> bool {
    let is_unspaced_prose = candidate.contains(|c| c >= '\u{3000}');
    if !(SHORTEST..=32 * LONGEST).contains(&candidate.len())
        || is_unspaced_prose
        || is_placeholder(candidate)
        || is_hash(candidate)
    {
        return false;
    }
    if !is_wordy(candidate) || (is_complex(candidate) && !candidate.contains(' ')) {
        return true;
    }
    // A passphrase has several plain words. A caption starts with a capital or talks about passwords.
    let is_caption = candidate.contains(' ')
        && (candidate.split(' ').count() < 3
            || !candidate.chars().all(|c| c.is_lowercase() || c.is_ascii_digit() || c == ' '));
    let talks = |part: Range<usize>| {
        let phrase = LEXICON.phrase(candidate, part);
        phrase.label.is_some_and(|label| label.class == crate::Class::Secret)
            || phrase.tags.intersects(Tags::COPULA)
    };
    let is_constant = candidate.contains('_') && !candidate.contains(char::is_lowercase);
    !is_caption
        && !is_constant
        && !parts(candidate).any(talks)
        && labelled::label_of(candidate).is_none()
        && !is_expression(candidate)
}

fn is_hash(candidate: &str) -> bool {
    const SCHEMES: [&str; 13] = [
        "$2a$", "$2b$", "$2y$", "$1$", "$5$", "$6$", "$y$", "$argon2", "$scrypt", "$pbkdf2", "pbkdf2_",
        "$apr1$", "{SSHA}",
    ];
    SCHEMES.iter().any(|scheme| candidate.starts_with(scheme))
}

/// Whether a bare string looks like something chosen or generated as a password.
pub(super) fn looks_chosen(candidate: &str) -> bool {
    // A bare run that was cut off is minified code or data.
    if !(6..LONGEST).contains(&candidate.len()) {
        return false;
    }
    let mix = Mix::of(candidate.as_bytes());
    let has_symbol = candidate.trim_end_matches(['!', '?', ':', '*']).contains(|c| "!@#$%^&*+~?".contains(c));
    let is_passphrase = candidate.split('-').filter(|word| word.len() > 2).count() >= 4;
    let is_varied = (mix.digits > 0 && (mix.letters() > 0 || mix.digits == candidate.len()))
        || has_symbol
        || is_passphrase
        || !is_wordy(candidate);
    let stem = candidate.replace(['-', '_', '.'], "");
    is_varied
        && !candidate.contains([' ', '"'])
        && !is_expression(candidate)
        && !LEXICON.is(&stem, Tags::COMMON)
        && is_literal(candidate)
}

/// Whether `candidate` mixes enough sorts of character to stand out in a sentence.
pub(super) fn is_complex(candidate: &str) -> bool {
    let mix = Mix::of(candidate.as_bytes());
    let has_symbol = candidate.contains(|c| "!@#$%^&*+?".contains(c));
    let is_measure =
        candidate.starts_with(|c: char| c.is_ascii_digit()) && switches(candidate) <= 1 && !has_symbol;
    let is_address =
        candidate.rsplit_once('@').is_some_and(|(_, domain)| domain.contains('.') && is_wordy(domain));
    let is_reference = mix.lower == 0 && !has_symbol && switches(candidate) <= 1;
    let is_passphrase = mix.upper == 0 && candidate.split('-').filter(|word| word.len() > 3).count() >= 4;
    let stands_out =
        mix.digits > 0 || ((has_symbol || candidate.len() >= 10) && !is_wordy(candidate)) || is_passphrase;
    mix.letters() > 1 && stands_out && !is_measure && !is_address && !is_reference
}

/// Whether `candidate` is code: a call, a member, a path, a type or a variable with a sigil.
fn is_expression(candidate: &str) -> bool {
    let rest = candidate.trim_start_matches(['&', '\'', '*', '@', ':', '!', '<', '[', '(', '{', '|', '$']);
    let name = &rest[..rest.skip(0, LONGEST, |b| b.is_ascii_alphanumeric() || b == b'_')];
    let is_call = match &rest.as_bytes()[name.len()..] {
        [b'(' | b'[' | b'<' | b'{', ..]
        | [b':', b':', ..]
        | [b'-', b'>', ..]
        | [b'!', b'(' | b'[', ..]
        | [b'?', b'.', ..] => true,
        [b'.' | b'/', next, ..] => next.is_ascii_alphabetic() || *next == b'_',
        [] | [b')' | b']' | b'>' | b'?', ..] => {
            let is_plain = !name.contains(|c: char| c.is_ascii_digit());
            (rest.len() < candidate.len() && (is_plain || name.len() <= 3))
                || (name.contains('_') && !name.contains(char::is_uppercase) && is_plain)
        }
        _ => false,
    };
    let has_odd_symbol = rest.contains(['#', '%', '^', '@', '$', '+']);
    is_call
        && !has_odd_symbol
        && !name.starts_with(|c: char| c.is_ascii_digit())
        && (is_wordy(rest) || name.len() > 3 && LEXICON.is_common(name))
}
