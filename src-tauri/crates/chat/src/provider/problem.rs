//! Puts a provider's errors in plain words. The library's own texts quote requests and addresses, and
//! are never shown.

use assent_store::servers::MASK;
use genai::{Error, webc};
use reqwest::header::{HeaderMap, RETRY_AFTER};
use serde_json::Value;

use super::Target;
use crate::api::{Problem, ProblemKind};
use crate::message::clip;

const LONGEST_DETAIL: usize = 600;
/// No format has a status of its own for a chat that is too long.
const OVERFLOW: [&str; 8] = [
    "context_length",
    "context length",
    "context size",
    "context window",
    "prompt is too long",
    "maximum number of tokens",
    "too many tokens",
    "request_too_large",
];

impl Problem {
    pub(crate) fn new(kind: ProblemKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), detail: None }
    }
}

pub fn dropped(target: &Target) -> Problem {
    let message = format!("The connection to {} ended before the reply was complete.", target.name);
    Problem::new(ProblemKind::Passing, message)
}

pub fn explain(target: &Target, error: &Error) -> Problem {
    match error {
        Error::HttpError { status, body, headers, .. }
        | Error::WebAdapterCall {
            webc_error: webc::Error::ResponseFailedStatus { status, body, headers },
            ..
        } => refused(target, status.as_u16(), &serde_json::from_str(body).unwrap_or_default(), headers),
        Error::ChatResponse { body, .. } => refused(target, 200, body, &HeaderMap::new()),
        Error::WebAdapterCall { webc_error: webc::Error::Reqwest(error), .. } => unreached(target, error),
        Error::WebStream { error, .. } => match (error.downcast_ref(), error.downcast_ref()) {
            (Some(inner), _) => explain(target, inner),
            (_, Some(error)) => unreached(target, error),
            _ => garbled(target),
        },
        _ => garbled(target),
    }
}

fn garbled(target: &Target) -> Problem {
    let message =
        format!("Assent cannot read what {} answered. Check its address and its format.", target.name);
    Problem::new(ProblemKind::Setup, message)
}

fn unreached(target: &Target, error: &reqwest::Error) -> Problem {
    let name = &target.name;
    let (kind, message) = if error.is_builder() {
        (
            ProblemKind::Setup,
            format!("The key for {name} holds a character that cannot be sent. Paste it again."),
        )
    } else if error.is_connect() && target.is_local() {
        (ProblemKind::Setup, format!("{name} is not running on this computer. Start it and try again."))
    } else if error.is_connect() {
        (ProblemKind::Setup, format!("Assent cannot reach {name}. Check the connection and the address."))
    } else if error.is_timeout() {
        (ProblemKind::Passing, format!("{name} has been silent for too long."))
    } else {
        return dropped(target);
    };
    // The innermost cause names a certificate or a name that did not resolve, and holds no address.
    let causes = std::iter::successors(std::error::Error::source(error), |cause| cause.source());
    Problem { kind, message, detail: causes.last().map(ToString::to_string) }
}

/// `status` is 200 for an error in the midst of a stream.
fn refused(target: &Target, status: u16, body: &Value, headers: &HeaderMap) -> Problem {
    use ProblemKind::{Overflow, Passing, Pictures, Setup};
    let body = body.get(0).unwrap_or(body);
    let error = body.get("error").unwrap_or(body);
    let (name, all) = (&target.name, error.to_string().to_lowercase());
    let says = |signs: &[&str]| signs.iter().any(|sign| all.contains(sign));
    let is_unsupported = says(&["support", "multimodal"]);
    let (kind, message) = match status {
        300..400 => {
            (Setup, format!("{name} pointed to another address, and Assent sends a chat nowhere else."))
        }
        _ if status == 402 || says(&["insufficient_quota", "credit balance"]) => {
            (Setup, format!("The account at {name} has no credit left."))
        }
        _ if status == 429 || says(&["rate_limit", "resource_exhausted"]) => {
            let seconds = headers.get(RETRY_AFTER).and_then(|value| value.to_str().ok()?.parse::<u32>().ok());
            let when = seconds.map_or("a moment".into(), |seconds| format!("{seconds} s"));
            (Passing, format!("{name} is limiting how much you can ask. Try again in {when}."))
        }
        _ if status == 413 || says(&OVERFLOW) => {
            (Overflow, "This chat is longer than the model can read.".into())
        }
        _ if status == 401 || says(&["api_key_invalid"]) => {
            (Setup, format!("{name} did not accept the key."))
        }
        403 => (Setup, format!("{name} does not allow this key to use that model.")),
        _ if is_unsupported && says(&["image"]) => (Pictures, "This model cannot see pictures.".into()),
        _ if is_unsupported && says(&["tools"]) => {
            (Setup, "This model cannot use tools. Choose another, or turn this chat's servers off.".into())
        }
        404 => (Setup, format!("{name} has no such model, or its address is wrong.")),
        _ if matches!(status, 503 | 529) || says(&["overloaded"]) => {
            (Passing, format!("{name} is too busy just now. Try again in a moment."))
        }
        400..500 => (Setup, format!("{name} refused the request (HTTP {status}).")),
        _ => (Passing, format!("{name} had a fault of its own.")),
    };
    let detail = error["message"].as_str().or(error.as_str()).map(|said| match &target.key {
        Some(key) if key.len() >= 8 => clip(&said.replace(key, MASK), LONGEST_DETAIL),
        _ => clip(said, LONGEST_DETAIL),
    });
    Problem { kind, message, detail }
}
