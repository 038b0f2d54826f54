//! Carries an app's lines to the desktop process and back, and outlasts that process.
//!
//! One blocking thread serves each direction, with no runtime in between. Only whole
//! lines pass, which is why a crash on either side never leaves the other with half a message.

mod ledger;

use std::io::{self, IsTerminal as _, Read as _, Write as _};
use std::process::{self, ExitCode};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;
use std::{env, thread};

use anyhow::{Result, bail};
use assent_host::control::{Connection, Request};
use assent_host::gateway::wire::{self, END_OF_INPUT, Fault, Head, LONGEST_MESSAGE, Lines, code};
use assent_store::Profile;
use parking_lot::{Condvar, Mutex, MutexGuard};

use self::ledger::Ledger;
use crate::{desktop, terminal};

/// How often a bridge with subscriptions looks whether Assent is back.
const RETRY: Duration = Duration::from_secs(1);

type Uplink = Option<Arc<Connection>>;

struct Bridge {
    profile: Profile,
    token: String,
    /// Held while writing to it. Whoever takes both locks takes this one first.
    uplink: Mutex<Uplink>,
    /// Signalled when the uplink has been lost and its requests answered.
    lost: Condvar,
    ledger: Mutex<Ledger>,
    resumed: AtomicBool,
    input_ended: AtomicBool,
}

/// Runs until the app is gone, or its input has ended and all of it is answered.
pub fn run() -> Result<ExitCode> {
    let token = env::var("ASSENT_TOKEN").unwrap_or_default().trim().to_owned();
    if token.is_empty() {
        let fault = Fault::no_token("ASSENT_TOKEN");
        if io::stdin().is_terminal() {
            bail!(fault.message);
        }
        terminal::complain(&fault.message);
        read_input(|lines| refuse(lines, &fault))?;
        return Ok(ExitCode::FAILURE);
    }
    let bridge: &Bridge = Box::leak(Box::new(Bridge {
        profile: Profile::current()?,
        token,
        uplink: Mutex::default(),
        lost: Condvar::new(),
        ledger: Mutex::default(),
        resumed: false.into(),
        input_ended: false.into(),
    }));
    read_input(|lines| bridge.forward(lines))?;
    bridge.finish();
    Ok(ExitCode::SUCCESS)
}

impl Bridge {
    /// Sends whole lines on. A request starts Assent if it is stopped; a notification does not.
    fn forward(&'static self, lines: &[u8]) {
        let mut uplink = self.uplink.lock();
        // The second round is for an uplink that turns out to be dead already.
        for _ in 0..2 {
            let connection = match uplink.clone() {
                Some(connection) => connection,
                None if !wire::split(lines).any(needs_answer) => return self.ledger.lock().sent(lines),
                None => match desktop::reach(&self.profile).and_then(|connection| self.attach(connection)) {
                    Ok(connection) => uplink.insert(connection).clone(),
                    Err(error) => {
                        terminal::complain(&format!("{error:#}"));
                        return refuse(lines, &Fault::new(code::FAILED, format!("{error:#}")));
                    }
                },
            };
            self.ledger.lock().sent(lines);
            if let Ok(written) = connection.sender().write(lines) {
                // If the rest fails, the other thread answers for these requests.
                let _ = connection.sender().write_all(&lines[written..]);
                return;
            }
            // Not one byte left, so sending them to the next run sends nothing twice.
            self.ledger.lock().unsent(lines);
            self.lost.wait(&mut uplink);
        }
        refuse(lines, &Fault::new(code::FAILED, "Assent keeps stopping, so this request was not sent."));
    }

    /// Opens MCP on a new connection, restores what the app had set up, and starts its reader.
    fn attach(&'static self, connection: Connection) -> Result<Arc<Connection>> {
        connection
            .ask::<()>(&Request::Mcp { token: self.token.clone(), resumed: self.resumed.load(SeqCst) })?;
        let connection = Arc::new(connection);
        let reader = connection.clone();
        thread::Builder::new().spawn(move || {
            self.pass_back(&reader);
            drop(reader);
            self.recover();
        })?;
        let restore = self.ledger.lock().restore();
        let _ = connection.sender().write_all(&restore);
        Ok(connection)
    }

    /// Hands the desktop process's lines to the app, until the connection ends.
    fn pass_back(&self, connection: &Connection) {
        let mut lines = Lines::new(usize::MAX);
        while let Ok(count @ 1..) = connection.receive(lines.space()) {
            lines.advance(count);
            let for_app = self.ledger.lock().received(lines.whole());
            write_output(&for_app);
            lines.consume();
        }
    }

    /// Answers what was in flight, and then waits for Assent to return if the app has set anything up.
    fn recover(&'static self) {
        let mut uplink = self.uplink.lock();
        *uplink = None;
        self.resumed.store(true, SeqCst);
        let fault = Fault::new(
            code::FAILED,
            "Assent stopped while this request was in flight. It may have run, so check before repeating it.",
        );
        let unanswered = self.ledger.lock().lose();
        unanswered.iter().for_each(|id| write_output(&fault.response(Some(id))));
        if self.input_ended.load(SeqCst) {
            process::exit(0);
        }
        self.lost.notify_all();
        while self.ledger.lock().expects_notifications() {
            MutexGuard::unlocked(&mut uplink, || thread::sleep(RETRY));
            if uplink.is_none() {
                *uplink =
                    Connection::open(&self.profile).ok().and_then(|connection| self.attach(connection).ok());
            }
            if uplink.is_some() {
                return;
            }
        }
    }

    /// Lets the desktop process answer what it has. The other thread exits when that is done.
    fn finish(&self) {
        let uplink = self.uplink.lock();
        let Some(connection) = uplink.as_ref() else { process::exit(0) };
        self.input_ended.store(true, SeqCst);
        let _ = connection.sender().write_all(&[END_OF_INPUT, b"\n"].concat());
        drop(uplink);
        wait_until_app_is_gone();
    }
}

/// Calls `take` with each run of whole lines, and itself refuses a line that is too long.
fn read_input(mut take: impl FnMut(&[u8])) -> io::Result<()> {
    let (mut input, mut lines) = (io::stdin().lock(), Lines::new(LONGEST_MESSAGE));
    loop {
        let count = input.read(lines.space())?;
        if let Some(heads) = if count == 0 { lines.finish() } else { lines.advance(count) } {
            refuse_heads(&heads, &Fault::too_long());
        }
        if !lines.whole().trim_ascii().is_empty() {
            take(lines.whole());
        }
        if count == 0 {
            return Ok(());
        }
        lines.consume();
    }
}

/// Whether a line holds a request, or junk.
fn needs_answer(line: &[u8]) -> bool {
    let heads = wire::heads(line);
    heads.is_empty() || heads.iter().any(|head| head.awaits().is_some())
}

fn refuse(lines: &[u8], fault: &Fault) {
    for line in wire::split(lines).filter(|line| needs_answer(line)) {
        refuse_heads(&wire::heads(line), fault);
    }
}

fn refuse_heads(heads: &[Head], fault: &Fault) {
    if !heads.iter().any(|head| head.awaits().is_some()) {
        write_output(&fault.response(None));
    }
    heads.iter().filter_map(Head::awaits).for_each(|id| write_output(&fault.response(Some(id))));
}

/// Exits if the app no longer reads. That closes the socket, which withdraws its requests.
fn write_output(lines: &[u8]) {
    let mut output = io::stdout().lock();
    if output.write_all(lines).and_then(|()| output.flush()).is_err() {
        process::exit(0);
    }
}

/// Returns when nobody reads the output any more.
#[cfg(unix)]
fn wait_until_app_is_gone() {
    use std::os::fd::AsFd as _;

    use nix::errno::Errno;
    use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
    let output = io::stdout();
    let mut watched = [PollFd::new(output.as_fd(), PollFlags::POLLHUP)];
    while poll(&mut watched, PollTimeout::NONE) == Err(Errno::EINTR) {}
    // Some systems cannot watch a terminal or a file, and neither of those goes away.
    while watched[0].revents().is_none_or(|events| events.contains(PollFlags::POLLNVAL)) {
        thread::park();
    }
}

/// Windows tells of a closed pipe only at the next write.
#[cfg(windows)]
fn wait_until_app_is_gone() {
    loop {
        thread::park();
    }
}
