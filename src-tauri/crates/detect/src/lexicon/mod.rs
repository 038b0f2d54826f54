//! The words that the detectors know, from the lists in this folder.
//!
//! A list is sections of words. A section's heading gives its words [`Tags`], as in `[GIVEN COMMON]`,
//! or in `labels.txt` a [`Label`]. Case and accents do not count. `_` joins the words of a phrase,
//! which then matches in any naming style: `api_key` is also `API key`, `apiKey` and `APIKEY`.

mod label;
mod tags;

use std::ops::Range;
use std::sync::LazyLock;

use foldhash::HashMap;

pub(crate) use label::{Label, Reader};
pub(crate) use tags::Tags;

use crate::detectors::provider_prefixes;
use crate::text::{Steps, block_at, has_ending, is_in};

const LABELS: &str = include_str!("labels.txt");
const LISTS: [&str; 6] = [
    include_str!("common.txt"),
    include_str!("cues.txt"),
    include_str!("given_names.txt"),
    include_str!("health.txt"),
    include_str!("places.txt"),
    include_str!("surnames.txt"),
];
/// The filter has 2^18 bits: it fits the first-level cache and passes about 4% of other words.
const FILTER_BITS: u32 = 18;

/// Built on first use, in about a millisecond.
pub(crate) static LEXICON: LazyLock<Lexicon> = LazyLock::new(Lexicon::build);

/// Words by their [`Key`], behind a filter that dismisses most words without a look-up.
pub(crate) struct Lexicon {
    entries: HashMap<Key, Entry>,
    labels: Vec<Label>,
    filter: Box<[u64; 1 << (FILTER_BITS - 6)]>,
}

/// What is known of a word or phrase.
#[derive(Clone, Copy, Default)]
pub(crate) struct Entry {
    pub tags: Tags,
    label: Option<u8>,
}

/// The longest known phrase at some place, or else the single word there.
pub(crate) struct Phrase {
    pub span: Range<usize>,
    pub tags: Tags,
    pub label: Option<&'static Label>,
}

/// A 64-bit hash of a word's folded letters. It extends word by word, so phrases need no copy.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key(u64);

impl Key {
    const EMPTY: Key = Key(0xCBF2_9CE4_8422_2325);

    #[inline]
    fn extended(self, word: &str) -> Key {
        let step =
            |key: Key, letter: u64| Key((key.0.rotate_left(5) ^ letter).wrapping_mul(0x517C_C1B7_2722_0A95));
        let (mut key, mut all_bits) = (self, 0);
        for b in word.bytes() {
            (key, all_bits) = (step(key, u64::from(b | 0x20)), all_bits | b);
        }
        if !all_bits.is_ascii() {
            key = self;
            fold(word, |c| key = step(key, u64::from(c)));
        }
        key
    }
}

/// Hands out the letters of `word` in lower case and without accents.
#[inline]
fn fold(word: &str, mut take: impl FnMut(char)) {
    for c in word.chars() {
        match c {
            '\0'..='\x7F' => take(c.to_ascii_lowercase()),
            'а'..='я' => take(c),
            'ß' => "ss".chars().for_each(&mut take),
            'ø' | 'Ø' => take('o'),
            'ł' | 'Ł' => take('l'),
            'đ' | 'Đ' => take('d'),
            'ı' => take('i'),
            'А'..='Я' => c.to_lowercase().for_each(&mut take),
            _ => unicode_normalization::char::decompose_canonical(c, |part| {
                if !matches!(part, '\u{300}'..='\u{36F}') {
                    part.to_lowercase().for_each(&mut take);
                }
            }),
        }
    }
}

/// The filter's cell for the word `head`, its bit there, and its bit as the start of a phrase whose
/// next word begins with `next`. The second bit keeps "self" dull unless "self-harm" may follow.
#[inline(always)]
fn filter_slot(head: u128, next: u8) -> (usize, u64, u64) {
    let mixed = head as u64 ^ ((head >> 64) as u64).rotate_left(29);
    let index = mixed.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - FILTER_BITS);
    ((index >> 6) as usize, 1 << (index & 63), 1 << ((index + 1 + u64::from(next & 31)) & 63))
}

/// Each section's heading and words.
fn sections(list: &'static str) -> impl Iterator<Item = (&'static str, impl Iterator<Item = &'static str>)> {
    list.split("\n[").skip(1).filter_map(|section| section.split_once(']')).map(|(heading, body)| {
        (heading, body.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_ascii_whitespace))
    })
}

impl Lexicon {
    fn build() -> Self {
        let entries = HashMap::with_capacity_and_hasher(20_000, Default::default());
        let mut lexicon = Lexicon { entries, labels: Vec::new(), filter: Box::new([0; _]) };
        for (heading, words) in LISTS.into_iter().flat_map(sections) {
            let tags = heading.split(' ').filter_map(Tags::from_name).collect();
            words.for_each(|word| lexicon.insert(word, Entry { tags, label: None }));
        }
        for (heading, words) in sections(LABELS) {
            let Some(label) = Label::parse(heading) else { continue };
            let entry = Entry { tags: Tags::COMMON, label: u8::try_from(lexicon.labels.len()).ok() };
            lexicon.labels.push(label);
            words.for_each(|word| lexicon.insert(word, entry));
        }
        provider_prefixes().for_each(|prefix| lexicon.admit(&prefix[prefix.word_at(0)], None));
        lexicon
    }

    fn insert(&mut self, phrase: &str, new: Entry) {
        let starts_a_check = new.label.is_some() || new.tags.intersects(Tags::TRIGGERS);
        let (mut key, mut end) = (Key::EMPTY, 0);
        for word in phrase.split('_') {
            key = key.extended(word);
            end += word.len() + 1;
            let entry = self.entries.entry(key).or_default();
            if end <= phrase.len() {
                entry.tags |= Tags::PHRASE_START;
            } else {
                *entry = Entry { tags: entry.tags | new.tags, label: new.label.or(entry.label) };
            }
            if starts_a_check {
                self.admit(&phrase[..end - 1], phrase.get(end..));
            }
        }
    }

    /// Lets `phrase`, written as one lower-case word, through the filter: always, or before `rest`.
    fn admit(&mut self, phrase: &str, rest: Option<&str>) {
        let (mut head, mut length) = (0, 0);
        fold(phrase, |c| {
            if c != '_' && length < 16 {
                head |= u128::from(c as u8) << (8 * length);
                length += 1;
            }
        });
        let (cell, alone, continued) = filter_slot(head, rest.unwrap_or_default().byte(0));
        self.filter[cell] |= if rest.is_some() { continued } else { alone };
    }

    /// Whether `word` is lower-case ASCII and starts no check, as most words are and do.
    #[inline(always)]
    pub fn is_dull(&self, bytes: &[u8], word: &Range<usize>) -> bool {
        const EACH: u128 = u128::MAX / 0xFF;
        const MASKS: [u128; 16] = {
            let (mut masks, mut length) = ([0; 16], 0);
            while length < 16 {
                masks[length] = (1 << (8 * length)) - 1;
                length += 1;
            }
            masks
        };
        let length = word.end - word.start;
        let Some(&mask) = MASKS.get(length) else { return false };
        let head = u128::from_le_bytes(block_at(bytes, word.start)) & mask;
        // Of the bytes that words are made of, only a to z have 011 as their top bits.
        let not_lower_case = (head ^ (EACH * 0x60)) & (EACH * 0xE0) & mask;
        let (cell, alone, continued) = filter_slot(head, bytes.get(word.end + 1).copied().unwrap_or(0));
        (not_lower_case == 0) & (self.filter[cell] & (alone | continued) == 0)
    }

    /// The tags of one word.
    pub fn tags(&self, word: &str) -> Tags {
        self.entries.get(&Key::EMPTY.extended(word)).map_or(Tags::empty(), |entry| entry.tags)
    }

    /// Whether `word` has any of `tags`.
    pub fn is(&self, word: &str, tags: Tags) -> bool {
        self.tags(word).intersects(tags)
    }

    /// Whether `word` is an everyday word, inflected or not.
    pub fn is_common(&self, word: &str) -> bool {
        const ENDINGS: [&str; 24] = [
            "tion", "tions", "sion", "ment", "ments", "ness", "ity", "ities", "able", "ible", "ous", "ful",
            "less", "ize", "ized", "izer", "ated", "ating", "ical", "ally", "ology", "ware", "keit", "ungen",
        ];
        let stem_is_common = |ending: &&str| {
            word.strip_suffix(ending).filter(|stem| stem.len() > 2).is_some_and(|stem| {
                let key = Key::EMPTY.extended(stem);
                let known =
                    |key| self.entries.get(&key).is_some_and(|entry| entry.tags.contains(Tags::COMMON));
                known(key) || (*ending != "s" && known(key.extended("e")))
            })
        };
        let tags = self.tags(word);
        tags.contains(Tags::COMMON)
            || (!tags.intersects(Tags::GIVEN | Tags::SURNAME)
                && (has_ending(word, &ENDINGS)
                    || ["s", "es", "ed", "ing", "er", "ly"].iter().any(stem_is_common)))
    }

    /// The longest known phrase that begins with the word or identifier part `first`.
    #[inline]
    pub fn phrase(&'static self, text: &str, first: Range<usize>) -> Phrase {
        let mut key = Key::EMPTY.extended(&text[first.clone()]);
        let mut entry = self.entries.get(&key).copied().unwrap_or_default();
        let (mut best, mut best_end, mut end) = (entry, first.end, first.end);
        while entry.tags.contains(Tags::PHRASE_START) {
            let apostrophe = if text[end..].starts_with('’') { '’'.len_utf8() } else { 0 };
            let start = text.skip(end + apostrophe, 2, |b| is_in(b, b" _-.'/"));
            end = text.part_end(start);
            if end == start {
                break;
            }
            key = key.extended(&text[start..end]);
            entry = self.entries.get(&key).copied().unwrap_or_default();
            if entry.label.is_some() || entry.tags.intersects(!Tags::PHRASE_START) {
                (best, best_end) = (entry, end);
            }
        }
        let label = best.label.and_then(|index| self.labels.get(usize::from(index)));
        Phrase { span: first.start..best_end, tags: best.tags, label }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_heading_is_understood() {
        for (heading, _) in LISTS.into_iter().flat_map(sections) {
            assert!(heading.split(' ').all(|name| Tags::from_name(name).is_some()), "{heading}");
        }
        for (heading, _) in sections(LABELS) {
            assert!(Label::parse(heading).is_some(), "{heading}");
        }
        assert!(LEXICON.labels.len() <= 256);
    }

    #[test]
    fn no_word_has_two_labels() {
        let mut seen = HashMap::default();
        for (heading, words) in sections(LABELS) {
            for word in words {
                let earlier = seen.insert(Key::EMPTY.extended(&word.replace('_', "")), heading);
                assert!(earlier.is_none_or(|earlier| earlier == heading), "{word}");
            }
        }
    }
}
