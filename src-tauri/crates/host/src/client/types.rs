//! What the host gives a client, and what it gets back.

use std::sync::Arc;
use std::time::Duration;

use assent_consent::Permit;
use assent_store::Profile;
use assent_store::servers::Transport;
use async_trait::async_trait;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;
use ts_rs::TS;
use url::Url;

use crate::launch::Sandbox;

/// The server that a client serves, as the user approved it.
#[derive(Clone)]
pub struct Target {
    /// The profile that holds the server's private cache.
    pub profile: Profile,
    /// The entry's id. Only permits for this recipient are sent.
    pub id: String,
    /// What to run or where to connect, secrets included.
    pub transport: Transport,
    /// A local server's confinement.
    pub sandbox: Option<Sandbox>,
    /// How long the server may stay silent about a request.
    pub timeout: Duration,
    /// The era that it spoke last time.
    pub era: Option<Era>,
}

/// The two families of protocol revisions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Era {
    /// 2026-07-28: no handshake; every request carries its version.
    Modern,
    /// 2025-11-25 and earlier: a session that opens with `initialize`.
    Legacy,
}

/// A period in which a server's lists are taken to be unchanged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(test, derive(Default))]
pub struct Epoch(pub(super) u64);

/// What a server is doing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Status {
    /// It starts when it is needed.
    Stopped,
    /// It was started and has not answered yet.
    Starting,
    /// It answers.
    Running,
    /// It answers nothing until the user signs in.
    NeedsSignIn,
    /// It did not start, or it ended. The next request tries again.
    Failed { reason: String },
}

/// What a server puts before a model, exactly as it wrote it.
#[derive(Clone, Debug, PartialEq)]
pub struct Catalogue {
    /// The epoch that these lists belong to.
    pub epoch: Epoch,
    /// The era in use, to be remembered in [`Target::era`].
    pub era: Era,
    /// The server's capabilities.
    pub capabilities: Value,
    /// Its guidance for models.
    pub instructions: Option<String>,
    /// Its tools. Each is an object with a name of its own.
    pub tools: Vec<Value>,
    /// Its prompts. Each is an object with a name of its own.
    pub prompts: Vec<Value>,
}

/// What a server offers to read.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Resources {
    /// Its resources.
    pub resources: Vec<Value>,
    /// Its resource templates.
    pub templates: Vec<Value>,
}

/// How one request is to be carried out.
pub struct Call {
    /// The epoch whose definitions the request was judged against.
    pub epoch: Epoch,
    /// Ends the call. So does dropping the future that sends it.
    pub cancel: CancellationToken,
    /// Receives `{progress, total, message}` reports. Those that find it full are dropped.
    pub progress: Option<mpsc::Sender<Value>>,
    /// Answers what the server asks while it works.
    pub input: Arc<dyn Input>,
}

/// The user's side of a server's questions.
#[async_trait]
pub trait Input: Send + Sync {
    /// Asks what the parameters of an `elicitation/create` ask. The future is dropped if the
    /// server withdraws the question or the call ends.
    async fn elicit(&self, params: Value, attribution: Attribution) -> Reply;
}

/// Whether a question belongs to the call whose [`Input`] gets it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attribution {
    /// It does.
    Certain,
    /// A legacy server asked while several calls were open, so it may be another caller's.
    Guessed,
}

/// The answer to a server's question.
#[derive(Debug)]
#[allow(clippy::large_enum_variant, reason = "made once per question and never stored")]
pub enum Reply {
    /// Sends the body of an `Action::Answer`.
    Accept(Permit),
    /// The user said no.
    Decline,
    /// The user gave no answer.
    Cancel,
}

/// What a client needs of the host. None is called with a lock of the client held.
#[async_trait]
pub trait Hooks: Send + Sync {
    /// [`Client::status`](super::Client::status) may have changed.
    fn status_changed(&self);
    /// The server says that its tools, prompts or resources changed.
    fn lists_changed(&self);
    /// A resource changed while a subscription was open.
    fn resource_updated(&self, uri: &str);
    /// What was last given to [`Hooks::save_credentials`].
    fn credentials(&self) -> Option<String>;
    /// Keeps the server's OAuth state in the keychain, or forgets it.
    async fn save_credentials(&self, credentials: Option<String>) -> Result<(), String>;
    /// Gets the user's consent to sign in at `issuer`, and opens `url` in the browser.
    async fn authorize(&self, url: &Url, issuer: &str) -> Result<(), String>;
}
