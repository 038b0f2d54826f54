//! Confines a local server to its runtime, a private home and what the user granted.

mod blame;
#[cfg_attr(not(unix), path = "unsupported.rs")]
mod confine;
mod hidden;
mod propose;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use blame::blame_sandbox;
pub(super) use confine::spawn;
pub use confine::{forget, support};
pub use propose::propose;

/// What the user granted a confined server.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Sandbox {
    /// Paths that it may read and write.
    pub folders: Vec<String>,
    /// Paths that it may only read.
    pub files: Vec<String>,
    /// Off means every kind of socket.
    pub network: bool,
}

/// What confinement this computer has.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Support {
    /// Whether a server can be confined at all.
    pub available: bool,
    /// Whether a server confined without network counts as contained.
    pub cuts_network: bool,
    /// What is in force, or why nothing is and how to mend that, in a sentence or two.
    pub description: String,
}

/// Why the sandbox probably made a server fail.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct SandboxHint {
    /// The likely cause, in a sentence.
    pub reason: String,
    /// The sandbox that would mend it; none if only running unconfined would.
    pub fix: Option<Sandbox>,
}

impl Support {
    fn none(description: String) -> Self {
        Self { available: false, cuts_network: false, description }
    }
}
