//! Runs of base64 and hex: decodes those that hold text, and notes those that do not.

use std::ops::Range;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use crate::Decoded;
use crate::text::{Mix, Steps, bits, block_at, is_digits, is_in};

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent),
);
/// Fewer decoded bytes read as text too often by chance.
const SHORTEST_TEXT: usize = 8;
/// Binary data of this size is content. Hashes, signatures and identifiers are smaller.
const SMALLEST_OPAQUE: usize = 192;
/// Mail and PEM wrap their lines at 60 characters or more.
const SHORTEST_WRAPPED_LINE: usize = 60;
/// How PNG, JPEG, GIF, PDF, zip, gzip, zstd, xz, bzip2 and ELF files begin in base64.
const FILE_STARTS: [&str; 10] =
    ["iVBORw0KGg", "/9j/", "R0lGOD", "JVBERi0", "UEsDB", "H4sI", "KLUv/", "/Td6WFo", "QlpoO", "f0VMR"];

/// The runs found so far in one text.
#[derive(Default)]
pub(crate) struct Blobs {
    /// Those that hold text.
    pub decoded: Vec<Decoded>,
    /// Those that hold something else.
    pub opaque: Vec<Range<usize>>,
    /// The last runs measured, so that their other words do not measure them again.
    base64_run: Range<usize>,
    hex_end: usize,
}

#[derive(Clone, Copy)]
enum Encoding {
    Base64,
    Hex,
}

impl Blobs {
    /// Decodes the run that `word` belongs to. Returns its end if its words need no other look.
    #[inline]
    pub fn at(&mut self, text: &str, word: &Range<usize>, mix: Mix) -> Option<usize> {
        let may_be_hex =
            word.len() >= 2 * SHORTEST_TEXT || (word.len() == 2 && is_in(text.byte(word.end + 3), b" :"));
        if mix.digits > 0
            && may_be_hex
            && let Some(end) = self.hex(text, word)
        {
            return Some(end);
        }
        let looks_encoded = word.len() >= 8 && mix.lower > 0 && mix.upper * 9 >= word.len().min(256) * 2;
        if looks_encoded { self.base64(text, word) } else { None }
    }

    fn hex(&mut self, text: &str, word: &Range<usize>) -> Option<usize> {
        let start = word.start + if text[word.clone()].starts_with("0x") { 2 } else { 0 };
        let length = word.end - start;
        if (length != 2 && length < 2 * SHORTEST_TEXT) || start < self.hex_end {
            return None;
        }
        if !text.as_bytes()[start..word.end].iter().all(u8::is_ascii_hexdigit) {
            return None;
        }
        let end = if length == 2 { spaced_hex_end(text, start) } else { wrapped_end(text, start, is_hex) };
        if end - start < 2 * SHORTEST_TEXT {
            return None;
        }
        let decoded = decode_text(text, start..end, Encoding::Hex);
        // A list of hashes is wrapped hex too, so only one unbroken word counts as binary.
        let read_to = decoded.as_ref().map_or(start, |decoded| decoded.span.end);
        let is_opaque =
            word.end.saturating_sub(read_to) >= 2 * SMALLEST_OPAQUE && !is_digits(&text[start..word.end]);
        self.hex_end = end;
        self.decoded.extend(decoded);
        if is_opaque {
            self.opaque.push(start..word.end);
            return Some(word.end);
        }
        // Digits alone may be a number that only happens to decode.
        (read_to >= word.end && text[start..read_to].contains(char::is_alphabetic)).then_some(read_to)
    }

    fn base64(&mut self, text: &str, word: &Range<usize>) -> Option<usize> {
        let is_new = word.start >= self.base64_run.end;
        if is_new {
            let start = text.skip_back(word.start, word.start - self.base64_run.end, is_base64);
            let end = wrapped_end(text, start, is_base64);
            self.base64_run = start..text.skip(end, 2, |b| b == b'=');
        }
        let run = self.base64_run.clone();
        // The data may begin with the run, with the word as in a path, or after a stray prefix.
        let starts = (is_new && run.start < word.start)
            .then_some(run.start)
            .into_iter()
            .chain(word.start..word.start + 4);
        let decoded = starts
            .filter(|start| start + SHORTEST_TEXT * 4 / 3 < run.end)
            .find_map(|start| decode_text(text, start..run.end, Encoding::Base64));
        let read_to = decoded.as_ref().map(|decoded| decoded.span.end);
        self.decoded.extend(decoded);
        if is_new && is_opaque(text, &run, read_to.unwrap_or(run.start)) {
            self.opaque.push(run.clone());
            return Some(run.end);
        }
        read_to
    }
}

fn is_hex(b: u8) -> bool {
    b.wrapping_sub(b'0') < 10 || (b | 0x20).wrapping_sub(b'a') < 6
}

/// Both alphabets at once: the standard one and the one for URLs.
fn is_base64(b: u8) -> bool {
    (b | 0x20).wrapping_sub(b'a') < 26 || b.wrapping_sub(b'0') < 10 || is_in(b, b"+/-_")
}

fn is_opaque(text: &str, run: &Range<usize>, read_to: usize) -> bool {
    let unread = &text.as_bytes()[read_to..run.end];
    if unread.len() * 3 / 4 < SMALLEST_OPAQUE {
        return unread.len() >= 28 && FILE_STARTS.iter().any(|start| text[run.clone()].starts_with(start));
    }
    // A long path or identifier has few capitals. Public keys and certificates share nothing.
    let sample = Mix::of(&unread[..SMALLEST_OPAQUE]);
    let before = text[text.floor_char_boundary(run.start.saturating_sub(32))..run.start].trim_end();
    let is_public = text[run.clone()].starts_with("AAAAB3Nza")
        || ["CERTIFICATE-----", "PUBLIC KEY-----", "REQUEST-----"]
            .iter()
            .any(|armour| before.ends_with(armour));
    sample.upper * 4 >= SMALLEST_OPAQUE && !is_public
}

/// The end of the run at `start`, across the line breaks of wrapped data.
fn wrapped_end(text: &str, start: usize, is_digit: impl Fn(u8) -> bool + Copy) -> usize {
    let run_end = |mut at: usize| loop {
        let length = bits(&block_at(text.as_bytes(), at), is_digit).trailing_ones() as usize;
        at += length;
        if length < 64 {
            return at;
        }
    };
    let mut end = run_end(start);
    let width = end - start;
    let mut line = width;
    while line == width && width >= SHORTEST_WRAPPED_LINE && width.is_multiple_of(4) {
        let past_break = text.skip(end, 2, |b| b == b'\r' || b == b'\n');
        let next = text.skip_blanks(past_break);
        let next_end = run_end(next);
        line = next_end - next;
        let ends_line = is_in(text.byte(next_end), b"\0\r\n=\"'<");
        if past_break == end || line == 0 || line > width || !ends_line || text[next..].starts_with("--") {
            break;
        }
        end = next_end;
    }
    end
}

/// The end of pairs such as `70 61 73` or `70:61:73`.
fn spaced_hex_end(text: &str, start: usize) -> usize {
    let separator = text.byte(start + 2);
    let mut end = start + 2;
    while is_in(separator, b" :")
        && text.byte(end) == separator
        && text.skip(end + 1, 3, |b| b.is_ascii_alphanumeric()) == end + 3
        && is_hex(text.byte(end + 1))
        && is_hex(text.byte(end + 2))
    {
        end += 3;
    }
    end
}

impl Encoding {
    /// Decodes up to `count` digits from the front of `rest` onto `out`, and returns the bytes used.
    fn decode_some(self, rest: &[u8], count: usize, out: &mut Vec<u8>) -> usize {
        let mut digits = [0; 256];
        let (mut length, mut used) = (0, 0);
        for &b in rest {
            if length == count {
                break;
            }
            used += 1;
            if is_base64(b) {
                digits[length] = if b == b'-' {
                    b'+'
                } else if b == b'_' {
                    b'/'
                } else {
                    b
                };
                length += 1;
            }
        }
        // A digit that completes no byte is left out, after which neither decoder can fail.
        match self {
            Encoding::Base64 => _ = BASE64.decode_vec(&digits[..length - usize::from(length % 4 == 1)], out),
            Encoding::Hex => {
                let known = out.len();
                out.resize(known + length / 2, 0);
                _ = hex::decode_to_slice(&digits[..length & !1], &mut out[known..]);
            }
        }
        used
    }

    /// How many digits encode `bytes` bytes.
    fn digits_for(self, bytes: usize) -> usize {
        match self {
            Encoding::Base64 => (bytes * 4).div_ceil(3),
            Encoding::Hex => bytes * 2,
        }
    }
}

/// How many bytes at the front of `bytes` are text, allowing for a last character that is cut off.
fn text_length(bytes: &[u8]) -> usize {
    let valid = match std::str::from_utf8(bytes) {
        Err(error) if error.error_len().is_some() => error.valid_up_to(),
        _ => bytes.len(),
    };
    bytes[..valid].iter().position(|&b| is_control(b)).unwrap_or(valid)
}

fn is_control(b: u8) -> bool {
    b < 0x20 && !is_in(b, b"\t\n\r\x1B")
}

/// Decodes `run` for as long as it holds text. Work stops soon after the text does.
fn decode_text(text: &str, run: Range<usize>, encoding: Encoding) -> Option<Decoded> {
    let encoded = &text.as_bytes()[run.clone()];
    let mut bytes = Vec::new();
    let mut used = encoding.decode_some(encoded, encoding.digits_for(12), &mut bytes);
    // PowerShell encodes commands as UTF-16, where every second byte of Latin text is zero.
    let is_wide = bytes.len() == 12 && bytes.chunks(2).all(|pair| pair[0] >= b' ' && pair[1] == 0);
    if !is_wide && text_length(&bytes) < bytes.len().max(SHORTEST_TEXT) {
        return None;
    }
    let mut sound = 0;
    while used < encoded.len() {
        let chunk = &bytes[sound..];
        let noise = chunk.iter().filter(|&&b| is_control(b) && !(is_wide && b == 0)).count();
        if noise * 16 > chunk.len() {
            break;
        }
        sound = bytes.len();
        used += encoding.decode_some(&encoded[used..], 256, &mut bytes);
    }
    let mut end = run.start + used;
    if is_wide {
        bytes.retain(|&b| b != 0);
    } else if let Some(length) = noise_start(&bytes, sound) {
        bytes.truncate(length);
        let mut digits = encoded.iter().enumerate().filter(|(_, b)| is_base64(**b));
        end = digits.nth(encoding.digits_for(length)).map_or(end, |(offset, _)| run.start + offset);
    }
    Some(Decoded { span: run.start..end, text: String::from_utf8_lossy(&bytes).into_owned() })
}

/// Where noise takes over in `bytes[from..]`. A stray byte, as in Latin-1 text, is not noise.
fn noise_start(bytes: &[u8], from: usize) -> Option<usize> {
    let from = from + bytes[from..].iter().take(3).take_while(|&&b| b & 0xC0 == 0x80).count();
    let start = from + text_length(&bytes[from..]);
    let rest = &bytes[start..];
    let strays = rest.iter().filter(|&&b| is_control(b) || !b.is_ascii()).count();
    (strays * 4 > rest.len()).then_some(start)
}
