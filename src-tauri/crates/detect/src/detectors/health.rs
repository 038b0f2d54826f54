//! Health data. A medical term alone is a topic; it is somebody's data only in a text about somebody.

use std::ops::Range;

use super::pair::{Link, Value};
use super::{Pass, figure, parts};
use crate::Class;
use crate::lexicon::{Phrase, Tags};
use crate::text::{Steps, has_ending, is_capitalised, is_in};

/// The kind of a finding that is free text. `labels.txt` uses it too.
pub(super) const NOTE: &str = "medical note";
/// How far from a term the words that make it personal may be.
const REACH: usize = 140;
const CONDITION_ENDINGS: [&str; 20] = [
    "itis", "osis", "emia", "aemia", "pathy", "algia", "ectomy", "otomy", "plasty", "oscopy", "plegia",
    "trophy", "iasis", "penia", "plasia", "cardia", "noma", "coma", "rrhea", "uria",
];
/// The stems that international drug names are built from.
const MEDICINE_ENDINGS: [&str; 46] = [
    "pril",
    "sartan",
    "statin",
    "olol",
    "dipine",
    "azole",
    "mycin",
    "micin",
    "cillin",
    "floxacin",
    "cycline",
    "umab",
    "imab",
    "tinib",
    "avir",
    "ovir",
    "azepam",
    "zolam",
    "oxetine",
    "triptan",
    "triptyline",
    "apine",
    "idone",
    "gliptin",
    "gliflozin",
    "glutide",
    "formin",
    "parin",
    "xaban",
    "semide",
    "thiazide",
    "tidine",
    "setron",
    "sone",
    "olone",
    "terol",
    "lukast",
    "caine",
    "codone",
    "profen",
    "coxib",
    "dronate",
    "afil",
    "osin",
    "platin",
    "taxel",
];

fn kind_of(tags: Tags) -> &'static str {
    if tags.contains(Tags::MEDICINE) { "medicine" } else { "medical condition" }
}

/// A listed condition or medicine, if the text around it is about somebody.
pub(super) fn term(pass: &mut Pass, phrase: &Phrase) {
    let (text, span) = (pass.text, &phrase.span);
    let spelling = &text[span.clone()];
    let is_joined =
        |joint: u8, other: u8| joint == b'_' || (is_in(joint, b"./") && other.is_ascii_alphanumeric());
    let is_in_code = is_joined(text.byte_before(span.start, 1), text.byte_before(span.start, 2))
        || is_joined(text.byte(span.end), text.byte(span.end + 1))
        || text.byte(span.end) == b'(';
    // "AIDS" and "ALS" are other words in lower case.
    let is_vague = phrase.tags.contains(Tags::VAGUE);
    if is_in_code
        || (is_vague
            && spelling.len() <= 4
            && spelling.contains(char::is_lowercase)
            && !phrase.tags.contains(Tags::COMMON))
    {
        return;
    }
    let follows_another = pass.done.health > 0 && span.start < pass.done.health + 40;
    if follows_another || is_about_somebody(pass, span, is_vague) {
        pass.done.health = span.end;
        pass.report(Class::Health, kind_of(phrase.tags), span.clone());
    }
}

fn is_about_somebody(pass: &Pass, span: &Range<usize>, is_vague: bool) -> bool {
    let near = pass.tags_near(span, if is_vague { REACH / 2 } else { REACH });
    let is_named = || {
        let start = pass.text.floor_char_boundary(span.start.saturating_sub(REACH));
        let around = &pass.text[start..pass.text.floor_char_boundary(span.end + REACH)];
        let is_name = |word: &str| {
            is_capitalised(word)
                && (pass.lexicon.tags(word) & (Tags::GIVEN | Tags::COMMON | Tags::NOT_A_PERSON)).bits()
                    == Tags::GIVEN.bits()
        };
        (pass.done.name > start) || parts(around).any(|part| is_name(&around[part]))
    };
    let (is_care, is_general) = (near.contains(Tags::CARE), near.contains(Tags::GENERAL));
    let is_personal = || near.contains(Tags::PERSONAL) || is_named();
    match (is_vague, is_general) {
        (true, _) => (is_care || near.contains(Tags::CLINICAL)) && !is_general && is_personal(),
        (false, true) => is_care && is_personal(),
        (false, false) => is_care || is_personal() || (pass.field.is_some() && span.len() == pass.text.len()),
    }
}

/// An unlisted medicine, known by its ending and by the dose that starts with `number`.
pub(super) fn dose(pass: &mut Pass, number: &Range<usize>) -> Option<usize> {
    let text = pass.text;
    if text.byte_before(number.start, 2) < b'a' {
        return None;
    }
    let unit = text.skip(number.start, 8, |b| b.is_ascii_digit() || is_in(b, b"., "));
    if !matches!(text.byte(unit), b'm' | b'I')
        || !matches!(&text[text.word_at(unit)], "mg" | "mcg" | "ml" | "mL" | "IU")
    {
        return None;
    }
    let name = text.word_before(number.start, b" (")?;
    let tags = pass.lexicon.tags(&text[name.clone()]);
    let is_medicine = tags.contains(Tags::MEDICINE) || has_ending(&text[name.clone()], &MEDICINE_ENDINGS);
    (is_medicine && pass.done.health < name.end && !pass.tags_near(&name, REACH).contains(Tags::GENERAL))
        .then(|| pass.report(Class::Health, "medicine", name))?
}

/// The health data in `value`. Unless the label `is_sure`, it must have a medical term or code.
pub(super) fn labelled(pass: &Pass, value: &Value, is_sure: bool) -> Option<Range<usize>> {
    let text = pass.text;
    let start = value.span.start;
    let limit = text.floor_char_boundary(value.span.end.min(start + 200));
    let clause_end =
        if value.delimited { limit } else { text.skip(start, limit - start, |b| !is_in(b, b";\"}\\")) };
    let clause = text[start..clause_end].split(". ").next()?.trim_end_matches(['.', ',', ' ']);
    let is_medical = |part: Range<usize>| {
        let phrase = pass.lexicon.phrase(clause, part.clone());
        let word = &clause[part.clone()];
        let is_listed = phrase.tags.intersects(Tags::CONDITION | Tags::MEDICINE)
            && (word.len() > 4
                || !phrase.tags.contains(Tags::VAGUE)
                || phrase.tags.contains(Tags::COMMON)
                || !word.contains(char::is_lowercase));
        let is_formed = (has_ending(word, &CONDITION_ENDINGS) || has_ending(word, &MEDICINE_ENDINGS))
            && phrase.label.is_none()
            && !phrase.tags.contains(Tags::COMMON);
        if is_listed || is_formed { Some(phrase.span) } else { diagnosis_code(clause, part.start, is_sure) }
    };
    let term = parts(clause)
        .take(if value.is_assigned() { 24 } else { 5 })
        .find_map(is_medical)
        .map(|span| start + span.start..start + span.end);
    let is_vague = |span: &Range<usize>| pass.is(span, Tags::VAGUE) && !is_sure && span.len() < clause.len();
    if !value.is_assigned() {
        let is_fine = |span: &Range<usize>| {
            if is_sure {
                !pass.tags_near(span, REACH).contains(Tags::GENERAL)
            } else {
                is_about_somebody(pass, span, is_vague(span))
            }
        };
        return term.filter(is_fine);
    }
    let is_text = clause.len() > 1
        && clause.starts_with(char::is_alphabetic)
        && !clause.contains(['_', '{', '<', '[', '=', '$'])
        && !clause.contains("()")
        && !pass.is(&text.word_at(start), Tags::PLACEHOLDER);
    let is_prose = value.delimited
        || value.link == Link::Field
        || clause.contains(' ')
        || !text[start + clause.len()..].starts_with([',', ';']);
    if is_text && is_prose && (is_sure || term.as_ref().is_some_and(|span| !is_vague(span))) {
        return Some(start..start + clause.len());
    }
    term.filter(|span| !is_vague(span) && text.byte(span.end) != b'_')
}

/// An ICD-10 code, such as `E11.9`. Without its decimals it could be any sort of code.
fn diagnosis_code(text: &str, start: usize, may_be_short: bool) -> Option<Range<usize>> {
    let [b'A'..=b'Z', b'0'..=b'9', b'0'..=b'9', rest @ ..] = &text.as_bytes()[start..] else { return None };
    let has_decimals = matches!(rest, [b'.', b'0'..=b'9', ..]);
    let end =
        text.skip(start + 3 + usize::from(has_decimals), 4, |b| b.is_ascii_digit() || b.is_ascii_uppercase());
    let is_whole = !text.byte_before(start, 1).is_ascii_alphanumeric() && figure::ends_at(text, end);
    (is_whole && (has_decimals || may_be_short || text.len() == 3)).then_some(start..end)
}

/// A reading such as `7.9%` or `150/95` after the name of what was measured.
pub(super) fn measurement(pass: &Pass, value: &Value) -> Option<Range<usize>> {
    let text = pass.text;
    let start = figure::start_in(pass, value, true).filter(|start| start - value.span.start < 24)?;
    let reading =
        text[start..text.skip(start, 12, |b| b.is_ascii_digit() || is_in(b, b"./%"))].trim_end_matches('.');
    let span = start..start + reading.len();
    (reading.len() > 1 && !pass.tags_near(&span, REACH).contains(Tags::GENERAL)).then_some(span)
}
