//! What the user has confirmed, apart from grants. The host builds it from its keychain records.

use std::collections::{BTreeSet, HashMap, HashSet};

use assent_detect::destination::Hints;
use assent_detect::level::Nature;
use assent_detect::{Class, CustomClass};
use serde_json::Value;

use crate::{Digest, Id, Level, Source};

/// Everything that decisions depend on besides grants and policy. A recipient or tool that is not
/// listed here is refused.
#[derive(Clone, Default)]
pub struct Rules {
    /// The user's own classes.
    pub custom_classes: Vec<CustomClass>,
    /// Every secret that Assent itself holds.
    pub held_secrets: Vec<String>,
    /// Values that the user called harmless, from [`crate::Marked::value`].
    pub harmless: HashSet<Digest>,
    /// Whether every change asks.
    pub strict: bool,
    /// Sources that anyone may read. One without a scope stands for its whole server.
    pub public: HashSet<Source>,
    /// The approved servers.
    pub servers: HashMap<Id, ServerFacts>,
    /// The connected apps and the model endpoints.
    pub readers: HashMap<Id, ReaderFacts>,
}

/// What a server runs, which is how a managed policy knows it.
#[derive(Clone, PartialEq, Eq)]
pub enum Launch {
    /// A local server: the command, then its arguments, and whether a sandbox is in force.
    Command { words: Vec<String>, sandboxed: bool },
    /// A remote server.
    Url(String),
}

/// One approved server.
#[derive(Clone)]
pub struct ServerFacts {
    /// The name that the user gave it.
    pub name: String,
    /// What it runs.
    pub launch: Launch,
    /// Whether it cannot reach beyond this computer.
    pub contained: bool,
    /// Its confirmed tools, by name.
    pub tools: HashMap<String, ToolFacts>,
}

/// One confirmed tool.
#[derive(Clone)]
pub struct ToolFacts {
    pub(crate) level: Level,
    pub(crate) pin: String,
    pub(crate) nature: Nature,
    pub(crate) hints: Hints,
}

impl ToolFacts {
    /// `pin` identifies `definition`, the tool as MCP lists it. `destination` is the argument that the
    /// user called the destination.
    pub fn new(definition: &Value, level: Level, pin: String, destination: Option<&str>) -> Self {
        Self { level, pin, nature: Nature::of(definition), hints: Hints::new(definition, destination) }
    }
}

/// One app or model endpoint.
#[derive(Clone, Debug)]
pub struct ReaderFacts {
    /// The classes that it receives without a question.
    pub classes: BTreeSet<Class>,
    /// Whether it cannot reach beyond this computer.
    pub contained: bool,
}

/// Secrets, financial data, government ids, health data and the user's own classes ask.
impl Default for ReaderFacts {
    fn default() -> Self {
        Self { classes: EVERYDAY.into(), contained: false }
    }
}

/// The classes that nearly every result holds.
pub(crate) const EVERYDAY: [Class; 4] = [Class::Contact, Class::Location, Class::Name, Class::Unreadable];

impl Rules {
    pub(crate) fn is_public(&self, source: &Source) -> bool {
        !self.public.is_empty()
            && (self.public.contains(source)
                || self.public.contains(&Source { server: source.server.clone(), scope: None }))
    }

    pub(crate) fn tool(&self, request: &crate::Request) -> Option<&ToolFacts> {
        let crate::Action::Tool { name } = &request.action else { return None };
        self.servers.get(request.recipient.id())?.tools.get(name)
    }
}
