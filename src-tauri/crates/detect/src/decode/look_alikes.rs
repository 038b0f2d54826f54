//! Characters that hide ASCII: invisible ones, other forms of it, and letters that look the same.

use unicode_normalization::UnicodeNormalization;

use super::escapes::Escape;
use crate::text::{Steps, bits};

/// Cyrillic and Greek letters, and in the same order the Latin ones they are drawn like.
const TWINS: &str = "аеорсухіјѕԁһԛԝАВЕКМНОРСТХУІЈЅοανρικυΑΒΕΖΗΙΚΜΝΟΡΤΥΧɡ";
const LATIN: &[u8] = b"aeopcyxijsdhqwABEKMHOPCTXYIJSoavpikuABEZHIKMNOPTYXg";
/// The zero of each other script's digits that is in common use.
const ZEROS: [u32; 5] = [0x660, 0x6F0, 0x966, 0x9E6, 0xE50];

/// A bit for each byte of `block`, which lies at `base`, where [`at`] may find something. Most accents
/// and CJK are ruled out by their first byte, and Russian and Greek by having no Latin letter near.
#[inline]
pub(super) fn candidates(text: &str, base: usize, block: &[u8; 64]) -> u64 {
    if block.is_ascii() {
        return 0;
    }
    let leads = bits(block, |b| (b == 0xC2) | (0xC9..=0xE2).contains(&b) | (b >= 0xEF));
    let twins = bits(block, |b| (0xCE..=0xD4).contains(&b));
    let around = &text.as_bytes()[base.saturating_sub(8)..text.len().min(base + 72)];
    if twins == 0 || around.iter().any(|&b| is_latin(b)) { leads } else { leads & !twins }
}

fn is_latin(b: u8) -> bool {
    b.is_ascii_alphanumeric() || b == b'@' || b == b'_'
}

/// What the character at `at` stands for, if it is a disguise.
pub(super) fn at(text: &str, at: usize) -> Option<Escape> {
    let c = text[at..].chars().next()?;
    let (before, after) = (text.byte_before(at, 1), text.byte(at + c.len_utf8()));
    let meaning = match c {
        '\u{370}'..='\u{52F}' | 'ɡ' => Some(latin_twin(text, at, c)?),
        '\u{AD}' | '\u{34F}' | '\u{61C}' | '\u{180E}' | '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}' => {
            None
        }
        '\u{2060}'..='\u{206F}' | '\u{FEFF}' | '\u{E0100}'..='\u{E01EF}' => None,
        '\u{FE00}'..='\u{FE0F}' if before.is_ascii() => None,
        // Tag characters mirror ASCII and are drawn as nothing, yet models read them.
        '\u{E0020}'..='\u{E007E}' => char::from_u32(u32::from(c) - 0xE0000),
        '\u{2010}'..='\u{2013}' | '\u{2212}'
            if before.is_ascii_alphanumeric() && after.is_ascii_alphanumeric() =>
        {
            Some('-')
        }
        // These are the ordinary punctuation of Chinese and Japanese.
        '，' | '！' | '？' | '；' | '：' | '（' | '）'
            if !before.is_ascii() && before != 0 && !is_wide_form(text, at) =>
        {
            return None;
        }
        '\u{A0}' | '\u{2000}'..='\u{200A}' | '\u{2024}' | '\u{202F}' | '\u{2100}'..='\u{214F}' => {
            Some(plain_form(c)?)
        }
        '\u{2460}'..='\u{24EA}' | '\u{FE50}'..='\u{FE6B}' | '\u{FF01}'..='\u{FF5E}' => Some(plain_form(c)?),
        '\u{1D400}'..='\u{1D7FF}' => Some(plain_form(c)?),
        _ => {
            ZEROS.iter().find_map(|zero| char::from_digit(u32::from(c).wrapping_sub(*zero), 10)).map(Some)?
        }
    };
    Some((c.len_utf8(), meaning))
}

fn is_wide_form(text: &str, at: usize) -> bool {
    text[..at].ends_with(|c| matches!(c, '０'..='９' | 'Ａ'..='ｚ'))
}

fn plain_form(c: char) -> Option<char> {
    let mut forms = std::iter::once(c).nfkc();
    forms.next().filter(|form| form.is_ascii() && forms.next().is_none())
}

/// The Latin letter that `c` imitates, if it stands among Latin ones. Russian and Greek stay as they are.
fn latin_twin(text: &str, at: usize, c: char) -> Option<char> {
    // Three foreign letters in a row are looked past; a longer run is a word of its own.
    let foreign = |b: u8| !b.is_ascii();
    let (start, end) = (text.skip_back(at, 6, foreign), text.skip(at, 8, foreign));
    if end - start > 8 || !(is_latin(text.byte_before(start, 1)) || is_latin(text.byte(end))) {
        return None;
    }
    TWINS.chars().zip(LATIN).find(|(twin, _)| *twin == c).map(|(_, &latin)| char::from(latin))
}
