//! Secrets: tokens known by their format, keys, and passwords known by where they stand.

mod command;
mod formats;
mod key;
mod login;
mod password;
mod provider;
mod token;

pub(super) use command::{command, in_pgpass, in_url};
pub(super) use key::armoured_key;
pub(super) use login::{block, login};
pub(super) use password::{password, possible_password};
pub(crate) use provider::provider_prefixes;
pub(super) use provider::provider_token;
pub(super) use token::{possible_token, recovery_phrase, token};

use super::parts;
use crate::lexicon::{LEXICON, Tags};
use crate::text::{Mix, is_in, switches};

/// Whether `value` only stands in for a secret: a variable, a template, a mask or an instruction.
fn is_placeholder(value: &str) -> bool {
    const WRAPPERS: [(&str, &str); 9] = [
        ("<", ">"),
        ("[", "]"),
        ("{", "}"),
        ("(", ")"),
        ("%", "%"),
        ("__", "__"),
        ("@", "@"),
        ("«", "»"),
        ("⟦", "⟧"),
    ];
    const MARKS: [&str; 15] = [
        "${",
        "{{",
        "<%",
        "***",
        "...",
        "…",
        "•",
        "xxxx",
        "XXXX",
        "EXAMPLE",
        "://",
        "$env:",
        "0000000",
        "1234567890",
        "abcdefgh",
    ];
    let is_name =
        |name: &str| name.bytes().all(|b| b.is_ascii_alphanumeric() || is_in(b, b"_.-")) && is_wordy(name);
    let is_reference = value
        .strip_prefix(['$', '%'])
        .is_some_and(|name| is_name(name) || name.starts_with('(') && name.contains([')', ' ']))
        || ["arn:", "vault:", "env:", "file:", "ENC[", "!vault", "!secret", "./", "~/", "#{"]
            .iter()
            .any(|s| value.starts_with(s))
        || (value.starts_with('/') && is_wordy(value));
    let is_wrapped = WRAPPERS.iter().any(|(open, close)| value.starts_with(open) && value.ends_with(close));
    let is_instruction =
        || is_wordy(value) && parts(value).any(|part| LEXICON.is(&value[part], Tags::PLACEHOLDER));
    is_reference
        || (is_wrapped && is_wordy(value))
        || value.bytes().all(|b| Some(b) == value.bytes().next())
        || MARKS.iter().any(|mark| value.contains(mark))
        || LEXICON.is(value, Tags::PLACEHOLDER)
        || is_instruction()
}

/// Whether `value` reads as words and numbers rather than as something generated.
fn is_wordy(value: &str) -> bool {
    let runs = value.split(|c: char| !c.is_ascii_alphanumeric()).filter(|run| !run.is_empty());
    let (count, symbols) = runs.fold((0, 0), |(count, symbols), run| (count + 1, symbols + run.len()));
    let mix = Mix::of(value.as_bytes());
    let vowels = value.bytes().filter(|b| is_in(b | 0x20, b"aeiou")).count();
    // In "bCtASy", single letters stand where an identifier has words.
    let stubs = value
        .as_bytes()
        .windows(3)
        .filter(|w| w[0].is_ascii_uppercase() && w[1].is_ascii_lowercase() && w[2].is_ascii_uppercase())
        .count();
    let is_choppy = count > 2 && symbols * 2 < count * 5;
    let is_unspeakable = mix.letters() >= 10 && vowels * 6 < mix.letters();
    switches(value) * 4 <= symbols
        && stubs * 6 < symbols.max(7)
        && !(mix.lower > 0 && mix.upper > 0 && (is_choppy || is_unspeakable))
}
