//! The apps that Assent knows, and where they keep their lists.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use directories::BaseDirs;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::NoHome;

/// An app whose list Assent can find, read and edit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "KnownApp")]
pub enum App {
    ClaudeDesktop,
    ClaudeCode,
    VsCode,
    Cursor,
    Windsurf,
    Codex,
    Gemini,
    LmStudio,
    Cline,
    Zed,
    Goose,
    OpenCode,
}

/// Where the user's files are, and the variables that their lists may name.
#[derive(Clone, Default)]
pub struct Machine {
    pub home: PathBuf,
    /// The platform's folder for settings.
    pub config: PathBuf,
    pub variables: BTreeMap<String, String>,
}

/// Lists that lie in a project's folder, by their path within it.
pub(super) const PROJECT_FILES: [(&str, App); 10] = [
    (".mcp.json", App::ClaudeCode),
    (".vscode/mcp.json", App::VsCode),
    (".vscode/settings.json", App::VsCode),
    (".cursor/mcp.json", App::Cursor),
    (".codex/config.toml", App::Codex),
    (".gemini/settings.json", App::Gemini),
    (".zed/settings.json", App::Zed),
    (".opencode/opencode.json", App::OpenCode),
    ("opencode.json", App::OpenCode),
    ("opencode.jsonc", App::OpenCode),
];

impl Machine {
    /// This computer, with this process's environment.
    pub fn current() -> Result<Self, NoHome> {
        let dirs = BaseDirs::new().ok_or(NoHome)?;
        let variables = env::vars_os()
            .filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)));
        Ok(Self {
            home: dirs.home_dir().into(),
            config: dirs.config_dir().into(),
            variables: variables.collect(),
        })
    }

    /// The app that owns a file, and the project that the file belongs to, as far as its path shows.
    pub(super) fn owner(&self, path: &Path) -> (Option<App>, Option<PathBuf>) {
        if let Some(app) = App::ALL.into_iter().find(|app| app.files(self).iter().any(|file| file == path)) {
            return (Some(app), None);
        }
        match PROJECT_FILES.iter().find(|(file, _)| path.ends_with(file)) {
            Some((file, app)) => {
                (Some(*app), path.ancestors().nth(file.split('/').count()).map(PathBuf::from))
            }
            None => (path.ends_with("cline_mcp_settings.json").then_some(App::Cline), None),
        }
    }

    fn folder(&self, variable: &str) -> Option<PathBuf> {
        self.variables.get(variable).filter(|value| !value.is_empty()).map(PathBuf::from)
    }

    /// The settings of Claude Desktop when it came from the Microsoft Store.
    fn packaged_claude(&self) -> Option<PathBuf> {
        let packages = fs::read_dir(self.folder("LOCALAPPDATA")?.join("Packages")).ok()?;
        let package = packages
            .flatten()
            .find(|package| package.file_name().to_string_lossy().starts_with("Claude_"))?;
        Some(package.path().join("LocalCache/Roaming/Claude")).filter(|dir| dir.is_dir())
    }
}

impl App {
    /// Every known app.
    pub const ALL: [Self; 12] = [
        Self::ClaudeDesktop,
        Self::ClaudeCode,
        Self::VsCode,
        Self::Cursor,
        Self::Windsurf,
        Self::Codex,
        Self::Gemini,
        Self::LmStudio,
        Self::Cline,
        Self::Zed,
        Self::Goose,
        Self::OpenCode,
    ];

    /// What its makers call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::ClaudeDesktop => "Claude Desktop",
            Self::ClaudeCode => "Claude Code",
            Self::VsCode => "VS Code",
            Self::Cursor => "Cursor",
            Self::Windsurf => "Windsurf",
            Self::Codex => "Codex",
            Self::Gemini => "Gemini CLI",
            Self::LmStudio => "LM Studio",
            Self::Cline => "Cline",
            Self::Zed => "Zed",
            Self::Goose => "Goose",
            Self::OpenCode => "OpenCode",
        }
    }

    /// The app that a user means by `name`, whatever its case, spaces and dashes.
    pub fn from_name(name: &str) -> Option<Self> {
        let letters = |name: &str| {
            name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "").replace("geminicli", "gemini")
        };
        Self::ALL.into_iter().find(|app| letters(app.name()) == letters(name))
    }

    /// The user's own list for this app, which is where Assent's entry goes. It may not exist yet.
    pub fn file(self, machine: &Machine) -> PathBuf {
        self.files(machine).swap_remove(0)
    }

    pub(super) fn is_installed(self, machine: &Machine) -> bool {
        let file = self.file(machine);
        match self {
            Self::ClaudeCode => file.exists() || machine.home.join(".claude").is_dir(),
            _ => file.parent().is_some_and(Path::is_dir),
        }
    }

    /// [`App::file`], then other files that may hold lists of the user's.
    pub(super) fn files(self, machine: &Machine) -> Vec<PathBuf> {
        let Machine { home, config, .. } = machine;
        let dot_config = machine.folder("XDG_CONFIG_HOME").unwrap_or_else(|| home.join(".config"));
        let code = config.join("Code/User");
        match self {
            Self::ClaudeDesktop => {
                let dirs = machine.packaged_claude().into_iter().chain([config.join("Claude")]);
                dirs.map(|dir| dir.join("claude_desktop_config.json")).collect()
            }
            Self::ClaudeCode => {
                vec![machine.folder("CLAUDE_CONFIG_DIR").as_ref().unwrap_or(home).join(".claude.json")]
            }
            Self::VsCode => vec![code.join("mcp.json"), code.join("settings.json")],
            Self::Cursor => vec![home.join(".cursor/mcp.json")],
            Self::Windsurf => vec![home.join(".codeium/windsurf/mcp_config.json")],
            Self::Codex => {
                vec![machine.folder("CODEX_HOME").unwrap_or_else(|| home.join(".codex")).join("config.toml")]
            }
            Self::Gemini => vec![home.join(".gemini/settings.json")],
            Self::LmStudio => vec![home.join(".lmstudio/mcp.json")],
            Self::Cline => {
                vec![code.join("globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json")]
            }
            Self::Zed if cfg!(windows) => vec![config.join("Zed/settings.json")],
            Self::Zed => vec![dot_config.join("zed/settings.json")],
            Self::Goose if cfg!(windows) => vec![config.join("Block/goose/config/config.yaml")],
            Self::Goose => vec![dot_config.join("goose/config.yaml")],
            Self::OpenCode => {
                let mut files =
                    ["opencode.json", "opencode.jsonc"].map(|name| dot_config.join("opencode").join(name));
                files.sort_by_key(|file| !file.exists());
                files.into()
            }
        }
    }

    /// Whether the app replaces `${NAME}` in its list. The others hand such text to the server as it is.
    pub(super) fn expands_variables(self) -> bool {
        !matches!(self, Self::ClaudeDesktop | Self::Codex | Self::Zed | Self::LmStudio)
    }
}
