//! Where one user's Assent keeps its things.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use directories::{BaseDirs, ProjectDirs};
use sha2::{Digest, Sha256};

/// `sun_path` holds 104 bytes on macOS and 108 on Linux, the closing zero included.
const LONGEST_SOCKET_PATH: usize = 100;
const SOCKET_NAME: &str = "control.sock";

/// The user has no home folder to keep a profile in.
#[derive(Debug, thiserror::Error)]
#[error("Assent cannot find your home folder. Set HOME, or set ASSENT_HOME to a folder of your choice.")]
pub struct NoHome;

/// The folders, socket and keychain name of one profile. Making one touches nothing on disk.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Profile {
    home: Option<PathBuf>,
    config: PathBuf,
    data: PathBuf,
    cache: PathBuf,
    logs: PathBuf,
    run: PathBuf,
    service: String,
}

impl Profile {
    /// The profile in `ASSENT_HOME`, or else the user's own.
    pub fn current() -> Result<Self, NoHome> {
        if let Some(home) = env::var_os("ASSENT_HOME").filter(|home| !home.is_empty()) {
            return Ok(Self::at(home));
        }
        let base = BaseDirs::new().ok_or(NoHome)?;
        let dirs = ProjectDirs::from("", "", "Assent").ok_or(NoHome)?;
        let data = dirs.data_local_dir();
        // Apps start the bridge without XDG variables, so the meeting point must not depend on them.
        let run = if cfg!(target_os = "linux") { &base.home_dir().join(".local/state/assent") } else { data };
        Ok(Self {
            home: None,
            config: dirs.config_dir().into(),
            data: data.into(),
            cache: dirs.cache_dir().into(),
            logs: dirs.state_dir().unwrap_or(data).join("logs"),
            run: run.join("run"),
            service: "assent".into(),
        })
    }

    /// A separate profile that lies wholly in `dir`, with keychain entries of its own.
    pub fn at(dir: impl AsRef<Path>) -> Self {
        let home = resolve(dir.as_ref());
        Self {
            config: home.join("config"),
            data: home.join("data"),
            cache: home.join("cache"),
            logs: home.join("logs"),
            run: home.join("run"),
            service: format!("assent-{}", fingerprint(&home)),
            home: Some(home),
        }
    }

    /// The value of `ASSENT_HOME` that selects this profile; none for the user's own.
    pub fn home(&self) -> Option<&Path> {
        self.home.as_deref()
    }

    /// Files that the user may edit.
    pub fn config_dir(&self) -> &Path {
        &self.config
    }

    /// The activity log and sealed files.
    pub fn data_dir(&self) -> &Path {
        &self.data
    }

    /// Files that can be made again.
    pub fn cache_dir(&self) -> &Path {
        &self.cache
    }

    /// Diagnostic logs.
    pub fn log_dir(&self) -> &Path {
        &self.logs
    }

    /// Files by which Assent's programs find each other. It is the same with and without XDG variables.
    pub fn run_dir(&self) -> &Path {
        &self.run
    }

    /// The server list.
    pub fn servers_file(&self) -> PathBuf {
        self.config.join("servers.json")
    }

    /// The service name of this profile's keychain entries.
    pub fn keychain_service(&self) -> &str {
        &self.service
    }

    /// The administrator's policy. No environment variable moves it, since the user sets those.
    pub fn policy_file(&self) -> PathBuf {
        PathBuf::from(if cfg!(windows) {
            r"C:\ProgramData\Assent\policy.toml"
        } else if cfg!(target_os = "macos") {
            "/Library/Application Support/Assent/policy.toml"
        } else {
            "/etc/assent/policy.toml"
        })
    }

    /// The desktop process's socket, or its named pipe on Windows.
    pub fn socket(&self) -> PathBuf {
        if cfg!(windows) {
            return format!(r"\\.\pipe\assent-{}", fingerprint(&self.run)).into();
        }
        let path = self.run.join(SOCKET_NAME);
        if path.as_os_str().len() <= LONGEST_SOCKET_PATH {
            return path;
        }
        // Not `temp_dir()`: apps strip TMPDIR too.
        PathBuf::from(format!("/tmp/assent-{}", fingerprint(&self.run))).join(SOCKET_NAME)
    }

    /// Makes the profile's folders and the socket's, open to this user alone.
    pub fn create_dirs(&self) -> io::Result<()> {
        for dir in [&self.config, &self.data, &self.cache, &self.logs, &self.run] {
            create_private_dir(dir)?;
        }
        #[cfg(unix)]
        if let Some(dir) = self.socket().parent().filter(|dir| *dir != self.run) {
            use std::os::unix::fs::MetadataExt;
            create_private_dir(dir)?;
            // Anyone can make a folder or a link of this name in /tmp first.
            let found = fs::symlink_metadata(dir)?;
            if !found.is_dir() || found.uid() != fs::metadata(&self.run)?.uid() {
                let problem = format!("{} is not a folder of yours. Remove it.", dir.display());
                return Err(io::Error::new(io::ErrorKind::PermissionDenied, problem));
            }
        }
        Ok(())
    }
}

/// Makes `dir` and its parents, and closes `dir` to other users.
pub(crate) fn create_private_dir(dir: &Path) -> io::Result<()> {
    let create = || -> io::Result<()> {
        fs::create_dir_all(dir)?;
        #[cfg(unix)]
        if !dir.is_symlink() {
            fs::set_permissions(dir, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
        }
        Ok(())
    };
    create().map_err(|error| io::Error::new(error.kind(), format!("cannot make {}: {error}", dir.display())))
}

/// One spelling of a folder, whether or not it exists yet, so that it always names the same keychain entries.
fn resolve(dir: &Path) -> PathBuf {
    let dir = std::path::absolute(dir).unwrap_or_else(|_| dir.into());
    let resolved = dir.ancestors().find_map(|existing| {
        Some(existing.canonicalize().ok()?.join(dir.strip_prefix(existing).ok()?).components().collect())
    });
    resolved.unwrap_or(dir)
}

fn fingerprint(path: &Path) -> String {
    hex::encode(&Sha256::digest(path.as_os_str().as_encoded_bytes())[..8])
}
