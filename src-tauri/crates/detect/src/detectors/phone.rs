//! Phone numbers: international ones, a few unmistakable national layouts, and any after a label.

use std::ops::Range;

use super::pair::Value;
use super::{Pass, figure};
use crate::Class;
use crate::text::{Steps, is_in};

/// Layouts that are used for little else. `N` is 2 to 9, `#` any digit, and `_` a space, dot or hyphen.
const NATIONAL_LAYOUTS: [&str; 25] = [
    // North America
    "(N##) ###_####",
    "(N##)###_####",
    "N##-###-####",
    "N##.###.####",
    "1-N##-###-####",
    "001-N##-###-####",
    "1 (N##) ###_####",
    // France and Belgium
    "0#_##_##_##_##",
    "04## ## ## ##",
    // United Kingdom
    "07### ######",
    "07### ### ###",
    "01### ######",
    "02# #### ####",
    "01## ### ####",
    "(02#) #### ####",
    "(01###) ######",
    // Germany, the Netherlands and Switzerland
    "01## #######",
    "01## ########",
    "06-########",
    "0## ### ## ##",
    // Australia, Brazil and Japan
    "04## ### ###",
    "(0#) #### ####",
    "(##) #####-####",
    "(##) ####-####",
    "0#0-####-####",
];

/// A number after a `+`, whose first group is `word`.
pub(super) fn international(pass: &mut Pass, word: &Range<usize>) -> Option<usize> {
    let text = pass.text;
    let plus = word.start.checked_sub(1).filter(|&plus| text.byte(plus) == b'+')?;
    // After a digit or a bracket the sign adds, or gives a time zone.
    if text.byte_before(plus, 1).is_ascii_alphanumeric() || is_in(text.byte_before(plus, 1), b")]+") {
        return None;
    }
    let span =
        extent(text, plus - usize::from(text.byte_before(plus, 1) == b'(' && text.byte(word.end) == b')'))?;
    let written = &text[span.clone()];
    let digits = digits_of(written);
    let fits = match digits.as_bytes() {
        [b'0', ..] | [b'9', b'9', b'9', ..] => false,
        [b'1', area, ..] => digits.len() == 11 && *area >= b'2',
        _ => (if span.end == word.end { 11 } else { 9 }..=15).contains(&digits.len()),
    };
    let is_decimal =
        text.byte(word.end) == b'.' && written.matches(['.', ' ', '-']).count() == 1 && digits.len() < 11;
    (fits && !is_decimal && !figure::is_date_or_amount(&written[1..])).then(|| report(pass, span))?
}

/// A number in a national layout, whose first group is `word`.
pub(super) fn national(pass: &mut Pass, word: &Range<usize>) -> Option<usize> {
    let text = pass.text;
    if word.len() > 5 || (word.len() > 3 && text.byte(word.start) != b'0') {
        return None;
    }
    let start =
        word.start - usize::from(text.byte_before(word.start, 1) == b'(' && text.byte(word.end) == b')');
    let fits = |(wanted, &b): (u8, &u8)| match wanted {
        b'#' => b.is_ascii_digit(),
        b'N' => (b'2'..=b'9').contains(&b),
        b'_' => is_in(b, b" .-"),
        _ => b == wanted,
    };
    let rest = &text.as_bytes()[start..];
    let layout = NATIONAL_LAYOUTS
        .iter()
        .find(|layout| rest.len() >= layout.len() && layout.bytes().zip(rest).all(fits));
    let span =
        layout.map(|layout| start..start + layout.len()).or_else(|| with_trunk_prefix(text, start, word))?;
    let is_whole = figure::ends_at(text, span.end) || text.byte(span.end) == b'x';
    (is_whole && !figure::is_in_a_row(text, &span) && !figure::is_serial(pass, start))
        .then(|| report(pass, span))?
}

/// Most countries write a number with a leading zero and in three to five spaced groups.
fn with_trunk_prefix(text: &str, start: usize, word: &Range<usize>) -> Option<Range<usize>> {
    if text.byte(word.start) != b'0' || word.len() < 2 {
        return None;
    }
    let span = extent(text, start)?;
    let written = &text[span.clone()];
    let lengths = if text[word.start..].starts_with("00") { 12..=15 } else { 9..=11 };
    let is_grouped = (2..=4).contains(&written.matches([' ', '-']).count())
        && written.contains(' ')
        && !written.contains(['.', '/']);
    (is_grouped && lengths.contains(&digits_of(written).len()) && !figure::is_date_or_amount(written))
        .then_some(span)
}

/// The number in `value`. After a mere verb, such as "call", it must be longer or grouped.
pub(super) fn labelled(pass: &mut Pass, value: &Value, after_verb: bool) -> Option<usize> {
    let text = pass.text;
    let first_digit =
        figure::start_in(pass, value, true).filter(|&start| text.byte(start).is_ascii_digit())?;
    let mut start = text.skip_back(first_digit, 2, |b| is_in(b, b"+(")).max(value.span.start);
    start += usize::from(text.byte(start) == b'(' && !text[start..text.line_end(start, 8)].contains(')'));
    let span = extent(text, start).filter(|span| span.end <= value.span.end)?;
    let written = &text[span.clone()];
    let digits = digits_of(written).len();
    let is_address =
        written.split('.').count() == 4 && written.split('.').all(|part| part.parse::<u8>().is_ok());
    let is_decimal = written.contains('.') && written.parse::<f64>().is_ok();
    let is_timestamp = digits == written.len() && matches!(digits, 10 | 13) && written.starts_with('1');
    let fits = if after_verb {
        (8..=15).contains(&digits) && !is_timestamp && !value.is_assigned()
    } else {
        (7..=15).contains(&digits)
    };
    (fits && !is_address && !is_decimal && !figure::is_date_or_amount(written)).then(|| report(pass, span))?
}

/// The digits, brackets and separators from `start` on, up to the last whole group.
fn extent(text: &str, start: usize) -> Option<Range<usize>> {
    let (mut end, mut digits) = (start, 0);
    loop {
        let group = text.skip(end, 3, |b| is_in(b, b" -./()") || (b == b'+' && end == start));
        let group_end = text.skip(group, 20, |b| b.is_ascii_digit());
        let gap = &text[end..group];
        let is_other =
            digits >= 10 && (gap.contains(' ') && digits + group_end - group > 13 || gap.contains('('));
        if group_end == group
            || is_other
            || digits > 15
            || (end > start && gap.len() > 1 && gap.contains(['.']))
        {
            break;
        }
        if end > start && (text.byte(group_end) == b':' || gap.starts_with("  ")) {
            break;
        }
        digits += group_end - group;
        end = group_end;
    }
    (end > start && (text.byte(end) == b'x' || figure::ends_at(text, end))).then_some(start..end)
}

fn digits_of(written: &str) -> String {
    written.replace("(0)", "").chars().filter(char::is_ascii_digit).collect()
}

fn report(pass: &mut Pass, span: Range<usize>) -> Option<usize> {
    let written = &pass.text[span.clone()];
    let digits = digits_of(written);
    let local = &digits[digits.len().saturating_sub(7)..];
    // North America and the UK keep some ranges for films and manuals.
    let is_fiction = local.starts_with("55501")
        || ["7700900", "2079460", "1632960"].iter().any(|range| digits.contains(range));
    if is_fiction
        || digits.matches('0').count() * 3 > digits.len() * 2
        || figure::is_dummy(&digits)
        || ["1234567", "1234567890", "0000000"].iter().any(|end| digits.ends_with(end))
    {
        return None;
    }
    let value = if written.contains('+') { format!("+{digits}") } else { digits };
    pass.report_value(Class::Contact, "phone number", span, value)
}
