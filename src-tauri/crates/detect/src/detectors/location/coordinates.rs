//! Coordinates that are exact enough to find a building.

use std::ops::Range;

use super::super::Pass;
use super::super::pair::Value;
use crate::lexicon::Tags;
use crate::text::{Steps, is_in};

/// Three decimals of a degree are about a hundred metres.
const FEWEST_DECIMALS: usize = 3;

/// A number of degrees with decimals.
struct Decimal {
    span: Range<usize>,
    whole: u32,
    decimals: usize,
}

fn decimal_at(text: &str, start: usize) -> Option<Decimal> {
    let digits = start + usize::from(is_in(text.byte(start), b"-+"));
    let point = text.skip(digits, 3, |b| b.is_ascii_digit());
    let end = text.skip(point + 1, 20, |b| b.is_ascii_digit());
    if text.byte(point) != b'.' || end <= point + FEWEST_DECIMALS {
        return None;
    }
    let whole = text[digits..point].parse().ok().filter(|whole| *whole < 180)?;
    let goes_on = is_in(text.byte(end), b".e") && text.byte(end + 1).is_ascii_digit();
    (!goes_on).then_some(Decimal { span: start..end, whole, decimals: end - point - 1 })
}

/// Past a degree sign and a compass letter at `at`.
fn past_compass(text: &str, at: usize) -> Option<usize> {
    let letter = text.skip_blanks(at + if text[at..].starts_with('°') { 2 } else { 0 });
    (is_in(text.byte(letter), b"NSEWO") && !text.byte(letter + 1).is_ascii_alphabetic()).then_some(letter + 1)
}

/// Two decimals, and whether they have compass letters.
fn pair_at(text: &str, start: usize) -> Option<(Decimal, Decimal, Option<usize>)> {
    let first = decimal_at(text, start)?;
    let compass = past_compass(text, first.span.end);
    let first_end = compass.unwrap_or(first.span.end);
    let next = text.skip(first_end, 3, |b| is_in(b, b",; /"));
    let second =
        decimal_at(text, next).filter(|second| next > first_end && second.whole.min(first.whole) < 90)?;
    let end = compass.and_then(|_| past_compass(text, second.span.end));
    Some((first, second, end))
}

/// The coordinates whose first digits are `word`.
pub(super) fn at(pass: &Pass, word: &Range<usize>) -> Option<Range<usize>> {
    let text = pass.text;
    if text[word.end..].starts_with('°') {
        return sexagesimal(text, word.start);
    }
    let start = word.start - usize::from(text.byte_before(word.start, 1) == b'-');
    if text.byte(word.end) != b'.' {
        return None;
    }
    let (first, second, compass_end) = pair_at(text, start)?;
    if let Some(end) = compass_end {
        return Some(start..end);
    }
    let span = start..second.span.end;
    // Two numbers out of a longer row, or two small ones, are measurements.
    let before = text.skip_back(start, 4, |b| is_in(b, b",; "));
    let follows_decimal = text.byte_before(text.skip_back(before, 20, |b| b.is_ascii_digit()), 1) == b'.'
        && text.byte_before(before, 1).is_ascii_digit();
    let is_in_a_row =
        follows_decimal || decimal_at(text, text.skip(span.end, 3, |b| is_in(b, b",; "))).is_some();
    if is_in_a_row
        || first.whole.max(second.whole) < 2
        || first.decimals.min(second.decimals) <= FEWEST_DECIMALS
    {
        return None;
    }
    let is_geometry = text[..start].ends_with("POINT(") || text[..start].ends_with("POINT (");
    let is_like_a_map_link = text.byte(first.span.end) == b','
        && first.whole < 80
        && (4..=7).contains(&first.decimals.max(second.decimals))
        && is_pointed_at(text, start)
        && !text.byte(span.end).is_ascii_alphabetic();
    (is_like_a_map_link || is_geometry || pass.tags_near(&span, 48).contains(Tags::GEOGRAPHIC))
        .then_some(span)
}

/// Whether what comes before `start` suits a place, as in "at …", `?q=…` and `/@…`.
fn is_pointed_at(text: &str, start: usize) -> bool {
    let word = text.word_before(start, b" (").map(|word| &text[word]);
    is_in(text.byte_before(start, 1), b"\0@=/\"'")
        || matches!(word, Some("at" | "to" | "from" | "around" | "of" | "is" | "bei" | "à" | "en"))
}

/// `48°51'29"N 2°17'40"E`, with or without the seconds.
fn sexagesimal(text: &str, start: usize) -> Option<Range<usize>> {
    let half = |start: usize| {
        let is_part = |c: char| c.is_ascii_digit() || "°'\"′″’”.\\ ".contains(c);
        let end = start
            + text[start..].chars().take(24).take_while(|&c| is_part(c)).map(char::len_utf8).sum::<usize>();
        let (_, minutes) = text[start..end].split_once('°')?;
        minutes.contains(|c: char| c.is_ascii_digit()).then(|| past_compass(text, end))?
    };
    let first_end = half(start)?;
    Some(start..half(text.skip(first_end, 2, |b| is_in(b, b", ")))?)
}

/// A labelled latitude or longitude.
pub(in super::super) fn degrees(pass: &Pass, value: &Value) -> Option<Range<usize>> {
    labelled_point(pass, value).or_else(|| {
        let decimal = decimal_at(pass.text, value.span.start)?;
        (decimal.whole > 0 || decimal.decimals > FEWEST_DECIMALS).then_some(decimal.span)
    })
}

/// A labelled pair, in either order and in any brackets.
pub(in super::super) fn labelled_point(pass: &Pass, value: &Value) -> Option<Range<usize>> {
    let start = pass.text.skip(value.span.start, 24, |b| is_in(b, b"[(") || b.is_ascii_whitespace());
    // An array in JSON arguments hands over its numbers one at a time.
    let is_element = pass.field.is_some() && value.span.len() == pass.text.len();
    match pair_at(pass.text, start) {
        Some((first, second, end)) => {
            (first.whole.max(second.whole) > 0).then_some(start..end.unwrap_or(second.span.end))
        }
        None => decimal_at(pass.text, start)
            .filter(|only| is_element && only.decimals > FEWEST_DECIMALS && only.span.end == value.span.end)
            .map(|only| only.span),
    }
}
