//! The decoders, the detectors and the search for destinations. The first line is the text's JSON key.

#![no_main]

use std::sync::LazyLock;

use assent_detect::destination::{Addressing, Hints, links};
use assent_detect::{Class, Scanner};
use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

static SCANNER: LazyLock<Scanner> = LazyLock::new(Scanner::default);
static TOKEN: LazyLock<String> = LazyLock::new(|| ["ghp", "Zk3vQ8rT1mXw5LbN7cYd2HsJ9fGp4AeU6oRi"].join("_"));

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let input = String::from_utf8_lossy(data);
    let (field, text) = input.split_once('\n').unwrap_or(("", &input));
    let token = (0..data.len() % 3).fold(TOKEN.clone(), |token, _| STANDARD.encode(token));
    // One run in four ends in a token, so that the others can end anywhere.
    let token_at = (data.len() % 4 == 0).then_some(text.len() + 3);
    let whole = if token_at.is_some() { format!("{text}\n.\n{token}") } else { text.into() };

    let found = SCANNER.inspect(&whole, Some(field).filter(|field| !field.is_empty()));
    assert!(found.findings.is_sorted_by_key(|finding| finding.span.start));
    for span in found.findings.iter().map(|f| &f.span).chain(found.decoded.iter().map(|d| &d.span)) {
        assert!(whole.get(span.clone()).is_some_and(|part| !part.is_empty()), "{span:?} cannot be marked");
    }
    if let Some(at) = token_at {
        let is_found = found.findings.iter().any(|f| f.class == Class::Secret && f.span.contains(&at));
        assert!(is_found, "the text hides a token that follows it");
    }

    for link in links(text) {
        assert!(text.get(link.span.clone()).is_some());
        link.host().iter().for_each(|host| drop((host.masked(), host.wider())));
    }
    let arguments = serde_json::from_str(text).unwrap_or_else(|_| json!({ field: text }));
    Addressing::of(&arguments, &Hints::new(&Value::Null, None), data.len() % 2 == 0);
});
