//! Matches the providers' token formats. A format is compiled when its prefix first turns up.

use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use regex::bytes::{Regex, RegexBuilder};

use super::super::Pass;
use super::formats::{FORMATS, MARKED};
use crate::Class;
use crate::text::{Mix, Steps, block_at, is_in, switches};

/// No format is shorter, so a shorter run is never matched against one.
const SHORTEST: usize = 16;
const LONGEST: usize = 16 * 1024;
/// The reach of a match that starts inside a longer identifier, where every part could start another.
const LONGEST_INSIDE: usize = 320;

static COMPILED: [OnceLock<Option<Regex>>; FORMATS.len() + MARKED.len()] = [const { OnceLock::new() }; _];

/// Each prefix with its format's index, under the slot of its first two bytes.
static PREFIXES: LazyLock<Vec<Vec<(&str, usize)>>> = LazyLock::new(|| {
    let mut slots = vec![Vec::new(); 1024];
    for (index, (_, prefixes, _)) in FORMATS.iter().enumerate() {
        prefixes.split(' ').for_each(|prefix| slots[slot(prefix, 0)].push((prefix, index)));
    }
    slots
});

fn slot(text: &str, at: usize) -> usize {
    (usize::from(text.byte(at)) * 37 + usize::from(text.byte(at + 1))) % 1024
}

/// Every prefix, for the lexicon's filter to let through.
pub(crate) fn provider_prefixes() -> impl Iterator<Item = &'static str> {
    FORMATS.iter().flat_map(|(_, prefixes, _)| prefixes.split(' '))
}

fn compiled(index: usize, pattern: &str) -> Option<&'static Regex> {
    COMPILED[index]
        .get_or_init(|| RegexBuilder::new(&format!("^(?:{pattern})")).unicode(false).build().ok())
        .as_ref()
}

/// The token that starts with `word`. Returns its end.
pub(in super::super) fn provider_token(pass: &mut Pass, word: &Range<usize>) -> Option<usize> {
    let (text, start) = (pass.text, word.start);
    if start < pass.done.provider
        || block_at::<SHORTEST>(text.as_bytes(), start).iter().fold(false, |found, &b| found | (b <= b' '))
    {
        return None;
    }
    for &(prefix, index) in &PREFIXES[slot(text, start)] {
        if text[start..].starts_with(prefix) {
            let (kind, _, pattern) = FORMATS[index];
            if let Some(end) = matching(pass, kind, start, start + prefix.len(), || compiled(index, pattern))
            {
                return Some(end);
            }
        }
    }
    if word.len() < 4 || !is_in(text.byte(word.end), b":.-~|") {
        return None;
    }
    let (index, &(kind, _, pattern)) = MARKED
        .iter()
        .enumerate()
        .find(|(_, (_, is_marked, _))| is_marked(&text[word.clone()], &text[word.end..]))?;
    // Telegram's URLs join the token to the word "bot".
    let start = start + if text[start..].starts_with("bot") { 3 } else { 0 };
    matching(pass, kind, start, start, || compiled(FORMATS.len() + index, pattern))
}

fn matching(
    pass: &mut Pass,
    kind: &'static str,
    start: usize,
    body: usize,
    regex: impl FnOnce() -> Option<&'static Regex>,
) -> Option<usize> {
    let text = pass.text;
    // Identifiers that merely share a prefix have neither digits nor many capitals.
    let head =
        Mix::of(&text.as_bytes()[body..text.skip(body, 64, |b| b.is_ascii_graphic() && !is_in(b, b"(,\""))]);
    if head.digits == 0 && head.upper < 5 {
        return None;
    }
    let reach = if is_in(text.byte_before(start, 1), b"-_") { LONGEST_INSIDE } else { LONGEST };
    let limit = text.len().min(body + reach);
    let mut end = body + regex()?.find(&text.as_bytes()[body..limit])?.end();
    if end == limit {
        end = text.skip(end, usize::MAX, |b| b.is_ascii_alphanumeric() || is_in(b, b"-_"));
    }
    if text.byte(end).is_ascii_alphanumeric() || !is_generated(&text[body..end]) {
        pass.done.provider = if end - start > LONGEST_INSIDE { end } else { 0 };
        return None;
    }
    pass.report(Class::Secret, kind, start..end)
}

/// Whether a token's body is random, unlike those in manuals and the identifiers that share a prefix.
fn is_generated(body: &str) -> bool {
    const STAND_INS: [&str; 10] = [
        "xxxxx",
        "XXXXX",
        "EXAMPLE",
        "example",
        "00000000",
        "1234567890",
        "abcdefgh",
        "ABCDEFGH",
        "your",
        "YOUR",
    ];
    let mix = Mix::of(body.as_bytes());
    let is_one_case = mix.lower == 0 && !body.contains('_');
    (is_one_case || switches(body) * 8 >= (mix.letters() + mix.digits).min(64))
        && !STAND_INS.iter().any(|stand_in| body.len() < 300 && body.contains(stand_in))
}

#[cfg(test)]
mod tests {
    use proptest::strategy::{Strategy, ValueTree};
    use proptest::test_runner::TestRunner;

    use super::*;
    use crate::Scanner;

    #[test]
    fn random_tokens_of_every_format_are_found_whole() {
        let mut runner = TestRunner::deterministic();
        let prefixed = FORMATS
            .iter()
            .flat_map(|(kind, prefixes, pattern)| prefixes.split(' ').map(move |p| (*kind, p, *pattern)));
        for (kind, prefix, pattern) in prefixed {
            let bodies = proptest::string::string_regex(&format!("(?-u){pattern}")).unwrap();
            let is_found = |_: &u32| {
                let token = format!("{prefix}{}", bodies.new_tree(&mut runner).unwrap().current());
                let found = Scanner::default().scan(&format!("see {token} there"), None);
                found.iter().any(|finding| finding.class == Class::Secret && finding.value == token)
            };
            assert!((0..20).filter(is_found).count() >= 15, "{kind}: {prefix}");
        }
    }

    #[test]
    fn every_marked_format_compiles() {
        for (index, (kind, _, pattern)) in MARKED.iter().enumerate() {
            assert!(compiled(FORMATS.len() + index, pattern).is_some(), "{kind}");
        }
    }
}
