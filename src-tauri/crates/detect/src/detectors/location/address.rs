//! Street addresses. Each is found from its house number, then followed to its postcode and town.

use std::ops::Range;

use super::super::pair::{Link, Value};
use super::super::{Pass, figure};
use super::postcode;
use crate::lexicon::Tags;
use crate::text::{Mix, Steps, has_digit, has_ending, is_capitalised, is_digits, is_in};

/// How the names of streets end in languages that write them as one word.
const STREET_ENDINGS: [&str; 44] = [
    "straße", "strasse", "str", "weg", "gasse", "platz", "allee", "damm", "ufer", "steig", "pfad", "graben",
    "chaussee", "straat", "laan", "plein", "gracht", "kade", "singel", "dreef", "dijk", "steeg", "baan",
    "hof", "gatan", "vägen", "gränd", "torget", "stigen", "gade", "vej", "vænget", "stræde", "veien",
    "vegen", "gata", "katu", "ntie", "kuja", "polku", "vegur", "braut", "stræti", "utca",
];
const MOST_STREET_WORDS: usize = 6;

/// The address whose house number is `word`.
pub(super) fn at(pass: &Pass, word: &Range<usize>, mix: Mix) -> Option<Range<usize>> {
    let text = pass.text;
    let is_house_number =
        text.byte(word.start).is_ascii_digit() && mix.digits <= 6 && mix.digits + 1 >= word.len();
    if !is_house_number || (is_in(text.byte(word.end), b".:%") && text.byte(word.end + 1).is_ascii_digit()) {
        return None;
    }
    let may_lead = is_in(text.byte(word.end), b" ,-/") && text.byte(word.end + 1) != b'"';
    let may_follow = is_in(text.byte_before(word.start, 1), b" .#")
        && (text.byte_before(word.start, 2) >= b'a' || is_in(text.byte_before(word.start, 2), b",. "));
    if !may_lead && !may_follow {
        return None;
    }
    let end = text.skip(word.end, 8, |b| b.is_ascii_digit() || is_in(b, b"-/"));
    let number =
        word.start..if text.byte_before(end, 1).is_ascii_digit() { text.word_at(end).end } else { word.end };
    may_lead
        .then(|| number_first(pass, &number))
        .flatten()
        .or_else(|| may_follow.then(|| number_last(pass, &number))?)
}

/// "221B Baker Street" and "12, rue de la Paix".
fn number_first(pass: &Pass, number: &Range<usize>) -> Option<Range<usize>> {
    let text = pass.text;
    let after = text.byte(number.end + 1);
    if text.byte(number.end) == b',' && (after != b' ' || text.byte(number.end + 2) < b'A') {
        return None;
    }
    let mut word =
        text.word_after(number.end, b" ,").filter(|word| (1..=2).contains(&(word.start - number.end)))?;
    if is_in(text.byte_before(number.start, 1), b"$.:/") && text.byte_before(number.start, 2).is_ascii_digit()
    {
        return None;
    }
    if matches!(&text[word.clone()], "bis" | "ter") {
        word = text.word_after(word.end, b" ,")?;
    }
    let first = pass.lexicon.tags(&text[word.clone()]);
    let leads = word.len() > 1 && first.contains(Tags::STREET_FIRST) && !is_preposition(&text[word.clone()]);
    let is_typed_small = !is_capitalised(&text[word.clone()]) && !leads;
    if is_typed_small && (word.len() < 3 || first.contains(Tags::COMMON) || text.byte(word.end) != b' ') {
        return None;
    }
    if text.byte(number.end) == b',' && !leads {
        return None;
    }
    let (mut end, mut names, mut plain_names, mut ending) = (number.end, 0, 0, None);
    for index in 0..MOST_STREET_WORDS {
        let spelling = &text[word.clone()];
        let tags = pass.lexicon.tags(spelling);
        let is_ordinal = ["st", "nd", "rd", "th"]
            .iter()
            .any(|suffix| spelling.strip_suffix(suffix).is_some_and(is_digits));
        let is_type = tags.contains(Tags::STREET_LAST)
            && names > 0
            && (is_capitalised(spelling) || (word.len() > 2 && !tags.contains(Tags::VAGUE)));
        if tags.contains(Tags::UNIT) && names > 0 {
            break;
        } else if is_type {
            ending = Some((word.end, tags, plain_names));
        } else if is_capitalised(spelling)
            || is_ordinal
            || (is_typed_small && index < 2 && !tags.contains(Tags::COMMON) && !has_digit(spelling))
        {
            plain_names +=
                usize::from(!tags.contains(Tags::COMMON) || tags.intersects(Tags::SURNAME | Tags::GIVEN));
        } else if !(tags.contains(Tags::PARTICLE) && index > 0 || leads && index == 0) {
            break;
        }
        if is_type || is_capitalised(spelling) || is_ordinal || is_typed_small {
            (end, names) = (word.end, names + 1);
        }
        let is_short = word.len() <= 2 || (leads && index == 0);
        let Some(next) = text.word_after(word.end, if is_short { b" .'-" } else { b" '-" }) else { break };
        word = next;
    }
    if names == 0 || (is_typed_small && ending.is_none()) {
        return None;
    }
    let tail = tail(pass, end);
    let is_sure = match ending {
        _ if leads => {
            names
                > usize::from(is_capitalised(
                    &text[text.word_at(text.skip(number.end, 2, |b| is_in(b, b" ,")))],
                ))
        }
        Some((_, tags, _)) if !tags.contains(Tags::VAGUE) => true,
        Some((_, _, plain_names)) => {
            !is_year(&text[number.clone()])
                && ((plain_names > 0 && tail.end > end) || is_introduced(pass, number.start))
        }
        None => false,
    };
    let has_evidence = (tail.has_unit && (plain_names > 0 || ending.is_some()))
        || (tail.has_postcode
            && (ending.is_some() || (names > 1 && plain_names > 0 && tail.is_postcode_long)));
    let is_counted = text.word_before(number.start, b" ").is_some_and(|word| pass.is(&word, Tags::SERIAL));
    ((is_sure && !is_counted) || has_evidence)
        .then_some(number.start..if tail.end > end { tail.end } else { ending.map_or(end, |(end, ..)| end) })
}

/// English has "via" and "place" as everyday words.
fn is_preposition(word: &str) -> bool {
    matches!(word, "via" | "plaza")
}

fn is_year(number: &str) -> bool {
    number.len() == 4 && (number.starts_with("19") || number.starts_with("20"))
}

fn is_introduced(pass: &Pass, start: usize) -> bool {
    start == 0
        || pass
            .text
            .word_before(start, b" :\"")
            .is_some_and(|word| matches!(&pass.text[word], "at" | "to" | "is" | "address" | "on"))
}

/// "Hauptstraße 5", "Berliner Straße 5" and "Calle de Alcalá, 5".
fn number_last(pass: &Pass, number: &Range<usize>) -> Option<Range<usize>> {
    let text = pass.text;
    let mut word = text
        .word_before(number.start, b" ,.#")
        .filter(|word| (1..=3).contains(&(number.start - word.end)))?;
    if matches!(&text[word.clone()], "nº" | "n" | "No" | "no" | "Nr" | "nr") {
        word = text.word_before(word.start, b" ,")?;
    }
    let last = &text[word.clone()];
    let has_own_case = is_capitalised(last)
        || !last.is_ascii()
        || text.byte(word.end) == b'.'
        || matches!(last, "utca" | "gate");
    if !has_own_case || has_digit(last) || number.len() > 9 {
        return None;
    }
    let tags = pass.lexicon.tags(last);
    let is_compound = is_capitalised(last)
        && !tags.intersects(Tags::COMMON | Tags::STREET_LAST)
        && has_ending(last, &STREET_ENDINGS);
    let is_hyphenated = text.byte_before(word.start, 1) == b'-';
    let is_type =
        tags.contains(Tags::STREET_LAST) && (is_hyphenated || !tags.intersects(Tags::VAGUE | Tags::COMMON));
    if !is_capitalised(last) && !(is_type && (last.len() > 1 || text.byte(word.end) == b'.')) {
        return None;
    }
    let (mut start, mut is_sure) = (word.start, is_compound);
    let (mut at, mut is_plain) = (word.start, !tags.contains(Tags::COMMON));
    for _ in 0..MOST_STREET_WORDS {
        let Some(word) = text.word_before(at, b" .'-/") else { break };
        let (spelling, gap) = (&text[word.clone()], &text[word.end..at]);
        let tags = pass.lexicon.tags(spelling);
        if (gap.contains(['.', '/']) && word.len() > 4) || (is_compound && gap != "-") {
            break;
        }
        if tags.contains(Tags::STREET_FIRST) && (is_capitalised(spelling) || !tags.contains(Tags::COMMON)) {
            let is_abbreviation = word.len() > 2 || gap.contains(['.', '/']);
            (start, is_sure) =
                (word.start, is_sure || (is_abbreviation && (is_plain || !tags.contains(Tags::COMMON))));
            break;
        } else if is_capitalised(spelling) && !(is_type && is_sure && gap != "-") {
            (start, is_sure, is_plain) =
                (word.start, is_sure || is_type, is_plain || !tags.contains(Tags::COMMON));
        } else if !tags.contains(Tags::PARTICLE) {
            break;
        }
        at = word.start;
    }
    if !is_sure && !is_in(text.byte(number.end), b", \n\r") {
        return None;
    }
    let tail = tail(pass, number.end);
    let is_followed = tail.is_postcode_long
        && (text[number.end..].starts_with(", ") || text.byte(number.end) == b'\n')
        && start < word.start;
    let has_evidence = is_plain
        && number.len() <= 4
        && !tags.contains(Tags::NOT_A_PERSON)
        && (tail.has_unit || (tail.starts_with_postcode && tail.has_town) || is_followed);
    (is_sure || has_evidence).then_some(start..tail.end)
}

/// The start of an address of no known form whose town or postcode is at `end`: its first number.
pub(super) fn start_before(pass: &Pass, end: usize) -> Option<usize> {
    let text = pass.text;
    let mut words =
        std::iter::successors(text.word_before(end, b" ,\n"), |word| text.word_before(word.start, b" ,\n/"));
    let first = words.by_ref().take(8).find(|word| !is_capitalised(&text[word.clone()]))?;
    let unit = words.next().filter(|word| pass.is(word, Tags::UNIT));
    (first.len() <= 6 && text.byte(first.start).is_ascii_digit() && first.start >= pass.done.address)
        .then(|| unit.unwrap_or(first).start)
}

/// What follows a street and number.
#[derive(Default)]
struct Tail {
    end: usize,
    has_unit: bool,
    has_postcode: bool,
    /// Whether the postcode is more than four digits, which could be a year.
    is_postcode_long: bool,
    starts_with_postcode: bool,
    /// Whether a name follows the postcode.
    has_town: bool,
}

/// Follows an address from `start` over its unit, town, region and postcode.
fn tail(pass: &Pass, start: usize) -> Tail {
    let text = pass.text;
    let mut tail = Tail { end: start, ..Tail::default() };
    // Words count at once on the street's own line, and on later ones only if a postcode follows.
    let (mut at, mut is_own_line, mut words) = (start, true, 0);
    for _ in 0..12 {
        let Some(word) = text.word_after(at, b" ,.-/#()>*\r\n\t") else { break };
        let (spelling, gap) = (&text[word.clone()], &text[at..word.start]);
        let ends_sentence = gap.contains('.') && text.word_ending_at(at).len() > 3 && !gap.contains(',');
        if ends_sentence || is_in(text.byte(word.end), b":=@_") || gap.matches('\n').count() > 2 {
            break;
        }
        is_own_line &= !gap.contains(['\n', '\t', '(', '.']) && gap != ",";
        let tags = pass.lexicon.tags(spelling);
        let unit = tags.contains(Tags::UNIT).then(|| text.word_after(word.end, b" .#")).flatten();
        at = word.end;
        if let Some(unit) =
            unit.filter(|unit| unit.len() <= 5 && (has_digit(&text[unit.clone()]) || unit.len() == 1))
        {
            (at, tail.end, tail.has_unit) =
                (unit.end, unit.end, tail.has_unit || (words == 0 && !tags.contains(Tags::VAGUE)));
        } else if let Some(end) = postcode::end_at(text, word.start).filter(|_| !tail.has_postcode) {
            tail.starts_with_postcode = words == 0 && !is_year(&text[word.start..end]) && gap != " ";
            (at, tail.end, tail.has_postcode, is_own_line, words) = (end, end, true, true, 0);
            tail.is_postcode_long = end - word.start > 4;
        } else if is_capitalised(spelling) && !has_digit(spelling) && !is_sentence_word(spelling, tags) {
            words += 1;
            if is_own_line && words <= 4 && (gap != " " || tail.end + 1 == word.start || tail.has_postcode) {
                (tail.end, tail.has_town) = (word.end, tail.has_postcode);
            }
        } else if !(tags.contains(Tags::PARTICLE)
            || (word.len() <= 3 && has_digit(spelling) && !tail.has_postcode))
        {
            break;
        }
    }
    tail
}

fn is_sentence_word(word: &str, tags: Tags) -> bool {
    word == "I"
        || (word.len() > 2
            && tags.intersects(Tags::PERSONAL | Tags::BEFORE_PERSON | Tags::SERIAL | Tags::COPULA))
}

/// An address of no known form after a label. Unless the label `is_sure`, it needs a number and a name.
pub(in super::super) fn labelled_address(pass: &Pass, value: &Value, is_sure: bool) -> Option<Range<usize>> {
    let text = pass.text;
    let mut start = value.span.start;
    if value.link == Link::Adjacent && !is_sure && text.byte_before(start, 1) != b'\n' {
        return None;
    }
    // A recipient's name may come first. The address starts with the first part that has a number.
    let limit = text.floor_char_boundary(value.span.end.min(start + 160));
    let first_digit = text[start..limit].find(|c: char| c.is_ascii_digit()).map(|offset| start + offset);
    if let Some(comma) =
        first_digit.and_then(|digit| text[start..digit].trim_end_matches([' ', ',']).rfind(','))
    {
        start = text.skip_blanks(start + comma + 1);
    }
    let (mut end, mut names, mut numbers) = (start, 0, 0);
    let mut at = start;
    while let Some(word) = text.word_after(at, b" ,.-/#'\n").filter(|word| word.end <= limit) {
        let spelling = &text[word.clone()];
        let tags = pass.lexicon.tags(spelling);
        let is_number = has_digit(spelling) && word.len() <= 6 && !spelling.starts_with("0x");
        let is_dotted = text.byte(word.end) == b'.' && text.byte(word.end + 1).is_ascii_alphanumeric();
        if is_dotted
            || is_in(text.byte(word.end), b":=@_(<")
            || (text[at..word.start].contains(". ") && text.word_ending_at(at).len() > 4)
        {
            break;
        } else if is_number {
            (end, numbers) = (word.end, numbers + usize::from(text.byte(word.start).is_ascii_digit()));
        } else if is_capitalised(spelling) && !has_digit(spelling) && !tags.contains(Tags::PLACEHOLDER) {
            let is_name = word.len() > 3
                && (!pass.lexicon.is_common(spelling)
                    || tags.intersects(Tags::STREET_LAST | Tags::STREET_FIRST));
            (end, names) =
                (word.end, names + usize::from(is_name && spelling.chars().skip(1).all(char::is_lowercase)));
        } else if !tags.intersects(Tags::PARTICLE | Tags::STREET_FIRST | Tags::STREET_LAST) {
            break;
        }
        at = word.end;
    }
    let is_whole_field = is_sure && value.delimited && value.is_assigned() && end == value.span.end;
    (names > 0 && (numbers > 0 || is_whole_field) && !figure::is_date_or_amount(&text[start..end]))
        .then_some(start..end)
}

/// The number of a post-office box, with its town.
pub(in super::super) fn post_box(pass: &Pass, value: &Value) -> Option<Range<usize>> {
    let number = pass.text.word_at(value.span.start);
    (number.len() <= 6 && is_digits(&pass.text[number.clone()]))
        .then(|| number.start..tail(pass, number.end).end)
}
