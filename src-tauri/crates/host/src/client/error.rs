//! Why a request got no result.

use assent_consent::Permit;
use reqwest::StatusCode;
use serde_json::Value;

/// The protocol's error codes that change what a client does.
pub(super) mod code {
    pub const METHOD_NOT_FOUND: i64 = -32601;
    pub const INVALID_PARAMS: i64 = -32602;
    pub const INTERNAL: i64 = -32603;
    pub const HEADER_MISMATCH: i64 = -32020;
    pub const MISSING_CAPABILITY: i64 = -32021;
    pub const UNSUPPORTED_VERSION: i64 = -32022;
    pub const URL_ELICITATION_REQUIRED: i64 = -32042;
}

/// Why a request got no result. The text may quote the server, so it is shown but never logged.
#[derive(Debug, thiserror::Error)]
pub enum ClientError {
    /// The server's own error.
    #[error("The server answered with error {code}: {message}")]
    Rpc { code: i64, message: String, data: Option<Value> },
    /// The caller cancelled.
    #[error("The call was cancelled.")]
    Cancelled,
    /// The server stayed silent for too long, and was told to stop.
    #[error("The server did not answer in time. If it needs longer, raise its time-out.")]
    TimedOut,
    /// The call did not run because the epoch is over. Check the lists and send the permit again.
    #[error("The server changed before the call could run.")]
    Stale(Box<Permit>),
    /// The call did not run because the user is not signed in.
    #[error("{reason}")]
    NeedsSignIn { reason: String },
    /// Anything else.
    #[error("{reason}")]
    Failed { reason: String, may_have_run: bool },
}

impl ClientError {
    /// Whether the server may have acted on the request.
    pub fn may_have_run(&self) -> bool {
        match self {
            Self::Rpc { .. } | Self::Cancelled | Self::TimedOut => true,
            Self::Stale(_) | Self::NeedsSignIn { .. } => false,
            Self::Failed { may_have_run, .. } => *may_have_run,
        }
    }
}

/// A failure inside the client, which many waiting requests can share.
#[derive(Clone, Debug)]
pub(super) enum Fault {
    Rpc {
        code: i64,
        message: String,
        data: Option<Value>,
    },
    Cancelled,
    TimedOut,
    SignIn(String),
    /// The request certainly did not run.
    Refused(String),
    /// The request may have run.
    Broken(String),
    /// An HTTP failure with no JSON-RPC error in it.
    Http(StatusCode),
    /// The server no longer knows the session, and so ran nothing.
    SessionExpired,
}

impl Fault {
    /// Reads a JSON-RPC error object, however carelessly it was written.
    pub fn from_rpc(mut error: Value) -> Self {
        let message = error["message"].as_str().or(error.as_str()).unwrap_or_default().to_owned();
        let code = error["code"].as_i64().unwrap_or(code::INTERNAL);
        Self::Rpc { code, message, data: error.get_mut("data").map(Value::take) }
    }

    /// The server wants what Assent does not declare.
    pub fn needs(features: &str) -> String {
        format!(
            "The server needs {features}, which Assent does not offer. MCP has deprecated sampling \
             and roots: look for a newer version of the server."
        )
    }

    pub fn has_code(&self, wanted: i64) -> bool {
        matches!(self, Self::Rpc { code, .. } if *code == wanted)
    }

    /// Whether the server turned the request away for its session or revision, without running it.
    pub fn outdates_connection(&self) -> bool {
        match self {
            Self::Rpc { code: code::UNSUPPORTED_VERSION, data: Some(data), .. } => {
                data["supported"].is_array()
            }
            other => matches!(other, Self::SessionExpired),
        }
    }

    /// The words that the user sees.
    pub fn reason(&self) -> String {
        ClientError::from(self.clone()).to_string()
    }
}

impl From<Fault> for ClientError {
    fn from(fault: Fault) -> Self {
        let unsent = |reason: String| Self::Failed { reason, may_have_run: false };
        match fault {
            Fault::Rpc { code: code::MISSING_CAPABILITY, data: Some(ref data), .. }
                if let Some(required) = data["requiredCapabilities"].as_object() =>
            {
                let names: Vec<&str> = required.keys().take(8).map(String::as_str).collect();
                let message = Fault::needs(&names.join(" and "));
                Self::Rpc { code: code::MISSING_CAPABILITY, message, data: Some(data.clone()) }
            }
            Fault::Rpc { code, message, data } => Self::Rpc { code, message, data },
            Fault::Cancelled => Self::Cancelled,
            Fault::TimedOut => Self::TimedOut,
            Fault::SignIn(reason) => Self::NeedsSignIn { reason },
            Fault::Refused(reason) => unsent(reason),
            Fault::Broken(reason) => Self::Failed { reason, may_have_run: true },
            Fault::Http(status) => {
                let advice = match status.as_u16() {
                    404 | 405 => " Check its address.",
                    403 => " Check that your account or key may use it.",
                    429 | 500.. => " Try again later.",
                    _ => "",
                };
                Self::Failed {
                    reason: format!("The server answered with HTTP {status}.{advice}"),
                    may_have_run: !status.is_client_error(),
                }
            }
            Fault::SessionExpired => unsent("The server keeps ending Assent's session.".into()),
        }
    }
}

/// The innermost cause of `error`. The outer ones name addresses, which may hold secrets.
pub(super) fn root_cause(error: &dyn std::error::Error) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}
