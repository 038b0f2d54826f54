//! The protocol's revisions, and how a result is fitted to the one an app speaks.

use std::sync::LazyLock;

use serde_json::{Map, Value, json};

use super::wire::{Fault, code};

/// Every revision that the gateway speaks, newest first. All but the first use a handshake.
pub const REVISIONS: [&str; 5] = ["2026-07-28", "2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];

/// The `_meta` key of a request's revision.
pub const VERSION_KEY: &str = "io.modelcontextprotocol/protocolVersion";
/// The `_meta` key of a request's client capabilities.
pub const CAPABILITIES_KEY: &str = "io.modelcontextprotocol/clientCapabilities";
/// The `_meta` key that ties a notification to its `subscriptions/listen`.
pub const SUBSCRIPTION_KEY: &str = "io.modelcontextprotocol/subscriptionId";
const SERVER_INFO_KEY: &str = "io.modelcontextprotocol/serverInfo";

/// How the gateway names itself.
pub static SERVER_INFO: LazyLock<Value> =
    LazyLock::new(|| json!({ "name": "assent", "title": "Assent", "version": env!("CARGO_PKG_VERSION") }));

/// The two families of revisions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Era {
    /// Stateless: each request names its revision.
    Modern,
    /// Begun by `initialize`.
    Legacy,
}

/// The kinds of result that are fitted differently.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Plain,
    Tool,
    Cacheable,
}

impl Era {
    /// The era of a revision that a request names.
    pub fn of(revision: &str) -> Result<Self, Fault> {
        match REVISIONS.iter().position(|known| *known == revision) {
            Some(0) => Ok(Self::Modern),
            Some(_) => Ok(Self::Legacy),
            None => {
                Err(Fault::new(code::UNSUPPORTED_VERSION, "Assent does not speak this protocol version.")
                    .with(json!({ "supported": REVISIONS, "requested": revision })))
            }
        }
    }

    /// Adds or removes the fields in which the eras differ. The content stays as it is.
    pub fn fit_result(self, result: &mut Value, shape: Shape) {
        let Some(result) = result.as_object_mut() else { return };
        match self {
            Self::Modern => modernise(result, shape),
            Self::Legacy => backdate(result, shape),
        }
    }

    /// Replaces a server's error code where it would tell the app something untrue.
    pub fn fit_error(self, error: &mut Value) {
        let fitted = match error["code"].as_i64() {
            // These are about the server's connection to Assent, which the app cannot mend.
            Some(code::HEADER_MISMATCH | code::UNSUPPORTED_VERSION) => code::FAILED,
            Some(code::OLD_URL_REQUIRED) if self == Self::Modern => code::FAILED,
            Some(code::OLD_NO_RESOURCE) if self == Self::Modern => code::INVALID_PARAMS,
            _ => return,
        };
        error["code"] = fitted.into();
    }

    /// A tool's definition as this era can take it. Older apps reject the whole list over one
    /// output schema that is not an object's.
    pub fn fit_tool(self, tool: &Value) -> Value {
        let mut tool = tool.clone();
        if self == Self::Legacy
            && let Some(fields) = tool.as_object_mut()
            && fields.get("outputSchema").is_some_and(|schema| schema["type"] != "object")
        {
            fields.shift_remove("outputSchema");
        }
        tool
    }
}

fn modernise(result: &mut Map<String, Value>, shape: Shape) {
    let complete = result.entry("resultType").or_insert_with(|| "complete".into()) == "complete";
    if complete && shape == Shape::Cacheable {
        let fresh_for = result.get("ttlMs").and_then(Value::as_u64).unwrap_or(0);
        result.insert("ttlMs".into(), fresh_for.into());
        // What an app gets depends on its token, whatever the server says.
        result.insert("cacheScope".into(), "private".into());
    }
    let meta = result.entry("_meta").or_insert(Value::Null);
    if !meta.is_object() {
        *meta = Map::new().into();
    }
    meta[SERVER_INFO_KEY] = SERVER_INFO.clone();
}

fn backdate(result: &mut Map<String, Value>, shape: Shape) {
    result.retain(|key, value| match (key.as_str(), value) {
        ("resultType", _) => false,
        ("ttlMs" | "cacheScope", _) => shape != Shape::Cacheable,
        ("_meta", Value::Object(meta)) => meta.shift_remove(SERVER_INFO_KEY).is_none() || !meta.is_empty(),
        _ => true,
    });
    // Before 2026-07-28 structured content had to be an object, so any other value goes as text.
    if shape == Shape::Tool
        && result.get("structuredContent").is_some_and(|content| !content.is_object())
        && let Some(structured) = result.shift_remove("structuredContent").filter(|value| !value.is_null())
        && result.get("content").and_then(Value::as_array).is_none_or(Vec::is_empty)
    {
        result.insert("content".into(), json!([{ "type": "text", "text": structured.to_string() }]));
    }
}
