//! From a server's entry to the exact file, folder and environment that will run.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use assent_store::servers::Local;

use super::environment::{self, Environment};
use super::{LaunchError, login};

/// Something to run. It has no `Debug`, since arguments and environment hold secrets.
#[derive(Clone)]
pub(super) struct Program {
    pub path: PathBuf,
    pub args: Vec<OsString>,
    pub cwd: PathBuf,
    pub env: Environment,
}

impl Program {
    pub async fn resolve(local: &Local) -> Result<Self, LaunchError> {
        let user = login::environment().await;
        let cwd = working_folder(local)?;
        if !cwd.is_dir() {
            return Err(LaunchError::NoSuchFolder(cwd));
        }
        let mut env = environment::minimal(user);
        for (name, value) in &local.env {
            env.insert(if cfg!(windows) { name.to_uppercase() } else { name.clone() }, value.into());
        }
        let path = locate(&local.command, env.get("PATH"), &cwd)
            .or_else(|_| locate(&local.command, user.get("PATH"), &cwd))?;
        let program = Self { path, args: local.args.iter().map(Into::into).collect(), cwd, env };
        match interpreter(&program.path).filter(|name| cfg!(unix) && program.locate(name).is_none()) {
            Some(interpreter) => Err(LaunchError::NoInterpreter { script: program.path, interpreter }),
            None => Ok(program),
        }
    }

    /// Where this program would find `command`.
    pub fn locate(&self, command: &str) -> Option<PathBuf> {
        locate(command, self.env.get("PATH"), &self.cwd).ok()
    }
}

pub(super) fn home() -> Result<PathBuf, LaunchError> {
    std::env::home_dir().filter(|home| home.is_absolute()).ok_or(LaunchError::NoHome)
}

/// The entry's folder, or else the home folder: never wherever Assent happened to be started.
pub(super) fn working_folder(local: &Local) -> Result<PathBuf, LaunchError> {
    let home = home()?;
    Ok(local.cwd.as_deref().map_or_else(|| home.clone(), |cwd| absolute(cwd, &home)))
}

/// A path as a person types it, with `~` for the home folder, made absolute.
pub(super) fn absolute(path: impl AsRef<OsStr>, base: &Path) -> PathBuf {
    let path = Path::new(&path);
    match (path.strip_prefix("~"), home()) {
        (Ok(rest), Ok(home)) => home.join(rest).components().collect(),
        _ => base.join(path).components().collect(),
    }
}

/// The program that a script's `#!` line names, looking through `env`.
pub(super) fn interpreter(script: &Path) -> Option<String> {
    let mut head = Vec::new();
    File::open(script).ok()?.take(512).read_to_end(&mut head).ok()?;
    let head = String::from_utf8_lossy(head.strip_prefix(b"#!")?);
    let mut words = head.lines().next()?.split_whitespace();
    let first = words.next()?;
    if Path::new(first).ends_with("env") {
        return words.find(|word| !word.starts_with('-') && !word.contains('=')).map(Into::into);
    }
    Some(first.into())
}

/// On Windows `which` also tries the endings in `PATHEXT`, so `npx` finds `npx.cmd`.
fn locate(command: &str, path: Option<&OsString>, cwd: &Path) -> Result<PathBuf, LaunchError> {
    let is_path = command.contains(std::path::is_separator);
    let file = if is_path { absolute(command, cwd) } else { command.into() };
    which::which_in(&file, path, cwd).map_err(|_| {
        if is_path && file.exists() {
            LaunchError::NotExecutable(file)
        } else if command.contains(' ') && (!is_path || command.contains(" -")) {
            LaunchError::ArgumentsInCommand
        } else if is_path {
            LaunchError::NoSuchFile(file)
        } else {
            LaunchError::NotOnPath(command.into())
        }
    })
}

/// The script among an interpreter's arguments: the first source file that they name.
pub(super) fn script(args: &[impl AsRef<OsStr>], cwd: &Path) -> Option<PathBuf> {
    const ENDINGS: [&str; 12] =
        ["cjs", "dll", "jar", "js", "mjs", "mts", "php", "pl", "py", "rb", "sh", "ts"];
    args.iter().map(|arg| absolute(arg, cwd)).find(|path| {
        path.extension().is_some_and(|ending| ENDINGS.iter().any(|known| ending == *known)) && path.is_file()
    })
}

/// Whether `path` is the home folder or holds it. Only the user can open that much to a server.
pub(super) fn holds_home(path: &Path) -> bool {
    home().is_ok_and(|home| real(&home).starts_with(real(path)))
}

/// `path` with symbolic links resolved as far as it exists.
pub(super) fn real(path: &Path) -> PathBuf {
    let resolve = |start: &Path| Some(start.canonicalize().ok()?.join(path.strip_prefix(start).ok()?));
    path.ancestors().find_map(resolve).map_or_else(|| path.into(), |real| real.components().collect())
}
