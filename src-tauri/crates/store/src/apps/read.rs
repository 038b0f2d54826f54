//! Finding the lists on a machine, and the entries in a list.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::document::{self, Format};
use super::entry::{self, Context, Reading};
use super::known::PROJECT_FILES;
use super::list::Origin;
use super::{App, AppsError, List, MOST_SERVERS, Machine, Skipped};
use crate::file;

/// The keys under which apps keep their servers. The first that fits is taken of two that overlap.
const LIST_KEYS: [&[&str]; 7] = [
    &["mcpServers"],
    &["servers"],
    &["mcp_servers"],
    &["context_servers"],
    &["extensions"],
    &["mcp", "servers"],
    &["mcp"],
];
const PASTED: &str = "The pasted text";

/// A list of an app that is installed here.
#[derive(Debug)]
pub struct Found {
    pub app: App,
    pub path: PathBuf,
    /// Empty if the app has no list yet.
    pub list: Result<List, AppsError>,
}

/// Each installed app's own list, and any other of its files that has servers or cannot be read. Projects are
/// those that Claude Code has recorded.
pub fn find(machine: &Machine) -> Vec<Found> {
    let claude =
        file::read_text(App::ClaudeCode.file(machine)).ok().and_then(|text| Format::Json.parse(&text).ok());
    let projects = claude
        .iter()
        .filter_map(|settings| settings["projects"].as_object())
        .flat_map(|projects| projects.keys());
    let projects: Vec<&Path> = projects.map(Path::new).filter(|project| project.is_absolute()).collect();
    let mut all: Vec<Found> = Vec::new();
    for app in App::ALL.into_iter().filter(|app| app.is_installed(machine)) {
        let names = PROJECT_FILES.iter().filter(|(_, owner)| *owner == app);
        let in_projects = names.flat_map(|(name, _)| projects.iter().map(move |project| project.join(name)));
        for (position, path) in app.files(machine).into_iter().chain(in_projects).enumerate() {
            let list = match read(&path, machine) {
                Err(AppsError::File(error)) if error.is_missing() => Ok(List::default()),
                Err(AppsError::NoList { .. }) => Ok(List::default()),
                list => list,
            };
            let is_empty = list.as_ref().is_ok_and(|list| list.servers.is_empty() && list.skipped.is_empty());
            if (position == 0 || !is_empty) && all.iter().all(|found| found.path != path) {
                all.push(Found { app, path, list });
            }
        }
    }
    all
}

/// Reads a list in JSON, with or without comments, in TOML or in YAML.
pub fn read(path: impl AsRef<Path>, machine: &Machine) -> Result<List, AppsError> {
    let given = path.as_ref();
    let text = file::read_text(given)?;
    let path = std::path::absolute(given).unwrap_or_else(|_| given.into());
    list(&text, Some(&path), &given.display().to_string(), machine)
}

/// Reads a list, or a part of one, as it was copied from a file or from a server's manual.
pub fn parse(text: &str, machine: &Machine) -> Result<List, AppsError> {
    list(text.trim_start_matches('\u{feff}'), None, PASTED, machine)
}

fn list(text: &str, path: Option<&Path>, name: &str, machine: &Machine) -> Result<List, AppsError> {
    let (format, root) = document::parse_excerpt(text, path)
        .map_err(|error| AppsError::Syntax { name: name.into(), error })?;
    let (app, project) = path.map(|path| machine.owner(path)).unwrap_or_default();
    let project = project.map(|project| project.to_string_lossy().into_owned());
    let spots = spots(&root).ok_or_else(|| AppsError::NoList { name: name.into() })?;
    if spots.len() > MOST_SERVERS {
        return Err(AppsError::TooMany { name: name.into() });
    }

    let mut list = List::default();
    for Spot { name, keys, value, project: own_project } in spots {
        let folder = path.and_then(Path::parent);
        let context = Context {
            machine,
            app,
            format,
            root: &root,
            folder,
            project: own_project.or(project.as_deref()),
        };
        match entry::read(&name, value, &context) {
            Ok(Reading::Server(mut server)) => {
                server.origins.extend(path.map(|path| Origin {
                    app,
                    path: path.into(),
                    keys,
                    value: value.clone(),
                }));
                list.servers.push(*server);
            }
            Ok(Reading::BuiltIn) => {}
            Ok(Reading::Assent) => {
                list.connected = true;
                list.skipped.push(Skipped { name, reason: "This is Assent's own entry.".into() });
            }
            Err(reason) => list.skipped.push(Skipped { name, reason }),
        }
    }
    Ok(list)
}

/// An entry in a document.
pub(super) struct Spot<'a> {
    name: String,
    pub keys: Vec<String>,
    pub value: &'a Value,
    project: Option<&'a str>,
}

/// Every entry; none if the document has no list, not even an empty one.
pub(super) fn spots(root: &Value) -> Option<Vec<Spot<'_>>> {
    let mut lists: Vec<(Vec<&str>, Option<&str>)> = Vec::new();
    for keys in LIST_KEYS {
        let is_list = document::get(root, keys).is_some_and(|list| match keys {
            // These keys also hold settings that have nothing to do with servers.
            ["extensions"] | ["mcp"] => members(list).any(|(_, value)| entry::is_server(value) || value["type"].is_string()),
            _ => list.is_object() || list.is_array() || list.is_null(),
        } && !entry::is_server(list));
        if is_list && !lists.iter().any(|(taken, _)| taken.starts_with(keys)) {
            lists.push((keys.into(), None));
        }
    }
    for (folder, project) in root["projects"].as_object().into_iter().flatten() {
        if project["mcpServers"].is_object() {
            lists.push((vec!["projects", folder, "mcpServers"], Some(folder)));
        }
    }
    if lists.is_empty() {
        if entry::is_server(root) {
            return Some(vec![Spot {
                name: entry::name_for(root),
                keys: Vec::new(),
                value: root,
                project: None,
            }]);
        }
        // A `package.json` has a "repository" with a "url", so in an excerpt nothing but entries may stand.
        let is_excerpt = members(root).all(|(_, value)| value.is_object())
            && members(root).any(|(_, value)| entry::is_server(value));
        lists.push(is_excerpt.then_some((Vec::new(), None))?);
    }

    let mut spots = Vec::new();
    for (list_keys, project) in lists {
        for (key, value) in document::get(root, &list_keys).into_iter().flat_map(members) {
            let name = key.map_or_else(|| entry::name_for(value), String::from);
            // An entry of an array has no key, and so is never edited.
            let keys = key
                .map(|key| list_keys.iter().chain([&key]).map(|key| (*key).to_owned()).collect())
                .unwrap_or_default();
            spots.push(Spot { name, keys, value, project });
        }
    }
    Some(spots)
}

fn members(list: &Value) -> impl Iterator<Item = (Option<&str>, &Value)> {
    let named = list.as_object().into_iter().flatten().map(|(key, value)| (Some(key.as_str()), value));
    named.chain(list.as_array().into_iter().flatten().map(|value| (None, value)))
}
