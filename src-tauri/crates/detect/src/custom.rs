//! What the user taught the scanner: their own classes, and the secrets that Assent holds.

use aho_corasick::{AhoCorasick, MatchKind};
use regex::{Regex, RegexBuilder};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Class, Finding};

/// A shorter secret would turn up in ordinary text by chance.
const SHORTEST_HELD_SECRET: usize = 4;
/// From this length on, a held secret counts even in the middle of a longer word.
const UNMISTAKABLE_LENGTH: usize = 8;

/// A class that the user defined.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct CustomClass {
    /// What pop-ups, grants and policies call it.
    pub name: String,
    /// Words or phrases, matched whole, in any case and with any spacing.
    #[serde(default)]
    pub terms: Vec<String>,
    /// Regular expressions, in the syntax of the `regex` crate.
    #[serde(default)]
    pub patterns: Vec<String>,
}

/// Why a scanner could not be made.
#[derive(Debug, thiserror::Error)]
pub enum ScannerError {
    /// A custom class has a blank or built-in name.
    #[error("“{0}” cannot name a class of your own: it is blank or built in. Choose another name.")]
    Name(String),
    /// A pattern does not compile, or the terms are too many.
    #[error("A term or pattern of the class “{class}” cannot be used: {reason}")]
    Pattern {
        /// The class's name.
        class: String,
        /// What is wrong.
        reason: String,
    },
    /// The held secrets exceed what one matcher can hold.
    #[error("The stored secrets are too large to search for. Remove the largest from its server.")]
    HeldSecrets,
}

/// The compiled custom classes and held secrets.
#[derive(Clone, Default)]
pub(crate) struct Taught {
    held: Option<AhoCorasick>,
    rules: Vec<Rule>,
}

#[derive(Clone)]
struct Rule {
    class: Class,
    regex: Regex,
    is_terms: bool,
}

impl Taught {
    pub fn new(custom: &[CustomClass], held_secrets: &[String]) -> Result<Self, ScannerError> {
        let held: Vec<&str> = held_secrets
            .iter()
            .map(|secret| secret.trim())
            .filter(|s| s.len() >= SHORTEST_HELD_SECRET)
            .collect();
        let held = (!held.is_empty())
            .then(|| AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(held))
            .transpose()
            .map_err(|_| ScannerError::HeldSecrets)?;
        let mut rules = Vec::new();
        for definition in custom {
            rules.extend(compile(definition)?);
        }
        Ok(Taught { held, rules })
    }

    pub fn find(&self, text: &str, findings: &mut Vec<Finding>) {
        for found in self.held.iter().flat_map(|held| held.find_iter(text)) {
            let span = found.range();
            let in_word = text[..span.start].ends_with(char::is_alphanumeric)
                || text[span.end..].starts_with(char::is_alphanumeric);
            if span.len() >= UNMISTAKABLE_LENGTH || !in_word {
                let value = text[span.clone()].to_owned();
                findings.push(Finding {
                    class: Class::Secret,
                    kind: "stored secret",
                    span,
                    value,
                    encoded: false,
                });
            }
        }
        for rule in &self.rules {
            for found in rule.regex.find_iter(text).filter(|found| !found.is_empty()) {
                let (kind, value) = if rule.is_terms {
                    (
                        "listed term",
                        found.as_str().split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase(),
                    )
                } else {
                    ("listed pattern", found.as_str().to_owned())
                };
                findings.push(Finding {
                    class: rule.class.clone(),
                    kind,
                    span: found.range(),
                    value,
                    encoded: false,
                });
            }
        }
    }
}

fn compile(definition: &CustomClass) -> Result<Vec<Rule>, ScannerError> {
    let Ok(class @ Class::Custom(_)) = definition.name.parse() else {
        return Err(ScannerError::Name(definition.name.clone()));
    };
    let refuse = |reason: String| ScannerError::Pattern { class: definition.name.clone(), reason };
    let mut rules = Vec::new();
    let mut terms: Vec<&str> =
        definition.terms.iter().map(|term| term.trim()).filter(|t| !t.is_empty()).collect();
    if !terms.is_empty() {
        // Longest first, so that "Project Heron" wins over "Project".
        terms.sort_by_key(|term| std::cmp::Reverse(term.len()));
        let pattern = terms.into_iter().map(term_pattern).collect::<Vec<_>>().join("|");
        let regex = RegexBuilder::new(&pattern).case_insensitive(true).size_limit(1 << 27).build();
        let regex = regex.map_err(|_| refuse("there are too many terms. Use fewer.".to_owned()))?;
        rules.push(Rule { class: class.clone(), regex, is_terms: true });
    }
    for pattern in definition.patterns.iter().filter(|pattern| !pattern.trim().is_empty()) {
        let regex = RegexBuilder::new(pattern).multi_line(true).crlf(true).build();
        let regex = regex.map_err(|error| refuse(error.to_string()))?;
        rules.push(Rule { class: class.clone(), regex, is_terms: false });
    }
    Ok(rules)
}

/// Only an ASCII edge asks for a word boundary: some scripts have none, and a Unicode one is slow.
fn term_pattern(term: &str) -> String {
    let boundary = |is_word: bool| if is_word { r"(?-u:\b)" } else { "" };
    let words = term.split_whitespace().map(regex::escape).collect::<Vec<_>>().join(r"\s+");
    let start = boundary(term.starts_with(|c: char| c.is_ascii_alphanumeric()));
    let end = boundary(term.ends_with(|c: char| c.is_ascii_alphanumeric()));
    format!("{start}{words}{end}")
}
