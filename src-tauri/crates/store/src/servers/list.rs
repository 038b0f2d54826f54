//! `servers.json`. The user may edit it, so every change keeps their comments and spacing, and a file that
//! cannot be understood is never written to.

use std::collections::HashSet;
use std::path::PathBuf;

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use jsonc_parser::cst::{CstArray, CstObject, CstRootNode};
use parking_lot::{Mutex, MutexGuard};
use serde_json::Value;

use super::{Entry, stored};
use crate::Profile;
use crate::file::{self, FileError};
use crate::syntax::{self, SyntaxError};

const VERSION: u32 = 1;
const EMPTY: &str = "{\n  \"version\": 1,\n  \"servers\": []\n}\n";

/// Why the server list could not be read or changed. The file is left as it was.
#[derive(Debug, thiserror::Error)]
pub enum ListError {
    /// It could not be read or written as a whole.
    #[error(transparent)]
    File(#[from] FileError),
    /// An edit broke it.
    #[error("{path}, {error}. Assent leaves the file alone until that is mended.")]
    Damaged { path: PathBuf, error: SyntaxError },
}

/// The entries as the file has them, masks included. One with no id, or with the id of an earlier one, gets a
/// new id, which is written to the file.
pub fn load(profile: &Profile) -> Result<Vec<Entry>, ListError> {
    let list = List::open(profile)?;
    list.write()?;
    Ok(list.entries.into_iter().map(|(entry, _)| entry).collect())
}

/// Makes the file hold exactly `entries`, masked. Their secrets must be in the keychain by now.
pub fn save(profile: &Profile, entries: &[Entry]) -> Result<(), ListError> {
    let mut list = List::open(profile)?;
    // Whatever is out of order is taken out and added again at the end.
    let mut wanted = entries.iter().peekable();
    list.retain(|entry| wanted.next_if(|next| next.id == entry.id).is_some());
    entries.iter().for_each(|entry| list.put(entry));
    list.write()
}

/// Adds or replaces one entry, masked. The others stay as they are, so a secret that the user has typed into
/// one that is not approved yet is not lost.
pub fn put(profile: &Profile, entry: &Entry) -> Result<(), ListError> {
    let mut list = List::open(profile)?;
    list.put(entry);
    list.write()
}

/// Removes the entry with this id, if there is one, and leaves the others as they are.
pub fn remove(profile: &Profile, id: &str) -> Result<(), ListError> {
    let mut list = List::open(profile)?;
    list.retain(|entry| entry.id != id);
    list.write()
}

struct List {
    path: PathBuf,
    text: String,
    root: CstRootNode,
    entries: Vec<(Entry, CstObject)>,
    _turn: MutexGuard<'static, ()>,
}

impl List {
    fn open(profile: &Profile) -> Result<Self, ListError> {
        static TURN: Mutex<()> = Mutex::new(());
        let (_turn, path) = (TURN.lock(), profile.servers_file());
        let text = file::unless_missing(file::read_text(&path))?.unwrap_or_else(|| EMPTY.into());
        let damaged = |error| ListError::Damaged { path: path.clone(), error };
        let entries = read(&text).map_err(damaged)?.ok_or_else(|| FileError::Newer { path: path.clone() })?;
        let root = syntax::parse_to_edit(&text).map_err(damaged)?;
        let nodes =
            root.object_value().and_then(|top| top.array_value("servers")).map(|array| array.elements());
        let mut entries: Vec<_> =
            entries.into_iter().zip(nodes.iter().flatten().filter_map(|node| node.as_object())).collect();
        let mut ids = HashSet::new();
        for (entry, node) in &mut entries {
            if entry.id.is_empty() || !ids.insert(entry.id.clone()) {
                entry.id = crate::random_id();
                match node.get("id") {
                    Some(id) => id.set_value(entry.id.as_str().into()),
                    None => drop(node.insert(0, "id", entry.id.as_str().into())),
                }
            }
        }
        Ok(Self { path, text, root, entries, _turn })
    }

    fn array(&self) -> CstArray {
        self.root.object_value_or_set().array_value_or_set("servers")
    }

    fn retain(&mut self, mut keep: impl FnMut(&Entry) -> bool) {
        self.entries.extract_if(.., |(entry, _)| !keep(entry)).for_each(|(_, node)| node.remove());
    }

    fn put(&mut self, entry: &Entry) {
        let mut fields = stored::write(entry);
        let Some((_, node)) = self.entries.iter().find(|(stored, _)| stored.id == entry.id) else {
            self.array().append(syntax::input(&Value::Object(fields)));
            return;
        };
        for property in node.properties() {
            match property.decoded_name().and_then(|name| fields.shift_remove(&name)) {
                Some(value) if property.to_serde_value().as_ref() == Some(&value) => {}
                Some(value) => property.set_value(syntax::input(&value)),
                None => property.remove(),
            }
        }
        for (name, value) in fields {
            node.append(&name, syntax::input(&value));
        }
    }

    fn write(&self) -> Result<(), ListError> {
        let text = self.root.to_string();
        if text != self.text {
            file::replace(&self.path, text.as_bytes(), None)?;
        }
        Ok(())
    }
}

/// None if a later release wrote the text.
fn read(text: &str) -> Result<Option<Vec<Entry>>, SyntaxError> {
    let error = |at: usize, problem: &str| SyntaxError::at(text, at, problem);
    let top = match syntax::parse(text)? {
        Some(ast::Value::Object(top)) => top,
        Some(other) => {
            return Err(error(other.start(), "The file must be an object with “version” and “servers”"));
        }
        // More likely a failed save than a wish to have no servers.
        None => return Err(error(0, "The file is empty. Restore it, or delete it to have it written anew")),
    };
    if top.get_number("version").is_some_and(|version| version.value.parse().is_ok_and(|v: u32| v > VERSION))
    {
        return Ok(None);
    }
    let mut servers = None;
    for property in &top.properties {
        match (property.name.as_str(), &property.value) {
            ("version", ast::Value::NumberLit(_)) | ("$schema", _) => {}
            ("version", _) => return Err(error(property.start(), "“version” must be a number")),
            ("servers", ast::Value::Array(array)) if servers.is_none() => servers = Some(&array.elements),
            _ => {
                let problem = "Expected one list “servers”. Use `assent import` for other apps' lists";
                return Err(error(property.start(), problem));
            }
        }
    }
    let entry = |value: &ast::Value<'_>| match value {
        ast::Value::Object(object) => stored::read(text, object),
        other => Err(error(other.start(), "Each server must be an object")),
    };
    servers.into_iter().flatten().map(entry).collect::<Result<_, _>>().map(Some)
}
