//! What is about to leave.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::{Caller, Id, Recipient};

/// The channel a request travels on, which says what its body is.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Action {
    /// Calls a tool. The body is its arguments.
    Tool { name: String },
    /// Gets a prompt. The body is its arguments.
    Prompt { name: String },
    /// Reads a resource. The body is its URI.
    Read,
    /// Subscribes to a resource. The body is its URI.
    Subscribe,
    /// Completes an argument. The body is `{ref, argument, context}`.
    Complete,
    /// Answers a server's question. The body is an elicitation result.
    Answer,
    /// Hands the body to an app or a model. `from` is the server it came from, if any did.
    Deliver { from: Option<Id> },
}

/// Everything that leaves in one message, and for whom.
#[derive(Clone, PartialEq)]
pub struct Request {
    /// Who asks.
    pub caller: Caller,
    /// Who receives it.
    pub recipient: Recipient,
    /// What is asked.
    pub action: Action,
    /// What is sent; see [`Action`].
    pub body: Value,
    /// For a continued call: the answers to the server's questions, inspected with the body.
    pub input_responses: Option<Value>,
    /// For a continued call: the server's own state. It is not inspected, so the host must check
    /// that this server issued it.
    pub request_state: Option<String>,
}

impl Request {
    /// A request that continues no earlier one.
    pub fn new(caller: Caller, recipient: Recipient, action: Action, body: Value) -> Self {
        Self { caller, recipient, action, body, input_responses: None, request_state: None }
    }
}

// The body may hold anything, so it is never printed.
impl fmt::Debug for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Request")
            .field("caller", &self.caller)
            .field("recipient", &self.recipient)
            .field("action", &self.action)
            .finish_non_exhaustive()
    }
}
