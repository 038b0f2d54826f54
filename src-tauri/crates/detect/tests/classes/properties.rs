use assent_detect::{Class, Scanner};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::with_random_parts;

/// Pieces that start or steer a detector, for random texts to be made of.
const PIECES: &str = "password|token|key|login|mysql -p|curl -u |chpasswd|echo |ssn|card|phone|call|address|street|name|\
    first_name|patient|diagnosis|lat|gps|zip|PO Box|blood pressure|mnemonic|Basic |-----BEGIN |PRIVATE KEY-----|-----END|\
    Private-Lines|ghp_|sk-|eyJ|Maria|Dr|van|O'|J.|Street|rue|Hauptstraße|Apt|IL|asthma|mg|is|value|VALUES|DE89|AB|E11|4539|\
    536-90-4399|12|0|48.85837|62704|QUJDREVGR0hJSktM|6162636465666768|61 62 |0x|a@b.de|://|@tcp(|jdbc:oracle:|%|%4|%C3%A9|\
    \\|\\n|\\u00|\\ud83d|\\x|&#|&amp;|é|É|ß|°|’|“|”|„|«|密码|住所|：|，|а|Ж|ạ|４|\u{200B}|\u{301}|\u{A0}|😀|\u{E0041}|<![CDATA[|</";

fn tricky_text() -> impl Strategy<Value = String> {
    let pieces = prop::sample::select(PIECES.split('|').collect::<Vec<_>>()).prop_map(str::to_owned);
    let piece = prop_oneof![8 => pieces, 4 => Just(" ".to_owned()), 5 => "[\n\r\t!-/:-@\\[-`{-~]", 1 => "\\PC", 1 => "[a-zé密]{20,90}"];
    prop::collection::vec(piece, 0..40).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_gives_ordered_spans_on_character_boundaries(text in tricky_text(), field in prop::option::of(prop::sample::select(PIECES.split('|').collect::<Vec<_>>()))) {
        let inspection = Scanner::default().inspect(&text, field);
        prop_assert!(inspection.findings.is_sorted_by_key(|finding| finding.span.start));
        for span in inspection.findings.iter().map(|f| &f.span).chain(inspection.decoded.iter().map(|d| &d.span)) {
            prop_assert!(text.get(span.clone()).is_some_and(|part| !part.is_empty()), "{span:?}");
        }
    }

    #[test]
    fn no_surrounding_text_hides_a_token(before in tricky_text(), after in tricky_text(), layers in 0..3) {
        let token = with_random_parts("ghp_§36§");
        let hidden = (0..layers).fold(token.clone(), |text, _| STANDARD.encode(text));
        let text = format!("{before}\n.\n{hidden}\n.\n{after}");
        let place = before.len() + 3;
        let findings = Scanner::default().scan(&text, None);
        prop_assert!(findings.iter().any(|f| f.class == Class::Secret && f.span.contains(&place)));
    }

    #[test]
    fn a_held_secret_is_always_found(before in tricky_text(), secret in "[!-~]{8,24}", after in tricky_text()) {
        let scanner = Scanner::new(&[], std::slice::from_ref(&secret)).unwrap();
        let findings = scanner.scan(&format!("{before}{secret}{after}"), None);
        prop_assert!(findings.iter().any(|f| f.class == Class::Secret && f.span.contains(&before.len())));
    }
}

/// Quadratic work on any of these would take hours, so finishing at all is the check.
#[test]
fn long_runs_of_one_piece_are_scanned_to_their_end() {
    for piece in ["password=", "eyJ9-", "name,", "A1b/", "12 ", "Maria ", "%25", "a@", "QUJD", "ssn,a\n"] {
        let text = format!("{}\n.\nana.ruiz@posteo.de", piece.repeat(100_000 / piece.len()));
        assert_eq!(Scanner::default().scan(&text, None).pop().unwrap().class, Class::Contact, "{piece}");
    }
}
