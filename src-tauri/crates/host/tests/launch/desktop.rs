//! Runs a test again in a process that has a home folder of its own, as each kind of user and system.

use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fs};

use assent_host::launch::{self, LaunchError, Process, Sandbox};
use assent_store::Profile;
use assent_store::servers::Local;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::process::ChildStdout;

const INSIDE: &str = "LAUNCH_TEST_SYSTEM";
const NOBODY: u32 = 65534;
pub const PYTHON: &str = "/usr/bin/python3";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum System {
    Plain,
    /// Where the tests run as root, as `nobody`.
    OrdinaryUser,
    /// User namespaces are refused, so Landlock is used.
    NoNamespaces,
}
pub const EVERY_SYSTEM: &[System] = &[System::Plain, System::OrdinaryUser, System::NoNamespaces];

pub fn run(systems: &[System], test: impl Future<Output = ()>) {
    if env::var_os(INSIDE).is_some() {
        return tokio::runtime::Runtime::new().unwrap().block_on(test);
    }
    for system in systems {
        let root = tempfile::tempdir().unwrap();
        let Some(mut command) = again(*system, root.path()) else { continue };
        let output = command.output().unwrap();
        let said = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() && said.contains("1 passed"), "on {system:?}:\n{said}");
    }
}

/// The running test as a new command, unless `system` is no different from the plain one here.
fn again(system: System, root: &Path) -> Option<Command> {
    let (home, mut program) = (root.join("home"), env::current_exe().unwrap());
    fs::create_dir(&home).unwrap();
    let mut command = match system {
        System::Plain => Command::new(program),
        System::OrdinaryUser if nix::unistd::getuid().is_root() => {
            fs::set_permissions(root, fs::Permissions::from_mode(0o755)).unwrap();
            std::os::unix::fs::chown(&home, Some(NOBODY), Some(NOBODY)).unwrap();
            assert!(Command::new("cp").arg(&program).arg(root.join("test")).status().unwrap().success());
            program = root.join("test");
            let mut command = Command::new(program);
            command.uid(NOBODY).gid(NOBODY).env("PATH", "/usr/bin:/bin");
            command
        }
        System::NoNamespaces if uses_bubblewrap() => {
            let mut command = Command::new("bwrap");
            command
                .args(["--dev-bind", "/", "/", "--unshare-user", "--disable-userns", "--cap-drop", "ALL"])
                .arg(program);
            command
        }
        _ => return None,
    };
    command.args(["--exact", std::thread::current().name().unwrap(), "--include-ignored"]).current_dir(&home);
    for name in ["ASSENT_HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"] {
        command.env_remove(name);
    }
    command.env("DBUS_SESSION_BUS_ADDRESS", format!("unix:path={}/session/bus", home.display()));
    command.env(INSIDE, format!("{system:?}")).env("HOME", home).env("SHELL", "/bin/false");
    Some(command)
}

pub fn system_is(system: System) -> bool {
    env::var(INSIDE).unwrap() == format!("{system:?}")
}

pub fn uses_bubblewrap() -> bool {
    launch::support().description.contains("under bubblewrap")
}

pub fn home(path: &str) -> String {
    env::home_dir().unwrap().join(path).display().to_string()
}

pub fn checkout(path: &str) -> String {
    let path = PathBuf::from(env!("CARGO_MANIFEST_DIR")).ancestors().nth(3).unwrap().join(path);
    assert!(path.exists(), "run scripts/setup peers");
    path.display().to_string()
}

/// Writes a file below the home folder and returns its path.
pub fn put(path: &str, text: &str) -> String {
    let path = home(path);
    fs::create_dir_all(Path::new(&path).parent().unwrap()).unwrap();
    fs::write(&path, text).unwrap();
    if text.starts_with("#!") {
        fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
    }
    path
}

pub fn local(command: &str, args: &[&str]) -> Local {
    Local {
        command: command.into(),
        args: args.iter().map(|arg| arg.to_string()).collect(),
        ..Local::default()
    }
}

pub fn sandbox(folders: &[&str], files: &[&str], network: bool) -> Sandbox {
    let paths = |paths: &[&str]| paths.iter().map(|path| home(path)).collect();
    Sandbox { folders: paths(folders), files: paths(files), network }
}

pub fn probe() -> Local {
    local(PYTHON, &["-c", include_str!("probe.py")])
}

pub async fn spawn(local: &Local, sandbox: Option<&Sandbox>) -> Result<Process, LaunchError> {
    launch::spawn(&Profile::current().unwrap(), "test", local, sandbox).await
}

pub async fn eventually(what: &str, condition: impl Fn() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < Duration::from_secs(60), "timed out waiting until {what}");
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
}

/// The processes whose command line holds `text`.
pub fn processes_showing(text: &str) -> usize {
    let lines =
        fs::read_dir("/proc").unwrap().filter_map(|entry| fs::read(entry.ok()?.path().join("cmdline")).ok());
    lines.filter(|line| String::from_utf8_lossy(line).contains(text)).count()
}

/// A process that is spoken to in lines.
pub struct Server {
    pub process: Process,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Server {
    pub async fn start(local: &Local, sandbox: Option<&Sandbox>) -> Self {
        let mut process = spawn(local, sandbox).await.unwrap_or_else(|error| panic!("{error}"));
        Self { lines: BufReader::new(process.stdout.take().unwrap()).lines(), process }
    }

    pub async fn tell(&mut self, line: &str) {
        let _ = self.process.stdin.as_mut().unwrap().write_all(format!("{line}\n").as_bytes()).await;
    }

    pub async fn line(&mut self) -> String {
        if let Some(line) = self.lines.next_line().await.unwrap() {
            return line;
        }
        let mut stderr = String::new();
        self.process.stderr.as_mut().unwrap().read_to_string(&mut stderr).await.unwrap();
        panic!("the server ended with {:?}: {stderr}", self.process.wait().await);
    }

    pub async fn ask(&mut self, line: &str) -> String {
        self.tell(line).await;
        self.line().await
    }

    pub async fn can(&mut self, action: &str) {
        let answer = self.ask(action).await;
        assert!(!answer.starts_with("error"), "{action} gave {answer}");
    }

    pub async fn cannot(&mut self, action: &str) {
        let answer = self.ask(action).await;
        assert!(answer.starts_with("error"), "{action} gave {answer}");
    }
}
