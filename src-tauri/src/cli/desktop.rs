//! Reaches the desktop process, and starts it when it is stopped.

use std::path::PathBuf;
use std::process::{Command, ExitCode, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use anyhow::{Context as _, Result, bail, ensure};
use assent_host::api::Keychain;
use assent_host::control::{self, Connection, ControlError, Health, Request};
use assent_store::Profile;
use serde::de::DeserializeOwned;

/// How long the desktop process may take to open its socket. Many apps give up after 60 s.
const PATIENCE: Duration = Duration::from_secs(40);
const POLL: Duration = Duration::from_millis(10);

/// Puts one request to the current profile's desktop process.
pub fn ask<T: DeserializeOwned>(request: &Request) -> Result<T> {
    Ok(reach(&Profile::current()?)?.ask(request)?)
}

/// Says so if what the user has just approved will be gone when Assent quits.
pub fn warn_if_forgetful() {
    if ask::<Health>(&Request::Health).is_ok_and(|health| health.keychain == Keychain::Absent) {
        crate::terminal::complain("No keychain was found, so this lasts only until Assent quits.");
    }
}

/// Connects to the desktop process, which is started in the tray if it has to be.
pub fn reach(profile: &Profile) -> Result<Connection> {
    match Connection::open(profile) {
        Err(ControlError::NotRunning) => start_detached()?,
        opened => return Ok(opened?),
    }
    Ok(Connection::open(profile)?)
}

/// Apps end a server's whole process tree. So a go-between starts the desktop process and exits,
/// which leaves that process outside the tree.
fn start_detached() -> Result<()> {
    let mut go_between = Command::new(beside_this_program("assent")?);
    go_between.arg("start").env_remove("ASSENT_TOKEN").stdin(Stdio::null());
    #[cfg(windows)]
    control::keep_own_streams();
    let output = go_between.output().context("Assent is not running, and could not be started")?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{}", complaint.trim().trim_start_matches("assent: "));
    Ok(())
}

/// The go-between: `assent start`.
pub fn start() -> Result<ExitCode> {
    let (profile, program) = (Profile::current()?, beside_this_program("assent-desktop")?);
    // Out of reach of the signals that the app's terminal or process group gets.
    #[cfg(unix)]
    let _ = nix::unistd::setsid();
    let mut desktop = control::spawn_desktop(&profile, &program)
        .with_context(|| format!("Assent is not running, and {} could not be started", program.display()))?;
    let deadline = Instant::now() + PATIENCE;
    while Instant::now() < deadline {
        if Connection::open(&profile).is_ok() {
            return Ok(ExitCode::SUCCESS);
        }
        // Success means that another start came first, whose socket is as good.
        if let Some(status) = desktop.try_wait()?.filter(|status| !status.success()) {
            bail!(
                "Assent is not running, and stopped as soon as it was started ({status}). Open it from your desktop, \
                 or run assent-desktop in a terminal to see why. Without a display, use `assent mcp --unattended`."
            );
        }
        thread::sleep(POLL);
    }
    bail!("Assent was started, but did not answer within {} seconds. Try again.", PATIENCE.as_secs())
}

/// By folder, since an upgrade may have replaced this program's own file while it ran.
fn beside_this_program(name: &str) -> Result<PathBuf> {
    let this = env::current_exe()?;
    Ok(this.canonicalize().unwrap_or(this).with_file_name(format!("{name}{}", env::consts::EXE_SUFFIX)))
}
