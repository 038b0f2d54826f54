//! A home folder, display, window manager, session bus and keychain that belong to one test.

use std::ffi::OsStr;
use std::os::unix::fs::DirBuilderExt;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use tempfile::TempDir;

use super::process::Process;
use super::{wait_for, wait_until};

/// A bus with no service folders, so that nothing starts on it that the test did not start.
const BUS: &str = r#"<busconfig>
  <type>session</type>
  <listen>unix:path=SOCKET</listen>
  <policy context="default">
    <allow send_destination="*" eavesdrop="true"/><allow eavesdrop="true"/><allow own="*"/>
  </policy>
</busconfig>"#;

/// Fields drop in order: clients before their servers, and the folder last.
pub struct Desktop {
    keychain: Option<Process>,
    services: Vec<Process>,
    display: String,
    root: TempDir,
}

impl Desktop {
    /// A desktop with an unlocked keychain.
    pub fn new() -> Self {
        let mut desktop = Self::without_keychain();
        desktop.start_keychain(true);
        desktop
    }

    pub fn without_keychain() -> Self {
        let root = tempfile::Builder::new().prefix("assent-test-").tempdir().unwrap();
        let mut desktop = Self { keychain: None, services: Vec::new(), display: String::new(), root };
        for folder in ["home", "run"] {
            fs::DirBuilder::new().mode(0o700).create(desktop.path(folder)).unwrap();
        }

        let screen = ["-displayfd", "1", "-screen", "0", "1440x1000x24", "-nolisten", "tcp", "-noreset"];
        let x = Process::start(desktop.command("Xvfb").args(screen));
        desktop.display = wait_for("the display", || Some(format!(":{}", x.stdout().strip_suffix('\n')?)));

        let config = desktop.path("bus.conf");
        fs::write(&config, BUS.replace("SOCKET", desktop.path("run/bus").to_str().unwrap())).unwrap();
        let mut bus = desktop.command("dbus-daemon");
        let bus = Process::start(bus.args(["--nofork", "--print-address", "--config-file"]).arg(config));
        let manager = Process::start(&mut desktop.command("openbox"));
        wait_until("the session bus", || !bus.stdout().is_empty());
        wait_until("the window manager", || desktop.output("xdotool", &["get_num_desktops"]).is_some());
        desktop.services = vec![manager, bus, x];
        desktop
    }

    /// Starts the keychain service, or starts it again. No dialog can unlock one that starts locked.
    pub fn start_keychain(&mut self, unlocked: bool) {
        self.keychain = None;
        wait_until("the keychain to stop", || !self.has_keychain());
        let mut command = self.command("gnome-keyring-daemon");
        command.args(["--foreground", "--components=secrets"]).args(unlocked.then_some("--unlock"));
        let daemon = Process::start(&mut command);
        if unlocked {
            daemon.write("test");
        }
        daemon.close_input();
        wait_until("the keychain", || self.has_keychain());
        self.keychain = Some(daemon);
    }

    fn has_keychain(&self) -> bool {
        let ask = ["--print-reply", "--dest=org.freedesktop.secrets", "/", "org.freedesktop.DBus.Peer.Ping"];
        self.output("dbus-send", &ask).is_some()
    }

    /// A path in this test's folder. `home` is the home folder, and `profile` is Assent's.
    pub fn path(&self, path: &str) -> PathBuf {
        self.root.path().join(path)
    }

    /// A command that sees this desktop and nothing of the real one.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .env_clear()
            .env("PATH", env::var_os("PATH").unwrap())
            .env("LANG", "C.UTF-8")
            .env("HOME", self.path("home"))
            .env("ASSENT_HOME", self.path("profile"))
            .env("XDG_RUNTIME_DIR", self.path("run"))
            .env("DISPLAY", &self.display)
            .env("DBUS_SESSION_BUS_ADDRESS", format!("unix:path={}", self.path("run/bus").display()))
            .env("NO_AT_BRIDGE", "1")
            .current_dir(self.path("home"));
        command
    }

    /// What a short command prints, if it succeeds.
    pub fn output(&self, program: &str, args: &[&str]) -> Option<String> {
        let output = self.command(program).args(args).output();
        let output = output.unwrap_or_else(|error| panic!("{program}: {error}. Run scripts/setup test."));
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }

    /// The id of a mapped window whose title matches `pattern`.
    pub fn window(&self, pattern: &str) -> Option<String> {
        self.output("xdotool", &["search", "--onlyvisible", "--limit", "1", "--name", pattern])
    }

    /// Presses a key, such as `alt+a`, wherever the focus is.
    pub fn press(&self, key: &str) {
        self.output("xdotool", &["key", key]).unwrap();
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        // Killed outright, Xvfb would leave its socket in /tmp.
        if let Some(x) = self.services.last() {
            x.signal("TERM");
            x.wait();
        }
    }
}
