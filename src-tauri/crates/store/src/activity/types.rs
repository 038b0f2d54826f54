//! What the log records, and what can be asked of it.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// A caller or a recipient, under the name it had at the time.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[ts(rename = "ActivityParty")]
pub struct Party {
    pub kind: PartyKind,
    pub id: String,
    pub name: String,
}

/// What sort of caller or recipient a [`Party`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum PartyKind {
    App,
    Chat,
    Person,
    Server,
    Model,
}

/// What a request asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "ActivityAction")]
pub enum Action {
    Tool,
    Prompt,
    Read,
    Subscribe,
    Complete,
    /// An answer to a server's question.
    Answer,
    /// A result on its way to an app or a model.
    Deliver,
}

/// What the gate decided.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "ActivityDecision")]
pub enum Decision {
    /// Sent without asking.
    Granted,
    /// Sent because the user allowed it in the pop-up.
    Allowed,
    /// Sent without the marked parts.
    SentWithout,
    /// The user said no.
    Denied,
    /// A rule or the policy said no.
    Refused,
    /// The caller was told to try again once the user has answered.
    Pending,
    /// The caller gave up before the user answered.
    Cancelled,
}

impl Decision {
    /// Whether the request left for its recipient.
    pub fn is_sent(self) -> bool {
        matches!(self, Self::Granted | Self::Allowed | Self::SentWithout)
    }
}

/// How a request that was sent ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "ActivityOutcome")]
pub enum Outcome {
    Ok,
    /// The recipient answered with an error.
    Error,
    /// The recipient could not be reached, or broke off.
    Failed,
    TimedOut,
    Cancelled,
    /// It ran, and its result was kept from the caller.
    Withheld,
}

/// One decision. It is stored in a plain file, so no field may hold a sensitive value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[ts(rename = "ActivityRecord")]
pub struct Record {
    pub caller: Party,
    pub recipient: Party,
    pub action: Action,
    /// The name of the tool or prompt.
    pub tool: Option<String>,
    pub classes: Vec<String>,
    /// The sources that it quotes, in words for the user.
    pub sources: Vec<String>,
    /// Masked by the host.
    pub destinations: Vec<String>,
    pub decision: Decision,
    /// The ids of the grants that allowed or refused it.
    pub grants: Vec<String>,
    pub reason: Option<String>,
}

/// A stored decision, with its outcome if that is known.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "ActivityRow")]
pub struct Row {
    pub id: i64,
    pub time: i64,
    #[serde(flatten)]
    pub record: Record,
    pub outcome: Option<Outcome>,
    pub duration_ms: Option<f64>,
}

/// The times from `from` up to but not including `to`. A missing end is open.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
#[ts(optional_fields = nullable)]
pub struct Period {
    pub from: Option<i64>,
    pub to: Option<i64>,
}

impl Period {
    pub(super) fn bounds(self) -> (i64, i64) {
        (self.from.unwrap_or(i64::MIN), self.to.unwrap_or(i64::MAX))
    }
}

/// Which rows to show. A row must meet every condition that is given.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
#[ts(rename = "ActivityFilter", optional_fields = nullable)]
pub struct Filter {
    /// The earliest time.
    pub from: Option<i64>,
    /// The first time that is left out.
    pub to: Option<i64>,
    /// A caller's id.
    pub caller: Option<String>,
    /// A recipient's id.
    pub recipient: Option<String>,
    pub class: Option<String>,
    pub decision: Option<Decision>,
    /// A grant's id.
    pub grant: Option<String>,
    /// The calls behind one flow.
    pub flow: Option<FlowKey>,
    /// Words that must each occur, in any case, in a name, tool, class, source, destination, decision or reason.
    pub text: Option<String>,
}

/// The place of a row in the order of the log.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[ts(rename = "ActivityCursor")]
pub struct Cursor {
    pub time: i64,
    pub id: i64,
}

/// Rows, newest first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "ActivityPage")]
pub struct Page {
    pub rows: Vec<Row>,
    /// Where the next page starts, if there are older rows.
    pub next: Option<Cursor>,
}

/// One path from a source through a class to a recipient and a destination. A missing part means "none".
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct FlowKey {
    pub source: Option<String>,
    pub class: Option<String>,
    pub recipient: Party,
    pub destination: Option<String>,
    /// If not zero, this flow stands for that many less used destinations, and as a filter matches any.
    pub other_destinations: u64,
}

/// The requests that took one path. A request with several classes or destinations counts in each flow.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Flow {
    #[serde(flatten)]
    pub key: FlowKey,
    pub sent: u64,
    /// Requests that did not leave.
    pub stopped: u64,
    /// The time of the latest request.
    pub last: i64,
    /// The grants behind them, latest first.
    pub grants: Vec<String>,
}

/// How often something was sent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[ts(rename = "ActivityCount")]
pub struct Count {
    pub name: String,
    pub sent: u64,
    pub last: i64,
}

/// What one recipient was sent, over the whole log. Each list has its most frequent items, in that order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Received {
    pub sent: u64,
    pub stopped: u64,
    /// The time of the latest request that was sent.
    pub last: Option<i64>,
    pub tools: Vec<Count>,
    pub classes: Vec<Count>,
    pub sources: Vec<Count>,
    pub destinations: Vec<Count>,
}

/// The values that occur in the log, to filter by.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[ts(rename = "ActivityChoices")]
pub struct Choices {
    pub callers: Vec<Party>,
    pub recipients: Vec<Party>,
    pub classes: Vec<String>,
}

/// A file format for exports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "ExportFormat")]
pub enum Format {
    /// JSON Lines: one [`Row`] a line.
    Jsonl,
    /// CSV in which a spreadsheet takes no cell for a formula.
    Csv,
}

/// What checking the chain found.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Verification {
    /// Rows that are as they were written.
    pub intact: u64,
    /// Rows that cannot be checked, because they were written without a keychain or under an earlier key.
    pub unchained: u64,
    /// How many faults there are. None means that the log is whole.
    pub fault_count: u64,
    /// The first hundred of them.
    pub faults: Vec<Fault>,
}

/// A place where the log is not as it was written.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS, thiserror::Error)]
#[serde(tag = "type", rename_all = "camelCase")]
#[ts(rename = "ActivityFault")]
pub enum Fault {
    #[error("Row {row} was edited.")]
    Edited { row: i64 },
    #[error("{} removed before row {before}.", rows_were(*count))]
    Removed { count: u64, before: i64 },
    #[error("{} removed from the end.", rows_were(*count))]
    Truncated { count: u64 },
}

fn rows_were(count: u64) -> String {
    if count == 1 { "1 row was".into() } else { format!("{count} rows were") }
}

/// The word that stands for a variant in files.
pub(super) fn word(variant: impl Serialize) -> String {
    serde_json::to_value(variant).ok().and_then(|word| word.as_str().map(String::from)).unwrap_or_default()
}

impl Outcome {
    /// In the order of their stored codes, so new ones go last.
    const ALL: [Self; 6] =
        [Self::Ok, Self::Error, Self::Failed, Self::TimedOut, Self::Cancelled, Self::Withheld];

    pub(super) fn code(self) -> i64 {
        Self::ALL.iter().take_while(|outcome| **outcome != self).count() as i64
    }

    pub(super) fn from_code(code: i64) -> Option<Self> {
        Self::ALL.get(usize::try_from(code).ok()?).copied()
    }
}
