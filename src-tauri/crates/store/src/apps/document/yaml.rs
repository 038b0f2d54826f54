//! YAML. One library reads it and another edits it, so each edit is checked by a second opinion.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use yaml_edit::{Mapping, YamlFile};

use super::Edit;
use crate::SyntaxError;

pub(super) fn parse(text: &str) -> Result<Value, SyntaxError> {
    /// The fields that are text however they look: as numbers, `1.10` and `007` would lose digits.
    #[derive(Deserialize)]
    struct Texts {
        args: Option<Vec<String>>,
        envs: Option<BTreeMap<String, Option<String>>>,
    }
    #[derive(Deserialize)]
    struct Goose {
        extensions: BTreeMap<String, Texts>,
    }
    let mut root: Value = deserialize(text)?;
    for (name, Texts { args, envs }) in
        deserialize::<Goose>(text).into_iter().flat_map(|goose| goose.extensions)
    {
        for (field, texts) in [("args", json!(args)), ("envs", json!(envs))] {
            if let Some(value) = root.get_mut("extensions").and_then(|all| all.get_mut(&name)?.get_mut(field))
            {
                *value = texts;
            }
        }
    }
    Ok(root)
}

fn deserialize<T: DeserializeOwned>(text: &str) -> Result<T, SyntaxError> {
    serde_saphyr::from_str_with_options(
        text,
        serde_saphyr::options! { strict_booleans: true, with_snippet: false },
    )
    .map_err(|error| {
        let line = error.location().map_or(1, |location| location.line() as usize);
        SyntaxError {
            line,
            problem:
                "This is not valid YAML. Check the indentation and the quotes, and that no key stands twice"
                    .into(),
        }
    })
}

pub(super) fn edit(text: &str, edits: &[Edit]) -> Option<String> {
    // Read again for each edit, as the library works out indentation from the text that it parsed.
    edits.iter().try_fold(text.to_owned(), |text, edit| edit_once(&text, edit))
}

fn edit_once(text: &str, Edit { keys, value }: &Edit) -> Option<String> {
    let file: YamlFile = text.parse().ok()?;
    let nest =
        |keys: &[String], value: &Value| keys.iter().rfold(value.clone(), |inner, key| json!({ key: inner }));
    let Some(mut parent) = file.document().and_then(|document| document.as_mapping()) else {
        let gap = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
        return Some(format!("{text}{gap}{}", block(&nest(keys, value.as_ref()?), 0)));
    };
    let (mut name, mut rest) = keys.split_first()?;
    while let Some((next, after)) = rest.split_first()
        && let Some(inner) = parent.get_mapping(name.as_str()).filter(|inner| !inner.is_empty())
    {
        (parent, name, rest) = (inner, next, after);
    }
    match value {
        Some(value) => parent.set(name.as_str(), mapping(&nest(rest, value), parent.is_flow_style())?),
        None => drop(parent.remove(name.as_str())),
    }
    Some(file.to_string())
}

fn mapping(value: &Value, is_flow: bool) -> Option<Mapping> {
    let text = if is_flow { value.to_string() } else { block(value, 0) };
    text.parse::<YamlFile>().ok()?.document()?.as_mapping()
}

/// Objects as blocks, and all else as JSON, which is YAML that needs no thought about quoting.
fn block(value: &Value, indent: usize) -> String {
    let line = |(key, value): (&String, &Value)| {
        let is_plain = key.starts_with(char::is_alphabetic)
            && key.chars().all(|c| c.is_alphanumeric() || "_-".contains(c));
        let key = if is_plain { key.clone() } else { json!(key).to_string() };
        match value.as_object().filter(|inner| !inner.is_empty()) {
            Some(_) => format!("{:indent$}{key}:\n{}", "", block(value, indent + 2)),
            None => format!("{:indent$}{key}: {value}\n", ""),
        }
    };
    value.as_object().into_iter().flatten().map(line).collect()
}
