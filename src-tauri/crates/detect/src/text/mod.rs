//! Small, bounded steps through a text, shared by the detectors.

mod mix;
mod words;

use std::ops::Range;

pub(crate) use mix::{Mix, switches};
pub(crate) use words::{Words, bits, block_at};

/// No word of a language is longer. Steps stop here, which keeps every scan linear.
const LONGEST_WORD: usize = 48;

/// Digits and the letters of alphabets that put spaces between words.
pub(crate) fn is_word_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '\u{C0}'..='\u{7FF}' | '\u{1000}'..='\u{1FFF}')
}

/// Whether `word` starts with a capital letter.
pub(crate) fn is_capitalised(word: &str) -> bool {
    word.starts_with(char::is_uppercase)
}

/// Whether `word` has an ASCII digit.
pub(crate) fn has_digit(word: &str) -> bool {
    word.bytes().any(|b| b.is_ascii_digit())
}

/// Whether `word` is a stem of three or more bytes and one of `endings`.
#[inline]
pub(crate) fn has_ending(word: &str, endings: &[&str]) -> bool {
    let last = word.as_bytes().last();
    endings.iter().any(|ending| {
        ending.as_bytes().last() == last && word.len() > ending.len() + 2 && word.ends_with(ending)
    })
}

/// Whether `word` is ASCII digits and nothing else.
pub(crate) fn is_digits(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|b| b.is_ascii_digit())
}

/// The letters and digits of `text` in upper case: a number without its grouping.
pub(crate) fn compact(text: &str) -> String {
    text.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_uppercase()).collect()
}

/// `text` in lower case, with one space for each run of white space.
pub(crate) fn normalise(text: &str) -> String {
    let mut spaced = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        spaced.push_str(if spaced.is_empty() { "" } else { " " });
        spaced.push_str(word);
    }
    spaced.to_lowercase()
}

/// Steps by byte offset. Offsets past either end read as a zero byte.
pub(crate) trait Steps {
    /// The byte at `at`.
    fn byte(&self, at: usize) -> u8;
    /// The byte `back` places before `at`.
    fn byte_before(&self, at: usize, back: usize) -> u8;
    /// The end of the run of at most `most` bytes from `at` that pass `test`.
    fn skip(&self, at: usize, most: usize, test: impl Fn(u8) -> bool) -> usize;
    /// The start of the run of at most `most` bytes up to `at` that pass `test`.
    fn skip_back(&self, at: usize, most: usize, test: impl Fn(u8) -> bool) -> usize;
    /// Past the spaces and tabs at `at`.
    fn skip_blanks(&self, at: usize) -> usize;
    /// The word that starts at `at`, which is empty if none does.
    fn word_at(&self, at: usize) -> Range<usize>;
    /// The word that ends at `at`, which is empty if none does.
    fn word_ending_at(&self, at: usize) -> Range<usize>;
    /// The first word after `at`, if only a few of the bytes in `gap` lie between.
    fn word_after(&self, at: usize, gap: &[u8]) -> Option<Range<usize>>;
    /// The last word before `at`, if only a few of the bytes in `gap` lie between.
    fn word_before(&self, at: usize, gap: &[u8]) -> Option<Range<usize>>;
    /// The end of the part of an identifier that starts at `at`: `user`, `SSN`, `Value` or `2`.
    fn part_end(&self, at: usize) -> usize;
    /// The end of the line, or of its next `most` bytes.
    fn line_end(&self, at: usize, most: usize) -> usize;
    /// `span` without the white space at its ends.
    fn trimmed(&self, span: Range<usize>) -> Range<usize>;
}

/// The most bytes that may separate two words that belong together.
const WIDEST_GAP: usize = 12;

impl Steps for str {
    #[inline]
    fn byte(&self, at: usize) -> u8 {
        self.as_bytes().get(at).copied().unwrap_or(0)
    }

    #[inline]
    fn byte_before(&self, at: usize, back: usize) -> u8 {
        self.byte(at.wrapping_sub(back))
    }

    #[inline]
    fn skip(&self, at: usize, most: usize, test: impl Fn(u8) -> bool) -> usize {
        let rest = self.as_bytes().get(at..).unwrap_or_default();
        let rest = &rest[..rest.len().min(most)];
        self.floor_char_boundary(at + rest.iter().position(|&b| !test(b)).unwrap_or(rest.len()))
    }

    #[inline]
    fn skip_back(&self, at: usize, most: usize, test: impl Fn(u8) -> bool) -> usize {
        let floor = at.saturating_sub(most);
        self.ceil_char_boundary(
            floor + self.as_bytes()[floor..at].iter().rposition(|&b| !test(b)).map_or(0, |stop| stop + 1),
        )
    }

    #[inline]
    fn skip_blanks(&self, at: usize) -> usize {
        self.skip(at, 40, |b| b == b' ' || b == b'\t')
    }

    fn word_at(&self, at: usize) -> Range<usize> {
        let end = self.skip(at, LONGEST_WORD, |b| b.is_ascii_alphanumeric());
        if self.byte(end).is_ascii() {
            return at..end;
        }
        let letters = self[at..].chars().take(LONGEST_WORD).take_while(|&c| is_word_char(c));
        at..at + letters.map(char::len_utf8).sum::<usize>()
    }

    fn word_ending_at(&self, at: usize) -> Range<usize> {
        let start = self.skip_back(at, LONGEST_WORD, |b| b.is_ascii_alphanumeric());
        if self.byte_before(start, 1).is_ascii() {
            return start..at;
        }
        let letters = self[..at].chars().rev().take(LONGEST_WORD).take_while(|&c| is_word_char(c));
        at - letters.map(char::len_utf8).sum::<usize>()..at
    }

    #[inline]
    fn word_after(&self, at: usize, gap: &[u8]) -> Option<Range<usize>> {
        Some(self.word_at(self.skip(at, WIDEST_GAP, |b| is_in(b, gap)))).filter(|word| !word.is_empty())
    }

    #[inline]
    fn word_before(&self, at: usize, gap: &[u8]) -> Option<Range<usize>> {
        Some(self.word_ending_at(self.skip_back(at, WIDEST_GAP, |b| is_in(b, gap))))
            .filter(|word| !word.is_empty())
    }

    fn part_end(&self, at: usize) -> usize {
        if self.byte(at).is_ascii_digit() {
            return self.skip(at, LONGEST_WORD, |b| b.is_ascii_digit());
        }
        let capitals = self.skip(at, LONGEST_WORD, |b| b.is_ascii_uppercase());
        if capitals > at + 1 && self.byte(capitals).is_ascii_lowercase() {
            return capitals - 1;
        }
        let end = self.skip(capitals, LONGEST_WORD, |b| b.is_ascii_lowercase());
        if self.byte(end).is_ascii() { end } else { self.word_at(end).end }
    }

    fn line_end(&self, at: usize, most: usize) -> usize {
        let limit = self.floor_char_boundary(at + most);
        memchr::memchr2(b'\n', b'\r', &self.as_bytes()[at..limit]).map_or(limit, |offset| at + offset)
    }

    fn trimmed(&self, span: Range<usize>) -> Range<usize> {
        let start = span.end - self[span.clone()].trim_start().len();
        start..start + self[start..span.end].trim_end().len()
    }
}

/// Whether `byte` is in a short, constant `set`. Unlike `contains`, this unrolls into comparisons.
#[inline(always)]
pub(crate) fn is_in(byte: u8, set: &[u8]) -> bool {
    set.iter().fold(false, |found, &member| found | (member == byte))
}
