//! Pointing an app at Assent in place of the servers that were imported from it.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use super::app_file::AppFile;
use super::backup::{self, Backup, SavedFile};
use super::document::{self, Edit};
use super::{App, AppsError, Imported, Machine, entry, read};
use crate::Profile;
use crate::servers::{Local, Transport};

/// What an app starts to reach Assent. It holds the app's token.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[ts(rename = "AppLaunch")]
pub struct Launch {
    pub command: String,
    pub args: Vec<String>,
    pub env: BTreeMap<String, String>,
}

impl fmt::Debug for Launch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Launch").field("command", &self.command).finish_non_exhaustive()
    }
}

/// What a plan does to one file. The texts are in the file's syntax, with secrets masked; the rest of the file
/// is not shown, since it may hold secrets of any shape.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[ts(rename = "SwitchPreview")]
pub struct Preview {
    pub path: String,
    /// Whether the file will be made.
    pub created: bool,
    /// The names of the entries that go.
    pub removed: Vec<String>,
    /// The names of imported entries that stay, because they were edited after the import.
    pub kept: Vec<String>,
    /// The entries that go, as Assent read them.
    pub before: String,
    /// Assent's entry, if it goes into this file.
    pub after: String,
}

/// A change to an app's files that has been worked out but not made.
pub struct Plan {
    app: App,
    changes: Vec<Change>,
}

struct Change {
    file: AppFile,
    edits: Vec<Edit>,
    bytes: Vec<u8>,
    preview: Preview,
}

impl Plan {
    /// Plans to add Assent to the app's own list, and to remove `servers` from each of the app's files that they
    /// were read from. A project's file never gets Assent's entry, as the token in it could be committed.
    pub fn new(
        machine: &Machine,
        app: App,
        servers: &[Imported],
        launch: &Launch,
    ) -> Result<Self, AppsError> {
        let origins =
            servers.iter().flat_map(|server| server.origins.iter().map(move |origin| (server, origin)));
        let origins: Vec<_> =
            origins.filter(|(_, origin)| origin.app == Some(app) && !origin.keys.is_empty()).collect();
        let mut paths = vec![app.file(machine)];
        for (_, origin) in &origins {
            if !paths.contains(&origin.path) {
                paths.push(origin.path.clone());
            }
        }

        let mut changes = Vec::new();
        for (position, path) in paths.iter().enumerate() {
            let file = AppFile::open(path)?;
            let (mut edits, mut going, mut coming) = (Vec::new(), Vec::new(), Vec::new());
            let (mut removed, mut kept) = (Vec::new(), Vec::new());
            if position == 0 {
                let keys = place_for_assent(app, &file.root);
                let Launch { command, args, env } = launch.clone();
                let transport = Transport::Local(Local { command, args, cwd: None, env });
                coming.push(Edit { keys: keys.clone(), value: Some(spell(app, &keys, transport.masked())) });
                edits.push(Edit { value: Some(spell(app, &keys, transport)), keys });
            }
            for (server, origin) in origins.iter().filter(|(_, origin)| origin.path == *path) {
                let (keys, name) = (origin.keys.clone(), origin.keys.last().cloned());
                match document::get(&file.root, &keys) {
                    Some(value) if *value == origin.value => {
                        removed.extend(name);
                        going.push(Edit {
                            keys: keys.clone(),
                            value: Some(spell(app, &keys, server.entry.transport.masked())),
                        });
                        edits.push(Edit { keys, value: None });
                    }
                    Some(_) => kept.extend(name),
                    None => {}
                }
            }
            let show = |edits: &[Edit]| file.format.edit("", edits).unwrap_or_default();
            let (path, created) = (path.display().to_string(), file.bytes.is_none());
            let preview =
                Preview { path, created, removed, kept, before: show(&going), after: show(&coming) };
            changes.push(Change { bytes: file.edited(&edits)?, file, edits, preview });
        }
        Ok(Self { app, changes })
    }

    /// What will change, a file at a time.
    pub fn preview(&self) -> Vec<Preview> {
        self.changes.iter().map(|change| change.preview.clone()).collect()
    }

    /// Seals a backup under `key` and then makes the change, unless a file has changed since the plan was made.
    pub fn apply(&self, profile: &Profile, key: &[u8; 32], now: i64) -> Result<Backup, AppsError> {
        let changes = || self.changes.iter().filter(|change| !change.edits.is_empty());
        changes().try_for_each(|change| change.file.check_unchanged())?;
        let saved =
            changes().map(|change| SavedFile::new(&change.file, &change.edits, &change.bytes)).collect();
        let backup = backup::save(profile, key, self.app, now, saved)?;
        // Assent's entry goes in first, so a crash in between leaves the app with too many servers, not too few.
        if let Err(error) = changes().try_for_each(|change| change.file.write(&change.bytes)) {
            // If this fails too, the backup stays for the user to undo.
            let _ = backup::undo(profile, key, &backup.id);
            return Err(error);
        }
        Ok(backup)
    }
}

/// Removes Assent's entry from the app's own list, and says whether there was one.
pub fn disconnect(machine: &Machine, app: App) -> Result<bool, AppsError> {
    let file = AppFile::open(&app.file(machine))?;
    let edits: Vec<Edit> = assent_entries(&file.root).map(|keys| Edit { keys, value: None }).collect();
    if !edits.is_empty() {
        file.write(&file.edited(&edits)?)?;
    }
    Ok(!edits.is_empty())
}

fn assent_entries(root: &Value) -> impl Iterator<Item = Vec<String>> {
    let spots = read::spots(root).into_iter().flatten();
    spots.filter(|spot| entry::is_assent(spot.value) && !spot.keys.is_empty()).map(|spot| spot.keys)
}

/// The keys of Assent's present entry, or else of a free name in the app's list.
fn place_for_assent(app: App, root: &Value) -> Vec<String> {
    let list: &[&str] = match app {
        App::VsCode => &["servers"],
        App::Codex => &["mcp_servers"],
        App::Zed => &["context_servers"],
        App::Goose => &["extensions"],
        App::OpenCode if root["mcp"]["servers"].is_object() && !entry::is_server(&root["mcp"]["servers"]) => {
            &["mcp", "servers"]
        }
        App::OpenCode => &["mcp"],
        _ => &["mcpServers"],
    };
    let names = ["assent".to_owned()].into_iter().chain((2..).map(|number: u32| format!("assent-{number}")));
    let fresh = names.map(|name| list.iter().map(|key| (*key).to_owned()).chain([name]).collect::<Vec<_>>());
    let present = assent_entries(root).filter(|keys| keys[..keys.len() - 1] == *list);
    present.chain(fresh.filter(|keys| document::get(root, keys).is_none())).next().unwrap_or_default()
}

/// An entry as the app wants it written.
fn spell(app: App, keys: &[String], transport: Transport) -> Value {
    let Local { command, args, env, .. } = match transport {
        Transport::Local(local) => local,
        Transport::Remote(remote) => return json!({ "url": remote.url, "headers": remote.headers }),
    };
    match app {
        App::ClaudeCode | App::VsCode => {
            json!({ "type": "stdio", "command": command, "args": args, "env": env })
        }
        App::OpenCode => {
            json!({ "type": "local", "command": ([vec![command], args].concat()), "environment": env })
        }
        App::Goose => json!({
            "enabled": true, "type": "stdio", "name": keys.last(), "description": "", "cmd": command, "args": args,
            "envs": env, "timeout": 300,
        }),
        _ => json!({ "command": command, "args": args, "env": env }),
    }
}
