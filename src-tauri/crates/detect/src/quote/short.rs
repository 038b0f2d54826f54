//! Values too short for a window, such as passwords, found again as whole words in any text.

use std::hash::Hash;
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::prints::is_letter;
use super::{Memory, Quote};

const MOST_WORDS: usize = 8;
const LONGEST: usize = 256;
const FILTER_WORDS: usize = 1 << 12;

/// A bit for the first word of each short value, which spares nearly every word a look-up.
#[derive(Default)]
pub(super) struct Openings(OnceLock<Box<[AtomicU64]>>);

fn bit(hash: u64) -> (usize, u64) {
    ((hash >> 6) as usize % FILTER_WORDS, 1 << (hash % 64))
}

/// The runs of letters and digits in `text`.
fn words(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    let start = move |word: &str| word.as_ptr().addr() - text.as_ptr().addr();
    let words = text.split(|c| !is_letter(c)).filter(|word| !word.is_empty());
    words.map(move |word| (start(word)..start(word) + word.len(), word))
}

/// The start of the word that ends at `end`, or one character or escape before it.
fn word_before(text: &str, end: usize) -> usize {
    let before = &text[..end];
    let before =
        ["\\n", "\\r", "\\t"].iter().find_map(|escape| before.strip_suffix(escape)).unwrap_or(before);
    let start = before.trim_end_matches(|c| !is_letter(c)).trim_end_matches(is_letter).len();
    start + usize::from(text[..start].ends_with('\\') && text[start..].starts_with(['n', 'r', 't']))
}

/// Whether `value` would hardly turn up in a text by chance, as `postgres` or `2024` would.
fn is_distinctive(value: &str) -> bool {
    let letters = value.chars().filter(|c| is_letter(*c)).count();
    let digits = value.bytes().any(|b| b.is_ascii_digit());
    letters >= if digits { 6 } else { 12 } && value.len() <= LONGEST && words(value).count() <= MOST_WORDS
}

impl<T: Clone + Eq + Hash> Memory<T> {
    /// Remembers a short value so that [`Memory::find`] sees it anywhere, unless it is an ordinary word.
    pub fn remember_short(&self, value: &str, tag: &T, now: i64) {
        let Some((_, first)) = words(value).next().filter(|_| is_distinctive(value)) else { return };
        let filter = self.openings.0.get_or_init(|| (0..FILTER_WORDS).map(|_| AtomicU64::new(0)).collect());
        let (index, mask) = bit(self.key.opening(first));
        filter[index].fetch_or(mask, Relaxed);
        self.add(&[words(value).fold(0, |hash, (_, word)| self.hash(hash, word))], tag, now);
    }

    pub(super) fn find_short(&self, text: &str, quotes: &mut Vec<Quote<T>>) {
        let Some(filter) = self.openings.0.get() else { return };
        self.key.openings(text, |end, opening| {
            let (index, mask) = bit(opening);
            if filter[index].load(Relaxed) & mask != 0 {
                self.find_from(text, word_before(text, end), quotes);
            }
        });
    }

    fn find_from(&self, text: &str, start: usize, quotes: &mut Vec<Quote<T>>) {
        let mut hash = 0;
        for (span, word) in
            words(&text[start..text.floor_char_boundary(start + 2 * LONGEST)]).take(MOST_WORDS)
        {
            hash = self.hash(hash, word);
            let seen = self.tags(hash);
            if !seen.is_empty() {
                quotes.push(Quote { span: start..start + span.end, seen });
            }
        }
    }

    fn hash(&self, hash: u64, word: &str) -> u64 {
        word.chars().fold(hash, |hash, letter| self.key.extend(hash, letter))
    }
}
