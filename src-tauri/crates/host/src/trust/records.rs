//! Everything that widens access, grants aside, and its form in the keychain.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use assent_consent::{Grant, Id, Level};
use assent_store::Records;
use assent_store::activity::Checkpoint;
use assent_store::servers::Entry;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::api::{AppAccess, Endpoint, ItemKind, ModelAccess, Settings};
use crate::launch::Sandbox;

/// The version of the records' contents. The vault versions the way they are packed.
const FORMAT: &str = "1";

/// What the user has approved.
#[derive(Clone, Default)]
pub(crate) struct Trust {
    pub servers: BTreeMap<Id, Arc<ApprovedServer>>,
    /// Each remote server's OAuth state, apart from the rest because it changes at every refresh.
    pub sign_ins: BTreeMap<Id, String>,
    pub apps: BTreeMap<Id, App>,
    pub models: BTreeMap<Id, Model>,
    pub preferences: Preferences,
}

/// A server as the user approved it.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct ApprovedServer {
    /// With its secrets.
    pub entry: Entry,
    pub sandbox: Option<Sandbox>,
    /// The user says that it cannot reach beyond this computer.
    pub contained: bool,
    pub issuer: Option<String>,
    pub pins: BTreeMap<ItemKind, BTreeMap<String, Pin>>,
}

/// An approved tool, prompt or set of instructions.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Pin {
    pub hash: String,
    /// The name that callers see.
    pub offered: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub level: Option<Level>,
    /// The argument that the user named as the destination.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub destination: Option<String>,
}

/// A connected app.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct App {
    pub name: String,
    /// SHA-256 of each token that was issued to it.
    pub tokens: BTreeSet<String>,
    pub access: AppAccess,
    /// By server and the tool's own name, so that renaming a server reveals nothing.
    pub hidden: BTreeSet<(Id, String)>,
    pub hold_s: u32,
    pub connected: i64,
}

/// An approved model endpoint.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Model {
    pub name: String,
    pub endpoint: Endpoint,
    pub access: ModelAccess,
}

/// What holds for the whole app.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Preferences {
    pub settings: Settings,
    pub paused: bool,
    pub tour_ended: bool,
}

/// All that the keychain holds.
pub(crate) struct Stored {
    /// Absent in a new profile.
    pub key: Option<[u8; 32]>,
    pub trust: Trust,
    pub grants: Vec<Grant>,
    /// The end of the activity log's chain, as last seen.
    pub checkpoint: Option<Checkpoint>,
}

impl ApprovedServer {
    pub fn pin(&self, kind: ItemKind, name: &str) -> Option<&Pin> {
        self.pins.get(&kind)?.get(name)
    }
}

impl Trust {
    /// Edits a server's record, if it still has one.
    pub fn edit_server(&mut self, id: &Id, edit: impl FnOnce(&mut ApprovedServer)) {
        self.servers.get_mut(id).map(Arc::make_mut).map(edit);
    }

    /// Every record but the key and the grants.
    pub fn records(&self, checkpoint: Option<Checkpoint>) -> Records {
        fn each<'a, T: Serialize>(
            kind: &'a str,
            all: &'a BTreeMap<Id, T>,
        ) -> impl Iterator<Item = (String, String)> {
            all.iter().map(move |(id, value)| (format!("{kind}/{id}"), encode(value)))
        }
        each("server", &self.servers)
            .chain(each("sign-in", &self.sign_ins))
            .chain(each("app", &self.apps))
            .chain(each("model", &self.models))
            .chain([("preferences".into(), encode(&self.preferences))])
            .chain(checkpoint.map(|checkpoint| ("checkpoint".into(), encode(&checkpoint))))
            .collect()
    }
}

/// The records that start a new profile.
pub(crate) fn first_records(key: &[u8; 32]) -> [(String, Option<String>); 2] {
    [("format".into(), Some(FORMAT.into())), ("key".into(), Some(hex::encode(key)))]
}

pub(crate) fn grant_name(id: &Id) -> String {
    format!("grant/{id}")
}

pub(crate) fn grant(grant: &Grant) -> (String, Option<String>) {
    (grant_name(&grant.id), Some(encode(grant)))
}

fn encode(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("records are plain data with text keys")
}

/// Records of a newer release are not damaged, and are left for it.
pub(crate) fn is_damaged(records: &Records) -> bool {
    records.get("format").is_none_or(|format| format == FORMAT) && decode(records).is_err()
}

/// Reads all records or none: one that is skipped could be a "never" rule.
pub(crate) fn decode(records: &Records) -> Result<Stored, String> {
    // The parser's message could quote a secret.
    fn parse<T: DeserializeOwned>(name: &str, text: &str) -> Result<T, String> {
        serde_json::from_str(text).map_err(|_| damaged(name))
    }
    fn damaged(name: &str) -> String {
        format!("Assent's keychain record \"{name}\" is damaged.")
    }

    let mut stored = Stored { key: None, trust: Trust::default(), grants: Vec::new(), checkpoint: None };
    if records.is_empty() {
        return Ok(stored);
    }
    if records.get("format").ok_or_else(|| damaged("format"))? != FORMAT {
        return Err("A newer version of Assent wrote its keychain records. Update Assent.".into());
    }
    let key = records.get("key").and_then(|key| hex::decode(key).ok()?.try_into().ok());
    stored.key = Some(key.ok_or_else(|| damaged("key"))?);

    let trust = &mut stored.trust;
    for (name, text) in records {
        match name.split_once('/').unwrap_or((name, "")) {
            ("format" | "key", _) => {}
            ("grant", _) => stored.grants.push(parse(name, text)?),
            ("server", id) => _ = trust.servers.insert(id.into(), parse(name, text)?),
            ("sign-in", id) => _ = trust.sign_ins.insert(id.into(), parse(name, text)?),
            ("app", id) => _ = trust.apps.insert(id.into(), parse(name, text)?),
            ("model", id) => _ = trust.models.insert(id.into(), parse(name, text)?),
            ("preferences", _) => trust.preferences = parse(name, text)?,
            ("checkpoint", _) => stored.checkpoint = Some(parse(name, text)?),
            _ => return Err(damaged(name)),
        }
    }
    Ok(stored)
}
