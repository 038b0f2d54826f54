//! What the scanner finds, where, and what it leaves alone.

mod custom;
mod encodings;
mod harmless;
mod personal;
mod properties;
mod secrets;

use assent_detect::{Class, Scanner};

/// Checks that the findings of `class` in each case are exactly the parts between `⟨` and `⟩`.
#[track_caller]
fn check(class: Class, cases: &[&str]) {
    let failures: Vec<String> =
        cases.iter().filter_map(|case| mismatch(&Scanner::default(), &class, None, case)).collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

/// The same for the values of JSON fields.
#[track_caller]
fn check_fields(class: Class, cases: &[(&str, &str)]) {
    let scanner = Scanner::default();
    let failures: Vec<String> =
        cases.iter().filter_map(|(field, case)| mismatch(&scanner, &class, Some(field), case)).collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

fn mismatch(scanner: &Scanner, class: &Class, field: Option<&str>, case: &str) -> Option<String> {
    let wanted = with_random_parts(case);
    let mut marked = wanted.replace(['⟨', '⟩'], "");
    let findings = scanner.scan(&marked, field);
    for finding in findings.iter().rev().filter(|finding| finding.class == *class) {
        marked.insert(marked.ceil_char_boundary(finding.span.end), '⟩');
        marked.insert(finding.span.start, '⟨');
    }
    (marked != wanted).then(|| format!("wanted {wanted:?}\n   got {marked:?} {}", field.unwrap_or_default()))
}

/// Replaces `§40§` by 40 random letters and digits, and `§x32§` by 32 hex digits, so that no token is committed.
fn with_random_parts(case: &str) -> String {
    let mut state = 0x2545_F491_4F6C_DD1D_u64;
    let mut random = |alphabet: &[u8]| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        char::from(alphabet[(state >> 33) as usize % alphabet.len()])
    };
    let letters: Vec<u8> = (b'0'..=b'9').chain(b'a'..=b'z').chain(b'A'..=b'Z').collect();
    let mut fill = |(index, part): (usize, &str)| -> String {
        let alphabet = if part.starts_with('x') { &letters[..16] } else { &letters };
        match part.trim_start_matches('x').parse() {
            Ok(length) if index % 2 == 1 => (0..length).map(|_: usize| random(alphabet)).collect(),
            _ => part.to_owned(),
        }
    };
    case.split('§').enumerate().map(&mut fill).collect()
}
