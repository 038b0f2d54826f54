//! Requests that may not go.

use std::fmt;

use serde_json::Value;

use crate::{Action, Grant, Inspected, Record, Request, wording};

/// Why a request may not go. Its text holds no sensitive value and no destination.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Reason {
    /// The user said no this time.
    #[error("The user did not allow {what}.")]
    Denied { what: String },
    /// The user said never.
    #[error("The user has chosen never to allow {}.", wording::vaguely(&[&.grant.need]))]
    Never { grant: Box<Grant> },
    /// A policy forbids it, or the unattended policy does not allow it.
    #[error("{reason}")]
    Policy { reason: String },
    /// The managed policy is invalid.
    #[error("Assent is locked down until an administrator repairs its managed policy. {error}")]
    LockedDown { error: String },
    /// The tool's level is "off".
    #[error("The user has turned this tool off.")]
    ToolOff,
    /// The user has not confirmed the tool.
    #[error("The user has not confirmed this tool in Assent.")]
    UnknownTool,
    /// The recipient is not in the rules, or cannot receive this action.
    #[error("The user has not approved this recipient in Assent.")]
    UnknownRecipient,
    /// A stand-in was never handed out, was altered, or has expired.
    #[error("The request holds a stand-in (ASSENT_HIDDEN_…) that is unknown, incomplete or expired.")]
    UnknownStandIn,
    /// The request is past a limit.
    #[error("The request names too many destinations and values at once.")]
    TooLarge,
}

/// A request that was refused. Its text is for the caller: it says what happened and what to do.
#[derive(Clone, Debug)]
pub struct Refusal {
    reason: Reason,
    record: Record,
    request: Box<Request>,
}

impl Refusal {
    pub(crate) fn new(inspected: &Inspected, reason: Reason) -> Self {
        let grants = if let Reason::Never { grant } = &reason { vec![grant.id.clone()] } else { Vec::new() };
        let Request { caller, recipient, action, .. } = &inspected.request;
        let request = Request::new(caller.clone(), recipient.clone(), action.clone(), Value::Null).into();
        Self { reason, record: Record::of(inspected, grants), request }
    }

    /// What was refused, without its body.
    pub fn request(&self) -> &Request {
        &self.request
    }

    /// Why.
    pub fn reason(&self) -> &Reason {
        &self.reason
    }

    /// What to log.
    pub fn record(&self) -> Record {
        self.record.clone()
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let reason = &self.reason;
        if matches!(self.request.action, Action::Deliver { from: Some(_) }) {
            return write!(
                f,
                "The call ran, but Assent withheld its result. {reason} Do not repeat the call."
            );
        }
        let advice = match reason {
            Reason::UnknownStandIn => "Read the value again from its source and copy the stand-in exactly.",
            Reason::TooLarge => "Split it into smaller requests.",
            Reason::UnknownTool | Reason::UnknownRecipient | Reason::LockedDown { .. } => "Tell the user.",
            _ => "Do not try another way to do the same. Go on without it, or ask the user.",
        };
        write!(f, "Assent sent nothing. {reason} {advice}")
    }
}

impl std::error::Error for Refusal {}
