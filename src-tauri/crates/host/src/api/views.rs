//! What the main window shows. Secrets are masked in all of it.

use assent_consent::{Digest, Id, Level, Recipient};
use assent_detect::{Class, CustomClass};
use assent_store::servers::Transport;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::{AppAccess, ModelAccess, Named};
use crate::client::Status;
use crate::launch::Sandbox;

/// The state of the app as a whole. It answers at once, whatever the keychain does.
#[derive(Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Overview {
    pub version: String,
    pub keychain: Keychain,
    pub paused: bool,
    /// Questions that wait in the pop-up.
    pub waiting: usize,
    /// The managed policy's file, if there is one.
    pub policy: Option<String>,
    /// What the managed policy does, in sentences.
    pub policy_rules: Vec<String>,
    /// The managed policy lets users add servers.
    pub may_add_servers: bool,
    /// Why servers cannot be confined on this computer, if so.
    pub no_sandbox: Option<String>,
    /// Faults to show on every screen, such as a damaged file or an invalid policy.
    pub problems: Vec<String>,
    /// The user has neither finished nor dismissed the tour.
    pub tour: bool,
}

/// Whether approvals can be read and kept.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Keychain {
    Opening,
    Ready,
    /// Requests are held until it is unlocked.
    Locked,
    /// Approvals last until quit.
    Absent,
    /// Nothing is sent, and nothing in the keychain is changed.
    Unreadable {
        reason: String,
    },
}

/// A server as the user types it. A secret that is left masked keeps its value.
#[derive(Clone, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ServerDraft {
    pub name: String,
    pub transport: Transport,
    pub timeout_s: Option<u32>,
    /// Run one process for each app.
    pub per_app: bool,
}

/// A row of the server list.
#[derive(Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ServerView {
    pub id: Id,
    pub name: String,
    pub transport: Transport,
    /// The command or URL on one line.
    pub identity: String,
    pub timeout_s: Option<u32>,
    pub per_app: bool,
    pub standing: Standing,
    pub status: Status,
    /// Absent for a remote or an unconfined server.
    pub sandbox: Option<Sandbox>,
    /// By its sandbox or by the user's word.
    pub contained: bool,
    pub marked_contained: bool,
    pub signed_in: bool,
    pub tools: usize,
    /// New or changed items that are withheld until `review_server`.
    pub withheld: usize,
    pub warnings: Vec<String>,
    /// Set when the sandbox is the likely cause of a failure.
    pub fix: Option<SandboxFix>,
}

/// Whether a server may run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Standing {
    Approved,
    Disabled,
    /// It is only in the file. `review_server` asks.
    Unapproved,
    /// It differs from what was approved, and its grants are suspended. `review_server` asks.
    Changed,
    /// The managed policy forbids it.
    Blocked {
        reason: String,
    },
}

/// A likely cause of a failure, and the argument for `set_sandbox` that mends it.
#[derive(Clone, Serialize, TS)]
pub struct SandboxFix {
    pub reason: String,
    pub sandbox: Option<Sandbox>,
}

/// A server's own page.
#[derive(Clone, Serialize, TS)]
pub struct ServerDetail {
    pub server: ServerView,
    pub tools: Vec<ToolView>,
    /// Approved MCP prompt definitions.
    pub prompts: Vec<Value>,
    /// The last lines of its standard error.
    pub log: Vec<String>,
}

/// An approved tool.
#[derive(Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ToolView {
    pub name: String,
    /// What apps call it.
    pub offered_name: String,
    pub description: String,
    pub input_schema: Value,
    pub level: Level,
    /// The argument that the user named as the destination.
    pub destination: Option<String>,
}

/// MCP resource and resource template definitions.
#[derive(Clone, Default, Serialize, TS)]
pub struct ResourceLists {
    pub resources: Vec<Value>,
    pub templates: Vec<Value>,
}

/// What the person runs by hand. Arguments are JSON text, so that numbers keep their digits.
#[derive(Clone, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Run {
    Tool { name: String, arguments: String },
    Prompt { name: String, arguments: String },
    Read { uri: String },
}

/// What became of proposed servers.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
pub struct Imported {
    pub added: Vec<String>,
    /// Already in the list, unchanged.
    pub known: Vec<String>,
    /// The user said no.
    pub declined: Vec<String>,
    /// Entries that could not be used, each with its name and the reason.
    pub skipped: Vec<String>,
    /// Added, but did not start or had their tools declined, each with its name and the reason.
    pub failed: Vec<String>,
}

/// A connected app.
#[derive(Clone, Serialize, TS)]
pub struct AppView {
    pub id: Id,
    pub name: String,
    pub settings: AppSettings,
    /// How many tools it is offered. Many apps fail past 128.
    pub tools: usize,
    pub connected: i64,
}

/// What the user can set for an app.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AppSettings {
    pub access: AppAccess,
    /// Offered names of tools that this app does not get.
    pub hidden_tools: Vec<String>,
    /// How long a call waits for the pop-up before the app is told to call again.
    pub hold_s: u32,
}

/// What an app launches to reach the gateway. It holds the app's token.
#[derive(Clone, Serialize, Deserialize, TS)]
pub struct Launcher {
    pub command: String,
    pub args: Vec<String>,
    pub env: std::collections::BTreeMap<String, String>,
}

/// Another app's server list on this computer.
#[derive(Clone, Serialize, TS)]
pub struct FoundList {
    pub app: String,
    pub path: String,
    /// The names of the servers that the app still runs itself.
    pub servers: Vec<String>,
    /// It already launches Assent.
    pub connected: bool,
    /// `undo_switch` has a backup to go back to.
    pub undo: bool,
    /// Why the file cannot be read, if so.
    pub problem: Option<String>,
}

/// A file before and after a switch-over.
#[derive(Clone, Serialize, TS)]
pub struct SwitchPreview {
    pub before: String,
    pub after: String,
}

/// A model endpoint as the user types it.
#[derive(Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Endpoint {
    /// The wire format: `openai`, `anthropic` or `gemini`.
    pub format: String,
    pub url: String,
    /// Masked in views.
    pub key: Option<String>,
}

/// An approved model endpoint.
#[derive(Clone, Serialize, TS)]
pub struct ModelView {
    pub id: Id,
    pub name: String,
    pub endpoint: Endpoint,
    pub access: ModelAccess,
}

/// Which grants to list.
#[derive(Clone, Default, Serialize, Deserialize, TS)]
pub struct GrantFilter {
    /// Words that the sentence must hold.
    pub search: String,
    pub recipient: Option<Id>,
    pub ids: Option<Vec<String>>,
    /// Only those not used for 30 days.
    pub unused: bool,
}

/// Matching grants, ordered by recipient and then newest first.
#[derive(Clone, Serialize, Deserialize, TS)]
pub struct GrantPage {
    pub total: usize,
    pub unused: usize,
    pub grants: Vec<GrantView>,
}

/// A grant or a "never" rule.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct GrantView {
    pub id: String,
    pub recipient: Recipient,
    pub recipient_name: String,
    pub sentence: String,
    pub class: Option<Class>,
    pub rule: ClassRule,
    pub created: i64,
    pub last_used: Option<i64>,
    pub expires: Option<i64>,
    pub for_chat: bool,
    pub unused: bool,
    /// Its server changed and waits to be confirmed.
    pub suspended: bool,
}

/// What happens when a request meets a rule. Later ones are stricter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ClassRule {
    Allowed,
    Asks,
    /// Swapped for stand-ins. Only for apps and models.
    Hidden,
    Never,
}

/// Recipients by classes.
#[derive(Clone, Serialize, TS)]
pub struct Matrix {
    pub classes: Vec<Class>,
    pub rows: Vec<MatrixRow>,
}

/// One recipient's rule for each class.
#[derive(Clone, Serialize, TS)]
pub struct MatrixRow {
    pub recipient: Recipient,
    pub name: String,
    /// It needs no class grants.
    pub contained: bool,
    pub cells: Vec<MatrixCell>,
}

/// A recipient's rule for a class.
#[derive(Clone, Serialize, TS)]
pub struct MatrixCell {
    pub rule: ClassRule,
    /// How many single secrets are allowed. A secret is never allowed as a class.
    pub values: usize,
    /// The managed policy's reason, if it fixes this cell.
    pub policy: Option<String>,
}

/// What the user can set for the whole app. Changes that widen access ask in the pop-up.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Settings {
    /// Ask on every change.
    pub strict: bool,
    /// Absent to keep activity for ever.
    pub retention_days: Option<u32>,
    /// The loopback port of the gateway's HTTP endpoint, if it is on.
    pub http_port: Option<u16>,
    pub classes: Vec<CustomClass>,
    pub public_sources: Vec<PublicSource>,
    pub harmless: Vec<Harmless>,
}

/// A source whose text may go anywhere.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct PublicSource {
    pub server: Id,
    /// A folder, repository or channel. Absent for the whole server.
    pub place: Option<String>,
}

/// A value that the user called harmless, known by its keyed hash.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Harmless {
    pub key: Digest,
    /// What it was taken for, such as "card number".
    pub kind: String,
    pub marked: i64,
}

/// The tour's two sample servers. Notes has `list_notes` and `read_note {title}`; Outbox has
/// `send_message {to, subject, body}` and `list_sent`. The note "Trip to Lisbon" holds a card number.
#[derive(Clone, Serialize, TS)]
pub struct Samples {
    pub notes: Named,
    pub outbox: Named,
}
