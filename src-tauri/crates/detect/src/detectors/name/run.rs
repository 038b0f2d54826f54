//! Reads a row of capitalised words, and notes what the lexicon knows of each.

use std::ops::Range;

use super::super::Pass;
use crate::lexicon::Tags;
use crate::text::{Steps, has_digit, has_ending, is_capitalised, is_in};

const MOST_WORDS: usize = 5;
/// Endings that make a surname of a word that no list has.
const SURNAME_ENDINGS: [&str; 70] = [
    "sson", "sen", "son", "dóttir", "ová", "ova", "eva", "ov", "ev", "ski", "ska", "sky", "ský", "cki",
    "cka", "wicz", "czyk", "czak", "enko", "chuk", "vić", "vic", "ić", "vich", "ovna", "escu", "eanu",
    "poulos", "akis", "idis", "oglu", "oğlu", "yan", "shvili", "nen", "berg", "ström", "qvist", "gren",
    "gaard", "mann", "meier", "meyer", "bauer", "stein", "eira", "eiro", "ák", "ík", "ček", "oiu", "stad",
    "dahl", "ini", "elli", "etti", "ucci", "otti", "ez", "eau", "ault", "stra", "moto", "mura", "kawa", "ов",
    "ова", "ев", "ева", "ич",
];

/// A row of capitalised words that may be a name.
#[derive(Default)]
pub(super) struct Run {
    pub end: usize,
    pub words: usize,
    pub first: Tags,
    pub last: Tags,
    /// How many of the words are everyday ones.
    pub common: usize,
    pub has_initial: bool,
    /// Whether a later word is a known surname or given name that is no everyday word.
    pub has_sure_word: bool,
    /// Whether a capitalised everyday word comes next, as in a title.
    pub is_in_title: bool,
    pub is_thing: bool,
}

impl Run {
    /// Whether no word is known to be anything but a name.
    pub fn is_plain(&self) -> bool {
        self.common == 0 && !(self.first | self.last).contains(Tags::NOT_A_PERSON)
    }
}

/// One word of a name, with its hyphenated and apostrophised parts, and its tags.
fn word_at(pass: &Pass, start: usize) -> (Range<usize>, Tags) {
    let text = pass.text;
    let mut span = text.word_at(start);
    let mut tags = tags_of(pass, &text[span.clone()]);
    for _ in 0..2 {
        let Some(joint) = text[span.end..].chars().next().filter(|c| matches!(c, '-' | '\'' | '’')) else {
            break;
        };
        let next = text.word_at(span.end + joint.len_utf8());
        if !is_capitalised(&text[next.clone()]) {
            break;
        }
        let next_tags = tags_of(pass, &text[next.clone()]);
        tags = match span.len() {
            1 if joint != '-' => Tags::SURNAME,
            _ if [tags, next_tags].iter().all(|tags| tags.intersects(Tags::GIVEN | Tags::SURNAME)) => {
                (tags | next_tags) - Tags::COMMON
            }
            _ if (tags | next_tags).contains(Tags::COMMON) => Tags::COMMON,
            _ => tags | next_tags,
        };
        span.end = next.end;
    }
    (span, tags)
}

pub(super) fn tags_of(pass: &Pass, word: &str) -> Tags {
    let tags = pass.lexicon.tags(word);
    if tags.intersects(Tags::GIVEN | Tags::SURNAME | Tags::COMMON) {
        return if has_digit(word) { Tags::COMMON } else { tags };
    }
    let is_clan = ["Mc", "Mac", "De", "Di", "La", "Le"]
        .iter()
        .any(|clan| word.strip_prefix(clan).is_some_and(is_capitalised));
    let is_identifier = word.chars().skip(1).any(char::is_uppercase) && word.contains(char::is_lowercase);
    if is_clan && word.starts_with("Mc") {
        tags | Tags::SURNAME
    } else if (is_identifier && !is_clan)
        || has_digit(word)
        || pass.lexicon.is_common(word)
        || tags.intersects(!(Tags::PHRASE_START | Tags::NOT_A_PERSON))
    {
        tags | Tags::COMMON
    } else if has_ending(word, &SURNAME_ENDINGS) {
        tags | Tags::SURNAME
    } else {
        tags
    }
}

pub(super) fn is_name_word(tags: Tags) -> bool {
    tags.intersects(Tags::GIVEN | Tags::SURNAME) || !tags.contains(Tags::COMMON)
}

/// Whether `tags` has `role` and no other sense.
pub(super) fn is_surely(tags: Tags, role: Tags) -> bool {
    tags.intersects(role) && !tags.intersects(Tags::COMMON | Tags::NOT_A_PERSON)
}

pub(super) fn run_at(pass: &Pass, start: usize, limit: usize) -> Run {
    let text = pass.text;
    let mut run = Run { end: start, ..Run::default() };
    let (mut at, mut has_initial) = (start, false);
    for _ in 0..MOST_WORDS + 3 {
        let next = &text[text.word_at(at)];
        if next.is_empty() || at >= limit {
            break;
        }
        let mut end = at + next.len();
        if !is_capitalised(next) {
            let tags = pass.lexicon.tags(next);
            if !tags.contains(Tags::PARTICLE) {
                run.is_thing = at <= run.end + 3 && tags.contains(Tags::THING | Tags::VAGUE);
                break;
            }
        } else if next.chars().count() == 1
            && (text.byte(end) == b'.' || (text.byte(end) == b' ' && run.words > 0))
        {
            has_initial |= text.byte(end) == b'.';
            end += usize::from(text.byte(end) == b'.');
        } else {
            let (word, mut tags) = word_at(pass, at);
            // After a given name, "Harding" and "Warmer" are surnames, not forms of "hard" and "warm".
            if run.words == 1
                && is_surely(run.first, Tags::GIVEN)
                && pass.lexicon.tags(next).is_empty()
                && next.chars().skip(1).all(char::is_lowercase)
            {
                tags -= Tags::COMMON;
            }
            let is_key =
                run.words > 0 && is_in(text.byte(word.end), b":=(_") && !is_surely(tags, Tags::SURNAME);
            let is_other_case = run.words > 0
                && is_shouted(next)
                && !is_shouted(&text[start..run.end])
                && !tags.contains(Tags::SURNAME);
            if !is_name_word(tags) || is_key || is_other_case || run.words == MOST_WORDS {
                run.is_in_title = at == run.end + 1 && !is_key && word.len() > 1;
                run.is_thing = run.is_in_title && tags.intersects(Tags::THING | Tags::STREET_LAST);
                break;
            }
            if run.words == 0 {
                run.first = tags;
            }
            run.has_sure_word |= run.words > 0 && is_surely(tags, Tags::GIVEN | Tags::SURNAME);
            run.common += usize::from(tags.contains(Tags::COMMON));
            (run.words, run.last, run.end, run.has_initial, end) =
                (run.words + 1, tags, word.end, has_initial, word.end);
        }
        if text.byte(end) != b' ' {
            break;
        }
        at = end + 1;
    }
    run
}

pub(super) fn is_shouted(word: &str) -> bool {
    !word.contains(char::is_lowercase)
}
