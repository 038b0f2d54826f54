//! One entry as it stands in `servers.json`: flat, like the lists of other apps, with defaults left out.

use std::collections::BTreeMap;

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::check::is_id;
use super::{Entry, Local, Remote, Transport};
use crate::syntax::{self, SyntaxError};

const COMMON_FIELDS: [&str; 5] = ["id", "name", "enabled", "timeoutS", "perApp"];
const LOCAL_FIELDS: [&str; 4] = ["command", "args", "cwd", "env"];
const REMOTE_FIELDS: [&str; 3] = ["url", "headers", "oauth"];

/// The fields of an entry, with its secrets masked.
pub(super) fn write(entry: &Entry) -> Map<String, Value> {
    let mut fields = vec![("id", json!(entry.id)), ("name", json!(entry.name))];
    match entry.transport.masked() {
        Transport::Local(Local { command, args, cwd, env }) => {
            fields.extend(LOCAL_FIELDS.into_iter().zip([
                json!(command),
                json!(args),
                json!(cwd),
                json!(env),
            ]));
        }
        Transport::Remote(Remote { url, headers, oauth }) => {
            fields.extend(REMOTE_FIELDS.into_iter().zip([json!(url), json!(headers), json!(oauth)]));
        }
    }
    fields.push(("enabled", json!((!entry.enabled).then_some(false))));
    fields.push(("timeoutS", json!(entry.timeout_s)));
    fields.push(("perApp", json!(entry.per_app.then_some(true))));
    fields.retain(|(_, value)| ![Value::Null, json!([]), json!({})].contains(value));
    fields.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
}

/// Reads an entry of the file `text`. Its id is empty if it has none yet.
pub(super) fn read(text: &str, object: &ast::Object<'_>) -> Result<Entry, SyntaxError> {
    let fields = Fields { text, object };
    let (transport, own_fields) = match (fields.get("command", "text")?, fields.get("url", "text")?) {
        (Some(command), None) => {
            let (args, cwd, env) = (fields.list("args")?, fields.get("cwd", "text")?, fields.map("env")?);
            (Transport::Local(Local { command, args, cwd, env }), LOCAL_FIELDS.as_slice())
        }
        (None, Some(url)) => {
            let oauth =
                fields.get("oauth", "an object with clientId, clientSecret, scopes or metadataUrl")?;
            (
                Transport::Remote(Remote { url, headers: fields.map("headers")?, oauth }),
                REMOTE_FIELDS.as_slice(),
            )
        }
        _ => return Err(fields.error("", "A server needs either “command” or “url”".into())),
    };
    let known = [&COMMON_FIELDS, own_fields].concat();
    for (position, property) in object.properties.iter().enumerate() {
        let name = property.name.as_str();
        let problem = if !known.contains(&name) {
            format!("This field is not one of {}", known.join(", "))
        } else if object.properties[..position].iter().any(|earlier| earlier.name.as_str() == name) {
            format!("“{name}” is given twice")
        } else {
            continue;
        };
        return Err(SyntaxError::at(text, property.start(), problem));
    }
    let id: String = fields.get("id", "text")?.unwrap_or_default();
    if !id.is_empty() && !is_id(&id) {
        return Err(fields.error("id", "“id” is not one of Assent's. Remove it to get a new one".into()));
    }
    Ok(Entry {
        id,
        name: fields
            .get("name", "text")?
            .ok_or_else(|| fields.error("", "A server needs a “name”".into()))?,
        enabled: fields.get("enabled", "true or false")?.unwrap_or(true),
        timeout_s: fields.get("timeoutS", "a whole number of seconds")?,
        per_app: fields.get("perApp", "true or false")?.unwrap_or(false),
        transport,
    })
}

struct Fields<'a> {
    text: &'a str,
    object: &'a ast::Object<'a>,
}

impl Fields<'_> {
    fn error(&self, name: &str, problem: String) -> SyntaxError {
        let range = self.object.get(name).map_or(self.object.range, Ranged::range);
        SyntaxError::at(self.text, range.start, problem)
    }

    fn convert<T>(
        &self,
        name: &str,
        kind: &str,
        convert: impl FnOnce(Value) -> Option<T>,
    ) -> Result<Option<T>, SyntaxError> {
        let value = self.object.get(name).map(|property| Value::from(property.value.clone()));
        let value = value.filter(|value| !value.is_null());
        value
            .map(|value| convert(value).ok_or_else(|| self.error(name, format!("“{name}” must be {kind}"))))
            .transpose()
    }

    fn get<T: DeserializeOwned>(&self, name: &str, kind: &str) -> Result<Option<T>, SyntaxError> {
        self.convert(name, kind, |value| serde_json::from_value(value).ok())
    }

    fn list(&self, name: &str) -> Result<Vec<String>, SyntaxError> {
        let convert = |value: Value| value.as_array()?.iter().map(syntax::scalar).collect();
        Ok(self.convert(name, "a list of texts", convert)?.unwrap_or_default())
    }

    fn map(&self, name: &str) -> Result<BTreeMap<String, String>, SyntaxError> {
        let pair = |(name, value): (&String, &Value)| Some((name.clone(), syntax::scalar(value)?));
        let convert = |value: Value| value.as_object()?.iter().map(pair).collect();
        Ok(self.convert(name, "an object of names and texts", convert)?.unwrap_or_default())
    }
}
