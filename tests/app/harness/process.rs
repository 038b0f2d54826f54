//! A process that a test started, and that ends with the test.

use std::fs;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Mutex;

use tempfile::NamedTempFile;

use super::wait_for;

/// A running program. What it prints is kept, and shown if the test fails.
pub struct Process {
    name: String,
    child: Mutex<Child>,
    stdout: NamedTempFile,
    stderr: NamedTempFile,
}

impl Process {
    pub fn start(command: &mut Command) -> Self {
        let name = command.get_program().to_string_lossy().into_owned();
        let (stdout, stderr) = (NamedTempFile::new().unwrap(), NamedTempFile::new().unwrap());
        command.stdin(Stdio::piped()).stdout(stdout.reopen().unwrap()).stderr(stderr.reopen().unwrap());
        let child =
            command.spawn().unwrap_or_else(|error| panic!("{name}: {error}. Run scripts/setup test."));
        Self { name, child: Mutex::new(child), stdout, stderr }
    }

    pub fn id(&self) -> u32 {
        self.child.lock().unwrap().id()
    }

    pub fn write(&self, text: &str) {
        use std::io::Write;
        self.child.lock().unwrap().stdin.as_mut().unwrap().write_all(text.as_bytes()).unwrap();
    }

    pub fn close_input(&self) {
        self.child.lock().unwrap().stdin.take();
    }

    pub fn stdout(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.stdout).unwrap()).into_owned()
    }

    pub fn stderr(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.stderr).unwrap()).into_owned()
    }

    pub fn status(&self) -> Option<ExitStatus> {
        self.child.lock().unwrap().try_wait().unwrap()
    }

    #[track_caller]
    pub fn wait(&self) -> ExitStatus {
        wait_for(&format!("{} to end", self.name), || self.status())
    }

    /// Waits for a successful end, and gives what was printed.
    #[track_caller]
    pub fn expect_success(&self) -> String {
        assert!(self.wait().success(), "{} failed: {}{}", self.name, self.stdout(), self.stderr());
        self.stdout()
    }

    /// Sends a signal by its name, such as `TERM`, unless the process has ended.
    pub fn signal(&self, name: &str) {
        if self.status().is_none() {
            let _ = Command::new("sh").args(["-c", &format!("kill -{name} {}", self.id())]).status();
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if std::thread::panicking() && !self.stderr().is_empty() {
            eprintln!("--- {}\n{}", self.name, self.stderr());
        }
        if let Ok(child) = self.child.get_mut() {
            let _ = child.kill();
            let _ = child.wait();
        }
    }
}
