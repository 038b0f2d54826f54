//! Starts the desktop process from a bridge, whose app may have stripped its environment.
//!
//! The desktop process records its session's variables each time it starts, and gets them back here.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::{env, io};

use assent_store::{Profile, file};

use crate::launch;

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

fn record_file(profile: &Profile) -> PathBuf {
    profile.run_dir().join("session.json")
}

fn own(is_wanted: impl Fn(&str) -> bool) -> Variables {
    let text =
        env::vars_os().filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
    text.filter(|(name, value)| is_wanted(name) && !value.is_empty()).collect()
}

fn is_recorded(name: &str) -> bool {
    PLACES.contains(&name) || SESSION.contains(&name) || launch::is_tool_path(name)
}

/// Notes this process's session for a later start, once it has shown that it has a display. Failing to
/// is no reason not to run.
pub fn record_session(profile: &Profile) {
    if let Err(error) = file::write(&record_file(profile), FORMAT, &own(is_recorded)) {
        tracing::warn!(%error, "cannot record the session");
    }
}

/// Windows hands a child every inheritable handle, so whoever reads this process's output would wait
/// for the desktop process to end.
#[cfg(windows)]
#[allow(unsafe_code)]
pub fn keep_own_streams() {
    use std::os::windows::io::AsRawHandle as _;

    use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};
    for stream in [io::stdin().as_raw_handle(), io::stdout().as_raw_handle(), io::stderr().as_raw_handle()] {
        // SAFETY: the call only changes a flag, and fails on a handle that is not open.
        unsafe { SetHandleInformation(stream, HANDLE_FLAG_INHERIT, 0) };
    }
}

/// Starts `program` in the tray, with none of this process's streams or of its app's variables.
pub fn spawn_desktop(profile: &Profile, program: &Path) -> io::Result<Child> {
    let mut command = Command::new(program);
    command.arg("--hidden").stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    #[cfg(unix)]
    {
        let recorded = file::read(&record_file(profile), FORMAT).ok().flatten();
        let runtime_dir = PathBuf::from(format!("/run/user/{}", nix::unistd::getuid()));
        let recorded = recorded.unwrap_or_else(|| own(is_recorded));
        let variables = session(recorded, own(|name| SESSION.contains(&name)), &runtime_dir);
        // Proxies and registries come from the bridge and are never recorded: their addresses can hold a password.
        command.current_dir("/").env_clear().envs(own(launch::is_for_servers)).envs(variables);
    }
    #[cfg(windows)]
    {
        use std::os::windows::process::CommandExt as _;
        const DETACHED_IN_NEW_GROUP: u32 = 0x8 | 0x200;
        keep_own_streams();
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
        name => is_recorded(name),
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
        let recorded = variables(&[("DISPLAY", ":7"), ("PIP_CERT", "/ca.pem"), ("LD_PRELOAD", "/x.so")]);
        let expected = variables(&[("DISPLAY", ":7"), ("PIP_CERT", "/ca.pem")]);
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
