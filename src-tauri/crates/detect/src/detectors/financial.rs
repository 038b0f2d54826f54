//! Payment cards and bank accounts.

use std::ops::Range;

use super::Pass;
use super::checksum::{luhn, number, remainder};
use super::figure::{self, Shape};
use super::pair::Value;
use crate::Class;
use crate::lexicon::Tags;
use crate::text::{Steps, compact, is_in};

/// The countries that use IBANs, by the IBAN's length.
const IBAN_LENGTHS: [(usize, &str); 18] = [
    (15, "NO"),
    (16, "BE"),
    (18, "DK FI FO GL NL SD FK"),
    (19, "MK SI"),
    (20, "AT BA EE KZ LT LU XK MN"),
    (21, "CH HR LI LV"),
    (22, "BG BH CR DE GB GE IE ME RS VA"),
    (23, "AE GI IL IQ TL SO OM"),
    (24, "AD CZ ES MD PK RO SA SE SK TN VG"),
    (25, "PT ST LY"),
    (26, "IS TR"),
    (27, "FR GR IT MC MR SM BI DJ"),
    (28, "AL AZ BY CY DO GT HU LB PL SV NI"),
    (29, "BR EG PS QA UA"),
    (30, "JO KW MU YE"),
    (31, "MT SC"),
    (32, "LC"),
    (33, "RU"),
];
/// The numbers that payment providers publish for tests. They belong to nobody.
const TEST_CARDS: [&str; 16] = [
    "4111111111111111",
    "4242424242424242",
    "4012888888881881",
    "4000056655665556",
    "4444333322221111",
    "5555555555554444",
    "5105105105105100",
    "5454545454545454",
    "5200828282828210",
    "2223003122003222",
    "378282246310005",
    "371449635398431",
    "6011111111111117",
    "6011000990139424",
    "3530111333300000",
    "30569309025904",
];

/// An IBAN that starts with `word`: a country's length and a valid check, in groups or not.
pub(super) fn iban(pass: &mut Pass, word: &Range<usize>) -> Option<usize> {
    let text = pass.text;
    let &[first, second, b'0'..=b'9', b'0'..=b'9', ..] = &text.as_bytes()[word.clone()] else { return None };
    if !first.is_ascii_alphabetic() || !second.is_ascii_alphabetic() {
        return None;
    }
    let country = [first.to_ascii_uppercase(), second.to_ascii_uppercase()];
    let has_country = |countries: &str| countries.as_bytes().chunks(3).any(|known| known[..2] == country);
    let &(length, _) = IBAN_LENGTHS.iter().find(|(_, countries)| has_country(countries))?;
    let run = &text.as_bytes()
        [word.start..text.skip(word.start, 48, |b| b.is_ascii_alphanumeric() || is_in(b, b" -"))];
    let (last, _) = run.iter().enumerate().filter(|(_, b)| b.is_ascii_alphanumeric()).nth(length - 1)?;
    let span = word.start..word.start + last + 1;
    let symbols = compact(&text[span.clone()]).into_bytes();
    let is_valid = remainder(symbols[4..].iter().chain(&symbols[..4]), 97) == 1;
    (is_valid && !text.byte(span.end).is_ascii_alphanumeric())
        .then(|| pass.report(Class::Financial, "IBAN", span))?
}

/// A card number that starts with `word` and has no label: a network's range, grouping and check.
pub(super) fn card(pass: &mut Pass, word: &Range<usize>, shape: Shape) -> Option<usize> {
    const GROUPINGS: [&[usize]; 5] = [&[4, 4, 4, 4, 3], &[4, 4, 4, 4], &[4, 6, 5], &[4, 6, 4], &[4, 4, 4, 3]];
    let text = pass.text;
    if shape.digits.count_ones() < 14 || !matches!(text.byte(word.start), b'2'..=b'6') {
        return None;
    }
    let separator = text.byte(word.end);
    let grouped_end = |sizes: &[usize]| {
        sizes[1..].iter().try_fold(word.end, |end, size| {
            let next = text.skip(end + 1, 8, |b| b.is_ascii_digit());
            (text.byte(end) == separator && next == end + 1 + size).then_some(next)
        })
    };
    let is_card = |end: &usize| {
        let digits = compact(&text[word.start..*end]);
        figure::ends_at(text, *end) && is_issued(digits.as_bytes()) && is_live(&digits)
    };
    let end = match word.len() {
        14..=16 | 19 if shape.digits.trailing_ones() as usize == word.len() => Some(word.end).filter(is_card),
        4 if is_in(separator, b" -.") => GROUPINGS.into_iter().filter_map(grouped_end).find(is_card),
        _ => None,
    }?;
    let span = word.start..end;
    let follows_group = word.len() == 4 && figure::is_in_a_row(text, &(word.start..end - 1));
    // Unbroken, nineteen digits are far more often a database's identifier.
    let is_identifier = word.len() == 19 && !pass.tags_near(&span, 40).contains(Tags::BANKING);
    (!follows_group && !is_identifier && !figure::is_serial(pass, span.start))
        .then(|| pass.report(Class::Financial, "card number", span))?
}

/// Whether a card network issues numbers with this start and length.
fn is_issued(digits: &[u8]) -> bool {
    matches!(
        (number(&digits[..4]), digits.len()),
        (4000..=4999 | 6200..=6299, 16 | 19)
            | (2200..=2204 | 2221..=2720 | 5100..=5599 | 3500..=3599 | 6011 | 6440..=6599, 16)
            | (5018 | 5020 | 5038 | 5893 | 6304 | 6759 | 6761..=6763, 16 | 19)
            | (3400..=3499 | 3700..=3799, 15)
            | (3000..=3059 | 3600..=3699 | 3800..=3899, 14)
    )
}

fn is_live(digits: &str) -> bool {
    luhn(digits.as_bytes())
        && !TEST_CARDS.contains(&digits)
        && !digits.contains("0000000")
        && !figure::is_dummy(digits)
}

/// After a label, any range will do.
pub(super) fn labelled_card(pass: &Pass, value: &Value) -> Option<Range<usize>> {
    let span = figure::groups(pass.text, figure::start_in(pass, value, true)?, value.span.end);
    let digits = compact(&pass.text[span.clone()]);
    ((12..=19).contains(&digits.len()) && digits.bytes().all(|b| b.is_ascii_digit()) && is_live(&digits))
        .then_some(span)
}

/// The number after a bare "account", which is a bank's only if the text speaks of banking.
pub(super) fn account(pass: &Pass, value: &Value) -> Option<Range<usize>> {
    figure::identifier(pass, value, false).filter(|span| pass.tags_near(span, 80).contains(Tags::BANKING))
}
