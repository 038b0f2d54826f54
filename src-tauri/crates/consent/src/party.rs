//! Who makes a request and who receives it.

use std::{borrow::Borrow, fmt, sync::Arc};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// The identity of a server, app, model endpoint, chat or grant. Cheap to clone.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
pub struct Id(#[ts(type = "string")] Arc<str>);

impl Id {
    /// The id as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<&str> for Id {
    fn from(id: &str) -> Self {
        Self(id.into())
    }
}

impl From<String> for Id {
    fn from(id: String) -> Self {
        Self(id.into())
    }
}

impl Borrow<str> for Id {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Anyone that data leaves for.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Recipient {
    /// A configured MCP server.
    Server { id: Id },
    /// An outside AI client.
    App { id: Id },
    /// A model endpoint of the built-in chat.
    Model { id: Id },
}

impl Recipient {
    /// The recipient's identity, whatever its kind.
    pub fn id(&self) -> &Id {
        let (Self::Server { id } | Self::App { id } | Self::Model { id }) = self;
        id
    }
}

impl fmt::Display for Recipient {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match self {
            Self::Server { .. } => "server",
            Self::App { .. } => "app",
            Self::Model { .. } => "model",
        };
        write!(f, "{kind}:{}", self.id())
    }
}

/// Whoever makes a request.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Caller {
    /// An outside AI client.
    App { id: Id },
    /// One conversation of the built-in chat, and the endpoint it talks to now.
    Chat { chat: Id, model: Id },
    /// The user, running a tool by hand.
    Person,
}

impl Caller {
    /// Who gets to see this caller's results. What the person sees goes to no one.
    pub fn recipient(&self) -> Option<Recipient> {
        match self {
            Self::App { id } => Some(Recipient::App { id: id.clone() }),
            Self::Chat { model, .. } => Some(Recipient::Model { id: model.clone() }),
            Self::Person => None,
        }
    }
}
