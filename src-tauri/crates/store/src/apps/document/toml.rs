//! TOML.

use serde_json::Value;
use toml_edit::{DocumentMut, Item, Table, TableLike};

use super::Edit;
use crate::SyntaxError;

pub(super) fn parse(text: &str) -> Result<Value, SyntaxError> {
    toml::from_str(text).map_err(|error: toml::de::Error| {
        SyntaxError::at(text, error.span().map_or(0, |span| span.start), error.message().trim())
    })
}

pub(super) fn edit(text: &str, edits: &[Edit]) -> Option<String> {
    let mut document: DocumentMut = text.parse().ok()?;
    // The library takes the comments above a table to be part of it, but they may be about the whole file.
    let mut orphans = String::new();
    for Edit { keys, value } in edits {
        let (name, parents) = keys.split_last()?;
        let mut parent: &mut dyn TableLike = document.as_table_mut();
        for key in parents {
            let mut implicit = Table::new();
            implicit.set_implicit(true);
            parent = parent.entry(key).or_insert(Item::Table(implicit)).as_table_like_mut()?;
        }
        let old = match value {
            Some(value) => parent.insert(name, item(value)?),
            None => parent.remove(name),
        };
        let above = old.as_ref().and_then(|old| old.as_table()?.decor().prefix()?.as_str());
        orphans.extend(above.filter(|above| above.contains('#')));
    }
    let trailing = format!("{orphans}{}", document.trailing().as_str().unwrap_or_default());
    document.set_trailing(trailing);
    Some(document.to_string())
}

fn item(value: &Value) -> Option<Item> {
    let inline = inline(value)?;
    Some(
        inline
            .as_inline_table()
            .map_or_else(|| Item::Value(inline.clone()), |table| Item::Table(table.clone().into_table())),
    )
}

fn inline(value: &Value) -> Option<toml_edit::Value> {
    match value {
        Value::Null => None,
        Value::Bool(value) => Some((*value).into()),
        Value::Number(number) => number.to_string().parse().ok(),
        Value::String(text) => Some(text.into()),
        Value::Array(items) => items.iter().map(inline).collect(),
        Value::Object(map) => map.iter().map(|(key, value)| Some((key, inline(value)?))).collect(),
    }
}
