//! What a server puts before a model, as it last listed it.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::api::ItemKind;
use crate::client::{self, Era};
use crate::trust::{ApprovedServer, Pin};

/// A server's definitions. It is stored, so that listing them starts no server.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Catalogue {
    pub era: Option<Era>,
    pub has_resources: bool,
    pub items: Vec<Item>,
    /// Approved definitions that the server has since changed or dropped, to show the difference.
    pub replaced: Vec<Item>,
}

/// A tool, a prompt or the server's instructions.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Item {
    pub kind: ItemKind,
    pub name: String,
    pub hash: String,
    pub definition: Value,
}

impl Item {
    fn new(kind: ItemKind, name: String, definition: Value) -> Self {
        let mut canonical = definition.clone();
        canonical.sort_all_objects();
        let hash = hex::encode(&Sha256::digest(canonical.to_string())[..16]);
        Self { kind, name, hash, definition }
    }

    /// Its pin, if the user approved exactly this definition.
    pub fn pin<'a>(&self, approved: &'a ApprovedServer) -> Option<&'a Pin> {
        approved.pin(self.kind, &self.name).filter(|pin| pin.hash == self.hash)
    }

    pub fn description(&self) -> &str {
        self.definition.as_str().or(self.definition["description"].as_str()).unwrap_or_default()
    }
}

impl Catalogue {
    /// The catalogue after the server listed `listed`. Of two items with one name, the first counts.
    pub fn updated(&self, listed: client::Catalogue, approved: &ApprovedServer) -> Self {
        let named = |kind, definitions: Vec<Value>| {
            definitions.into_iter().filter_map(move |d| Some(Item::new(kind, d["name"].as_str()?.into(), d)))
        };
        let instructions = listed.instructions.filter(|text| !text.trim().is_empty());
        let mut seen = HashSet::new();
        let items: Vec<_> = named(ItemKind::Tool, listed.tools)
            .chain(named(ItemKind::Prompt, listed.prompts))
            .chain(
                instructions
                    .map(|text| Item::new(ItemKind::Instructions, "instructions".into(), text.into())),
            )
            .filter(|item| seen.insert((item.kind, item.name.clone())))
            .collect();

        let current: HashSet<_> = items.iter().map(|item| &item.hash).collect();
        let replaced = self.items.iter().chain(&self.replaced);
        let replaced = replaced.filter(|old| old.pin(approved).is_some() && !current.contains(&old.hash));
        Self {
            era: Some(listed.era),
            has_resources: listed.capabilities.get("resources").is_some(),
            replaced: replaced.cloned().collect(),
            items,
        }
    }

    pub fn item(&self, kind: ItemKind, name: &str) -> Option<&Item> {
        self.items.iter().find(|item| item.kind == kind && item.name == name)
    }

    /// The approved definition that `item` would replace.
    pub fn before(&self, item: &Item, approved: &ApprovedServer) -> Option<&Item> {
        self.replaced
            .iter()
            .find(|old| (old.kind, &old.name) == (item.kind, &item.name) && old.pin(approved).is_some())
    }
}
