//! Which paths a server's entry suggests that it needs.

use std::path::{Path, PathBuf};

use assent_store::Profile;
use assent_store::servers::Local;

use super::Sandbox;
use super::hidden::Hidden;
use crate::launch::environment::is_package_setting;
use crate::launch::program::{self, absolute, holds_home, real};

/// The sandbox to offer for a new server: the folders that its arguments, environment and working
/// folder name are writable, the files readable, and the network is on.
pub fn propose(local: &Local) -> Sandbox {
    let mut sandbox = Sandbox { folders: Vec::new(), files: Vec::new(), network: true };
    let (Ok(home), Ok(cwd)) = (program::home(), program::working_folder(local)) else { return sandbox };
    let hidden = Hidden::new(Profile::current().ok().as_ref(), &home);
    let script = program::script(&local.args, &cwd);

    let arguments = local.args.iter().map(|arg| match arg.split_once('=') {
        Some((option, value)) if option.starts_with('-') => value,
        _ => arg,
    });
    let values = local.env.iter().filter(|(name, _)| !name.ends_with("HOME") && *name != "PATH");
    let values = values.filter(|(name, _)| !is_package_setting(name)).map(|(_, value)| value.as_str());
    // Starting in the home folder says nothing about needing all of it.
    let mut paths: Vec<PathBuf> = (!holds_home(&cwd)).then(|| cwd.clone()).into_iter().collect();
    paths.extend(arguments.chain(values).flat_map(|text| paths_in(text, &cwd)));

    // A link inside a writable folder is the server's to change, so its target is proposed.
    let inside_another = |path: &PathBuf| paths.iter().any(|other| other != path && path.starts_with(other));
    let paths: Vec<PathBuf> =
        paths
            .iter()
            .map(|path| {
                if inside_another(path) && Some(path) != script.as_ref() { real(path) } else { path.clone() }
            })
            .collect();

    for path in paths.iter().filter(|path| Some(*path) != script.as_ref() && !hidden.forbids(&real(path))) {
        if path.is_dir() {
            sandbox.allow_writing(path);
        } else if path.is_file() {
            sandbox.allow_reading(path);
        } else if let Some(folder) = folder_for_new_file(path) {
            sandbox.allow_writing(folder);
        }
    }
    sandbox
}

/// The path, or list of paths, that `text` is. A bare word is not one, even if a folder has that name.
fn paths_in(text: &str, cwd: &Path) -> Vec<PathBuf> {
    let text = ["file://", "sqlite:///"].iter().find_map(|scheme| text.strip_prefix(scheme)).unwrap_or(text);
    let is_path = |text: &str| text.starts_with(['.', '~']) || Path::new(text).is_absolute();
    let whole = absolute(text, cwd);
    if whole.exists() && (is_path(text) || text.contains(['/', '.'])) {
        return vec![whole];
    }
    let parts: Vec<&str> = text.split([',', if cfg!(windows) { ';' } else { ':' }]).map(str::trim).collect();
    if parts.iter().all(|part| is_path(part)) {
        parts.iter().map(|it| absolute(it, cwd)).collect()
    } else {
        Vec::new()
    }
}

/// A file that does not exist yet is one that the server will make.
fn folder_for_new_file(path: &Path) -> Option<&Path> {
    path.parent().filter(|folder| {
        !path.exists() && path.extension().is_some() && folder.is_dir() && !holds_home(folder)
    })
}

impl Sandbox {
    pub(super) fn allow_writing(&mut self, path: &Path) {
        if !covers(&self.folders, path) {
            self.folders.retain(|granted| !Path::new(granted).starts_with(path));
            self.files.retain(|granted| !Path::new(granted).starts_with(path));
            self.folders.push(path.display().to_string());
        }
    }

    pub(super) fn allow_reading(&mut self, path: &Path) {
        if !covers(&self.folders, path) && !covers(&self.files, path) {
            self.files.push(path.display().to_string());
        }
    }
}

fn covers(granted: &[String], path: &Path) -> bool {
    granted.iter().any(|granted| real(path).starts_with(real(&absolute(granted, Path::new("/")))))
}
