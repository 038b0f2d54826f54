//! Starts the desktop process from a bridge, whose app may have stripped its environment.
//!
//! The desktop process records its session's variables each time it starts, and gets them back here.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::{env, io};

use assent_store::{Profile, file};

type Variables = BTreeMap<String, String>;

const FORMAT: u32 = 1;

/// These say where the profile is and which programs servers are. Once recorded, they hold.
const PLACES: [&str; 6] =
    ["PATH", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_DATA_DIRS"];

/// These belong to one login, so the bridge's own are newer than the recorded ones.
const SESSION: [&str; 16] = [
    "DISPLAY",
    "WAYLAND_DISPLAY",
    "XAUTHORITY",
    "DBUS_SESSION_BUS_ADDRESS",
    "XDG_RUNTIME_DIR",
    "XDG_CURRENT_DESKTOP",
    "XDG_SESSION_TYPE",
    "GDK_BACKEND",
    "GDK_SCALE",
    "LANG",
    "LANGUAGE",
    "LC_ALL",
    "SSH_AUTH_SOCK",
    "SSL_CERT_DIR",
    "SSL_CERT_FILE",
    "TMPDIR",
];

/// These pass from the bridge and are never recorded, as a proxy's address can hold a password.
#[cfg(unix)]
const PASSED: [&str; 10] = [
    "HOME",
    "USER",
    "LOGNAME",
    "SHELL",
    "HTTP_PROXY",
    "HTTPS_PROXY",
    "NO_PROXY",
    "http_proxy",
    "https_proxy",
    "no_proxy",
];

fn record_file(profile: &Profile) -> PathBuf {
    profile.run_dir().join("session.json")
}

fn own(names: &[&str]) -> Variables {
    let set =
        |name: &&str| Some(((*name).to_owned(), env::var(name).ok().filter(|value| !value.is_empty())?));
    names.iter().filter_map(set).collect()
}

/// Notes this process's session for a later start. Failing to is no reason not to run.
pub(super) fn record_session(profile: &Profile) {
    let variables: Variables = own(&PLACES).into_iter().chain(own(&SESSION)).collect();
    if let Err(error) = file::write(&record_file(profile), FORMAT, &variables) {
        tracing::warn!(%error, "cannot record the session");
    }
}

/// Starts `program` in the tray, with none of this process's streams or of its app's variables.
#[allow(clippy::disallowed_methods, reason = "the desktop process is no server")]
pub fn spawn_desktop(profile: &Profile, program: &Path) -> io::Result<Child> {
    let mut command = Command::new(program);
    command.arg("--hidden").stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    #[cfg(unix)]
    {
        let recorded = file::read(&record_file(profile), FORMAT).ok().flatten();
        let runtime_dir = PathBuf::from(format!("/run/user/{}", nix::unistd::getuid()));
        let variables = session(recorded.unwrap_or_else(|| own(&PLACES)), own(&SESSION), &runtime_dir);
        command.current_dir("/").env_clear().envs(own(&PASSED)).envs(variables);
    }
    #[cfg(windows)]
    {
        use std::os::windows::process::CommandExt as _;
        const DETACHED_IN_NEW_GROUP: u32 = 0x8 | 0x200;
        command.creation_flags(DETACHED_IN_NEW_GROUP).env_remove("ASSENT_TOKEN");
    }
    command.envs(profile.home().map(|home| ("ASSENT_HOME", home))).spawn()
}

/// The `current` variables, over those `recorded` that still lead somewhere, over systemd's defaults.
#[cfg(unix)]
fn session(mut recorded: Variables, current: Variables, default_runtime_dir: &Path) -> Variables {
    recorded.retain(|name, value| match name.as_str() {
        "XAUTHORITY" | "XDG_RUNTIME_DIR" | "SSH_AUTH_SOCK" | "TMPDIR" => Path::new(value).exists(),
        "DBUS_SESSION_BUS_ADDRESS" => {
            let socket = value.strip_prefix("unix:path=").and_then(|rest| rest.split(',').next());
            socket.is_none_or(|socket| Path::new(socket).exists())
        }
        name => PLACES.contains(&name) || SESSION.contains(&name),
    });
    if current.contains_key("DISPLAY") || current.contains_key("WAYLAND_DISPLAY") {
        recorded.retain(|name, _| !matches!(name.as_str(), "DISPLAY" | "WAYLAND_DISPLAY"));
    }
    let mut variables = recorded;
    variables.extend(current);

    let runtime_dir = variables.get("XDG_RUNTIME_DIR").map_or(default_runtime_dir.into(), PathBuf::from);
    let has_display = variables.contains_key("DISPLAY") && variables.contains_key("XAUTHORITY");
    let mut fall_back = |name: &str, path: &Path, prefix: &str| {
        if path.exists() {
            variables.entry(name.into()).or_insert_with(|| format!("{prefix}{}", path.display()));
        }
    };
    fall_back("XDG_RUNTIME_DIR", &runtime_dir, "");
    fall_back("DBUS_SESSION_BUS_ADDRESS", &runtime_dir.join("bus"), "unix:path=");
    if !has_display {
        fall_back("WAYLAND_DISPLAY", &runtime_dir.join("wayland-0"), "");
    }
    variables
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn variables(pairs: &[(&str, &str)]) -> Variables {
        pairs.iter().map(|(name, value)| ((*name).into(), (*value).into())).collect()
    }

    #[test]
    fn a_stripped_environment_gets_the_recorded_session_and_nothing_else() {
        let dir = tempfile::tempdir().unwrap();
        let recorded = variables(&[("DISPLAY", ":7"), ("XDG_DATA_HOME", "/data"), ("LD_PRELOAD", "/x.so")]);
        let expected = variables(&[("DISPLAY", ":7"), ("XDG_DATA_HOME", "/data")]);
        assert_eq!(session(recorded, Variables::new(), &dir.path().join("none")), expected);
    }

    #[test]
    fn the_current_display_replaces_a_recorded_one() {
        let dir = tempfile::tempdir().unwrap();
        let current = variables(&[("DISPLAY", ":2")]);
        let recorded = variables(&[("DISPLAY", ":7"), ("WAYLAND_DISPLAY", "wayland-1")]);
        assert_eq!(session(recorded, current.clone(), &dir.path().join("none")), current);
    }

    #[test]
    fn a_bus_from_an_earlier_login_gives_way_to_the_default_one() {
        let dir = tempfile::tempdir().unwrap();
        std::fs::write(dir.path().join("bus"), "").unwrap();
        let gone = format!("unix:path={}/gone,guid=1", dir.path().display());
        let found = session(variables(&[("DBUS_SESSION_BUS_ADDRESS", &gone)]), Variables::new(), dir.path());
        assert_eq!(found["DBUS_SESSION_BUS_ADDRESS"], format!("unix:path={}/bus", dir.path().display()));
    }
}
