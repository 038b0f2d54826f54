//! Keyed fingerprints of text. Only letters and digits count, without their case, so a quote
//! keeps its fingerprints when it is re-wrapped, re-cased or re-punctuated.

use std::hint::select_unpredictable;
use std::ops::Range;

/// The letters and digits that one fingerprint covers: about seven words. Each shifts the rolling
/// hash by two bits, so that older ones have left it.
pub(super) const WINDOW: usize = 32;
const BATCH: usize = 128;
/// This many plain bytes are rolled without a test between them.
const RUN: usize = 16;

/// The secret that makes fingerprints useless to anyone else, and collisions impossible to plan.
#[derive(Clone)]
pub struct Key {
    /// What each ASCII character adds to the hash. Zero for those that do not count.
    gear: [u64; 256],
    mixer: u64,
}

/// How many of a text's windows are kept. The sparse ones are among the dense ones.
#[derive(Clone, Copy)]
pub(super) enum Density {
    /// One in four.
    Dense = 62,
    /// One in sixteen.
    Sparse = 60,
}

/// A fingerprint, and where in the text its window ends.
#[derive(Clone, Copy, Default)]
pub(super) struct Print {
    pub hash: u64,
    pub end: usize,
}

impl Key {
    /// Makes a key from a source of secret, random numbers.
    pub fn new(mut random: impl FnMut() -> u64) -> Self {
        let mut gear = [0; 256];
        for letter in (b'0'..=b'9').chain(b'a'..=b'z') {
            let number = random().max(1);
            gear[usize::from(letter)] = number;
            gear[usize::from(letter.to_ascii_uppercase())] = number;
        }
        Self { gear, mixer: random() | 1 }
    }

    pub(super) fn mix(&self, number: u64) -> u64 {
        let wide = u128::from(number ^ self.gear[usize::from(b'0')]) * u128::from(self.mixer);
        (wide as u64) ^ (wide >> 64) as u64
    }

    /// Takes one more letter into the hash of a short value.
    pub(super) fn extend(&self, hash: u64, letter: char) -> u64 {
        self.mix(hash ^ u64::from(lower(letter)))
    }

    /// The hash of exactly these bytes.
    pub(super) fn exact(&self, bytes: &[u8]) -> u64 {
        bytes.chunks(8).fold(self.mix(bytes.len() as u64), |hash, chunk| {
            let mut word = [0; 8];
            word[..chunk.len()].copy_from_slice(chunk);
            self.mix(hash ^ u64::from_le_bytes(word))
        })
    }

    /// Hands the fingerprints of `text` to `take`, in order and in batches, so that the table's
    /// cache misses overlap.
    pub(super) fn prints(&self, text: &str, density: Density, mut take: impl FnMut(&[Print])) {
        let limit = 1_u64 << density as u32;
        let mut letters = 0;
        // The first windows are incomplete.
        let first = text.char_indices().find_map(|(at, c)| {
            letters += usize::from(is_letter(c)) * weight(c.len_utf8());
            (letters >= WINDOW).then_some(at)
        });
        let Some(first) = first else { return };
        let roll = |hash: &mut u64, gear: u64, width: usize| {
            // Whether a character counts cannot be predicted, so nothing here branches on it.
            let rolled = (*hash << (2 * weight(width))).wrapping_add(gear);
            *hash = select_unpredictable(gear != 0, rolled, *hash);
            (*hash, (gear != 0) & (rolled < limit))
        };
        self.scan(text, roll, |batch| {
            batch.iter_mut().for_each(|print| print.hash = self.mix(print.hash));
            take(&batch[batch.iter().take_while(|print| print.end <= first).count()..]);
        });
    }

    /// A quick hash of one word, as [`Key::openings`] gives it.
    pub(super) fn opening(&self, word: &str) -> u64 {
        let mut opening = 0;
        self.openings(word, |_, hash| opening = hash);
        opening
    }

    /// Calls `take` with a quick hash of each word of `text`, and the end of the character after it.
    pub(super) fn openings(&self, text: &str, mut take: impl FnMut(usize, u64)) {
        let roll = |hash: &mut u64, gear: u64, _| {
            let word = *hash;
            *hash = select_unpredictable(gear == 0, 0, word.rotate_left(7) ^ gear);
            (word, (gear == 0) & (word != 0))
        };
        let last = self.scan(text, roll, |batch| batch.iter().for_each(|word| take(word.end, word.hash)));
        if last != 0 {
            take(text.len(), last);
        }
    }

    /// Gives `roll` the hash so far and each character's gear and width. It returns a hash and whether
    /// to keep it. Returns the hash at the end.
    #[inline(always)]
    fn scan(
        &self,
        text: &str,
        roll: impl Fn(&mut u64, u64, usize) -> (u64, bool),
        mut take: impl FnMut(&mut [Print]),
    ) -> u64 {
        let bytes = text.as_bytes();
        let mut batch = [Print::default(); BATCH];
        let (mut hash, mut at, mut count) = (0, 0, 0);
        while at < bytes.len() {
            let mut step = |gear: u64, width: usize, end: usize| {
                let (kept, keep) = roll(&mut hash, gear, width);
                batch[count % BATCH] = Print { hash: kept, end };
                count += usize::from(keep);
            };
            let is_plain =
                |run: &&[u8; RUN]| run.iter().fold(true, |all, b| all & b.is_ascii() & (*b != b'\\'));
            if let Some(run) = bytes[at..].first_chunk().filter(is_plain) {
                for (index, byte) in run.iter().enumerate() {
                    step(self.gear[usize::from(*byte)], 1, at + index + 1);
                }
                at += RUN;
            } else {
                let stop = bytes.len().min(at + RUN);
                while at < stop {
                    let (gear, width) = match bytes[at] {
                        b'\\' | 0x80.. => self.unusual(&text[at..]),
                        byte => (self.gear[usize::from(byte)], 1),
                    };
                    at += width;
                    step(gear, width, at);
                }
            }
            if count > BATCH - RUN || at >= bytes.len() {
                take(&mut batch[..std::mem::take(&mut count)]);
            }
        }
        hash
    }

    /// What the escape or the non-ASCII character that `text` starts with adds, and its width.
    #[inline]
    fn unusual(&self, text: &str) -> (u64, usize) {
        match text.chars().next() {
            Some(letter) if is_letter(letter) => (self.extend(0, letter).max(1), letter.len_utf8()),
            // A line break is the same line break inside a JSON string.
            Some('\\') if matches!(text.as_bytes().get(1), Some(b'n' | b'r' | b't')) => (0, 2),
            other => (0, other.map_or(1, char::len_utf8)),
        }
    }
}

/// A letter of three bytes or more is mostly a syllable or a word, so it counts twice.
fn weight(width: usize) -> usize {
    1 + usize::from(width >= 3)
}

pub(super) fn is_letter(c: char) -> bool {
    is_caseless(c) || c.is_alphanumeric()
}

/// Kana, Chinese characters and Hangul, which need no look-up in Unicode's tables.
fn is_caseless(c: char) -> bool {
    matches!(c, '\u{3041}'..='\u{9fff}' | '\u{ac00}'..='\u{d7a3}')
}

fn lower(letter: char) -> char {
    if is_caseless(letter) { letter } else { letter.to_lowercase().next().unwrap_or(letter) }
}

/// The whole words that the windows ending within `ends` cover.
pub(super) fn covered(text: &str, ends: Range<usize>) -> Range<usize> {
    let letters = text[..ends.start].char_indices().rev().take(8 * WINDOW).filter(|(_, c)| is_letter(*c));
    let mut counted = 0;
    let window = letters.take_while(|(_, letter)| {
        counted += weight(letter.len_utf8());
        counted <= WINDOW
    });
    let start = window.last().map_or(ends.start, |(at, _)| at);
    let before = text.as_bytes()[..start].iter().rev().take(WINDOW).take_while(|b| b.is_ascii_alphanumeric());
    let after = text.as_bytes()[ends.end..].iter().take(WINDOW).take_while(|b| b.is_ascii_alphanumeric());
    start - before.count()..ends.end + after.count()
}
