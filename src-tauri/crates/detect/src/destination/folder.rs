//! The folder that a path belongs to: the project or topic, not each directory within it.

use super::{Destination, Kind};

/// Folders that only hold other people's or other projects' folders.
#[rustfmt::skip]
const SHELVES: &[&str] = &[
    "code", "src", "source", "sources", "dev", "projects", "repos", "git", "github", "work", "workspace",
    "workspaces", "documents", "desktop", "onedrive", "dropbox", "srv", "var", "opt", "mnt", "media", "volumes",
    "tmp", "private", "data", "www", "usr", "local", "lib", ".config", "my drive", "shared",
];

/// The folder of `path`. `file` says that its last part is a file's name, whatever that looks like.
pub(super) fn of(path: &str, file: bool) -> Option<Destination> {
    let mut parts: Vec<&str> = Vec::new();
    for part in path.split(['/', '\\']).filter(|part| !["", "."].contains(part)) {
        match part {
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    let name =
        parts.pop_if(|last| file || last.rfind('.').is_some_and(|dot| dot > 0) || last.starts_with(".env"));
    let drive = parts.first().is_some_and(|first| first.ends_with(':'));
    let rooted = drive || path.starts_with(['/', '\\', '~']);
    let mut depth = usize::from(drive || path.starts_with('~'));
    if rooted && parts.get(depth).is_some_and(|part| ["home", "users"].contains(&&*part.to_lowercase())) {
        depth += 2;
    }
    while parts
        .get(depth)
        .is_some_and(|part| *part == ".." || rooted && SHELVES.contains(&&*part.to_lowercase()))
    {
        depth += 1;
    }
    parts.truncate(depth + 1);
    // A project's settings file holds its keys, so it is a source of its own.
    parts.extend(
        name.filter(|name| *name == ".env" || name.starts_with(".env.") && !name.ends_with("example")),
    );
    let root = if path.starts_with('/') { "/" } else { "" };
    (!parts.is_empty()).then(|| Destination::new(Kind::Folder, format!("{root}{}", parts.join("/"))))
}
