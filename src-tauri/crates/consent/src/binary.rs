//! Images, sounds and files in MCP content, which cannot be read.

use std::collections::HashSet;

use assent_detect::{Class, Finding, Inspection};
use serde_json::{Map, Value, json};

use crate::stand_in;

/// The member that holds a content block's bytes.
fn field(block: &Map<String, Value>) -> Option<&'static str> {
    match block.get("type").and_then(Value::as_str) {
        Some("image" | "audio") => Some("data"),
        _ => block.contains_key("uri").then_some("blob"),
    }
}

/// Where the binary contents of `value` lie in memory, which tells them from equal text elsewhere.
pub(crate) fn contents(value: &Value) -> HashSet<*const u8> {
    fn collect(value: &Value, found: &mut HashSet<*const u8>) {
        match value {
            Value::Array(items) => items.iter().for_each(|item| collect(item, found)),
            Value::Object(block) => {
                let bytes = field(block).and_then(|field| block.get(field)?.as_str());
                found.extend(bytes.filter(|bytes| !bytes.is_empty()).map(str::as_ptr));
                block.values().for_each(|member| collect(member, found));
            }
            _ => {}
        }
    }
    let mut found = HashSet::new();
    collect(value, &mut found);
    found
}

/// Marks binary content as unreadable, unless it decoded to text. Whatever was found in it can only
/// be left out whole.
pub(crate) fn mark(text: &str, field: Option<&str>, inspection: &mut Inspection) {
    let span = 0..text.len();
    inspection.findings.retain(|finding| finding.class != Class::Unreadable);
    inspection.findings.iter_mut().for_each(|finding| finding.span = span.clone());
    if !inspection.decoded.iter().any(|decoded| decoded.span == span) {
        let kind = if field == Some("blob") { "binary file" } else { "media file" };
        inspection.findings.push(Finding {
            class: Class::Unreadable,
            kind,
            span,
            value: text.into(),
            encoded: true,
        });
    }
}

/// Turns each block whose bytes became a stand-in into text, so that the content stays valid.
pub(crate) fn mend(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(mend),
        Value::Object(block) => {
            let hidden = field(block).and_then(|field| Some((field, block.get(field)?.as_str()?)));
            match hidden.filter(|(_, text)| text.starts_with(stand_in::PREFIX)) {
                Some(("data", text)) => *value = json!({ "type": "text", "text": text }),
                Some((field, text)) => {
                    block.insert("text".into(), text.into());
                    block.insert("mimeType".into(), "text/plain".into());
                    block.shift_remove(field);
                }
                None => block.values_mut().for_each(mend),
            }
        }
        _ => {}
    }
}
