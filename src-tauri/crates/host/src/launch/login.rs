//! The user's environment as a terminal would have it. An app started from a menu lacks what nvm, mise
//! and the like add in shell start-up files.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;

use tokio::sync::OnceCell;

use super::environment::Environment;

/// Assent's own variables over those of the login shell, which is asked once.
pub(super) async fn environment() -> &'static Environment {
    static ENVIRONMENT: OnceCell<Environment> = OnceCell::const_new();
    ENVIRONMENT
        .get_or_init(|| async {
            let own: Environment = env::vars_os()
                .filter_map(|(name, value)| Some((name.into_string().ok()?, value)))
                .map(|(name, value)| (if cfg!(windows) { name.to_uppercase() } else { name }, value))
                .collect();
            #[cfg(unix)]
            let login = shell::ask(&own, shell::TIME_OUT).await.unwrap_or_default();
            #[cfg(not(unix))]
            let login = Environment::new();
            merge(own, login)
        })
        .await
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
    use std::time::Duration;

    use nix::unistd::{Uid, User};
    use tokio::io::AsyncReadExt;

    use crate::launch::environment::Environment;
    use crate::launch::{Process, Program, tree};

    pub const TIME_OUT: Duration = Duration::from_secs(5);
    const MOST_OUTPUT: u64 = 4 << 20;
    /// Sets the variables apart from whatever start-up files print. The same in sh, zsh, fish and csh.
    const PRINT: &str = r"/usr/bin/printf '\0'; /usr/bin/env -0";

    pub async fn ask(own: &Environment, time_out: Duration) -> Option<Environment> {
        let path = match own.get("SHELL") {
            Some(shell) => PathBuf::from(shell),
            None => User::from_uid(Uid::current()).ok()??.shell,
        };
        let args = ["-l", "-i", "-c", PRINT].map(Into::into).into();
        let shell = Program { path, args, cwd: "/".into(), env: own.clone() };
        let mut process = Process::start(&shell, tree::Setup::default()).ok()?;
        process.stdin = None;
        let (mut stdout, mut stderr) = (process.stdout.take()?.take(MOST_OUTPUT), process.stderr.take()?);
        let (mut output, mut sink) = (Vec::new(), tokio::io::sink());
        let read = async {
            tokio::join!(
                stdout.read_to_end(&mut output),
                tokio::io::copy(&mut stderr, &mut sink),
                process.wait()
            )
        };
        if tokio::time::timeout(time_out, read).await.is_err() {
            tracing::warn!(
                "the login shell did not answer in time, so commands are sought on Assent's own PATH"
            );
            return None;
        }
        let variables = output.split(|byte| *byte == 0).skip(1).filter_map(|entry| {
            let (name, value) = entry.split_at(memchr::memchr(b'=', entry)?);
            Some((str::from_utf8(name).ok()?.to_owned(), OsStr::from_bytes(&value[1..]).to_owned()))
        });
        Some(variables.collect())
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::time::Duration;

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
        let login = shell::ask(&own, Duration::from_secs(120)).await.unwrap();
        assert_eq!(merge(own, login)["PATH"], "/mine:/nvm/bin:/bin");
    }

    #[tokio::test]
    async fn a_login_shell_that_hangs_is_given_up() {
        let (_home, own) = user_with_profile("sleep 600");
        assert!(shell::ask(&own, Duration::from_millis(200)).await.is_none());
    }
}
