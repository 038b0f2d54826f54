//! The chat screen's commands, views and events.

use std::collections::BTreeMap;

use assent_consent::Id;
use assent_host::Account;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Chats;

assent_host::commands! {
    /// What the chat screen may do.
    ChatCommand for Chats {
        /// The chats that hold every word of `search`, the latest first.
        list(search: String) -> Vec<Summary>;
        /// A chat with no messages yet, set up like the latest. It is listed from its first message on.
        start() -> Id;
        /// A chat with its latest messages.
        open(id: Id) -> ChatView;
        /// A page of the messages before this index.
        earlier(id: Id, before: usize) -> Vec<MessageView>;
        /// Chooses a chat's model and servers.
        set_up(id: Id, setup: Setup) -> ();
        /// Remembers what is typed and not yet sent, until Assent quits.
        keep_draft(id: Id, text: String) -> ();
        /// Adds a message and starts the model's turn. On a failure nothing was added.
        send(id: Id, draft: Draft) -> ();
        /// Ends the turn, with its calls and questions.
        stop(id: Id) -> ();
        /// Asks the model again, in place of a last reply that called no tool.
        retry(id: Id) -> ();
        /// Stops showing the model the older half of what it sees, and asks it again.
        shorten(id: Id) -> ();
        /// Gives a chat a title.
        rename(id: Id, title: String) -> ();
        /// Writes a chat to a file, as plain Markdown.
        export(id: Id, path: String) -> ();
        /// Removes a chat, with the grants that were given for it.
        delete(id: Id) -> ();
        /// The prompts of a chat's servers.
        prompts(id: Id) -> Vec<Prompt>;
        /// The models that an approved endpoint says it has.
        model_names(endpoint: Id) -> Vec<String>;
        /// Looks for model servers on their usual loopback ports.
        find_local() -> Vec<LocalEndpoint>;
    }
}

/// Who a chat talks to.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Setup {
    pub endpoint: Option<Id>,
    /// The model's name at that endpoint.
    pub model: String,
    /// The servers whose tools and prompts are offered. Nothing stands for all of them.
    pub servers: Option<Vec<Id>>,
}

/// What the user sends.
#[derive(Clone, Default, Deserialize, TS)]
pub struct Draft {
    pub text: String,
    pub attachments: Vec<Attachment>,
    pub prompt: Option<PromptUse>,
}

/// A server's resource.
#[derive(Clone, Deserialize, TS)]
pub struct Attachment {
    pub server: Id,
    pub uri: String,
    pub name: String,
}

/// A slash command, filled in.
#[derive(Clone, Deserialize, TS)]
pub struct PromptUse {
    pub name: String,
    pub arguments: BTreeMap<String, String>,
}

/// A server's prompt, offered as a slash command.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Prompt {
    pub name: String,
    pub description: String,
    pub arguments: Vec<PromptArgument>,
}

/// One thing that a prompt asks for.
#[derive(Clone, Debug, Serialize, TS)]
pub struct PromptArgument {
    pub name: String,
    pub description: String,
    pub required: bool,
}

/// A model server that answered on this computer.
#[derive(Clone, Debug, Serialize, TS)]
pub struct LocalEndpoint {
    /// The program whose usual port this is.
    pub name: String,
    pub url: String,
    pub models: Vec<String>,
}

/// A line of the list of chats.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Summary {
    pub id: Id,
    pub title: String,
    pub updated: i64,
    /// The text around a match of the search.
    pub excerpt: Option<String>,
}

/// An open chat.
#[derive(Clone, Debug, Serialize, TS)]
pub struct ChatView {
    /// Of the last event that this view includes.
    pub revision: u64,
    pub status: ChatStatus,
    pub draft: String,
    pub messages: Vec<MessageView>,
}

/// All of a chat but its messages.
#[derive(Clone, Debug, Serialize, TS)]
pub struct ChatStatus {
    pub title: String,
    pub setup: Setup,
    /// How many messages it has.
    pub length: usize,
    /// The first message that the model is shown.
    pub first: usize,
    pub running: bool,
    /// Why the last turn ended early.
    pub problem: Option<Problem>,
    /// Why the latest changes are not on disk.
    pub unsaved: Option<String>,
}

/// Why a turn ended early, in plain words.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Problem {
    pub kind: ProblemKind,
    pub message: String,
    /// The provider's own words.
    pub detail: Option<String>,
}

/// What would help with a [`Problem`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ProblemKind {
    /// Trying again.
    Passing,
    /// Correcting the endpoint, its key or the model's name.
    Setup,
    /// Showing the model less.
    Overflow,
    /// Leaving pictures out.
    Pictures,
    /// Letting the model go on.
    Steps,
}

/// One message, at its place in the chat.
#[derive(Clone, Debug, Serialize, TS)]
pub struct MessageView {
    pub index: usize,
    pub text: String,
    pub kind: MessageKind,
    /// A model was shown stand-ins for some of this text.
    pub hidden: bool,
}

/// Whose words a message is.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum MessageKind {
    Typed,
    Reply { model: String, complete: bool },
    Card { card: Box<Card>, arguments: String },
}

/// One call to a server: what went where, and why it was allowed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Card {
    pub kind: CardKind,
    /// The tool, prompt or resource.
    pub name: String,
    pub server: String,
    pub state: CardState,
    /// The request, if it was permitted.
    pub sent: Option<Account>,
    /// The result, if the model may see it.
    pub returned: Option<Account>,
}

/// What a card's call was for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum CardKind {
    Tool,
    Prompt,
    Resource,
}

/// How a card's call ended.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum CardState {
    Running,
    Done,
    Failed,
    /// The request was not allowed.
    Denied,
    /// It ran, and its result was not allowed.
    Withheld,
    Stopped,
}

/// A change to one chat. A gap in `revision` means that the chat must be opened again.
#[derive(Clone, Debug, Serialize, TS)]
pub struct ChatEvent {
    pub chat: Id,
    pub revision: u64,
    pub change: ChatChange,
}

/// What changed.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum ChatChange {
    /// A message is new or different.
    Message { message: MessageView },
    /// The last message grew by this text.
    Text { text: String },
    /// Messages from `length` on are gone.
    Status { status: ChatStatus },
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_typescript_is_up_to_date() {
        let mut script = assent_host::api::TypeScript::default();
        ChatCommand::describe(&mut script);
        script.mention::<ChatEvent>();
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../ui/lib/generated/chat.ts");
        assert!(script.refresh(path.as_ref()).unwrap(), "it was not, and has been rewritten");
    }
}
