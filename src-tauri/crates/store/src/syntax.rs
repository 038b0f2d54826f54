//! JSON as people write it, with comments and trailing commas, and errors that name their line.

use jsonc_parser::cst::{CstInputValue, CstRootNode};
use jsonc_parser::errors::ParseError;
use jsonc_parser::{CollectOptions, ParseOptions, ast};
use regex::Regex;
use serde_json::Value;

/// A place where a text cannot be understood. It never quotes the text, which may hold secrets.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {problem}")]
pub struct SyntaxError {
    /// Counted from one.
    pub line: usize,
    /// What is wrong there.
    pub problem: String,
}

impl SyntaxError {
    pub(crate) fn at(text: &str, offset: usize, problem: impl Into<String>) -> Self {
        Self { line: line_at(text, offset), problem: problem.into() }
    }
}

impl From<ParseError> for SyntaxError {
    fn from(error: ParseError) -> Self {
        Self { line: error.line_display(), problem: error.kind().to_string() }
    }
}

/// The line, counted from one, that the byte at `offset` is on.
pub(crate) fn line_at(text: &str, offset: usize) -> usize {
    text.bytes().take(offset).filter(|byte| *byte == b'\n').count() + 1
}

pub(crate) fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("built-in patterns are valid")
}

/// The value in `text` with the place of each part; none if there are only comments and space.
pub(crate) fn parse(text: &str) -> Result<Option<ast::Value<'_>>, SyntaxError> {
    Ok(jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &options())?.value)
}

/// A tree that can be changed and printed again with its comments and spacing.
pub(crate) fn parse_to_edit(text: &str) -> Result<CstRootNode, SyntaxError> {
    Ok(CstRootNode::parse(text, &options())?)
}

pub(crate) fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(value) => CstInputValue::Bool(*value),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(map) => {
            CstInputValue::Object(map.iter().map(|(key, value)| (key.clone(), input(value))).collect())
        }
    }
}

/// A string, number or boolean as the text that a program would be given.
pub(crate) fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

/// A missing comma may hide a missing bracket, and a loose escape turns `C:\users` into other text, so neither
/// is guessed at.
fn options() -> ParseOptions {
    ParseOptions {
        allow_missing_commas: false,
        allow_extended_string_escapes: false,
        ..ParseOptions::default()
    }
}
