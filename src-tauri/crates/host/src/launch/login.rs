//! The user's environment as a terminal would have it. An app started from a menu lacks what nvm, mise
//! and the like add in shell start-up files.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::Duration;

use tokio::sync::OnceCell;

use super::environment::Environment;

const TIME_OUT: Duration = Duration::from_secs(5);

/// Assent's own variables over those of the login shell, which is asked once. Until a slow shell has
/// answered, they are Assent's alone.
pub(super) async fn environment() -> &'static Environment {
    static OWN: OnceCell<Environment> = OnceCell::const_new();
    static MERGED: OnceLock<Environment> = OnceLock::new();
    let own = OWN.get_or_init(|| async {
        let own: Environment = env::vars_os()
            .filter_map(|(name, value)| Some((name.into_string().ok()?, value)))
            .map(|(name, value)| (if cfg!(windows) { name.to_uppercase() } else { name }, value))
            .collect();
        let given = own.clone();
        let asking = tokio::spawn(async move {
            #[cfg(unix)]
            let login = shell::ask(&given).await.unwrap_or_default();
            #[cfg(not(unix))]
            let login = Environment::new();
            MERGED.get_or_init(|| merge(given, login));
        });
        if tokio::time::timeout(TIME_OUT, asking).await.is_err() {
            tracing::warn!("the login shell is slow, so Assent's own PATH is used until it answers");
        }
        merge(own, Environment::new())
    });
    let own = own.await;
    MERGED.get().unwrap_or(own)
}

/// Folders that only Assent's `PATH` has come first: someone added them on purpose before starting it.
fn merge(own: Environment, mut login: Environment) -> Environment {
    let folders = |env: &Environment| -> Vec<PathBuf> {
        env.get("PATH").into_iter().flat_map(env::split_paths).filter(|dir| dir.is_absolute()).collect()
    };
    let (mut path, login_path) = (folders(&own), folders(&login));
    path.retain(|dir| !login_path.contains(dir));
    path.extend(login_path);
    login.extend(own);
    login.insert("PATH".into(), env::join_paths(path).unwrap_or_else(|_| OsString::new()));
    login
}

#[cfg(unix)]
mod shell {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;
    use std::path::PathBuf;
    use std::process::Stdio;

    use nix::unistd::{Uid, User, setsid};
    use tokio::io::{AsyncBufReadExt, AsyncReadExt, BufReader};
    use tokio::process::Command;

    use crate::launch::environment::Environment;

    const MOST_OUTPUT: u64 = 4 << 20;
    /// Sets the variables apart from whatever start-up files print. The same in sh, zsh, fish and csh.
    const PRINT: &str = r"/usr/bin/printf '\0'; /usr/bin/env -0; /usr/bin/printf '\0'";

    /// A slow shell is left to finish. Start-up files take locks, and pyenv's would stall every later terminal.
    #[allow(unsafe_code)]
    pub async fn ask(own: &Environment) -> Option<Environment> {
        let mut shell = Command::new(match own.get("SHELL") {
            Some(shell) => PathBuf::from(shell),
            None => User::from_uid(Uid::current()).ok()??.shell,
        });
        shell.args(["-l", "-i", "-c", PRINT]).current_dir("/").env_clear().envs(own);
        shell.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
        // SAFETY: `setsid` neither allocates nor locks. It keeps an interactive shell from Assent's terminal.
        unsafe { shell.pre_exec(|| Ok(setsid().map(drop)?)) };
        let output = BufReader::new(shell.spawn().ok()?.stdout?.take(MOST_OUTPUT));

        // It reads to the closing mark, since an agent that the shell started may keep the pipe open.
        let (mut entries, mut variables) = (output.split(0), Environment::new());
        entries.next_segment().await.ok()?;
        while let Some(entry) = entries.next_segment().await.ok()?.filter(|entry| !entry.is_empty()) {
            let (name, value) = entry.split_at(memchr::memchr(b'=', &entry)?);
            variables.insert(String::from_utf8_lossy(name).into(), OsStr::from_bytes(&value[1..]).to_owned());
        }
        Some(variables)
    }
}

#[cfg(test)]
#[cfg(target_os = "linux")]
mod tests {
    use super::*;

    fn user_with_profile(profile: &str) -> (tempfile::TempDir, Environment) {
        let home = tempfile::tempdir().unwrap();
        std::fs::write(home.path().join(".bash_profile"), profile).unwrap();
        let env =
            [("HOME", home.path().into()), ("SHELL", "/bin/bash".into()), ("PATH", "/bin:/mine:.".into())];
        let env = env.into_iter().map(|(name, value)| (name.to_owned(), value)).collect();
        (home, env)
    }

    #[tokio::test]
    async fn a_chatty_login_shell_adds_its_folders_to_the_path() {
        let (_home, own) = user_with_profile("echo PATH=welcome; export PATH=/nvm/bin:/bin");
        let login = shell::ask(&own).await.unwrap();
        assert_eq!(merge(own, login)["PATH"], "/mine:/nvm/bin:/bin");
    }

    #[tokio::test]
    async fn a_slow_login_shell_is_not_waited_for_and_not_killed() {
        let (home, own) = user_with_profile("until [ -e ~/go ]; do sleep 0.05; done; touch ~/done");
        tokio::time::timeout(Duration::from_millis(200), shell::ask(&own)).await.unwrap_err();
        std::fs::write(home.path().join("go"), "").unwrap();
        let finished = async {
            while !home.path().join("done").exists() {
                tokio::time::sleep(Duration::from_millis(20)).await;
            }
        };
        tokio::time::timeout(Duration::from_secs(120), finished).await.unwrap();
    }
}
