//! Writing a request: its known fields, then Assent's own envelope.

use std::io::Write;
use std::sync::LazyLock;

use serde::Serialize;
use serde_json::{Value, json};

use super::LARGE;
use crate::client::Era;

/// The stateless revision that Assent speaks.
pub const MODERN_VERSION: &str = "2026-07-28";

pub fn client_info() -> Value {
    json!({ "name": "Assent", "version": env!("CARGO_PKG_VERSION") })
}

/// Sampling and roots are deprecated, and so not declared.
pub fn capabilities(era: Era) -> Value {
    let elicitation = json!({ "form": {}, "url": {} });
    match era {
        Era::Legacy => json!({ "elicitation": elicitation }),
        Era::Modern => {
            json!({ "elicitation": elicitation, "extensions": { rmcp::model::TASKS_EXTENSION_ID: {} } })
        }
    }
}

/// The members of every modern request's `_meta`, written once.
static MODERN_META: LazyLock<String> = LazyLock::new(|| {
    let object = json!({
        "io.modelcontextprotocol/protocolVersion": MODERN_VERSION,
        "io.modelcontextprotocol/clientInfo": client_info(),
        "io.modelcontextprotocol/clientCapabilities": capabilities(Era::Modern),
    })
    .to_string();
    object[1..object.len() - 1].to_owned()
});

/// A request written up to its envelope. Parameters are serialised straight from where they lie,
/// so a large one is never cloned, and only the few bytes that hold the id wait for rmcp to pick it.
pub struct Draft {
    pub method: &'static str,
    bytes: Vec<u8>,
}

impl Draft {
    pub fn new(method: &'static str) -> Self {
        let mut bytes = Vec::with_capacity(1024);
        for part in [r#"{"jsonrpc":"2.0","method":""#, method, r#"","params":{"#] {
            bytes.extend_from_slice(part.as_bytes());
        }
        Self { method, bytes }
    }

    /// Adds a parameter.
    pub fn with(mut self, key: &'static str, value: &(impl Serialize + ?Sized)) -> Self {
        for part in ["\"", key, "\":"] {
            self.bytes.extend_from_slice(part.as_bytes());
        }
        serde_json::to_writer(&mut self.bytes, value).expect("JSON values serialise into memory");
        self.bytes.push(b',');
        self
    }

    /// Adds a parameter if there is one.
    pub fn with_some(self, key: &'static str, value: Option<&impl Serialize>) -> Self {
        match value {
            Some(value) => self.with(key, value),
            None => self,
        }
    }

    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    /// The whole message. Its progress token, if it has one, is its id.
    pub fn finish(self, id: i64, era: Era, progress: bool) -> Vec<u8> {
        let mut bytes = self.bytes;
        let meta = MODERN_META.as_str();
        match (era, progress) {
            (Era::Modern, true) => write!(bytes, r#""_meta":{{{meta},"progressToken":{id}}}"#),
            (Era::Modern, false) => write!(bytes, r#""_meta":{{{meta}}}"#),
            (Era::Legacy, true) => write!(bytes, r#""_meta":{{"progressToken":{id}}}"#),
            (Era::Legacy, false) => {
                bytes.pop_if(|last| *last == b',');
                Ok(())
            }
        }
        .and_then(|()| write!(bytes, r#"}},"id":{id}}}"#))
        .expect("writing to memory cannot fail");
        bytes
    }
}

/// Whether serialising `value` would hold up the runtime.
pub fn is_large(value: &Value) -> bool {
    let mut budget = LARGE;
    weighs_more(value, &mut budget)
}

/// Takes about the size of `value` in JSON from `budget`, and stops as soon as that runs out.
pub fn weighs_more(value: &Value, budget: &mut usize) -> bool {
    fn exceeds(weight: usize, budget: &mut usize) -> bool {
        *budget = budget.saturating_sub(weight + 4);
        *budget == 0
    }
    match value {
        Value::String(text) => exceeds(text.len(), budget),
        Value::Number(number) => exceeds(number.as_str().len(), budget),
        Value::Array(items) => exceeds(0, budget) || items.iter().any(|item| weighs_more(item, budget)),
        Value::Object(members) => {
            exceeds(0, budget)
                || members.iter().any(|(key, item)| exceeds(key.len(), budget) || weighs_more(item, budget))
        }
        Value::Null | Value::Bool(_) => exceeds(0, budget),
    }
}
