//! A confined server's own home and cache. The server controls what is in them, so no link found
//! there is ever followed.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{env, iter};

use assent_store::Profile;
use sha2::{Digest, Sha256};

use super::plan::{Access, Plan};
use crate::launch::Program;
use crate::launch::environment::Environment;
use crate::launch::program::real;

/// Where tools keep what they download, and the folder in the cache for each.
const CACHES: [(&str, &str); 5] = [
    ("XDG_CACHE_HOME", "xdg"),
    ("npm_config_cache", "npm"),
    ("UV_CACHE_DIR", "uv"),
    ("UV_PYTHON_INSTALL_DIR", "python"),
    ("UV_TOOL_DIR", "uv-tools"),
];

pub(super) struct Folders {
    data: PathBuf,
    cache: PathBuf,
}

impl Folders {
    pub fn of(profile: &Profile, id: &str) -> Self {
        let plain = !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
        let name = Path::new("servers").join(if plain { id.into() } else { digest(id.as_bytes()) });
        Self { data: profile.data_dir().join(&name), cache: profile.cache_dir().join(&name) }
    }

    pub fn home(&self) -> PathBuf {
        self.data.join("home")
    }

    pub fn cache(&self) -> PathBuf {
        self.cache.join("cache")
    }

    /// The place for one installation, which `key` tells from others.
    pub fn installation(&self, key: &[u8]) -> PathBuf {
        self.cache.join(digest(key))
    }

    pub fn remove(&self) -> io::Result<()> {
        remove_folder(&self.data).and(remove_folder(&self.cache))
    }
}

fn digest(bytes: &[u8]) -> String {
    hex::encode(&Sha256::digest(bytes)[..8])
}

pub(super) fn remove_folder(folder: &Path) -> io::Result<()> {
    fs::remove_dir_all(folder).or_else(|error| if folder.exists() { Err(error) } else { Ok(()) })
}

/// Puts `copies` in the private home, replacing older ones.
pub(super) fn furnish(plan: &Plan, copies: &[(&str, String)]) -> io::Result<()> {
    for (name, text) in copies {
        let path = clear_way(&plan.private_home, Path::new(name))?;
        let _ = fs::remove_file(&path);
        tolerate_existing(File::create_new(&path).and_then(|mut file| file.write_all(text.as_bytes())))?;
    }
    Ok(())
}

/// Makes the folders above `name` in `home`, removes every link on the way to it, and returns its path.
pub(super) fn clear_way(home: &Path, name: &Path) -> io::Result<PathBuf> {
    let mut path = home.to_owned();
    for part in name {
        tolerate_existing(fs::create_dir(&path))?;
        path.push(part);
        if path.is_symlink() {
            fs::remove_file(&path).or_else(|error| if path.is_symlink() { Err(error) } else { Ok(()) })?;
        }
    }
    Ok(path)
}

/// Two processes of one server may start at once.
pub(super) fn tolerate_existing(result: io::Result<()>) -> io::Result<()> {
    result.or_else(|error| if error.kind() == io::ErrorKind::AlreadyExists { Ok(()) } else { Err(error) })
}

/// Points tools to the private cache, and takes what cannot be seen off the `PATH`.
pub(super) fn point_to(plan: &Plan, cache: &Path, env: &mut Environment) {
    for (name, folder) in CACHES {
        env.retain(|other, _| !other.eq_ignore_ascii_case(name));
        env.insert(name.into(), real(cache).join(folder).into());
    }
    env.insert("npm_config_update_notifier".into(), "false".into());
    env.remove("TMPDIR");
    if let Some(path) = env.get_mut("PATH") {
        let seen = env::split_paths(path).filter(|folder| {
            let folder = real(folder);
            let mut named = plan.rules.keys().chain(plan.links.keys());
            plan.access(&folder) != Access::None || named.any(|file| file.parent() == Some(&folder))
        });
        *path = env::join_paths(seen).unwrap_or_default();
    }
}

/// For backends that cannot mount: moves `HOME` and `TMPDIR` to the private home, and links there to all
/// that is visible of the real one, so that `~/notes` still leads to a granted folder.
pub(super) fn move_home(plan: &Plan, program: &mut Program) -> io::Result<()> {
    if plan.access(&real(&program.cwd)) == Access::None {
        program.cwd.clone_from(&plan.private_home);
    }
    let visible = plan.rules.iter().filter(|(_, access)| **access != Access::None).map(|(path, _)| path);
    let mut paths: Vec<&PathBuf> = visible.chain(plan.links.keys()).collect();
    paths.sort();
    paths.dedup_by(|inner, outer| inner.starts_with(outer));
    let whole_home = plan.access(&plan.real_home) != Access::None;
    for path in paths.into_iter().filter(|_| !whole_home) {
        if let Ok(name) = path.strip_prefix(&plan.real_home) {
            let link = clear_way(&plan.private_home, name)?;
            tolerate_existing(std::os::unix::fs::symlink(path, link))?;
        }
    }
    let temporary = clear_way(&plan.private_home, Path::new(".tmp"))?;
    tolerate_existing(fs::create_dir(&temporary))?;
    let home = (!whole_home).then(|| ("HOME".into(), plan.private_home.clone().into()));
    program.env.extend(iter::once(("TMPDIR".into(), temporary.into())).chain(home));
    Ok(())
}
