//! The scanner: runs every detector over a text and over what it decodes to.

use std::sync::LazyLock;

use base64::Engine;
use regex::Regex;

use crate::custom::Taught;
use crate::{Class, CustomClass, Decoded, Finding, Inspection, ScannerError};

type Check = fn(&str) -> Option<String>;

static RULES: LazyLock<Vec<(Class, &str, Regex, Check)>> = LazyLock::new(|| {
    let as_is: Check = |value| Some(value.to_owned());
    let rules: [(Class, &str, &str, Check); 7] = [
        (Class::Secret, "GitHub token", r"\b(gh[pousr]_[A-Za-z0-9]{36})\b", as_is),
        (Class::Secret, "AWS access key", r"\b(AKIA[A-Z2-7]{16})\b", as_is),
        (Class::Secret, "API key", r"\b(sk[-_][A-Za-z0-9_-]{24,})", as_is),
        (Class::Secret, "password", r"://[^\s:/@]*:([^\s@/]+)@", as_is),
        (Class::Contact, "e-mail address", r"(?:^|[^\w.+:-])([\w.+-]+@[\w-]+(?:\.[\w-]+)+)", |v| {
            Some(v.to_lowercase())
        }),
        (Class::Financial, "card number", r"\b([3-6](?:[ -]?\d){14,15})\b", card),
        (Class::Financial, "IBAN", r"\b([A-Z]{2}\d\d(?: ?[A-Z0-9]){11,30})\b", iban),
    ];
    let compile = |(class, kind, pattern, check)| Some((class, kind, ascii(pattern)?, check));
    rules.into_iter().filter_map(compile).collect()
});
static BASE64: LazyLock<Option<Regex>> = LazyLock::new(|| ascii("[A-Za-z0-9+/]{16,}={0,2}"));

fn ascii(pattern: &str) -> Option<Regex> {
    Regex::new(&pattern.replace(r"\b", r"(?-u:\b)")).ok()
}

fn card(text: &str) -> Option<String> {
    let digits: String = text.chars().filter(char::is_ascii_digit).collect();
    let doubled = digits.bytes().rev().enumerate().map(|(i, d)| u32::from(d - b'0') << (i % 2));
    (doubled.map(|v| v / 10 + v % 10).sum::<u32>() % 10 == 0).then_some(digits)
}

fn iban(text: &str) -> Option<String> {
    let compact = text.replace(' ', "");
    let values = compact.chars().skip(4).chain(compact.chars().take(4)).filter_map(|c| c.to_digit(36));
    (values.fold(0, |rest, v| (rest * if v > 9 { 100 } else { 10 } + v) % 97) == 1).then_some(compact)
}

/// Finds sensitive values in text. Cheap to make, and safe to share between threads.
#[derive(Clone, Default)]
pub struct Scanner {
    taught: Taught,
}

impl Scanner {
    /// A scanner that also knows the user's own classes and the secrets that Assent holds.
    pub fn new(custom: &[CustomClass], held_secrets: &[String]) -> Result<Self, ScannerError> {
        Ok(Scanner { taught: Taught::new(custom, held_secrets)? })
    }

    /// The findings in `text`. `field` is the JSON key that holds it, if any.
    pub fn scan(&self, text: &str, field: Option<&str>) -> Vec<Finding> {
        self.inspect(text, field).findings
    }

    /// The findings in `text`, with all that had to be decoded to see them.
    pub fn inspect(&self, text: &str, field: Option<&str>) -> Inspection {
        let mut inspection = Inspection { findings: self.plain(text), decoded: Vec::new() };
        if field.is_some_and(|field| field.to_lowercase().ends_with("password")) && !text.is_empty() {
            let (span, value) = (0..text.len(), text.to_owned());
            inspection.findings.push(Finding {
                class: Class::Secret,
                kind: "password",
                span,
                value,
                encoded: false,
            });
        }
        for run in BASE64.iter().flat_map(|regex| regex.find_iter(text)) {
            let bytes = base64::engine::general_purpose::STANDARD.decode(run.as_str());
            let Some(text) = bytes.ok().and_then(|bytes| String::from_utf8(bytes).ok()) else { continue };
            let inner = self.plain(&text).into_iter();
            inspection.findings.extend(inner.map(|f| Finding { span: run.range(), encoded: true, ..f }));
            inspection.decoded.push(Decoded { span: run.range(), text });
        }
        inspection.findings.sort_by_key(|finding| finding.span.start);
        inspection.findings.dedup_by(|a, b| a.class == b.class && a.value == b.value && a.span == b.span);
        inspection
    }

    fn plain(&self, text: &str) -> Vec<Finding> {
        let mut findings = Vec::new();
        self.taught.find(text, &mut findings);
        for (class, kind, regex, check) in RULES.iter() {
            for found in regex.captures_iter(text).filter_map(|captures| captures.get(1)) {
                if let Some(value) = check(found.as_str()) {
                    findings.push(Finding {
                        class: class.clone(),
                        kind,
                        span: found.range(),
                        value,
                        encoded: false,
                    });
                }
            }
        }
        findings
    }
}
