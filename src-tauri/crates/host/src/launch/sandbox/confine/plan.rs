//! What one confined process may see, in terms that every backend can enforce.

use std::collections::{BTreeMap, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};

use crate::launch::program::{holds_home, real};
use crate::launch::sandbox::hidden::{Hidden, IN_PROJECTS};

/// Projects' server lists are sought in a granted folder, nearest first, until this many folders were seen.
const MOST_FOLDERS_SEARCHED: usize = 2000;
/// The kernel follows no more than this.
const MOST_LINKS: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Access {
    None,
    Read,
    Write,
}

pub(super) struct Plan {
    /// By real path, parents first. The deepest rule that holds a path decides; with none, there is no access.
    pub rules: BTreeMap<PathBuf, Access>,
    /// The symbolic links that lead to those paths, and their targets.
    pub links: BTreeMap<PathBuf, PathBuf>,
    pub real_home: PathBuf,
    pub private_home: PathBuf,
    pub network: bool,
    hidden: Hidden,
    granted: Vec<PathBuf>,
}

impl Plan {
    pub fn new(home: &Path, private_home: &Path, network: bool, hidden: Hidden) -> Self {
        let (rules, links, granted) = Default::default();
        let mut plan = Self {
            rules,
            links,
            granted,
            real_home: real(home),
            private_home: real(private_home),
            network,
            hidden,
        };
        plan.note_links(home);
        plan
    }

    pub fn access(&self, path: &Path) -> Access {
        path.ancestors().find_map(|holder| self.rules.get(holder)).copied().unwrap_or(Access::None)
    }

    /// The rules for what lies strictly inside `folder`.
    pub fn inside<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = (&'a PathBuf, &'a Access)> {
        let from = self.rules.range(folder.to_owned()..).skip_while(move |(path, _)| *path == folder);
        from.take_while(move |(path, _)| path.starts_with(folder))
    }

    /// Gives at least `access` to `path`, if it exists and may be granted at all.
    pub fn grant(&mut self, path: &Path, access: Access) {
        let Some(place) = self.admit(path) else { return };
        let access = access.max(self.access(&place));
        if access == Access::Write {
            self.granted.push(place.clone());
        }
        self.rules.insert(place, access);
    }

    /// Makes part of a runtime readable. Inside a writable folder it becomes read-only, so that a server
    /// cannot rewrite its own code, or the files that say where its runtime is.
    pub fn add_runtime(&mut self, path: &Path) {
        if !holds_home(path)
            && let Some(place) = self.admit(path)
        {
            self.rules.entry(place).or_insert(Access::Read);
        }
    }

    /// Hides what must stay hidden within all that was opened, then opens the private cache.
    pub fn finish(&mut self, cache: &Path) {
        let opened = self.rules.keys().flat_map(|folder| IN_PROJECTS.iter().map(|list| folder.join(list)));
        let mut hide: Vec<PathBuf> =
            opened.chain(project_lists(&self.granted)).map(|list| real(&list)).collect();
        hide.extend(self.hidden.always.iter().cloned());
        hide.extend(self.hidden.unless_named.iter().filter(|path| !self.rules.contains_key(*path)).cloned());
        hide.sort();
        for path in hide {
            // Backends give each process its own view of /proc.
            if self.access(&path) != Access::None && path.exists() && !path.starts_with("/proc") {
                self.rules.insert(path, Access::None);
            }
        }
        self.rules.insert(real(cache), Access::Write);
    }

    fn admit(&mut self, path: &Path) -> Option<PathBuf> {
        let place = path.canonicalize().ok().filter(|place| !self.hidden.forbids(place))?;
        self.note_links(path);
        Some(place)
    }

    /// Records the links on the way to `path`, so that it can be reached under the name it was given.
    pub fn note_links(&mut self, path: &Path) {
        self.links.extend(links_to(path));
    }

    /// Whether the real path `place` lies in a folder that the user made writable.
    pub fn in_granted_folder(&self, place: &Path) -> bool {
        self.granted.iter().any(|folder| place.starts_with(folder))
    }

    /// Whether the server could have chosen where `path` leads, by leaving a link in a folder of its own.
    pub fn server_could_redirect(&self, path: &Path) -> bool {
        links_to(path).iter().any(|(link, _)| self.in_granted_folder(link))
    }
}

/// Every link on the way to `path`, with its target.
fn links_to(path: &Path) -> Vec<(PathBuf, PathBuf)> {
    let mut path = path.to_owned();
    let follow = || {
        let link = path.ancestors().filter(|start| start.is_symlink()).last()?;
        let (target, folder) = (fs::read_link(link).ok()?, real(link.parent()?));
        let place = folder.join(link.file_name()?);
        path = folder.join(&target).join(path.strip_prefix(link).ok()?).components().collect();
        Some((place, target))
    };
    std::iter::from_fn(follow).take(MOST_LINKS).collect()
}

fn project_lists(folders: &[PathBuf]) -> Vec<PathBuf> {
    let mut lists = Vec::new();
    for granted in folders {
        let mut queue = VecDeque::from([granted.clone()]);
        let mut room = MOST_FOLDERS_SEARCHED;
        while let Some(folder) = queue.pop_front() {
            for entry in fs::read_dir(&folder).into_iter().flatten().flatten() {
                let name = entry.file_name();
                let named = IN_PROJECTS.iter().filter(|list| Path::new(list).starts_with(&name));
                lists.extend(named.map(|list| folder.join(list)));
                let is_project = !name.as_encoded_bytes().starts_with(b".") && name != "node_modules";
                if room > 0 && is_project && entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    room -= 1;
                    queue.push_back(entry.path());
                }
            }
        }
    }
    lists
}
