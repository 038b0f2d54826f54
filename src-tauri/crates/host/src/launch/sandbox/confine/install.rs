//! Fetches an `npx` or `uvx` server's package in a step of its own, which has the network and the user's
//! registry logins but none of the server's folders, arguments or secrets.
//!
//! The step always starts from empty folders. Were it run again over what the server has written since, a
//! server without network could leave code and data there for the step to send out.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::PathBuf;
use std::time::Duration;

use assent_store::Profile;
use assent_store::servers::Local;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, BufReader};

use super::private::{Folders, remove_folder};
use super::settings::Settings;
use super::{Cell, start};
use crate::launch::environment::{self, Environment};
use crate::launch::package::{Fetch, Runner, without_logins};
use crate::launch::program::home;
use crate::launch::{LaunchError, Process, Program, Sandbox, login};

const TIME_OUT: Duration = Duration::from_secs(600);
const MOST_OUTPUT: u64 = 16 << 20;
const LINES_REPORTED: usize = 8;

pub(super) struct Step(Program);

impl Step {
    /// The step for a server that downloads a package, with only the package settings of its environment.
    pub fn of(local: &Local, program: &Program) -> Option<Self> {
        let fetch = Fetch::parse(&local.command, &local.args)?;
        let in_project = |name: &str| {
            let installed = |folder: &std::path::Path| {
                folder.join(name).exists() || folder.join(".bin").join(name).exists()
            };
            fetch.runner == Runner::Npx && installed(&program.cwd.join("node_modules"))
        };
        if fetch.packages().is_empty() || in_project(fetch.target) {
            return None;
        }
        let (naming, do_nothing) = match fetch.runner {
            Runner::Npx => ("--package", ["--yes", "--call", "true"]),
            Runner::Uvx => ("--from", ["python", "-c", "pass"]),
            Runner::OtherNode | Runner::Pipx => return None,
        };
        let mut args: Vec<OsString> = fetch.options.iter().map(Into::into).collect();
        if fetch.named.is_empty() {
            args.extend([naming.into(), fetch.target.into()]);
        }
        args.extend(do_nothing.map(Into::into));
        let mut env = program.env.clone();
        env.retain(|name, _| name == "PATH" || environment::is_package_setting(name));
        Some(Self(Program { path: program.path.clone(), args, cwd: home().ok()?, env }))
    }

    /// Installs the package unless that was done before, and returns the cache that holds it.
    pub async fn run_once(
        self,
        profile: &Profile,
        folders: &Folders,
        settings: &Settings,
    ) -> Result<PathBuf, LaunchError> {
        let Self(mut program) = self;
        let place = folders.installation(program.args.join("\0".as_ref()).as_encoded_bytes());
        let (cache, home, done) = (place.join("cache"), place.join("home"), place.join("installed"));
        fs::create_dir_all(&place)?;
        let lock = File::create(place.join("lock"))?;
        let _lock = tokio::task::spawn_blocking(move || lock.lock().map(|()| lock))
            .await
            .map_err(io::Error::other)??;
        if done.exists() && cache.exists() {
            return Ok(cache);
        }
        remove_folder(&cache).and(remove_folder(&home))?;

        let user = login::environment().await;
        let mut env = environment::minimal(user);
        env.extend(
            user.iter().filter(|(name, _)| settings.mention(name)).map(|(k, v)| (k.clone(), v.clone())),
        );
        env.extend(program.env);
        program.env = env;
        let cell = Cell {
            profile: profile.clone(),
            sandbox: Sandbox { folders: Vec::new(), files: settings.originals(), network: true },
            home: home.clone(),
            cache: cache.clone(),
            copies: Vec::new(),
            extra: settings.named_paths(),
        };
        let finished = tokio::time::timeout(TIME_OUT, finish(start(cell, program).await?)).await;
        finished.unwrap_or_else(|_| Err(LaunchError::Install("It took more than ten minutes.".into())))?;
        remove_folder(&home)?;
        File::create(done)?;
        Ok(cache)
    }
}

/// Makes `npx` and `uvx` use what is installed.
pub(super) fn stay_offline(env: &mut Environment) {
    env.extend([("npm_config_offline".into(), "true".into()), ("UV_OFFLINE".into(), "1".into())]);
}

async fn finish(mut process: Process) -> Result<(), LaunchError> {
    process.stdin = None;
    let (Some(mut stdout), Some(stderr)) = (process.stdout.take(), process.stderr.take()) else {
        return Err(io::Error::other("its output is not connected").into());
    };
    let mut last = Vec::new();
    let keep_last_lines = async {
        let mut lines = BufReader::new(stderr.take(MOST_OUTPUT)).split(b'\n');
        while let Ok(Some(line)) = lines.next_segment().await {
            last.push(without_logins(String::from_utf8_lossy(&line).trim()));
            last.drain(..last.len().saturating_sub(LINES_REPORTED));
        }
    };
    let mut sink = tokio::io::sink();
    let (status, ..) = tokio::join!(process.wait(), keep_last_lines, tokio::io::copy(&mut stdout, &mut sink));
    if status?.success() { Ok(()) } else { Err(LaunchError::Install(last.join("\n"))) }
}
