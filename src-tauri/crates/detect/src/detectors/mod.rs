//! The built-in detectors, and the one pass over a text that drives them.
//!
//! The pass dismisses most words with one filter test. Each of the rest starts a few checks that
//! look a bounded way around it, so time is linear in the length of any text.

mod checksum;
mod email;
mod figure;
mod financial;
mod government_id;
mod health;
mod labelled;
mod location;
mod name;
mod pair;
mod phone;
mod secret;
mod table;
mod unspaced;

use std::ops::Range;

pub(crate) use labelled::is_sensitive_key;
pub(crate) use secret::provider_prefixes;

use crate::decode::Blobs;
use crate::lexicon::{LEXICON, Lexicon, Phrase, Tags};
use crate::text::{Mix, Steps, Words, compact, is_capitalised, normalise};
use crate::{Class, Finding};

/// The findings in `text` as it stands, and the runs of base64 and hex in it.
pub(crate) fn run(text: &str, field: Option<&str>) -> (Vec<Finding>, Blobs) {
    let lexicon = &*LEXICON;
    let mut pass = Pass {
        text,
        field,
        lexicon,
        findings: Vec::new(),
        blobs: Blobs::default(),
        done: Done::default(),
        serials: Vec::new(),
        possible_names: Vec::new(),
    };
    labelled::field(&mut pass);
    let mut words = Words::starting_at(text, 0);
    while let Some(word) = words.next() {
        if !lexicon.is_dull(text.as_bytes(), &word)
            && let Some(end) = pass.word(word.clone())
            && end > word.end
        {
            words = Words::starting_at(text, end);
        }
    }
    for at in memchr::memchr_iter(b'@', text.as_bytes()) {
        if secret::in_url(&mut pass, at).is_none() {
            email::at(&mut pass, at);
        }
    }
    unspaced::find(&mut pass);
    name::beside_personal_data(&mut pass);
    drop_lookalikes(&mut pass.findings);
    (pass.findings, pass.blobs)
}

/// The state of one pass, which every detector reads and reports to.
struct Pass<'t> {
    text: &'t str,
    field: Option<&'t str>,
    lexicon: &'static Lexicon,
    findings: Vec<Finding>,
    blobs: Blobs,
    done: Done,
    /// Where the cells under headings such as "SKU" start, in order.
    serials: Vec<usize>,
    /// Unknown words that are a name only if other personal data turns up beside them.
    possible_names: Vec<Range<usize>>,
}

/// How far each detector has read. It starts nothing before there, so nothing is read twice.
#[derive(Default)]
struct Done {
    address: usize,
    command: usize,
    figure: usize,
    health: usize,
    name: usize,
    phrase: usize,
    provider: usize,
    table: usize,
}

impl Pass<'_> {
    /// Runs the checks that `word` starts. Returns where to go on, if a token or blob was read whole.
    #[inline(never)]
    fn word(&mut self, word: Range<usize>) -> Option<usize> {
        let text = self.text;
        if let Some(end) = secret::provider_token(self, &word) {
            return Some(end);
        }
        let mix = Mix::of(&text.as_bytes()[word.start..word.end.min(word.start + 256)]);
        if mix.digits > 0 {
            figure::at(self, &word, mix);
        }
        if let Some(end) = self.blobs.at(text, &word, mix) {
            return Some(end);
        }
        if mix.digits * 3 > word.len() || word.len() > 64 {
            return None;
        }
        let is_one_part =
            mix.digits == 0 && mix.upper == usize::from(text.byte(word.start).is_ascii_uppercase());
        let mut start = word.start;
        while start < word.end {
            let part = start..if is_one_part { word.end } else { text.part_end(start) };
            start = part.end;
            if part.start < self.done.phrase {
                continue;
            }
            let is_whole_word = part == word;
            let phrase = self.lexicon.phrase(text, part);
            self.done.phrase = phrase.span.end;
            if let Some(end) = self.phrase(&phrase, is_whole_word) {
                return Some(end);
            }
            // "McKay" and "DeShawn" have two parts; so do most names of types.
            let may_be_name = is_whole_word || (start <= word.start + 3 && mix.upper == 2);
            if may_be_name
                && phrase.span.start == word.start
                && mix.digits == 0
                && word.start >= self.done.name
            {
                if is_capitalised(&text[word.clone()]) {
                    name::capitalised(self, &word, &phrase);
                } else if is_whole_word && phrase.tags.contains(Tags::GIVEN) {
                    name::lower_case(self, &word, phrase.tags);
                }
            }
        }
        None
    }

    fn phrase(&mut self, phrase: &Phrase, is_whole_word: bool) -> Option<usize> {
        if is_whole_word && phrase.tags.intersects(Tags::CONDITION | Tags::MEDICINE) {
            health::term(self, phrase);
        }
        labelled::after(self, phrase.label?, &phrase.span)
    }

    /// Reports `span`, with its value normalised as suits the class. Returns the span's end.
    fn report(&mut self, class: Class, kind: &'static str, span: Range<usize>) -> Option<usize> {
        let text = &self.text[span.clone()];
        let value = match class {
            Class::Secret => text.to_owned(),
            Class::Financial | Class::GovernmentId => compact(text),
            _ => normalise(text),
        };
        self.report_value(class, kind, span, value)
    }

    fn report_value(
        &mut self,
        class: Class,
        kind: &'static str,
        span: Range<usize>,
        value: String,
    ) -> Option<usize> {
        let end = span.end;
        self.findings.push(Finding { class, kind, span, value, encoded: false });
        Some(end)
    }

    /// Whether the word at `span` has any of `tags`.
    fn is(&self, span: &Range<usize>, tags: Tags) -> bool {
        self.lexicon.is(&self.text[span.clone()], tags)
    }

    /// The tags of all other words within `reach` bytes of `span`, and of the field's name.
    fn tags_near(&self, span: &Range<usize>, reach: usize) -> Tags {
        let text = self.text;
        let start = text.word_ending_at(text.floor_char_boundary(span.start.saturating_sub(reach))).start;
        let end = text.word_at(text.floor_char_boundary(span.end + reach)).end;
        let field = self.field.filter(|field| field.len() <= labelled::LONGEST_KEY).unwrap_or_default();
        [&text[start..span.start], &text[span.end..end], field]
            .into_iter()
            .flat_map(|side| parts(side).map(move |part| self.lexicon.tags(&side[part])))
            .collect()
    }
}

/// The words of `text`, with identifiers split into their parts.
fn parts(text: &str) -> impl Iterator<Item = Range<usize>> {
    Words::starting_at(text, 0).flat_map(move |word| {
        let part_at = move |start: usize| (start < word.end).then(|| start..text.part_end(start));
        std::iter::successors(part_at(word.start), move |part| part_at(part.end))
    })
}

/// Drops what only looks like a name or phone number because it is part of something else.
fn drop_lookalikes(findings: &mut Vec<Finding>) {
    if findings.len() < 2 {
        return;
    }
    let rank = |finding: &Finding| match finding.class {
        Class::Name => 0,
        Class::Contact => 1,
        _ => 2,
    };
    findings.sort_by_key(|finding| (finding.span.start, std::cmp::Reverse(rank(finding))));
    let mut covered_to = [0; 3];
    findings.retain(|finding| {
        let rank = rank(finding);
        let is_part = covered_to[rank + 1..].iter().any(|&end| finding.span.end <= end);
        // Free text about health may well name somebody.
        if finding.kind != health::NOTE {
            covered_to[rank] = covered_to[rank].max(finding.span.end);
        }
        !is_part
    });
}
