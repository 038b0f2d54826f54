//! Numbers: starts the checks for those known by their shape, and reads those that follow a label.

use std::ops::Range;

use super::pair::{Link, Value};
use super::{Pass, financial, government_id, health, location, parts, phone, secret};
use crate::lexicon::Tags;
use crate::text::{Mix, Steps, compact, has_digit, is_digits, is_in};

/// The layout of the digits, letters and separators at some place, one bit for each byte.
#[derive(Clone, Copy, Default)]
pub(super) struct Shape {
    pub digits: u64,
    pub capitals: u64,
}

impl Shape {
    fn at(text: &str, start: usize) -> Shape {
        let mut shape = Shape::default();
        for (place, &b) in text.as_bytes()[start..].iter().take(32).enumerate() {
            match b {
                b'0'..=b'9' => shape.digits |= 1 << place,
                b'A'..=b'Z' => shape.capitals |= 1 << place,
                b' ' | b'-' | b'.' | b'/' | b'(' | b')' | b'+' => {}
                _ => break,
            }
        }
        shape
    }
}

/// Runs the checks for a word that has a digit.
pub(super) fn at(pass: &mut Pass, word: &Range<usize>, mix: Mix) {
    let text = pass.text;
    if word.start < pass.done.figure || word.len() > 34 || is_continuation(text, word.start) {
        return;
    }
    let end = financial::iban(pass, word).or_else(|| long(pass, word, mix)).or_else(|| {
        health::dose(pass, word);
        secret::in_pgpass(pass, word);
        location::at_number(pass, word, mix)
    });
    pass.done.figure = end.unwrap_or(0);
}

fn long(pass: &mut Pass, word: &Range<usize>, mix: Mix) -> Option<usize> {
    let goes_on =
        is_in(pass.text.byte(word.end), b" -./)") && !pass.text.byte(word.end + 1).is_ascii_lowercase();
    if mix.lower > 0 || (word.len() < 8 && !goes_on) {
        return None;
    }
    let shape = Shape::at(pass.text, word.start);
    if (shape.digits | shape.capitals).count_ones() < 7 {
        return None;
    }
    phone::international(pass, word)
        .or_else(|| financial::card(pass, word, shape))
        .or_else(|| government_id::at(pass, word.start, shape))
        .or_else(|| phone::national(pass, word))
}

/// Whether the word at `start` is a later part of an identifier, a version or a decimal.
fn is_continuation(text: &str, start: usize) -> bool {
    let before = text.byte_before(start, 2);
    match text.byte_before(start, 1) {
        b'-' => before.is_ascii_alphanumeric(),
        b'.' => before.is_ascii_digit(),
        joint => joint == b'_',
    }
}

/// Whether a number that ends at `end` is whole, and not the front of something longer.
pub(super) fn ends_at(text: &str, end: usize) -> bool {
    let (next, after) = (text.byte(end), text.byte(end + 1));
    let goes_on =
        (is_in(next, b"-_") && after.is_ascii_alphanumeric()) || (next == b'.' && after.is_ascii_digit());
    !next.is_ascii_alphanumeric() && !goes_on
}

/// Whether `span` is some groups out of a longer row of numbers.
pub(super) fn is_in_a_row(text: &str, span: &Range<usize>) -> bool {
    let is_number = |word: Range<usize>| {
        word.len() > 1 && is_digits(&text[word.clone()]) && !is_in(text.byte(word.end), b"/:-")
    };
    text[span.clone()].contains(' ')
        && ((text.byte_before(span.start, 1) == b' ' && is_number(text.word_ending_at(span.start - 1)))
            || (text.byte(span.end) == b' ' && is_number(text.word_at(span.end + 1))))
}

/// Whether the words before `start`, or the field's name, say that the number there counts a thing.
pub(super) fn is_serial(pass: &Pass, start: usize) -> bool {
    let lead =
        &pass.text[pass.text.skip_back(start, 32, |b| !is_in(b, b"\n,;") && !b.is_ascii_digit())..start];
    let lead = if start == 0 { pass.field.unwrap_or_default() } else { lead };
    let lead = &lead[lead.floor_char_boundary(lead.len().saturating_sub(32))..];
    let tags: Vec<Tags> = parts(lead).map(|part| pass.lexicon.tags(&lead[part])).collect();
    let telling =
        tags.iter().rev().take(4).find(|tags| {
            tags.intersects(Tags::SERIAL | Tags::BANKING | Tags::PERSONAL | Tags::BEFORE_PERSON)
        });
    telling.is_some_and(|tags| tags.contains(Tags::SERIAL))
        || pass.text.byte_before(start, 1) == b'#'
        || pass.serials.binary_search(&start).is_ok()
}

/// Whether `digits` are the sort that forms and manuals use: one digit over and over, or counting.
pub(super) fn is_dummy(digits: &str) -> bool {
    let digits = digits.trim_matches(|c: char| !c.is_ascii_digit());
    digits.bytes().all(|b| b == digits.byte(0))
        || (digits.len() > 5 && "01234567890".contains(digits))
        || (digits.len() > 8 && digits.bytes().is_sorted())
}

/// Whether `figure` is a date, a time or an amount.
pub(super) fn is_date_or_amount(figure: &str) -> bool {
    let groups: Vec<&str> = figure.split([' ', '-', '.', '/']).collect();
    let is_year = |group: &str| group.len() == 4 && (group.starts_with("19") || group.starts_with("20"));
    let is_small = |group: &str| group.len() <= 2 && group.parse().is_ok_and(|n: u8| (1..=31).contains(&n));
    match groups[..] {
        [year, month, day, ..] if is_year(year) && is_small(month) => day.get(..2).is_none_or(is_small),
        [day, month, year, ..] if is_year(year) => is_small(day) && is_small(month),
        [first, second] if is_year(first) && is_year(second) => true,
        [month, year] if is_year(year) && is_small(month) => true,
        [whole, cents] => figure.byte(whole.len()) == b'.' && (cents.len() != 3 || whole.len() == 1),
        [whole, cents, _] if figure.byte(whole.len()) == b'.' => cents.ends_with(['e', 'E']),
        _ => false,
    }
}

/// Where the number in `value` starts: at once if it was assigned, or else within the next few words.
pub(super) fn start_in(pass: &Pass, value: &Value, may_be_later: bool) -> Option<usize> {
    let text = pass.text;
    let most_words = if may_be_later && (!value.is_assigned() || value.link == Link::Field) { 7 } else { 1 };
    let mut at = value.span.start;
    for _ in 0..most_words {
        let word = text.word_after(at, b" ,:#'\"(+*`-").filter(|word| word.start < value.span.end)?;
        let spelling = &text[word.clone()];
        let is_prefix = word.len() <= 5
            && spelling.bytes().all(|b| b.is_ascii_uppercase())
            && is_in(text.byte(word.end), b" -")
            && has_digit(&text[text.word_at(word.end + 1)]);
        if has_digit(spelling) || is_prefix {
            return Some(word.start);
        }
        let tags = pass.lexicon.tags(spelling);
        if (tags.contains(Tags::SERIAL) && (at > value.span.start || !tags.contains(Tags::FILLER)))
            || text.byte(word.end) == b'('
        {
            return None;
        }
        at = word.end + usize::from(text.byte(word.end) == b'.' && tags.contains(Tags::FILLER));
    }
    None
}

/// The groups of digits and capitals from `start` on that make up one number.
pub(super) fn groups(text: &str, start: usize, limit: usize) -> Range<usize> {
    let group_end = |at: usize| text.skip(at, 36, |b| b.is_ascii_alphanumeric()).min(limit);
    let mut end = group_end(start);
    let is_unbroken = end - start >= 8;
    while end + 1 < limit && end - start < 32 && is_in(text.byte(end), b" -./") {
        let group = &text[end + 1..group_end(end + 1)];
        let is_capitals = !group.is_empty() && group.bytes().all(|b| b.is_ascii_uppercase());
        let belongs = if text.byte(end) == b' ' {
            let is_letter = is_capitals && group.len() == 1 && !text.byte(end + 3).is_ascii_lowercase();
            let starts_date = is_in(text.byte(end + 1 + group.len()), b"/:");
            !starts_date
                && (is_letter || (has_digit(group) && !is_unbroken && !text[start..end].contains('-')))
        } else {
            has_digit(group) || is_capitals
        };
        if !belongs {
            break;
        }
        end += 1 + group.len();
    }
    start..end
}

/// The number of a document or an account in `value`.
pub(super) fn identifier(pass: &Pass, value: &Value, may_be_later: bool) -> Option<Range<usize>> {
    let text = pass.text;
    let span = groups(text, start_in(pass, value, may_be_later)?, value.span.end);
    let figure = &text[span.clone()];
    let (symbols, mix) = (compact(figure), Mix::of(figure.as_bytes()));
    let is_next = span.start <= value.span.start + 1;
    let enough_digits =
        mix.digits >= 6 || (is_next && mix.digits >= 5) || (mix.digits >= 2 && mix.upper + mix.digits >= 9);
    let is_masked = symbols.contains("XXX") || is_in(text.byte(span.end), b"*(%_");
    let is_round =
        symbols.ends_with("00000") || (text.byte(span.end) == b',' && text.byte(span.end + 4) == b',');
    let fits = enough_digits && symbols.len() <= 24 && (mix.lower == 0 || (mix.upper == 0 && mix.lower <= 3));
    (fits && !is_masked && !is_round && !is_dummy(&symbols) && !is_date_or_amount(figure)).then_some(span)
}

/// A PIN, a one-time code or a card's security code.
pub(super) fn code(pass: &Pass, value: &Value) -> Option<Range<usize>> {
    let span = pass.text.word_at(value.span.start);
    let digits = &pass.text[span.clone()];
    let fits = (3..=8).contains(&digits.len()) && is_digits(digits) && ends_at(pass.text, span.end);
    (fits && span.end <= value.span.end && !digits.bytes().all(|b| b == b'0')).then_some(span)
}
