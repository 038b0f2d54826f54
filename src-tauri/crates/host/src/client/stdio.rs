//! The stdio transport: one message a line, to and from a process.

use std::io;
use std::process::ExitStatus;
use std::sync::Arc;
use std::time::Duration;

use assent_store::servers::Local;
use tokio::io::{AsyncWriteExt, BufReader, BufWriter};
use tokio::process::{ChildStderr, ChildStdin, ChildStdout};
use tokio::sync::mpsc;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use tokio_util::task::{AbortOnDropHandle, TaskTracker};

use super::error::Fault;
use super::wire::{Flight, Line, Lines, Link, MAX_MESSAGE, TOO_LARGE};
use crate::launch::{self, Process};

/// Messages that may wait for a server to read its input.
const MAX_QUEUED: usize = 10_000;
/// A process that prints this many lines before any MCP message is not a server.
const MAX_LEADING_JUNK: usize = 10_000;
/// An over-long line is skipped to its end, unless it seems to have none.
const ENDLESS_LINE: usize = 8 * MAX_MESSAGE;
const MAX_STDERR_LINE: usize = 4096;
/// How long the last output and the exit status of a server that has gone are waited for.
const LAST_WORDS: Duration = Duration::from_secs(2);

enum Queued {
    /// Turned into bytes only at its turn, so that a request cancelled meanwhile is never sent.
    Request(i64, Arc<Flight>),
    Message(Vec<u8>),
}

/// The way to a running process.
#[derive(Clone)]
pub struct Stdio {
    queue: mpsc::Sender<Queued>,
    link: Arc<Link>,
    ended: CancellationToken,
}

impl Stdio {
    pub async fn open(local: &Local, link: Arc<Link>, cleanup: &TaskTracker) -> Result<Self, Fault> {
        let target = &link.server.target;
        link.server.log.begin();
        let spawned = launch::spawn(&target.profile, &target.id, local, target.sandbox.as_ref()).await;
        let mut process = spawned.map_err(|error| Fault::Refused(error.to_string()))?;
        let (Some(stdin), Some(stdout), Some(stderr)) =
            (process.stdin.take(), process.stdout.take(), process.stderr.take())
        else {
            return Err(Fault::Refused("The server's process has no pipes.".into()));
        };
        let (queue, queued) = mpsc::channel(MAX_QUEUED);
        let pipes = Pipes {
            input: AbortOnDropHandle::new(tokio::spawn(write(stdin, queued))),
            output: AbortOnDropHandle::new(tokio::spawn(read(stdout, link.clone()))),
            errors: AbortOnDropHandle::new(tokio::spawn(record(stderr, link.clone()))),
        };
        let stdio = Self { queue, link: link.clone(), ended: CancellationToken::new() };
        let ended = stdio.ended.clone();
        cleanup.spawn(async move {
            watch(process, pipes, &link).await;
            ended.cancel();
        });
        Ok(stdio)
    }

    pub fn request(&self, id: i64, flight: Arc<Flight>) {
        // A queue that is closed belongs to a process that is ending, which fails the request with the reason.
        if let Err(mpsc::error::TrySendError::Full(_)) = self.queue.try_send(Queued::Request(id, flight)) {
            self.link.fail(id, Fault::Refused("The server is not reading its input. Restart it.".into()));
        }
    }

    pub fn tell(&self, message: Vec<u8>) {
        let _ = self.queue.try_send(Queued::Message(message));
    }

    /// Waits until the process is gone.
    pub async fn ended(&self) {
        self.ended.cancelled().await;
    }
}

/// The tasks that serve a process's three pipes.
struct Pipes {
    input: AbortOnDropHandle<io::Result<()>>,
    output: AbortOnDropHandle<()>,
    errors: AbortOnDropHandle<()>,
}

async fn write(stdin: ChildStdin, mut queued: mpsc::Receiver<Queued>) -> io::Result<()> {
    let mut stdin = BufWriter::with_capacity(64 << 10, stdin);
    while let Some(next) = queued.recv().await {
        let message = match next {
            Queued::Request(id, flight) => flight.take_message(id),
            Queued::Message(message) => Some(message),
        };
        if let Some(mut message) = message {
            message.push(b'\n');
            stdin.write_all(&message).await?;
        }
        // Messages that wait together share one system call.
        if queued.is_empty() {
            stdin.flush().await?;
        }
    }
    Ok(())
}

async fn read(stdout: ChildStdout, link: Arc<Link>) {
    let mut lines = Lines::new(BufReader::with_capacity(64 << 10, stdout), MAX_MESSAGE, ENDLESS_LINE);
    for count in 0_usize.. {
        match lines.next().await {
            Ok(Some(Line { bytes, cut: true })) => link.reject(&bytes, TOO_LARGE.into()),
            Ok(Some(Line { bytes, .. })) if bytes.trim_ascii().is_empty() => {}
            Ok(Some(Line { bytes, .. })) => link.accept_bytes(bytes, None).await,
            Err(error) if error.kind() == io::ErrorKind::FileTooLarge => return link.close(TOO_LARGE.into()),
            Ok(None) | Err(_) => return,
        }
        if count == MAX_LEADING_JUNK && !link.has_heard() {
            return link.close(explain(&link, "The command does not seem to be an MCP server."));
        }
        // One read can hold thousands of lines, and other servers share this thread.
        tokio::task::coop::consume_budget().await;
    }
}

async fn record(stderr: ChildStderr, link: Arc<Link>) {
    let mut lines = Lines::new(BufReader::new(stderr), MAX_STDERR_LINE, usize::MAX);
    while let Ok(Some(line)) = lines.next().await {
        link.server.log.push(&String::from_utf8_lossy(&line.bytes));
        tokio::task::coop::consume_budget().await;
    }
}

/// Ends the link when the process ends, and the process when the link does.
async fn watch(mut process: Process, mut pipes: Pipes, link: &Link) {
    let gone = async {
        tokio::select! {
            _ = &mut pipes.output => {}
            () = async {
                tokio::select! {
                    _ = process.wait() => {}
                    _ = &mut pipes.input => {}
                }
                // Its last answer may still be in the pipe.
                tokio::time::sleep(5 * LAST_WORDS).await;
            } => {}
        }
        let status = timeout(LAST_WORDS, process.wait()).await.ok().and_then(Result::ok);
        if status.is_some() {
            let _ = timeout(LAST_WORDS, &mut pipes.errors).await;
        }
        status
    };
    if let Some(status) = link.closed.run_until_cancelled(gone).await {
        let ending = ending(status);
        link.close(explain(link, &ending));
        link.server.log.note(&ending);
    }
    // Closing its input is how a server is asked to exit.
    drop((pipes.input, pipes.output));
    process.stop().await;
}

fn ending(status: Option<ExitStatus>) -> String {
    match status {
        Some(status) if let Some(code) = status.code() => format!("The server exited with code {code}."),
        Some(status) => format!("The server was ended by {status}."),
        None => "The server closed its input or output.".into(),
    }
}

/// `what` happened, followed by the output that most likely says why.
pub fn explain(link: &Link, what: &str) -> String {
    let junk = link.junk.get().filter(|_| !link.has_heard());
    let junk = junk.map(|line| format!(" What it printed is not MCP: “{line}”"));
    let said = link.server.log.telling_line().map(|line| format!(" It said: “{line}”"));
    format!("{what}{}{}", junk.unwrap_or_default(), said.unwrap_or_default())
}
