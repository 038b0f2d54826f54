//! What the user configures for one server.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// A configured server.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "ServerEntry")]
pub struct Entry {
    /// Random and never reused: grants hang on it.
    pub id: String,
    /// What the user calls it.
    pub name: String,
    /// Whether callers may use it.
    pub enabled: bool,
    /// How long a call may take, where that is not the default.
    pub timeout_s: Option<u32>,
    /// Whether each app gets a process of its own.
    pub per_app: bool,
    /// What it runs or where it is.
    pub transport: Transport,
}

impl Entry {
    /// An enabled entry with a new id.
    pub fn new(name: impl Into<String>, transport: Transport) -> Self {
        let id = crate::random_id();
        Self { id, name: name.into(), enabled: true, timeout_s: None, per_app: false, transport }
    }
}

/// How a server is reached. With the entry's id, this is the server's identity.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Transport {
    /// A program on this computer, spoken to over stdio.
    Local(Local),
    /// A Streamable HTTP endpoint.
    Remote(Remote),
}

/// A program that Assent starts.
#[derive(Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
pub struct Local {
    /// A name on the `PATH`, or a path.
    pub command: String,
    /// Passed as they are, through no shell.
    #[serde(default)]
    pub args: Vec<String>,
    /// The folder it starts in.
    pub cwd: Option<String>,
    /// Added to a minimal environment.
    #[serde(default)]
    pub env: BTreeMap<String, String>,
}

/// An endpoint that Assent connects to.
#[derive(Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
pub struct Remote {
    /// An `http` or `https` address.
    pub url: String,
    /// Sent with every request.
    #[serde(default)]
    pub headers: BTreeMap<String, String>,
    /// A client registered beforehand. Without one, Assent registers itself when asked to sign in.
    pub oauth: Option<OAuthClient>,
}

/// How Assent names itself to a server's authorization service.
#[derive(Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
pub struct OAuthClient {
    /// The id of a pre-registered client.
    pub client_id: Option<String>,
    /// That client's secret, if it has one.
    pub client_secret: Option<String>,
    /// Scopes to ask for in place of those the server suggests.
    pub scopes: Vec<String>,
    /// The address of a client metadata document.
    pub metadata_url: Option<String>,
}

// Any argument, value or part of an address may be a secret, so these show names alone.

impl fmt::Debug for Local {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let program = self.command.split_whitespace().next().unwrap_or_default();
        f.debug_struct("Local")
            .field("command", &program)
            .field("env", &self.env.keys())
            .finish_non_exhaustive()
    }
}

impl fmt::Debug for Remote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let url = url::Url::parse(&self.url).ok();
        let host = url.as_ref().and_then(url::Url::host_str).unwrap_or_default();
        f.debug_struct("Remote")
            .field("host", &host)
            .field("headers", &self.headers.keys())
            .finish_non_exhaustive()
    }
}

impl fmt::Debug for OAuthClient {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("OAuthClient").field("client_id", &self.client_id).finish_non_exhaustive()
    }
}
