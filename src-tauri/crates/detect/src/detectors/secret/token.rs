//! Generated secrets of no known format, which only their label tells from hashes and identifiers.

use std::ops::Range;

use super::super::Pass;
use super::super::pair::{Link, Value};
use super::{is_placeholder, is_wordy};
use crate::lexicon::Tags;
use crate::text::{Mix, Steps, is_in, switches};

const SHORTEST: usize = 12;
/// Keys that their providers mean to be published, and addresses on a blockchain.
const PUBLIC_STARTS: [&str; 8] = ["pk_", "pk.", "phc_", "ssh-", "AAAA", "sha256", "sha512", "age1"];

/// The token in `value`, or in the rest of its sentence.
pub(in super::super) fn token(pass: &Pass, value: &Value) -> Option<Range<usize>> {
    let text = pass.text;
    let mut at = value.span.start;
    for position in 0..if value.is_assigned() { 2 } else { 8 } {
        let span = extent(text, at);
        let candidate = &text[span.clone()];
        let is_next = position == 0 && value.link != Link::Adjacent;
        if is_generated(candidate) && !is_in(text.byte(span.end), b"(<") && (is_next || candidate.len() >= 20)
        {
            return Some(span);
        }
        let tags = pass.lexicon.tags(candidate);
        let is_scheme = ["bearer", "token", "basic", "bot", "apikey", "ssws"]
            .iter()
            .any(|s| s.eq_ignore_ascii_case(candidate));
        if is_scheme && candidate.eq_ignore_ascii_case("basic") {
            let credentials = extent(text, span.end + 1);
            let encoded = &text[credentials.clone()];
            return (encoded.len() >= 8 && !is_wordy(encoded) && !is_placeholder(encoded))
                .then_some(credentials);
        }
        if (value.is_assigned() && !is_scheme) || tags.contains(Tags::SERIAL) || text.byte(span.end) == b'.' {
            break;
        }
        at = text.skip(span.end, 4, |b| is_in(b, b" :\"'`"));
        if at == span.end || at >= value.span.end {
            break;
        }
    }
    None
}

/// After a bare "key", a hash or a UUID is more likely to name something than to unlock it.
pub(in super::super) fn possible_token(pass: &Pass, value: &Value) -> Option<Range<usize>> {
    let text = pass.text;
    let span = extent(text, value.span.start);
    let candidate = &text[span.clone()];
    let mix = Mix::of(candidate.as_bytes());
    let key = &text[text.skip_back(span.start, 8, |b| b != b'\n')..span.start];
    let is_variable = key.contains("_KEY")
        || pass.field.is_some_and(|field| value.link == Link::Field && field.ends_with("_KEY"));
    let is_mixed =
        mix.lower > 3 && mix.upper > 3 && mix.digits > 0 && switches(candidate) * 4 >= candidate.len();
    let fits = candidate.len() >= 20
        && (is_variable || (is_mixed && candidate.len() <= 128))
        && !candidate.contains('.');
    (fits && value.link != Link::Adjacent && is_generated(candidate)).then_some(span)
}

fn extent(text: &str, start: usize) -> Range<usize> {
    let start = text.floor_char_boundary(start);
    let run = &text[start..text.skip(start, 8192, |b| b.is_ascii_alphanumeric() || is_in(b, b"_-+/.~"))];
    start..text.skip(start + run.trim_end_matches('.').len(), 2, |b| b == b'=')
}

fn is_generated(candidate: &str) -> bool {
    if candidate.len() < SHORTEST {
        return false;
    }
    let mix = Mix::of(candidate.as_bytes());
    let is_contract = candidate.starts_with("0x") && candidate.len() == 42;
    let has_random_run =
        candidate.split(['_', '-', '.', '/']).any(|run| run.len() >= 16 && switches(run) * 5 >= run.len());
    let is_random = if mix.digits > 0 {
        !is_wordy(candidate)
            || has_random_run
            || (switches(candidate) >= 4
                && (mix.upper == 0 || mix.lower == 0)
                && mix.digits * 3 > mix.letters())
    } else {
        candidate.len() >= 16
            && mix.upper * 3 >= candidate.len()
            && switches(candidate) * 6 >= candidate.len()
    };
    is_random
        && !is_contract
        && !PUBLIC_STARTS.iter().any(|start| candidate.starts_with(start))
        && !is_placeholder(candidate)
}

/// Twelve or more short, plain words.
pub(in super::super) fn recovery_phrase(pass: &Pass, value: &Value) -> Option<Range<usize>> {
    let text = pass.text;
    let span = text
        .trimmed(value.span.start..text.skip(value.span.start, 240, |b| b.is_ascii_lowercase() || b == b' '));
    let words = text[span.clone()].split(' ');
    let is_phrase = words.clone().count() >= 12
        && words.clone().all(|word| (3..=8).contains(&word.len()) && word != "the");
    is_phrase.then_some(span)
}
