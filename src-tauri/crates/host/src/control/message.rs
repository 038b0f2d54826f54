//! What travels on the socket. A reply is a `Result` whose error is a [`Failure`].

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::api::{GrantFilter, Keychain, Standing};
use crate::{Failure, Proposal};

/// Grows when a message changes in a way that the other side would misread.
const VERSION: u32 = 1;

/// All that can be asked of the desktop process from outside.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Request {
    /// Serve MCP to the app that holds `token`. It is `resumed` if it spoke to an earlier run.
    Mcp { token: String, resumed: bool },
    /// Show the main window.
    Show,
    /// Ask the user to connect an app. Gives a `Launcher`.
    Connect { name: String },
    /// Ask the user to add servers. Gives `Imported`.
    Import { proposals: Vec<Proposal> },
    /// Gives a `GrantPage` with every matching grant.
    Grants(GrantFilter),
    /// Revokes every matching grant. Gives their number.
    Revoke(GrantFilter),
    /// Checks the activity log's chain. Gives a `Verification`.
    VerifyLog,
    /// Gives [`Health`].
    Health,
}

/// What only the desktop process can tell `assent doctor`.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Health {
    pub version: String,
    pub keychain: Keychain,
    pub paused: bool,
    /// Faults of the whole app, such as a damaged file or an invalid policy.
    pub problems: Vec<String>,
    pub servers: Vec<ServerHealth>,
    /// Each connected app's name, and how many tools it is offered.
    pub apps: Vec<(String, usize)>,
}

/// One server's state.
#[derive(Serialize, Deserialize)]
pub struct ServerHealth {
    pub name: String,
    pub standing: Standing,
    /// Why it does not work, if so.
    pub fault: Option<String>,
    pub tools: usize,
    /// New or changed items that wait for review.
    pub withheld: usize,
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    request: T,
}

impl Request {
    pub(super) fn to_line(&self) -> Vec<u8> {
        crate::gateway::wire::line(&Versioned { version: VERSION, request: self })
    }

    /// A parser's message can quote its input, which may hold a token, so none is passed on.
    pub(super) fn from_line(line: &[u8]) -> Result<Self, Failure> {
        let unknown = |_| Failure::new("Assent does not know this request.");
        let Versioned::<Value> { version, request } = serde_json::from_slice(line).map_err(unknown)?;
        if version != VERSION {
            return Err(Failure::new("The running Assent is of another release. Quit it and try again."));
        }
        serde_json::from_value(request).map_err(unknown)
    }
}
