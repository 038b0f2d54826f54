//! How two transports differ, in a form that can be shown.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Transport;
use super::mask::Place;

/// One part of a server's configuration that changed. Secrets are masked, so when only a secret was replaced,
/// `before` and `after` are equal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[ts(rename = "ServerDifference")]
pub struct Difference {
    /// Such as "command", "arguments" or "header Authorization".
    pub field: String,
    /// None if it was added.
    pub before: Option<String>,
    /// None if it was removed.
    pub after: Option<String>,
}

impl Transport {
    /// What changes in going from this to `other`. It is empty exactly when their canonical forms are equal.
    pub fn differences(&self, other: &Self) -> Vec<Difference> {
        let (before, after) = (self.canonical(), other.canonical());
        let [old, new, old_shown, new_shown] =
            [before.clone(), after.clone(), before.masked(), after.masked()].map(fields);
        let find = |fields: &[(String, String)], field: &str| {
            fields.iter().find(|(name, _)| name == field).map(|(_, text)| text.clone())
        };
        let added = new.iter().filter(|(field, _)| find(&old, field).is_none());
        let changed = old.iter().chain(added).filter(|(field, _)| find(&old, field) != find(&new, field));
        let describe = |(field, _): &(String, String)| Difference {
            field: field.clone(),
            before: find(&old_shown, field),
            after: find(&new_shown, field),
        };
        changed.map(describe).collect()
    }
}

/// Arguments and scopes each make one field, so that adding one does not seem to change all after it.
fn fields(mut transport: Transport) -> Vec<(String, String)> {
    let mut fields: Vec<(String, String)> = Vec::new();
    for (place, text) in transport.values() {
        let field = match place {
            Place::Argument(_) => "arguments",
            Place::Scope => "OAuth scopes",
            _ => {
                fields.push((place.to_string(), text.clone()));
                continue;
            }
        };
        let is_plain = !text.is_empty() && !text.contains(|c: char| c.is_whitespace() || c == '\'');
        let word = if is_plain { text.clone() } else { format!("'{}'", text.replace('\'', r"'\''")) };
        match fields.last_mut().filter(|(last, _)| last == field) {
            Some((_, words)) => words.extend([" ", &word]),
            None => fields.push((field.into(), word)),
        }
    }
    fields
}
