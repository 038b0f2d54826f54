//! Names of people: by known given names and surnames, by the words around them, and by labels.

mod run;

use std::ops::Range;

use run::{Run, is_name_word, is_shouted, is_surely, run_at, tags_of};

use super::Pass;
use super::pair::{Link, Value};
use crate::Class;
use crate::lexicon::{Phrase, Reader, Tags};
use crate::text::{Steps, has_ending, is_capitalised, is_in};

const KIND: &str = "person's name";
/// Endings that make a given name likely, though not sure.
const GIVEN_ENDINGS: [&str; 30] = [
    "ina", "ana", "ena", "eta", "ita", "ela", "ella", "ika", "lia", "ria", "nia", "ine", "ette", "lio",
    "rio", "cio", "ano", "ino", "rdo", "rto", "ndo", "ius", "bert", "dor", "slav", "sław", "mir", "esh",
    "deep", "jit",
];

/// The name that starts with the capitalised `word`, if any does.
pub(super) fn capitalised(pass: &mut Pass, word: &Range<usize>, phrase: &Phrase) {
    let text = pass.text;
    let is_phrase = phrase.span.end > word.end;
    if is_phrase && phrase.tags.intersects(Tags::NOT_A_PERSON | Tags::CONDITION) {
        pass.done.name = phrase.span.end;
        return;
    }
    let is_everyday = phrase.span == *word && !is_name_word(phrase.tags) && word.len() > 1;
    let is_in_code = match text.byte_before(word.start, 1) {
        b'-' => text.byte_before(word.start, 2).is_ascii_lowercase(),
        b'.' => text.byte_before(word.start, 3).is_ascii_alphanumeric(),
        other => is_in(other, b"_/\\$&@#"),
    };
    // An initial leads a name only with its dot, and capitals only with a known name.
    let is_unlikely = match word.len() {
        1 => !is_in(text.byte(word.end), b".'\xE2"),
        _ => {
            text.byte(word.start + 1).is_ascii_uppercase()
                && !phrase.tags.intersects(Tags::GIVEN | Tags::SURNAME)
        }
    };
    if is_everyday
        || is_unlikely
        || is_in_code
        || is_in(text.byte(word.end), b"_(<=")
        || text[word.end..].starts_with("::")
    {
        return;
    }
    let run = run_at(pass, word.start, text.len());
    if run.words == 0 {
        return;
    }
    let span = word.start..run.end;
    if run.is_thing {
        pass.done.name = run.end;
    } else if is_person(pass, &span, &run) {
        pass.done.name = run.end;
        pass.report(Class::Name, KIND, span);
    } else if (2..=3).contains(&run.words)
        && run.is_plain()
        && !run.is_in_title
        && !is_shouted(&text[span.clone()])
    {
        pass.possible_names.push(span);
    }
}

/// Reports the possible names that stand beside a phone number, an account or the like.
pub(super) fn beside_personal_data(pass: &mut Pass) {
    const REACH: usize = 64;
    if pass.possible_names.is_empty() {
        return;
    }
    let is_personal = |class: &Class| !matches!(class, Class::Name | Class::Secret);
    let mut data: Vec<_> = pass
        .findings
        .iter()
        .filter(|found| is_personal(&found.class))
        .map(|found| found.span.clone())
        .collect();
    data.sort_by_key(|span| span.start);
    // What follows the data is often a town or a bank, so only what comes before it counts.
    for span in std::mem::take(&mut pass.possible_names) {
        let next = data.get(data.partition_point(|other| other.start < span.end));
        if next.is_some_and(|next| next.start <= span.end + REACH) {
            pass.report(Class::Name, KIND, span);
        }
    }
}

fn is_person(pass: &Pass, span: &Range<usize>, run: &Run) -> bool {
    let text = pass.text;
    let word_before = |at: usize| text.word_before(at, b" .,:\r\n").unwrap_or(at..at);
    let (mut lead, mut lead_to) = (word_before(span.start), span.start);
    if pass.is(&lead, Tags::PARTICLE) && pass.is(&word_before(lead.start), Tags::TITLE) {
        (lead, lead_to) = (word_before(lead.start), lead.start);
    }
    let (before, gap) = (pass.lexicon.tags(&text[lead.clone()]), &text[lead.end..lead_to]);
    let is_next = gap == " ";
    let is_known = (run.first | run.last).intersects(Tags::GIVEN | Tags::SURNAME);
    if before.contains(Tags::TITLE)
        && (is_next || (gap == ". " && lead.len() <= 4))
        && is_capitalised(&text[lead.clone()])
    {
        let is_street = text.word_before(lead.start, b" ").is_some_and(|word| {
            is_capitalised(&text[word.clone()]) && !pass.is(&word, Tags::COMMON | Tags::TITLE)
        });
        return !is_street && (is_known || !is_shouted(&text[span.clone()]));
    }
    if is_shouted(&text[span.clone()]) {
        return run.words > 1
            && run.common == 0
            && run.first.intersects(Tags::GIVEN | Tags::SURNAME)
            && run.has_sure_word;
    }
    let is_introduced = before.contains(Tags::BEFORE_PERSON) && !gap.contains('.');
    let is_joined = before.intersects(Tags::BEFORE_PERSON | Tags::MAYBE_BEFORE_PERSON)
        && (is_next || matches!(gap, ": " | ",\n"));
    let after = text.word_after(span.end, b" ").map_or(Tags::empty(), |word| pass.lexicon.tags(&text[word]));
    let acts = after.contains(Tags::AFTER_PERSON);
    let is_thing = before.contains(Tags::BEFORE_THING) && is_next;
    if run.words == 1 {
        let follows_title_word = is_next
            && is_capitalised(&text[lead.clone()])
            && !is_introduced
            && !starts_sentence(text, lead.start);
        let stands_alone = (!run.is_in_title || (is_surely(run.first, Tags::GIVEN) && span.len() > 3))
            && !is_thing
            && !follows_title_word
            && ends_word(text, span.end);
        let is_addressed = is_introduced && (gap.contains('\n') || is_in(text.byte(span.end), b",!"));
        let is_listed = continues_list(pass, &lead, gap)
            || text[span.end..].starts_with(", ") && next_is_given(pass, span.end + 2);
        let is_name = match () {
            _ if run.has_initial => is_surely(run.first, Tags::SURNAME | Tags::GIVEN),
            _ if is_surely(run.first, Tags::GIVEN) => span.len() > 3 || is_joined || acts || is_addressed,
            _ if is_surely(run.first, Tags::SURNAME) => is_introduced || acts || is_listed,
            _ if run.first.contains(Tags::GIVEN) => {
                !run.first.contains(Tags::NOT_A_PERSON | Tags::VAGUE)
                    && (is_addressed || (acts && run.common == 0))
            }
            _ if acts && !after.contains(Tags::VAGUE) => run.is_plain(),
            _ => {
                is_addressed
                    && run.common == 0
                    && !run.first.contains(Tags::NOT_A_PERSON)
                    && before.contains(Tags::PERSONAL)
            }
        };
        return stands_alone && is_name;
    }
    let rest = text[span.end..text.line_end(span.end, 64)].trim_start_matches(['"', ' ', ',']);
    let has_mailbox =
        rest.starts_with(['<', '(']) && rest.split(' ').next().is_some_and(|word| word.contains('@'));
    let is_vouched = is_introduced || acts || has_mailbox || continues_list(pass, &lead, gap);
    let is_product = run.first.contains(Tags::NOT_A_PERSON);
    let is_sure = is_surely(run.first, Tags::GIVEN) && run.has_sure_word && !is_capitalised(&text[lead]);
    if is_thing && !(is_vouched || run.has_initial || is_sure) {
        return false;
    }
    match () {
        _ if is_surely(run.first, Tags::GIVEN) => true,
        _ if run.first.contains(Tags::GIVEN) => {
            let is_pair = run.last.contains(Tags::SURNAME)
                && !run.is_in_title
                && (run.common < 2 || !run.first.contains(Tags::VAGUE));
            let has_plain_rest =
                run.common == usize::from(run.first.contains(Tags::COMMON)) && !run.is_in_title;
            let is_verb = run.first.contains(Tags::VAGUE)
                || (run.first.contains(Tags::COMMON) && starts_sentence(text, span.start));
            let is_likely =
                has_plain_rest && (is_joined || !(is_verb || run.last.contains(Tags::NOT_A_PERSON)));
            run.has_sure_word || is_pair || is_vouched || run.has_initial || is_likely
        }
        _ if run.first.contains(Tags::COMMON) || is_product => {
            run.has_sure_word && (is_vouched || (run.first.contains(Tags::SURNAME) && run.common == 0))
        }
        _ => {
            let is_plain = run.is_plain();
            let sounds_given = has_ending(&text[text.word_at(span.start)], &GIVEN_ENDINGS);
            (run.has_sure_word && run.words <= 3)
                || (run.has_initial && is_plain)
                || (is_vouched && (is_plain || run.last.contains(Tags::SURNAME)))
                || (is_plain
                    && is_joined
                    && run.words == 2
                    && !run.is_in_title
                    && (is_known || sounds_given || !before.contains(Tags::VAGUE)))
        }
    }
}

fn starts_sentence(text: &str, at: usize) -> bool {
    !text.byte_before(text.skip_back(at, 4, |b| b == b' '), 1).is_ascii_alphanumeric()
}

/// Whether a lone word ends as words in prose do, not as part of a path, a version or an expression.
fn ends_word(text: &str, end: usize) -> bool {
    let (next, after) = (text.byte(end), text.byte(end + 1));
    !(is_in(next, b"./-") && after.is_ascii_alphanumeric()
        || next == b' ' && is_in(after, b"{=")
        || next == b'`')
}

/// Whether a name ends just before, across a comma or "and".
fn continues_list(pass: &Pass, lead: &Range<usize>, gap: &str) -> bool {
    let after_name = |at: usize| pass.done.name > 0 && (pass.done.name..=pass.done.name + 2).contains(&at);
    (gap == ", " && after_name(lead.end))
        || (gap == " " && matches!(&pass.text[lead.clone()], "and" | "und" | "et") && after_name(lead.start))
}

fn next_is_given(pass: &Pass, at: usize) -> bool {
    let word = &pass.text[pass.text.word_at(at)];
    is_capitalised(word) && is_surely(pass.lexicon.tags(word), Tags::GIVEN | Tags::SURNAME)
}

/// A given name and a surname in lower case, as people type in chat.
pub(super) fn lower_case(pass: &mut Pass, word: &Range<usize>, tags: Tags) {
    let text = pass.text;
    if !is_surely(tags, Tags::GIVEN)
        || word.len() < 4
        || text.byte(word.end) != b' '
        || !is_in(text.byte_before(word.start, 1), b"\0 \n\"")
    {
        return;
    }
    let next = text.word_at(word.end + 1);
    if !next.is_empty()
        && is_surely(tags_of(pass, &text[next.clone()]), Tags::SURNAME)
        && ends_word(text, next.end)
    {
        pass.done.name = next.end;
        pass.report(Class::Name, KIND, word.start..next.end);
    }
}

/// The name in `value`. The vaguer the label's `reader`, the more it has to look like one.
pub(super) fn labelled(pass: &Pass, value: &Value, reader: Reader) -> Option<Range<usize>> {
    let (text, is_sure) = (pass.text, reader == Reader::Name);
    let start = value.span.start;
    if value.link == Link::Adjacent || !text[start..].starts_with(char::is_alphabetic) {
        return None;
    }
    let first = pass.lexicon.phrase(text, text.word_at(start));
    let is_stock = first.tags.contains(Tags::NOT_A_PERSON) && first.span.end > text.word_at(start).end;
    if is_stock
        || (first.tags.intersects(Tags::PLACEHOLDER | Tags::TITLE) && !first.tags.contains(Tags::GIVEN))
    {
        return None;
    }
    let run = run_at(pass, start, value.span.end);
    if is_sure && value.delimited && value.is_assigned() {
        let whole = &text[value.span.clone()];
        let is_words = whole.len() <= 80 && whole.chars().all(|c| c.is_alphabetic() || " .,'’-".contains(c));
        let has_name_word =
            || whole.split([' ', ',']).any(|word| word.len() > 1 && is_name_word(tags_of(pass, word)));
        return (is_words && first.label.is_none() && whole.split(' ').count() <= 6 && has_name_word())
            .then(|| value.span.clone());
    }
    if is_sure && value.link == Link::Said && run.words == 0 {
        return (first.span.len() > 2 && !tags_of(pass, &text[first.span.clone()]).contains(Tags::COMMON))
            .then_some(first.span);
    }
    let is_whole = !value.delimited || run.end == value.span.end;
    let is_code =
        is_in(text.byte(run.end), b"(<_[") || text[run.end..].starts_with("::") || !ends_word(text, run.end);
    let is_known = (run.first | run.last).intersects(Tags::GIVEN | Tags::SURNAME);
    let is_plain = run.is_plain() && !is_shouted(&text[start..run.end]);
    let fits = match (is_sure, run.words) {
        (_, 0) => false,
        (true, _) => is_known || is_plain,
        (false, 1) => value.link == Link::Said && is_plain && is_known,
        (false, _) => {
            (is_plain && (is_known || reader == Reader::Person))
                || (run.first.contains(Tags::GIVEN) && run.last.contains(Tags::SURNAME))
        }
    };
    (fits && is_whole && !is_code && !run.is_thing && !run.is_in_title).then_some(start..run.end)
}
