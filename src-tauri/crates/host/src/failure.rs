//! Why a command did not do what was asked.

use std::fmt::Display;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::CallError;

/// A command's failure, in words for the user.
#[derive(Debug, Clone, PartialEq, thiserror::Error, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Failure {
    /// The user said no in the pop-up. Nothing changed.
    #[error("It was declined in Assent's pop-up.")]
    Declined,
    /// Anything else.
    #[error("{message}")]
    Failed { message: String },
}

impl Failure {
    /// A failure with this message.
    pub fn new(message: impl Display) -> Self {
        Self::Failed { message: message.to_string() }
    }

    /// Writing back what was read before a question would undo what the user has narrowed since.
    pub(crate) fn outdated() -> Self {
        Self::new("That changed while the pop-up was open. Look at it and try again.")
    }
}

impl From<CallError> for Failure {
    fn from(error: CallError) -> Self {
        Self::new(error)
    }
}

impl From<Failure> for CallError {
    fn from(failure: Failure) -> Self {
        Self::Failed(failure.to_string())
    }
}

/// Runs blocking work off the runtime's thread.
pub(crate) async fn blocking<T: Send + 'static, E: Display + Send + 'static>(
    work: impl FnOnce() -> Result<T, E> + Send + 'static,
) -> Result<T, Failure> {
    tokio::task::spawn_blocking(work).await.map_err(|_| internal_fault())?.map_err(Failure::new)
}

/// A panic's own message may quote the text that was being worked on, so it is left out.
pub(crate) fn internal_fault() -> Failure {
    Failure::new("Assent met an internal fault and passed nothing on.")
}
