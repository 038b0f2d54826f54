//! What a confined server never sees, even inside a granted folder.

use std::env;
use std::path::{Path, PathBuf};

use assent_store::Profile;

use crate::launch::program::real;

/// Files in the home folder that a shell or the desktop session runs.
pub(super) const START_UP_FILES: &str = ".bash_aliases .bash_login .bash_logout .bash_profile .bashrc .cshrc .kshrc \
    .login .pam_environment .profile .tcshrc .xinitrc .xprofile .xsession .xsessionrc .zlogin .zlogout .zprofile \
    .zshenv .zshrc";
/// Folders below the settings folder whose contents run at login.
pub(super) const START_UP_FOLDERS: &str = "autostart environment.d fish systemd";

const IN_HOME: &[&str] = &[
    ".bashrc.d",
    ".dbus",
    ".gnome2/keyrings",
    ".ICEauthority",
    ".Xauthority",
    ".oh-my-zsh",
    ".local/state/assent",
    ".cache/assent",
    ".claude.json",
    ".claude.json.backup",
    ".codeium/windsurf/mcp_config.json",
    ".lmstudio/mcp.json",
    "Library/Keychains",
    "Library/LaunchAgents",
];
const IN_SETTINGS: &[&str] = &[
    "assent",
    "zsh",
    "Claude/claude_desktop_config.json",
    "Code/User",
    "Cursor/User",
    "goose/config.yaml",
    "opencode/opencode.json",
    "opencode/opencode.jsonc",
    "zed/settings.json",
];
const IN_DATA: &[&str] = &["assent", "keyrings", "kwalletd", "systemd"];
/// Server lists that apps read from a project, and most of them from the home folder too.
pub(super) const IN_PROJECTS: &[&str] = &[
    ".codex/config.toml",
    ".cursor/mcp.json",
    ".gemini/settings.json",
    ".mcp.json",
    ".vscode/mcp.json",
    ".zed/settings.json",
    "opencode.json",
    "opencode.jsonc",
];
const IN_SYSTEM: &[&str] = &["/proc", "/run/dbus", "/run/user", "/tmp/.ICE-unix", "/tmp/.X11-unix"];
const IN_VARIABLES: &[&str] = &["GNOME_KEYRING_CONTROL", "SSH_AUTH_SOCK", "XAUTHORITY", "XDG_RUNTIME_DIR"];

/// Logins and history, which some servers do need.
const PRIVATE_IN_HOME: &str = ".aws .azure .bash_history .claude .codeium .codex .cursor .docker .gemini \
    .git-credentials .gnupg .kube .mozilla .netrc .npmrc .password-store .pypirc .ssh .zsh_history";
const PRIVATE_IN_SETTINGS: &str = "Claude chromium gcloud gh google-chrome";

/// Real paths, whether or not they exist.
pub(super) struct Hidden {
    /// No grant opens these.
    pub always: Vec<PathBuf>,
    /// Only a grant of the path itself, or of something in it, opens these.
    pub unless_named: Vec<PathBuf>,
}

impl Hidden {
    pub fn new(profile: Option<&Profile>, home: &Path) -> Self {
        let folders = |variable: &str, usual: &str| -> Vec<PathBuf> {
            let usual = [home.join(usual), home.join("Library/Application Support")];
            usual.into_iter().chain(env::var_os(variable).map(PathBuf::from)).collect()
        };
        let (settings, data) =
            (folders("XDG_CONFIG_HOME", ".config"), folders("XDG_DATA_HOME", ".local/share"));
        let home = [home.to_owned()];

        let mut always = within(&home, IN_HOME.iter().chain(IN_PROJECTS).copied());
        always.extend(within(&home, START_UP_FILES.split_whitespace()));
        always.extend(within(
            &settings,
            IN_SETTINGS.iter().copied().chain(START_UP_FOLDERS.split_whitespace()),
        ));
        always.extend(within(&data, IN_DATA.iter().copied()));
        always.extend(IN_SYSTEM.iter().map(PathBuf::from));
        always.extend(IN_VARIABLES.iter().filter_map(env::var_os).map(PathBuf::from));
        for (variable, list) in [("CLAUDE_CONFIG_DIR", ".claude.json"), ("CODEX_HOME", "config.toml")] {
            always.extend(env::var_os(variable).map(|folder| Path::new(&folder).join(list)));
        }
        always.extend(session_bus());
        if let Some(profile) = profile {
            let own = [profile.config_dir(), profile.data_dir(), profile.cache_dir(), profile.log_dir()];
            always.extend(own.map(PathBuf::from));
            always.extend(
                [profile.run_dir().into()].into_iter().chain(profile.socket().parent().map(Into::into)),
            );
        }
        let mut unless_named = within(&home, PRIVATE_IN_HOME.split_whitespace());
        unless_named.extend(within(&settings, PRIVATE_IN_SETTINGS.split_whitespace()));

        let resolve =
            |paths: Vec<PathBuf>| paths.iter().filter(|path| path.is_absolute()).map(|it| real(it)).collect();
        Self { always: resolve(always), unless_named: resolve(unless_named) }
    }

    /// Whether the real path `path` is something that no grant opens.
    pub fn forbids(&self, path: &Path) -> bool {
        self.always.iter().any(|hidden| path.starts_with(hidden))
            || IN_PROJECTS.iter().any(|list| path.ends_with(list))
    }
}

fn within<'a>(folders: &[PathBuf], names: impl Iterator<Item = &'a str>) -> Vec<PathBuf> {
    names.flat_map(|name| folders.iter().map(move |folder| folder.join(name))).collect()
}

fn session_bus() -> Vec<PathBuf> {
    let address = env::var("DBUS_SESSION_BUS_ADDRESS").unwrap_or_default();
    address.split([';', ',', ':']).filter_map(|part| part.strip_prefix("path=")).map(Into::into).collect()
}
