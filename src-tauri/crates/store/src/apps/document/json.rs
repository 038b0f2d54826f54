//! JSON with comments.

use serde_json::Value;

use super::Edit;
use crate::{SyntaxError, syntax};

pub(super) fn parse(text: &str) -> Result<Value, SyntaxError> {
    Ok(syntax::parse(text)?.map(Value::from).unwrap_or_default())
}

pub(super) fn edit(text: &str, edits: &[Edit]) -> Option<String> {
    let root = syntax::parse_to_edit(text).ok()?;
    for Edit { keys, value } in edits {
        let (name, parents) = keys.split_last()?;
        let parent =
            parents.iter().fold(root.object_value_or_set(), |object, key| object.object_value_or_set(key));
        match (value.as_ref().map(syntax::input), parent.get(name)) {
            (Some(value), Some(property)) => property.set_value(value),
            (Some(value), None) => drop(parent.append(name, value)),
            // A name may stand twice, and removing one would bring the other into force.
            (None, _) => std::iter::from_fn(|| parent.get(name)).for_each(|property| property.remove()),
        }
    }
    Some(root.to_string())
}
