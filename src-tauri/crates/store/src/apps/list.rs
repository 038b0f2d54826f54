//! Servers read from another app's list.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use super::App;
use crate::servers::{Entry, LONGEST_NAME, Transport};

/// What a file or a pasted text holds.
#[derive(Clone, Debug, Default)]
pub struct List {
    pub servers: Vec<Imported>,
    pub skipped: Vec<Skipped>,
    /// Whether Assent's own entry is in it.
    pub connected: bool,
}

/// A server to propose to the user.
#[derive(Clone, Debug)]
pub struct Imported {
    /// With a new id, and with its secrets in the clear.
    pub entry: Entry,
    /// The folder of the project that it belongs to.
    pub project: Option<String>,
    /// Values that only the user can give. Until [`Imported::fill`], their placeholders stand in `entry`.
    pub missing: Vec<Missing>,
    /// Sentences to show before the user approves it: what was taken from their environment, what was left behind.
    pub notes: Vec<String>,
    pub(super) origins: Vec<Origin>,
}

/// A variable that is not set, or an input that the app would ask for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[ts(rename = "MissingValue")]
pub struct Missing {
    /// As the list writes it, such as `${input:wiki-key}`.
    pub placeholder: String,
    /// The list's own description of it, or else its name.
    pub label: String,
}

/// An entry that was not imported, and stays in its app.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[ts(rename = "SkippedServer")]
pub struct Skipped {
    pub name: String,
    pub reason: String,
}

/// Where in a file an entry stands, and what it was when it was read.
#[derive(Clone)]
pub(super) struct Origin {
    pub app: Option<App>,
    pub path: PathBuf,
    pub keys: Vec<String>,
    pub value: Value,
}

impl fmt::Debug for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Origin").field("path", &self.path).field("keys", &self.keys).finish_non_exhaustive()
    }
}

impl Imported {
    /// The apps whose lists have this server.
    pub fn apps(&self) -> Vec<App> {
        App::ALL
            .into_iter()
            .filter(|app| self.origins.iter().any(|origin| origin.app == Some(*app)))
            .collect()
    }

    fn report(&self) -> Value {
        let entry = &self.entry;
        let mut report = match entry.transport.masked() {
            Transport::Local(local) => json!({
                "name": entry.name, "command": local.command, "args": local.args, "cwd": local.cwd,
                "env": Vec::from_iter(local.env.keys()), "enabled": entry.enabled, "timeout_s": entry.timeout_s,
            }),
            Transport::Remote(remote) => json!({
                "name": entry.name, "url": remote.url, "headers": Vec::from_iter(remote.headers.keys()),
                "enabled": entry.enabled, "timeout_s": entry.timeout_s,
            }),
        };
        if let Value::Object(fields) = &mut report {
            fields.retain(|_, value| !value.is_null());
        }
        report
    }
}

impl List {
    /// What `assent import --dry-run --json` prints. It has the names of variables and headers without their
    /// values, and masks the secrets in arguments and addresses.
    pub fn report(&self) -> Value {
        json!({ "servers": Vec::from_iter(self.servers.iter().map(Imported::report)), "skipped": self.skipped })
    }
}

/// One list in which each server stands once and has a name of its own.
///
/// Entries are one server if they run the same thing for the same project. Two in one file stay two, as that is
/// how people keep two accounts on one service.
pub fn merge(lists: impl IntoIterator<Item = List>) -> List {
    let mut merged = List::default();
    let mut alike: HashMap<(Option<String>, Transport), Vec<usize>> = HashMap::new();
    for list in lists {
        merged.connected |= list.connected;
        merged.skipped.extend(list.skipped);
        let first_of_list = merged.servers.len();
        let mut joined = HashSet::new();
        for server in list.servers {
            let candidates =
                alike.entry((server.project.clone(), server.entry.transport.canonical())).or_default();
            let free =
                candidates.iter().copied().filter(|index| *index < first_of_list && !joined.contains(index));
            match free.min_by_key(|&index| merged.servers[index].entry.name != server.entry.name) {
                Some(index) => {
                    joined.insert(index);
                    absorb(&mut merged.servers[index], server);
                }
                None => {
                    candidates.push(merged.servers.len());
                    merged.servers.push(server);
                }
            }
        }
    }
    tell_apart(&mut merged.servers);
    merged
}

fn absorb(kept: &mut Imported, other: Imported) {
    kept.entry.enabled |= other.entry.enabled;
    kept.entry.timeout_s = kept.entry.timeout_s.max(other.entry.timeout_s);
    kept.origins.extend(other.origins);
    let new_notes: Vec<String> = other.notes.into_iter().filter(|note| !kept.notes.contains(note)).collect();
    kept.notes.extend(new_notes);
}

/// Adds the project, the app or a number to each name that an earlier server has.
fn tell_apart(servers: &mut [Imported]) {
    let mut taken = HashSet::new();
    for server in servers {
        let project = server.project.as_deref().and_then(|folder| Path::new(folder).file_name()?.to_str());
        let hint = project
            .or(server.apps().first().map(|app| app.name()))
            .filter(|hint| hint.len() <= LONGEST_NAME / 3);
        let stem: String = server.entry.name.chars().take(LONGEST_NAME / 2).collect();
        let suffixes = hint.map(String::from).into_iter().chain((2..).map(|number: u32| number.to_string()));
        let mut names = [server.entry.name.clone()]
            .into_iter()
            .chain(suffixes.map(|suffix| format!("{stem} ({suffix})")));
        server.entry.name = names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default();
    }
}
