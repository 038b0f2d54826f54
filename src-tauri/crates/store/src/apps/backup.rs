//! The sealed backup of a switch-over, and undoing one.

use std::fs;
use std::path::PathBuf;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};
use ts_rs::TS;

use super::app_file::AppFile;
use super::document::{self, Edit};
use super::{App, AppsError, entry};
use crate::{Profile, file};

const VERSION: u32 = 1;

/// A switch-over that can be undone.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[ts(rename = "SwitchBackup")]
pub struct Backup {
    pub id: String,
    pub app: App,
    pub time: i64,
    /// The files that it changed.
    pub paths: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    app: App,
    time: i64,
    files: Vec<SavedFile>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedFile {
    path: PathBuf,
    /// The whole file in base64, if there was one.
    before: Option<String>,
    /// The SHA-256 of what Assent wrote.
    after: String,
    entries: Vec<SavedEntry>,
}

/// What stood at some keys before they were set or removed.
#[derive(Serialize, Deserialize)]
struct SavedEntry {
    keys: Vec<String>,
    before: Option<Value>,
    was_set: bool,
}

impl SavedFile {
    pub fn new(file: &AppFile, edits: &[Edit], written: &[u8]) -> Self {
        let entry = |edit: &Edit| SavedEntry {
            keys: edit.keys.clone(),
            before: document::get(&file.root, &edit.keys).cloned(),
            was_set: edit.value.is_some(),
        };
        let before = file.bytes.as_ref().map(|bytes| BASE64.encode(bytes));
        Self {
            path: file.path.clone(),
            before,
            after: digest(written),
            entries: edits.iter().map(entry).collect(),
        }
    }

    /// The file as it is, and as it should be; none if it should not exist.
    fn restored(&self) -> Result<(AppFile, Option<Vec<u8>>), AppsError> {
        let file = AppFile::open(&self.path)?;
        if file.bytes.as_deref().is_none_or(|bytes| digest(bytes) == self.after) {
            let before = self.before.as_ref().map(|text| BASE64.decode(text)).transpose();
            return Ok((file, before.map_err(|_| AppsError::NoBackup)?));
        }
        // The app has written to it since, so only our own edits are taken back.
        let mut edits = Vec::new();
        for SavedEntry { keys, before, was_set } in &self.entries {
            let mut edit = Edit { keys: keys.clone(), value: before.clone() };
            match document::get(&file.root, keys) {
                now if now == before.as_ref() => continue,
                now if *was_set && !now.is_some_and(entry::is_assent) => continue,
                _ if *was_set => {}
                // The name has been given to another server.
                _ => {
                    while let Some(other) = document::get(&file.root, &edit.keys)
                        && Some(other) != before.as_ref()
                        && let Some(name) = edit.keys.last_mut()
                    {
                        name.push_str("-restored");
                    }
                }
            }
            edits.push(edit);
        }
        // Entries come back before Assent's goes, so that the list is never empty in between.
        edits.sort_by_key(|edit| edit.value.is_none());
        let bytes = if edits.is_empty() { file.bytes.clone() } else { Some(file.edited(&edits)?) };
        Ok((file, bytes))
    }
}

impl Saved {
    fn describe(&self, id: &str) -> Backup {
        let paths = self.files.iter().map(|file| file.path.display().to_string()).collect();
        Backup { id: id.into(), app: self.app, time: self.time, paths }
    }
}

pub(super) fn save(
    profile: &Profile,
    key: &[u8; 32],
    app: App,
    time: i64,
    files: Vec<SavedFile>,
) -> Result<Backup, AppsError> {
    let (id, saved) = (crate::random_id(), Saved { app, time, files });
    file::write_sealed(&path(profile, &id)?, key, VERSION, &saved)?;
    Ok(saved.describe(&id))
}

/// The backups that open under `key`, newest first.
pub fn backups(profile: &Profile, key: &[u8; 32]) -> Vec<Backup> {
    let open = |found: fs::DirEntry| {
        let saved: Saved = file::read_sealed(&found.path(), key, VERSION).ok()??;
        Some(saved.describe(found.file_name().to_str()?.strip_suffix(".sealed")?))
    };
    let mut all: Vec<Backup> =
        fs::read_dir(dir(profile)).into_iter().flatten().flatten().filter_map(open).collect();
    all.sort_by_key(|backup| std::cmp::Reverse(backup.time));
    all
}

/// Takes a switch-over back and then removes its backup. A file that nobody has changed since gets its old bytes
/// again; in any other, the entries are put back and all else is kept.
pub fn undo(profile: &Profile, key: &[u8; 32], id: &str) -> Result<(), AppsError> {
    let path = path(profile, id)?;
    let saved: Saved = file::read_sealed(&path, key, VERSION)?.ok_or(AppsError::NoBackup)?;
    let restored: Vec<_> = saved.files.iter().rev().map(SavedFile::restored).collect::<Result<_, _>>()?;
    for (file, bytes) in restored.into_iter().filter(|(file, bytes)| file.bytes != *bytes) {
        match bytes {
            Some(bytes) => file.write(&bytes)?,
            None => file::remove(&file.path)?,
        }
    }
    Ok(file::remove(&path)?)
}

fn dir(profile: &Profile) -> PathBuf {
    profile.data_dir().join("backups")
}

fn path(profile: &Profile, id: &str) -> Result<PathBuf, AppsError> {
    let is_id = id.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_id.then(|| dir(profile).join(format!("{id}.sealed"))).ok_or(AppsError::NoBackup)
}

fn digest(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}
