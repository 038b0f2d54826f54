//! What the pop-up shows, and how it answers. Every text here may be hostile.

use std::collections::BTreeMap;

use assent_consent::{Id, Level};
use assent_detect::Class;
pub use assent_store::activity::PartyKind;
use assent_store::servers::Transport;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::launch::Sandbox;

/// The question at the head of the queue.
#[derive(Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AskView {
    /// Changes whenever the content does. An answer to an older one is refused.
    pub id: u64,
    /// How many questions wait, this one included.
    pub waiting: usize,
    pub ask: Ask,
}

/// The kinds of question.
#[derive(Clone, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Ask {
    /// May this request or result go?
    Send(Box<SendAsk>),
    /// May these commands run and these addresses be reached? Nothing has started yet.
    Servers {
        servers: Vec<ServerProposal>,
        /// Why servers cannot be confined on this computer, if so.
        no_sandbox: Option<String>,
        /// The managed policy allows no unconfined server.
        sandbox_required: bool,
    },
    /// Are these new or changed definitions, and their levels, right?
    Tools { servers: Vec<ToolsReview> },
    /// May this app connect, to which servers, and what may it receive?
    App { name: String, known: bool, servers: Vec<Named>, classes: Vec<Class>, proposed: AppAccess },
    /// May this model endpoint be used, and what may it receive?
    Model { name: String, url: String, on_this_computer: bool, classes: Vec<Class>, proposed: ModelAccess },
    /// Any other widening. `action` labels the button.
    Confirm { sentence: String, details: Vec<String>, action: String },
    /// A server asks the person to fill in a form. `schema` is an elicitation's `requestedSchema`.
    Form { server: Party, message: String, schema: Value },
    /// A server wants a page opened, or needs a sign-in. `host` is in Punycode.
    Link { server: Party, message: String, url: String, host: String, sign_in: bool },
}

/// An id and the user's name for it.
#[derive(Clone, Serialize, TS)]
pub struct Named {
    pub id: Id,
    pub name: String,
}

/// A caller or a recipient, as the user configured it.
#[derive(Clone, Serialize, TS)]
pub struct Party {
    pub kind: PartyKind,
    pub name: String,
    /// A server's command or a server's or model's URL, with secrets masked.
    pub identity: Option<String>,
}

/// A request or result that shares something new.
#[derive(Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SendAsk {
    /// One sentence about what is new.
    pub sentence: String,
    /// The caller of a request, or the server that a result came from.
    pub from: Party,
    pub to: Party,
    /// The tool or prompt name, or words such as "read a resource".
    pub action: String,
    /// The server's own description of the tool: foreign text.
    pub description: Option<String>,
    /// It goes to an app or a model, so "send without" leaves stand-ins.
    pub is_result: bool,
    pub groups: Vec<NeedGroup>,
    /// Look-alike destinations and similar.
    pub warnings: Vec<String>,
    /// What else to know: why it asks every time, or how long a grant can last.
    pub notes: Vec<String>,
    /// The first page of the request, with long unmarked stretches left out.
    pub request: RequestPage,
    /// The lifetimes on offer, shortest first.
    pub lifetimes: Vec<Span>,
    /// What "never allow" would forbid. Absent if it is not on offer.
    pub never: Option<String>,
    /// Whether there are marked parts to send without.
    pub without: bool,
    /// When the caller is told to try again. The question stays after that.
    pub held_until: Option<i64>,
}

/// Missing needs of one kind.
#[derive(Clone, Serialize, TS)]
pub struct NeedGroup {
    pub title: String,
    pub needs: Vec<NeedLine>,
    /// How many more there are than are listed.
    pub more: usize,
}

/// One missing need.
#[derive(Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct NeedLine {
    pub sentence: String,
    pub class: Option<Class>,
    /// When its source was read.
    pub read_at: Option<i64>,
    /// Wider grants that the user may pick in its place.
    pub wider: Vec<Wider>,
}

/// A wider grant on offer.
#[derive(Clone, Serialize, TS)]
pub struct Wider {
    pub key: String,
    pub label: String,
}

/// Part of a request, laid out for reading.
#[derive(Clone, Default, Serialize, TS)]
pub struct RequestPage {
    pub fields: Vec<Field>,
    /// Something was left out of this page. `request_page` gives all of it.
    pub abridged: bool,
    /// The number of the page after this one.
    pub next: Option<usize>,
}

/// One value of a request.
#[derive(Clone, Serialize, TS)]
pub struct Field {
    /// The keys and list positions that lead to it. A key can be marked too.
    pub label: Vec<Part>,
    pub value: Vec<Part>,
}

/// A stretch of text.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Part {
    Text {
        text: String,
    },
    /// `class` is absent for a quote or a destination. `harmless` is the key for `mark_harmless`.
    Mark {
        text: String,
        label: String,
        class: Option<Class>,
        harmless: Option<String>,
    },
    Gap {
        bytes: usize,
    },
}

/// A server as it would run.
#[derive(Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ServerProposal {
    pub id: Id,
    pub name: String,
    /// With secrets masked.
    pub transport: Transport,
    /// The same with nothing masked, shown when the user asks to reveal it.
    pub revealed: Transport,
    /// How it differs from what the user approved before. Empty for a new server.
    pub differences: Vec<String>,
    pub warnings: Vec<String>,
    /// The proposed confinement of a local server.
    pub sandbox: Option<Sandbox>,
}

/// What one server puts before a model and the user has not seen.
#[derive(Clone, Serialize, TS)]
pub struct ToolsReview {
    pub id: Id,
    pub server: Party,
    pub items: Vec<ReviewItem>,
    /// How many items are as they were approved, and keep working.
    pub unchanged: usize,
}

/// A new or changed tool, prompt or set of instructions.
#[derive(Clone, Serialize, TS)]
pub struct ReviewItem {
    pub kind: ItemKind,
    pub name: String,
    pub description: String,
    /// The whole definition as indented text.
    pub definition: String,
    /// The definition that was approved before, if it changed.
    pub before: Option<String>,
    /// A tool's proposed level.
    pub level: Option<Level>,
    /// How confirming it as a read makes Assent ask less.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub leniency: Option<String>,
    pub warnings: Vec<String>,
}

/// What a server can put before a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ItemKind {
    Tool,
    Prompt,
    Instructions,
}

/// What an app may use and receive without asking.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct AppAccess {
    /// Absent for every server, those added later too.
    pub servers: Option<Vec<Id>>,
    pub classes: Vec<Class>,
}

/// What a model endpoint may receive without asking.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ModelAccess {
    pub classes: Vec<Class>,
    pub contained: bool,
}

/// How long an answer holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Span {
    Once,
    Chat,
    Hour,
    Always,
}

/// The person's answer. `Deny` fits every question; the others fit the question of their name.
#[derive(Clone, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Answer {
    Deny {
        note: Option<String>,
    },
    /// Deny a `Send`, now and in future.
    Never,
    /// Allow a `Send`. `wider` holds keys of the wider grants that the user picked.
    Allow {
        span: Span,
        wider: Vec<String>,
    },
    /// Send without the marked parts. For a result, `always` hides these classes from now on.
    Without {
        always: bool,
    },
    /// The approved servers, each with its sandbox or, by explicit choice, none.
    Servers {
        approved: BTreeMap<String, Option<Sandbox>>,
    },
    /// Levels by server id and tool name. A tool that is not listed gets its proposed level.
    Tools {
        levels: BTreeMap<String, BTreeMap<String, Level>>,
    },
    App {
        access: AppAccess,
    },
    Model {
        access: ModelAccess,
    },
    /// Yes to a `Confirm` or a `Link`.
    Confirm,
    Form {
        content: Value,
    },
    /// Close a `Form` or a `Link` without choosing. `Deny` declines it.
    Cancel,
}
