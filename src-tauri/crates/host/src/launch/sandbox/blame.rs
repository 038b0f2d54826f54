//! Recognises failures that the sandbox causes. The text comes from the server, so the result is only
//! ever a proposal for the user.

use std::path::{Path, PathBuf};

use assent_store::Profile;
use assent_store::servers::Local;

use super::hidden::Hidden;
use super::{Sandbox, SandboxHint};
use crate::launch::program::{self, holds_home, real};

/// Only the end of a failure is read: that is where a crash explains itself.
const MOST_LINES: usize = 100;
const LONGEST_LINE: usize = 2000;
const MOST_PATHS_IN_LINE: usize = 8;

/// What no sandbox can give, and the signs of wanting it.
const BEYOND_ANY_SANDBOX: &[(&str, &[&str])] = &[
    ("Docker", &["docker daemon", "docker.sock", "docker api", "podman.sock", "podman socket"]),
    ("the GitHub CLI's login", &["gh auth login"]),
    (
        "a browser",
        &["browsertype.launch", "launch the browser", "could not find chrome", "chromium distribution"],
    ),
    ("the display", &["open display", "$display", "x server", "wayland_display"]),
    ("the keychain or session bus", &["dbus", "d-bus", "org.freedesktop.secrets", "keyring backend"]),
    ("your SSH keys", &["permission denied (publickey", "ssh_auth_sock", "host key verification failed"]),
    ("something that the sandbox could not set up", &["bwrap: ", "sandbox-exec: ", "listen eacces"]),
];
const NO_NETWORK: &[&str] = &[
    "connection attempts failed",
    "connecterror",
    "could not resolve",
    "dns error",
    "eai_again",
    "econnrefused",
    "enetunreach",
    "enotcached",
    "enotfound",
    "fetch failed",
    "name resolution",
    "network is unreachable",
    "network was disabled",
];
const READ_ONLY: &[&str] = &["erofs", "read-only file system", "readonly database"];
const DENIED: &[&str] = &["eacces", "eperm", "not permitted", "permission denied"];
const ABSENT: &[&str] =
    &["cannot access", "cannot find", "does not exist", "enoent", "no such file", "nosuchpath", "not found"];
/// Every server can read these, or has its own.
const NEVER_MISSING: &[&str] = &["/bin", "/dev", "/lib", "/sbin", "/sys", "/usr"];

/// Whether the sandbox is the likely cause of `failure`, an error message or a server's stderr.
pub fn blame_sandbox(sandbox: &Sandbox, local: &Local, failure: &str) -> Option<SandboxHint> {
    let lines: Vec<&str> = failure
        .lines()
        .rev()
        .take(MOST_LINES)
        .map(|line| &line[..line.floor_char_boundary(LONGEST_LINE)])
        .collect();
    let mentions = |signs: &[&str]| lines.iter().any(|line| has(line, signs));

    let is_docker = ["docker", "podman"].iter().any(|name| Path::new(&local.command).ends_with(name));
    let beyond = BEYOND_ANY_SANDBOX.iter().find(|(_, signs)| mentions(signs)).map(|(what, _)| *what);
    if let Some(what) = is_docker.then_some("Docker").or(beyond) {
        let reason =
            format!("The server seems to need {what}, which it can have only when it runs unconfined.");
        return Some(SandboxHint { reason, fix: None });
    }
    if !sandbox.network && mentions(NO_NETWORK) {
        let reason = "The server seems to need the network, which its sandbox cuts off.".into();
        return Some(SandboxHint { reason, fix: Some(Sandbox { network: true, ..sandbox.clone() }) });
    }
    let hidden = Hidden::new(Profile::current().ok().as_ref(), &program::home().ok()?);
    lines
        .iter()
        .filter(|line| has(line, READ_ONLY) || has(line, DENIED) || has(line, ABSENT))
        .find_map(|line| paths_in(line).find_map(|path| open_up(sandbox, &hidden, &path, line)))
}

/// The hint for a path that `line` complains of, if granting it would change anything.
fn open_up(sandbox: &Sandbox, hidden: &Hidden, path: &Path, line: &str) -> Option<SandboxHint> {
    let mut fix = sandbox.clone();
    fix.allow_reading(path);
    let writing = has(line, READ_ONLY) || (has(line, DENIED) && fix == *sandbox);
    let target = if writing && !path.is_dir() { path.parent()? } else { path };
    let place = real(target);
    let private = hidden.forbids(&real(path)) || hidden.unless_named.iter().any(|it| place.starts_with(it));
    if private
        || !target.exists()
        || holds_home(target)
        || NEVER_MISSING.iter().any(|it| place.starts_with(it))
    {
        return None;
    }
    if target.is_dir() {
        fix = sandbox.clone();
        fix.allow_writing(target);
    }
    // Inside a granted folder, the server's own code is read-only until it is granted by name.
    let named = target.display().to_string();
    if has(line, READ_ONLY) && !fix.folders.contains(&named) {
        fix.folders.push(named);
    }
    let verb = if writing { "write to" } else { "open" };
    let reason =
        format!("The server tried to {verb} {}, which its sandbox does not allow.", target.display());
    (fix != *sandbox).then_some(SandboxHint { reason, fix: Some(fix) })
}

/// The absolute paths in an error message: in quotes, where they may hold spaces, or as words.
fn paths_in(line: &str) -> impl Iterator<Item = PathBuf> {
    let quoted = line.split(['\'', '"', '`']).skip(1).step_by(2);
    let words = line.split_whitespace().map(|word| word.trim_end_matches([':', ',', '.', ')']));
    quoted.chain(words).filter(|text| text.starts_with('/')).take(MOST_PATHS_IN_LINE).map(PathBuf::from)
}

fn has(line: &str, signs: &[&str]) -> bool {
    // As whole words, or Python's `FileNotFoundError` would read as `ENOTFOUND`.
    let line = line.to_lowercase();
    let starts_word = |(at, _): (usize, &str)| !line[..at].ends_with(char::is_alphanumeric);
    signs.iter().any(|sign| line.match_indices(sign).any(starts_word))
}
