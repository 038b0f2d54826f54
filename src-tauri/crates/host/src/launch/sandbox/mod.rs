//! Confines a local server to its runtime, a private home and what the user granted.

use assent_store::Profile;
use assent_store::servers::Local;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{LaunchError, Process, Program};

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

/// What confinement this computer has. The first call tries it out, which takes some milliseconds.
pub fn support() -> Support {
    Support { available: false, cuts_network: false, description: "This build has no sandbox.".into() }
}

/// The sandbox to offer for a new server.
pub fn propose(_: &Local) -> Sandbox {
    Sandbox { folders: Vec::new(), files: Vec::new(), network: true }
}

/// Whether the sandbox is the likely cause of `failure`, an error message or a server's stderr.
pub fn blame_sandbox(_: &Sandbox, _: &Local, _failure: &str) -> Option<SandboxHint> {
    None
}

pub(super) async fn spawn(
    _: &Profile,
    _: &str,
    _: &Local,
    _: Program,
    _: &Sandbox,
) -> Result<Process, LaunchError> {
    Err(LaunchError::CannotConfine(support().description))
}
