//! Changes the text of a request's leaves and keeps its JSON valid.

use serde_json::{Map, Value};

use crate::Request;

/// A string, key or number that may be replaced.
pub(crate) struct Slot<'a> {
    /// Its number, as [`crate::inspected::leaves`] counts.
    pub leaf: usize,
    pub text: &'a str,
    pub field: Option<&'a str>,
    pub is_number: bool,
}

/// Offers every leaf to `edit`, which returns its replacement, if any.
pub(crate) fn rewrite(request: &mut Request, mut edit: impl FnMut(Slot<'_>) -> Option<Value>) {
    let mut count = 0;
    let mut numbered = |text: &str, field: Option<&str>, is_number: bool| {
        count += 1;
        edit(Slot { leaf: count - 1, text, field, is_number })
    };
    for value in [&mut request.body].into_iter().chain(&mut request.input_responses) {
        descend(value, None, &mut numbered);
    }
}

fn descend(
    value: &mut Value,
    field: Option<&str>,
    edit: &mut impl FnMut(&str, Option<&str>, bool) -> Option<Value>,
) {
    let replacement = match value {
        Value::Null | Value::Bool(_) => None,
        Value::String(text) => edit(text, field, false),
        Value::Number(number) => edit(number.as_str(), field, true),
        Value::Array(items) => {
            items.iter_mut().for_each(|item| descend(item, field, edit));
            None
        }
        Value::Object(members) => {
            let mut rebuilt = Map::with_capacity(members.len());
            for (index, (key, mut member)) in std::mem::take(members).into_iter().enumerate() {
                let renamed = edit(&key, None, false);
                descend(&mut member, Some(&key), edit);
                let mut key = renamed.as_ref().and_then(Value::as_str).map_or(key, str::to_owned);
                // Two keys may have become the same, and neither member may be lost.
                while rebuilt.contains_key(&key) {
                    key = format!("{key} {}", index + 1);
                }
                rebuilt.insert(key, member);
            }
            Some(Value::Object(rebuilt))
        }
    };
    if let Some(replacement) = replacement {
        *value = replacement;
    }
}

/// Tells, for rising positions in a text, whether they lie inside double quotes.
pub(crate) struct Quoting<'a> {
    text: &'a [u8],
    at: usize,
    inside: bool,
    /// Whether the whole text is a JSON object or array.
    pub is_json: bool,
}

impl<'a> Quoting<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        let is_json = text.trim_start().starts_with(['{', '['])
            && serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok();
        Self { text: text.as_bytes(), at: 0, inside: false, is_json }
    }

    pub(crate) fn inside(&mut self, position: usize) -> bool {
        while self.at < position {
            match self.text[self.at] {
                b'\\' if self.inside => self.at += 1,
                b'"' => self.inside = !self.inside,
                b'\n' => self.inside = false,
                _ => {}
            }
            self.at += 1;
        }
        self.inside
    }
}
