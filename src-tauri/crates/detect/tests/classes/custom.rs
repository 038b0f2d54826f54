use assent_detect::{Class, CustomClass, Scanner, json, plural};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::mismatch;

fn class(name: &str, terms: &[&str], patterns: &[&str]) -> CustomClass {
    let owned = |items: &[&str]| items.iter().map(|item| (*item).to_owned()).collect();
    CustomClass { name: name.to_owned(), terms: owned(terms), patterns: owned(patterns) }
}

#[test]
fn custom_terms_match_whole_in_any_case_and_spacing() {
    let scanner =
        Scanner::new(&[class("projects", &["Project Heron", "Möwe"], &[r"ACME-\d{4}"])], &[]).unwrap();
    let case = "⟨project\n  HERON⟩, Project Herons, ⟨MÖWE⟩, ⟨ACME-4821⟩ and ⟨Project%20Heron⟩";
    assert_eq!(mismatch(&scanner, &"projects".parse().unwrap(), None, case), None);
}

#[test]
fn a_bad_custom_class_is_refused_by_name() {
    let error = |definition| Scanner::new(&[definition], &[]).err().unwrap().to_string();
    assert!(error(class("tickets", &[], &["("])).contains("“tickets”"));
    assert!(error(class("secret", &["x"], &[])).contains("built in"));
}

#[test]
fn a_held_secret_is_found_whatever_it_looks_like() {
    let scanner = Scanner::new(&[], &["plain words".to_owned(), "otter".to_owned()]).unwrap();
    let case = format!(
        "x⟨plain words⟩x, ⟨plain%20words⟩, ⟨{}⟩, an ⟨otter⟩, a potter",
        STANDARD.encode("use plain words")
    );
    assert_eq!(mismatch(&scanner, &Class::Secret, None, &case), None);
}

#[test]
fn debug_output_holds_no_value() {
    let inspection = Scanner::default().inspect("password=tr0ub4dor ana%40posteo.de", None);
    let shown = format!("{inspection:?}");
    assert!(inspection.findings.len() == 2 && !shown.contains("tr0ub4dor") && !shown.contains("posteo"));
}

#[test]
fn kinds_are_counted_in_words() {
    let counted = [
        ("IBAN", 1),
        ("US taxpayer number", 1),
        ("e-mail address", 2),
        ("API key", 2),
        ("pair of coordinates", 3),
    ];
    let words =
        ["an IBAN", "a US taxpayer number", "2 e-mail addresses", "2 API keys", "3 pairs of coordinates"];
    assert_eq!(counted.map(|(kind, count)| plural(kind, count)), words);
}

#[test]
fn a_bare_value_takes_the_name_beside_or_above_it() {
    let value = serde_json::json!({ "env": [{ "name": "DB_PASSWORD", "value": "x" }], "passport": { "number": "y" } });
    let mut fields = Vec::new();
    json::walk(&value, |leaf| fields.extend(leaf.field));
    assert_eq!(fields, ["name", "DB_PASSWORD", "passport"]);
}

#[test]
fn a_walk_visits_keys_strings_and_numbers_with_their_places() {
    let value = serde_json::json!({ "a/b": [1.50, { "c": "x" }], "d": null });
    let mut leaves = Vec::new();
    json::walk(&value, |leaf| {
        leaves.push(format!("{} {:?} {}", leaf.text, leaf.field, leaf.place().pointer))
    });
    let wanted = [
        "a/b None /a~1b",
        "1.5 Some(\"a/b\") /a~1b/0",
        "c None /a~1b/1/c",
        "x Some(\"c\") /a~1b/1/c",
        "d None /d",
    ];
    assert_eq!(leaves, wanted);
}
