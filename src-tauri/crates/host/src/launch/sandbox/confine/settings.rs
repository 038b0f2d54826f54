//! The user's settings for package managers and Git. A server gets copies without logins; only the
//! installing step sees the originals.

use std::fs;
use std::path::{Path, PathBuf};

use assent_store::servers::Local;

use crate::launch::environment::{Environment, is_registry_setting};
use crate::launch::package::without_logins;
use crate::launch::program::absolute;

const PACKAGE_FILES: [&str; 4] = [".npmrc", ".config/pip/pip.conf", ".pip/pip.conf", ".config/uv/uv.toml"];
const GIT_FILES: [&str; 2] = [".gitconfig", ".config/git/config"];
/// Of Git's settings only the author is copied: the rest names helpers and keys that are out of reach.
const GIT_KEYS: [&str; 2] = ["name", "email"];
const LOGIN_WORDS: [&str; 4] = ["_auth", "password", "token", "username"];
const PATH_KEYS: [&str; 3] = ["cafile", "cert", "find-links"];

pub(super) struct Settings {
    home: PathBuf,
    packages: Vec<(&'static str, String)>,
    git: Vec<(&'static str, String)>,
}

impl Settings {
    pub fn read(home: &Path) -> Self {
        let read = |name: &&'static str| Some((*name, fs::read_to_string(home.join(name)).ok()?));
        let (packages, git) = (PACKAGE_FILES.iter().filter_map(read), GIT_FILES.iter().filter_map(read));
        Self { home: home.into(), packages: packages.collect(), git: git.collect() }
    }

    /// The package managers' files, logins and all.
    pub fn originals(&self) -> Vec<String> {
        self.packages.iter().map(|(name, _)| self.home.join(name).display().to_string()).collect()
    }

    /// Whether a file refers to the variable `name`, as `.npmrc` does for tokens.
    pub fn mention(&self, name: &str) -> bool {
        self.packages.iter().any(|(_, text)| text.contains(&format!("${{{name}}}")))
    }

    pub fn without_logins(&self) -> Vec<(&'static str, String)> {
        let packages = self.packages.iter().map(|(name, text)| {
            let kept =
                text.lines().filter(|line| !is_login(pair(line).0) && !line.trim().starts_with(['#', ';']));
            (*name, kept.map(|line| without_logins(line) + "\n").collect())
        });
        let git = self.git.iter().map(|(name, text)| {
            let mut section = "";
            let kept = text.lines().map(str::trim).filter(|line| {
                section = if line.starts_with('[') { line } else { section };
                section == "[user]" && GIT_KEYS.contains(&pair(line).0)
            });
            (*name, kept.flat_map(|line| ["[user]\n", line, "\n"]).collect())
        });
        packages.chain(git).collect()
    }

    /// Certificates and folders of packages that the files name.
    pub fn named_paths(&self) -> Vec<PathBuf> {
        let named = self.pairs().filter(|(key, _)| PATH_KEYS.contains(key));
        named.map(|(_, value)| absolute(value.trim_matches(['"', '\'', '[', ']']), &self.home)).collect()
    }

    /// Takes the user's registry logins out of `env`, and tells whether installing is likely to need one.
    pub fn withhold_logins(&self, env: &mut Environment, local: &Local) -> bool {
        let before = env.clone();
        env.retain(|name, value| {
            if !is_registry_setting(name) || local.env.contains_key(name) {
                return true;
            }
            *value = without_logins(&value.to_string_lossy()).into();
            !is_login(name)
        });
        // A token for npm's own registry is for publishing.
        let own_registry = self.pairs().any(|(key, _)| key.ends_with("registry"))
            || env.keys().any(|name| name.eq_ignore_ascii_case("npm_config_registry"));
        *env != before
            || self
                .pairs()
                .any(|(key, value)| (own_registry && is_login(key)) || without_logins(value) != value)
    }

    fn pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.packages.iter().flat_map(|(_, text)| text.lines().map(pair))
    }
}

fn pair(line: &str) -> (&str, &str) {
    line.split_once('=').map_or(("", line), |(key, value)| (key.trim(), value.trim()))
}

fn is_login(key: &str) -> bool {
    key == "key" || LOGIN_WORDS.iter().any(|word| key.to_lowercase().contains(word))
}
