//! Reading a server's message, once, into a `Value`.

use std::sync::LazyLock;

use regex::bytes::{Captures, Regex};
use serde_json::Value;

use super::{LARGE, off_thread};

pub const TOO_LARGE: &str =
    "The server's answer is larger than 64 MB, the most that Assent accepts. Ask for less.";

/// A parsed value takes about 100 bytes however short its text, so 64 MB of `0,` would take gigabytes.
const MAX_VALUES: usize = 5_000_000;

/// Bytes that are not JSON that Assent can read.
pub struct Unreadable {
    pub reason: String,
    pub bytes: Vec<u8>,
}

/// Parses `bytes`, away from the runtime's thread if they are many.
pub async fn decode(bytes: Vec<u8>) -> Result<Value, Unreadable> {
    if bytes.len() < LARGE { parse(bytes) } else { off_thread(move || parse(bytes)).await }
}

fn parse(bytes: Vec<u8>) -> Result<Value, Unreadable> {
    if bytes.len() > 2 * MAX_VALUES && count_values(&bytes) > MAX_VALUES {
        let reason = "The server's answer holds more than 5 million values, the most that Assent accepts. Ask for less.";
        return Err(Unreadable { reason: reason.into(), bytes });
    }
    serde_json::from_slice(&bytes).or_else(|_| serde_json::from_slice(&well_formed(&bytes))).map_err(
        |error| {
            let reason = if error.to_string().starts_with("recursion limit") {
                "The server's answer is nested 128 or more levels deep, which Assent does not accept.".into()
            } else {
                format!("The server's answer is not valid JSON: {error}.")
            };
            Unreadable { reason, bytes }
        },
    )
}

/// About how many values `json` holds: each but the first follows a comma or an opening bracket.
fn count_values(mut json: &[u8]) -> usize {
    let mut count = 0;
    while let [byte, rest @ ..] = json {
        json = rest;
        count += usize::from(matches!(byte, b',' | b'[' | b'{'));
        let mut in_string = *byte == b'"';
        while in_string {
            let Some(at) = memchr::memchr2(b'"', b'\\', json) else { return count };
            in_string = json[at] == b'\\';
            json = json.get(at + 1 + usize::from(in_string)..).unwrap_or_default();
        }
    }
    count
}

/// `json` with U+FFFD for what is not Unicode. A JavaScript server that cuts a string in the middle
/// of an emoji writes half a surrogate pair, and the rest of its result is still wanted.
fn well_formed(json: &[u8]) -> Vec<u8> {
    // Escaped backslashes and whole pairs are matched too, so that the search steps over them.
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\\\\|\\u[dD][89abAB][[:xdigit:]]{2}\\u[dD][c-fC-F][[:xdigit:]]{2}|\\u[dD][89a-fA-F][[:xdigit:]]{2}")
            .expect("a valid pattern")
    });
    const LONE: &[u8] = br"\ufffd";
    let text = String::from_utf8_lossy(json);
    let replace = |found: &Captures| if found[0].len() == LONE.len() { LONE } else { &found[0] }.to_vec();
    ESCAPE.replace_all(text.trim_start_matches('\u{feff}').as_bytes(), replace).into_owned()
}

/// The id of the request that an unreadable response answers. SDKs write it first or last.
pub fn answered_id(bytes: &[u8]) -> Option<i64> {
    static PATTERNS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        let version = r#"(?:"jsonrpc"\s*:\s*"2\.0"\s*,?\s*)?"#;
        let id = r#""id"\s*:\s*"?(\d+)"?\s*,?\s*"#;
        let outcome = r#""(?:result|error)""#;
        [
            format!(r"(?-u)^\s*\{{\s*{version}{id}{version}{outcome}"),
            format!(r"(?s-u)^\s*\{{\s*{version}{outcome}.*{id}{version}\}}\s*$"),
        ]
        .map(|pattern| Regex::new(&pattern).expect("a valid pattern"))
    });
    let head = &bytes[..bytes.len().min(128)];
    let ends = [head, &bytes[head.len().max(bytes.len().saturating_sub(128))..]].concat();
    let found = PATTERNS.iter().find_map(|pattern| pattern.captures(&ends))?;
    str::from_utf8(&found[1]).ok()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn the_id_is_found_at_either_end_and_only_in_a_response() {
        let id = |text: &str| answered_id(text.as_bytes());
        assert_eq!(id(r#"{"jsonrpc": "2.0", "id": 7, "result": {"id": 9, "x": NaN}}"#), Some(7));
        assert_eq!(id(r#"{"result":{"id":9,"x":NaN},"jsonrpc":"2.0","id":71}"#), Some(71));
        assert_eq!(id(r#"{"error":[[[,"id":"7","jsonrpc":"2.0"}"#), Some(7));
        assert_eq!(id(r#"{"result":{"x":NaN,"id":9}}"#), None);
        assert_eq!(id(r#"{"jsonrpc":"2.0","id":7,"method":"ping","params":NaN}"#), None);
        assert_eq!(id(r#"sent {"id":7,"result":{}}"#), None);
    }

    #[test]
    fn too_many_values_are_refused_but_text_that_looks_like_them_is_not() {
        let zeros = "0,".repeat(MAX_VALUES + 1);
        let refused = parse(format!(r#"["\\",{zeros}0]"#).into_bytes()).err().unwrap();
        assert!(refused.reason.contains("5 million values"));
        assert!(parse(format!(r#"["\"{zeros}"]"#).into_bytes()).is_ok());
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_utf16_string_is_read_as_its_lossy_form(
            units in prop::collection::vec(prop::sample::select(vec![0x5c_u16, 0x75, 0xd83d, 0xde00, 0xe9]), 0..12),
        ) {
            let escape = |unit: &u16| match unit {
                0x5c => r"\\".to_owned(),
                0x75 => "u".to_owned(),
                _ => format!(r"\u{unit:04x}"),
            };
            let json = format!("\"{}d83d\"", units.iter().map(escape).collect::<String>());
            prop_assert_eq!(parse(json.into_bytes()).ok(), Some((String::from_utf16_lossy(&units) + "d83d").into()));
        }
    }
}
