//! A chat's messages, as they are stored.

use std::collections::BTreeMap;
use std::sync::Arc;

use assent_consent::Need;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::api::{Card, MessageKind, MessageView};
use crate::content;

/// How much of a card's arguments and result the screen gets. An export has all of it.
const MOST_SHOWN_BYTES: usize = 100_000;

/// One endpoint at one address. The same endpoint at another address is another recipient.
pub type Place = String;

#[derive(Clone, Serialize, Deserialize)]
pub struct Message {
    pub role: Role,
    /// All that a model is shown of this message. Its shape goes with the role.
    pub body: Arc<Value>,
    /// What the user decided about it, for each endpoint that they were asked about.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub decided: BTreeMap<Place, Decided>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Role {
    /// The body is the text.
    Typed,
    /// The body is `{text, calls: [{name, arguments}]}`. A tool's card follows for each call, in order.
    Reply(Reply),
    /// The body is the permitted MCP result, so it holds stand-ins where values were hidden.
    Card {
        card: Box<Card>,
        /// As JSON text, for the user alone.
        arguments: String,
        /// Assent's own words to the model.
        notes: Vec<String>,
    },
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Reply {
    pub place: Place,
    pub model: String,
    /// The model finished it.
    pub complete: bool,
    /// The provider's ids for the calls. Like `thoughts`, they go back to the same model only.
    pub ids: Vec<String>,
    pub thoughts: Vec<Thought>,
}

/// Reasoning that a provider wants back with the results of its calls.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Thought {
    Signature(String),
    Text(String),
    Block(Value),
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Decided {
    /// What was allowed for this message alone.
    pub once: Vec<Need>,
    /// The body with stand-ins. This endpoint never gets the original, also after a restart.
    pub reduced: Option<Arc<Value>>,
}

/// A result in Assent's own words.
pub fn fault(text: &str) -> Value {
    json!({ "content": [{ "type": "text", "text": text }], "isError": true })
}

impl Message {
    pub fn new(role: Role, body: Value) -> Self {
        Self { role, body: Arc::new(body), decided: BTreeMap::new() }
    }

    /// The body as it stands for an endpoint.
    pub fn body_for(&self, place: &str) -> &Arc<Value> {
        self.decided.get(place).and_then(|decided| decided.reduced.as_ref()).unwrap_or(&self.body)
    }

    /// Whether the endpoint wrote this itself.
    pub fn is_from(&self, place: &str) -> bool {
        matches!(&self.role, Role::Reply(reply) if reply.place == place)
    }

    /// Whether the user set this off.
    pub fn is_users(&self) -> bool {
        match &self.role {
            Role::Typed => true,
            Role::Reply(_) => false,
            Role::Card { card, .. } => card.kind != crate::api::CardKind::Tool,
        }
    }

    /// Whether this is a reply that called no tool.
    pub fn is_plain_reply(&self) -> bool {
        matches!(self.role, Role::Reply(_)) && content::items(&self.body["calls"]).is_empty()
    }

    pub fn text(&self) -> String {
        match &self.role {
            Role::Typed => self.body.as_str().unwrap_or_default().into(),
            Role::Reply(_) => self.body["text"].as_str().unwrap_or_default().into(),
            Role::Card { .. } => content::text(&self.body),
        }
    }

    pub fn view(&self, index: usize) -> MessageView {
        let (kind, text) = match &self.role {
            Role::Typed => (MessageKind::Typed, self.text()),
            Role::Reply(Reply { model, complete, .. }) => {
                (MessageKind::Reply { model: model.clone(), complete: *complete }, self.text())
            }
            Role::Card { card, arguments, .. } => (
                MessageKind::Card { card: card.clone(), arguments: clip(arguments, MOST_SHOWN_BYTES) },
                clip(&self.text(), MOST_SHOWN_BYTES),
            ),
        };
        let hidden = self.decided.values().any(|decided| decided.reduced.is_some());
        MessageView { index, text, kind, hidden }
    }
}

/// The start of a text, with an ellipsis if there is more.
pub fn clip(text: &str, bytes: usize) -> String {
    if text.len() <= bytes { text.into() } else { format!("{}…", &text[..text.floor_char_boundary(bytes)]) }
}
