//! JSON, TOML and YAML as one kind of tree, which can be edited without disturbing the rest of its text.

mod json;
mod toml;
mod yaml;

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Map, Value};

use crate::SyntaxError;
use crate::syntax::pattern;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Format {
    Json,
    Toml,
    Yaml,
}

/// Sets the value at a path of keys, making the objects on the way, or removes it.
pub(super) struct Edit {
    pub keys: Vec<String>,
    pub value: Option<Value>,
}

impl Format {
    /// By the file's extension, or else by how the text starts.
    pub fn of(path: Option<&Path>, text: &str) -> Self {
        static TOML: LazyLock<Regex> =
            LazyLock::new(|| pattern(r#"^(?:\[+ *[A-Za-z_]|[A-Za-z0-9_."-]+ *=)"#));
        let extension = path.and_then(Path::extension).map(|extension| extension.to_ascii_lowercase());
        let first = text
            .lines()
            .map(str::trim)
            .find(|line| !line.is_empty() && !line.starts_with('#'))
            .unwrap_or("{");
        match extension.as_ref().and_then(|extension| extension.to_str()) {
            Some("json" | "jsonc" | "json5") => Self::Json,
            Some("toml") => Self::Toml,
            Some("yaml" | "yml") => Self::Yaml,
            _ if TOML.is_match(first) => Self::Toml,
            _ if first.starts_with(['{', '[', '"', '/', ',', '“']) => Self::Json,
            _ => Self::Yaml,
        }
    }

    /// A text with no value in it gives null.
    pub fn parse(self, text: &str) -> Result<Value, SyntaxError> {
        match self {
            Self::Json => json::parse(text),
            Self::Toml => toml::parse(text),
            Self::Yaml => yaml::parse(text),
        }
    }

    /// The text after `edits`. The result is read again, and given only if it differs by exactly those.
    pub fn edit(self, text: &str, edits: &[Edit]) -> Option<String> {
        let mut expected = self.parse(text).ok()?;
        for edit in edits {
            apply(&mut expected, edit)?;
        }
        let is_crlf = text.contains("\r\n") && text.matches("\r\n").count() == text.matches('\n').count();
        let plain = if is_crlf { text.replace("\r\n", "\n") } else { text.into() };
        let edited = match self {
            Self::Json => json::edit(&plain, edits),
            Self::Toml => toml::edit(&plain, edits),
            Self::Yaml => yaml::edit(&plain, edits),
        }?;
        let edited = if is_crlf { edited.replace('\n', "\r\n") } else { edited };
        (without_empties(self.parse(&edited).ok()?) == without_empties(expected)).then_some(edited)
    }
}

/// Also reads what people copy: a few entries without the braces around them, or a manual's fenced block. Lines
/// keep their numbers.
pub(super) fn parse_excerpt(text: &str, path: Option<&Path>) -> Result<(Format, Value), SyntaxError> {
    static FENCE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^```[A-Za-z0-9]*[ \r]*$"));
    static MEMBER: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"^((?:[ \t\r\n]|//.*|/\*(?s:.*?)\*/)*),?([ \t\r\n]*"[^"]*" *:)"#));
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let text = FENCE.replace_all(&text, "");
    let format = Format::of(path, &text);
    let value = if format == Format::Json && MEMBER.is_match(&text) {
        let closed = format!("{}\n}}", MEMBER.replace(&text, "$1{$2"));
        let last_line = text.trim_end().lines().count();
        format.parse(&closed).map_err(|error| SyntaxError { line: error.line.min(last_line), ..error })?
    } else {
        format.parse(&text)?
    };
    Ok((format, value))
}

pub(super) fn get<'a>(root: &'a Value, keys: &[impl AsRef<str>]) -> Option<&'a Value> {
    keys.iter().try_fold(root, |value, key| value.get(key.as_ref()))
}

/// None if something other than an object is in the way.
fn apply(root: &mut Value, edit: &Edit) -> Option<()> {
    fn object(value: &mut Value) -> Option<&mut Map<String, Value>> {
        if value.is_null() {
            *value = Value::Object(Map::new());
        }
        value.as_object_mut()
    }
    let (name, parents) = edit.keys.split_last()?;
    let parent =
        parents.iter().try_fold(object(root)?, |map, key| object(map.entry(key).or_insert(Value::Null)))?;
    match &edit.value {
        Some(value) => parent.insert(name.clone(), value.clone()),
        None => parent.remove(name),
    };
    Some(())
}

/// An emptied list may be printed as `{}`, as null or not at all.
fn without_empties(value: Value) -> Value {
    let Value::Object(map) = value else { return value };
    let kept: Map<_, _> = map
        .into_iter()
        .map(|(key, value)| (key, without_empties(value)))
        .filter(|(_, value)| !value.is_null())
        .collect();
    if kept.is_empty() { Value::Null } else { Value::Object(kept) }
}
