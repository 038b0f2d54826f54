//! The JSON-RPC errors that Assent itself gives.

use serde::Serialize;
use serde_json::{Value, json};

use super::{LONGEST_MESSAGE, RequestId};

/// Error codes. Assent's own lie outside the range that JSON-RPC reserves.
pub mod code {
    /// The message is not JSON.
    pub const PARSE: i64 = -32700;
    /// The message is not a request.
    pub const INVALID_REQUEST: i64 = -32600;
    /// The method is unknown in the app's revision.
    pub const NO_METHOD: i64 = -32601;
    /// The parameters are wrong, or name nothing that is offered.
    pub const INVALID_PARAMS: i64 = -32602;
    /// What the revisions before 2026-07-28 say for a missing resource.
    pub const OLD_NO_RESOURCE: i64 = -32002;
    /// An HTTP header differs from the body.
    pub const HEADER_MISMATCH: i64 = -32020;
    /// The server needs a capability that its client lacks.
    pub const MISSING_CAPABILITY: i64 = -32021;
    /// The revision is not spoken.
    pub const UNSUPPORTED_VERSION: i64 = -32022;
    /// What 2025-11-25 says when a page must be opened first.
    pub const OLD_URL_REQUIRED: i64 = -32042;
    /// The user, a rule or the policy said no.
    pub const DENIED: i64 = -31001;
    /// The pop-up is still open. The same request will pick up its answer.
    pub const PENDING: i64 = -31002;
    /// A server, the keychain, the log or Assent failed.
    pub const FAILED: i64 = -31003;
    /// The app has no valid token.
    pub const NOT_CONNECTED: i64 = -31004;
    /// The request is past a limit.
    pub const LIMIT: i64 = -31005;
}

/// An error in Assent's own words. It never holds a server's content.
#[derive(Clone, Debug, Serialize)]
pub struct Fault {
    /// One of [`code`].
    pub code: i64,
    /// What happened and what to do.
    pub message: String,
    /// What the protocol prescribes for this code.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub data: Option<Box<Value>>,
}

impl Fault {
    /// A fault without data.
    pub fn new(code: i64, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), data: None }
    }

    /// The same fault with `data`.
    pub fn with(self, data: Value) -> Self {
        Self { data: Some(Box::new(data)), ..self }
    }

    /// The message is past [`LONGEST_MESSAGE`].
    pub fn too_long() -> Self {
        let limit = LONGEST_MESSAGE >> 20;
        Self::new(
            code::LIMIT,
            format!("The message is longer than {limit} MB and was not sent. Send less at once."),
        )
    }

    /// The app gave no token.
    pub fn no_token(place: &str) -> Self {
        let message = format!(
            "This app is not connected to Assent: {place} holds no token. Connect it on Assent's Apps screen, \
             or run `assent connect NAME` and put what that prints in the app's server list."
        );
        Self::new(code::NOT_CONNECTED, message)
    }

    /// The response line for the request `id`, or for a message whose id is unknown.
    pub fn response(&self, id: Option<&RequestId>) -> Vec<u8> {
        super::line(&json!({ "jsonrpc": "2.0", "id": id, "error": self }))
    }
}
