//! A running server.

use std::io;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use tokio::process::{Child, ChildStderr, ChildStdin, ChildStdout};
use tokio::time::timeout;

use super::tree::{self, Setup, Tree};
use super::{LaunchError, Program};

/// How long a server has to exit at each step of [`Process::stop`].
const GRACE: Duration = Duration::from_secs(2);

/// A server and all that it started. The whole tree ends when this is dropped, when the server
/// itself exits, and when Assent ends in any way.
#[derive(Debug)]
pub struct Process {
    pub stdin: Option<ChildStdin>,
    pub stdout: Option<ChildStdout>,
    pub stderr: Option<ChildStderr>,
    child: Child,
    tree: Tree,
}

impl Process {
    pub(super) fn start(program: &Program, setup: Setup) -> Result<Self, LaunchError> {
        let mut command = tree::command(&program.path);
        command.args(&program.args).current_dir(&program.cwd).env_clear().envs(&program.env);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (mut child, tree) = tree::spawn(command, setup)?;
        let (stdin, stdout, stderr) = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        Ok(Self { stdin, stdout, stderr, child, tree })
    }

    /// Waits until the server exits, and ends whatever it left behind. Cancel-safe.
    pub async fn wait(&mut self) -> io::Result<ExitStatus> {
        let status = self.child.wait().await;
        self.tree.end();
        status.map(tree::server_status)
    }

    /// Closes the server's input, then asks it to terminate, then kills it. Whoever took `stdin` drops it first.
    pub async fn stop(&mut self) {
        self.stdin = None;
        if timeout(GRACE, self.wait()).await.is_ok() {
            return;
        }
        self.tree.terminate(&self.child);
        if timeout(GRACE, self.wait()).await.is_err() {
            self.tree.end();
            let _ = timeout(GRACE, self.wait()).await;
        }
    }
}
