//! What a caller hands to the gate, and what it gets back.

use std::sync::Arc;

use assent_consent::Permit;
use serde_json::{Value, json};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

/// Everything that a caller can ask of a server. Tools and prompts go by their offered names.
pub enum Call {
    /// Run a tool.
    Tool { name: String, arguments: Value, resume: Resume },
    /// Fill in a prompt.
    Prompt { name: String, arguments: Value, resume: Resume },
    /// Read a resource.
    Read { uri: String, resume: Resume },
    /// Complete an argument of a prompt or a resource template. Never asks.
    Complete { reference: Value, argument: Value, context: Option<Value> },
    /// Have [`Event::ResourceUpdated`](crate::Event) sent for a resource.
    Subscribe { uri: String },
}

/// What a caller adds to continue after an `input_required` result.
#[derive(Default, Clone)]
pub struct Resume {
    /// The caller's answers.
    pub input_responses: Option<Value>,
    /// Passed on only if the server issued it to this caller.
    pub request_state: Option<String>,
}

/// The caller's side of one call.
#[derive(Default, Clone)]
pub struct Context {
    /// Withdraws the call from the pop-up, or cancels it at the server.
    pub cancel: CancellationToken,
    /// Receives permitted `{progress, total, message}` reports.
    pub progress: Option<mpsc::Sender<Permit>>,
    /// Who answers a server's questions.
    pub questions: Questions,
}

/// Who answers when a server asks for input.
#[derive(Default, Clone)]
pub enum Questions {
    /// The person, in the pop-up.
    #[default]
    PopUp,
    /// A 2026-07-28 app that declared this `elicitation` capability. It gets the `input_required`
    /// result and calls again. What it cannot show goes to the pop-up.
    Returned { capability: Value },
    /// An older app that declared this `elicitation` capability, asked while the call is open.
    Relayed { capability: Value, app: Arc<dyn Relay> },
}

/// Puts a server's question to an older app.
#[async_trait::async_trait]
pub trait Relay: Send + Sync {
    /// Sends the permitted `elicitation/create` parameters and returns the app's result, if any.
    async fn elicit(&self, question: Permit) -> Option<Value>;
}

/// A server's answer, permitted for the caller.
pub enum Reply {
    /// The body is the result. `notes` are Assent's own words to the caller, such as what was left out.
    Result { permit: Permit, notes: Vec<String> },
    /// The body is the server's JSON-RPC error object.
    Error(Permit),
}

impl Reply {
    /// Spends the permit. The notes follow a tool's content as further text.
    pub fn into_body(self) -> Value {
        match self {
            Self::Error(permit) => permit.into_request().body,
            Self::Result { permit, notes } => {
                let mut body = permit.into_request().body;
                if let Some(content) = body.get_mut("content").and_then(Value::as_array_mut) {
                    content.extend(notes.into_iter().map(|note| json!({ "type": "text", "text": note })));
                }
                body
            }
        }
    }
}

/// Why a call has no answer from its server. The texts hold no sensitive value.
#[derive(Debug, thiserror::Error)]
pub enum CallError {
    /// No such tool, prompt or resource is offered, or the call is malformed.
    #[error("{0}")]
    Invalid(String),
    /// The user, a rule or the policy said no, to the request or to its result.
    #[error("{0}")]
    Denied(String),
    /// The pop-up is still open, and the same call will pick up its answer.
    #[error("{0}")]
    Pending(String),
    /// The server, the keychain or the log failed.
    #[error("{0}")]
    Failed(String),
    /// The caller cancelled, and gets no answer.
    #[error("The call was cancelled.")]
    Cancelled,
}
