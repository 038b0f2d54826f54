//! Visits every piece of text in a JSON value.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ts_rs::TS;

use crate::detectors;

/// Where a piece of text lies in a JSON value.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
pub struct Place {
    /// An RFC 6901 pointer to the value.
    pub pointer: String,
    /// Whether the text is that value's key rather than the value.
    pub key: bool,
}

enum Step<'a> {
    Key(&'a str),
    Index(usize),
}

/// A string, a key or a number.
pub struct Leaf<'a, 'p> {
    /// The string or key, or the number's digits.
    pub text: &'a str,
    /// The key that names a string or number: the nearest above it, through any arrays. A key has none.
    pub field: Option<&'a str>,
    path: &'p [Step<'a>],
    key: bool,
}

impl Leaf<'_, '_> {
    /// Whether this is a key, not a value.
    pub fn is_key(&self) -> bool {
        self.key
    }

    /// Where the leaf lies. This allocates, so ask only for leaves that matter.
    pub fn place(&self) -> Place {
        let pointer = self.path.iter().map(|step| match step {
            Step::Key(key) => format!("/{}", key.replace('~', "~0").replace('/', "~1")),
            Step::Index(index) => format!("/{index}"),
        });
        Place { pointer: pointer.collect(), key: self.key }
    }
}

/// Calls `visit` for every string, key and number of `value`, in document order.
pub fn walk<'a>(value: &'a Value, mut visit: impl FnMut(Leaf<'a, '_>)) {
    descend(value, None, &mut Vec::new(), &mut visit);
}

/// A bare "value" or "number" says nothing, so it takes a label from its object's `name` or `key`, or
/// from the key above. Only a label of something sensitive is taken: no name can make a value harmless.
fn field_of<'a>(key: &'a str, members: &'a Map<String, Value>, above: Option<&'a str>) -> &'a str {
    if !matches!(key, "value" | "number") {
        return key;
    }
    let names = ["name", "key"].into_iter().filter_map(|name| members.get(name)?.as_str());
    names.chain(above).find(|name| detectors::is_sensitive_key(name)).unwrap_or(key)
}

fn descend<'a>(
    value: &'a Value,
    field: Option<&'a str>,
    path: &mut Vec<Step<'a>>,
    visit: &mut impl FnMut(Leaf<'a, '_>),
) {
    match value {
        Value::Null | Value::Bool(_) => {}
        Value::String(text) => visit(Leaf { text, field, path, key: false }),
        Value::Number(number) => visit(Leaf { text: number.as_str(), field, path, key: false }),
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                path.push(Step::Index(index));
                descend(item, field, path, visit);
                path.pop();
            }
        }
        Value::Object(members) => {
            for (key, member) in members {
                path.push(Step::Key(key));
                visit(Leaf { text: key, field: None, path, key: true });
                descend(member, Some(field_of(key, members, field)), path, visit);
                path.pop();
            }
        }
    }
}
