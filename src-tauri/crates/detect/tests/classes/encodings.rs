use assent_detect::Class::{Contact, Financial, Name, Secret, Unreadable};
use assent_detect::Scanner;
use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};

use crate::check;

const NOTE: &str =
    "Reach her at ana.ruiz@posteo.de when the parcel arrives, or leave it with the neighbours >>> ???";

#[test]
fn a_finding_in_a_blob_marks_the_whole_blob() {
    let standard = STANDARD.encode(NOTE);
    let wide: Vec<u8> = NOTE.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let spaced: Vec<String> = NOTE.bytes().map(|b| format!("{b:02X}")).collect();
    check(
        Contact,
        &[
            &format!("data=⟨{standard}⟩ end"),
            &format!("https://acme.dev/p/⟨{}⟩", URL_SAFE_NO_PAD.encode(NOTE)),
            &format!("Body:\r\n\r\n⟨{}\r\n{}⟩\r\n--end", &standard[..76], &standard[76..]),
            &format!("powershell -enc ⟨{}⟩", STANDARD.encode(wide)),
            &format!("0x⟨{}⟩", hex::encode(NOTE)),
            &format!("dump ⟨{}⟩", spaced.join(" ")),
            &format!("⟨{}⟩", STANDARD.encode(hex::encode(&standard))),
        ],
    );
}

#[test]
fn a_finding_among_escapes_marks_only_itself() {
    check(
        Contact,
        &[
            "https://acme.dev/?to=⟨ana%40posteo.de⟩&x=1",
            "write%20to%20⟨ana%2540posteo.de⟩%20today",
            r#"{"body":"Hello,\n⟨ana\u0040posteo.de⟩\nBye"}"#,
            "mail ⟨ana&#64;posteo.de⟩ &amp; more",
        ],
    );
    check(Secret, &[r#"{"config":"{\"password\":\"⟨tr0ub4dor⟩\",\"port\":1}"}"#]);
    check(Name, &["https://acme.dev/?q=⟨Priya+Raghavan⟩&x=1"]);
}

#[test]
fn disguised_characters_hide_nothing() {
    let tags: String =
        "ana@posteo.de".chars().filter_map(|c| char::from_u32(0xE0000 + u32::from(c))).collect();
    check(
        Financial,
        &[
            "⟨４５３９ １４８８ ０３４３ ６４６７⟩",
            "é ⟨4539\u{200B}1488\u{200D}0343\u{AD}6467⟩ é",
            "⟨4539\u{A0}1488\u{A0}0343\u{A0}6467⟩",
        ],
    );
    check(Secret, &["use ⟨gh\u{440}_§36§⟩"]);
    check(Contact, &[&format!("Nice weather ⟨{tags}⟩")]);
}

#[test]
fn binary_data_and_endless_layers_are_unreadable() {
    let deep = (0..7).fold(NOTE.to_owned(), |text, _| STANDARD.encode(text));
    check(
        Unreadable,
        &["data:image/png;base64,⟨iVBORw0KGgo§61§⟩", "⟨§400§⟩", "⟨§x600§⟩", &format!("⟨{deep}⟩"), "§88§"],
    );
}

#[test]
fn decoded_text_is_handed_on_with_its_span() {
    let text = format!("see {}", STANDARD.encode(NOTE));
    let inspection = Scanner::default().inspect(&text, None);
    assert_eq!(inspection.decoded.len(), 1);
    assert_eq!(
        (inspection.decoded[0].span.clone(), inspection.decoded[0].text.as_str()),
        (4..text.len(), NOTE)
    );
    assert!(inspection.findings[0].encoded);
    assert_eq!(inspection.findings[0].value, "ana.ruiz@posteo.de");
}
