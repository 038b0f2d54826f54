//! Starting a server on demand, once, and again with back-off when it fails.

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::sync::watch;
use tokio_util::task::{AbortOnDropHandle, TaskTracker};

use super::connection::Connection;
use super::error::Fault;
use super::server::Server;
use super::wire::STOPPED;
use super::{Era, Status, handshake};

/// A request waits out a back-off this short. During a longer one it fails at once.
const WORTH_WAITING: Duration = Duration::from_secs(1);
/// A server that ran this long is not in a crash loop.
const STEADY: Duration = Duration::from_secs(30);

/// The pause after `failures` failures in a row: none after the first, then 0.25 s, doubling to 30 s.
pub(super) fn back_off(failures: u32) -> Duration {
    match failures.checked_sub(2) {
        None => Duration::ZERO,
        Some(doublings) => {
            (Duration::from_millis(250) * (1 << doublings.min(8))).min(Duration::from_secs(30))
        }
    }
}

type Started = Result<Arc<Connection>, Fault>;

enum Phase {
    Stopped,
    Starting(watch::Receiver<Option<Started>>),
    Running(Arc<Connection>),
    Failed { fault: Fault, retry_at: Instant },
}

struct State {
    phase: Phase,
    era: Option<Era>,
    failures: u32,
    /// Starts the server and then watches it.
    task: Option<AbortOnDropHandle<()>>,
}

pub(super) struct Supervisor {
    pub server: Arc<Server>,
    state: Mutex<State>,
    cleanup: TaskTracker,
}

impl Supervisor {
    pub fn new(server: Server) -> Self {
        let state = State { phase: Phase::Stopped, era: server.target.era, failures: 0, task: None };
        let cleanup = TaskTracker::new();
        // Closed only so that it can be waited on: it still takes new tasks.
        cleanup.close();
        Self { server: Arc::new(server), state: Mutex::new(state), cleanup }
    }

    pub fn status(&self) -> Status {
        if self.server.oauth.as_ref().is_some_and(|oauth| oauth.awaits_user()) {
            return Status::NeedsSignIn;
        }
        match &self.state.lock().phase {
            Phase::Stopped => Status::Stopped,
            Phase::Starting(_) => Status::Starting,
            Phase::Running(_) => Status::Running,
            Phase::Failed { fault: Fault::SignIn(_), .. } => Status::NeedsSignIn,
            Phase::Failed { fault, .. } => Status::Failed { reason: fault.reason() },
        }
    }

    /// The connection, if one is open.
    pub fn running(&self) -> Option<Arc<Connection>> {
        match &self.state.lock().phase {
            Phase::Running(connection) if connection.channel.link.ending().is_none() => {
                Some(connection.clone())
            }
            _ => None,
        }
    }

    /// The connection, opened if need be. The start is a task of its own, so that it serves every
    /// caller and outlives one that gives up.
    pub async fn connection(self: &Arc<Self>) -> Started {
        if let Some(connection) = self.running() {
            return Ok(connection);
        }
        let mut outcome = {
            let mut state = self.state.lock();
            self.notice_ending(&mut state);
            match &state.phase {
                Phase::Running(connection) => return Ok(connection.clone()),
                Phase::Starting(outcome) => outcome.clone(),
                Phase::Failed { fault, retry_at } if *retry_at > Instant::now() + WORTH_WAITING => {
                    return Err(fault.clone());
                }
                Phase::Failed { retry_at, .. } => {
                    let at = *retry_at;
                    self.start(&mut state, at)
                }
                Phase::Stopped => self.start(&mut state, Instant::now()),
            }
        };
        let started = outcome.wait_for(Option::is_some).await.ok().and_then(|started| started.clone());
        started.unwrap_or_else(|| Err(Fault::Refused(STOPPED.into())))
    }

    fn start(self: &Arc<Self>, state: &mut State, at: Instant) -> watch::Receiver<Option<Started>> {
        let (sender, outcome) = watch::channel(None);
        state.phase = Phase::Starting(outcome.clone());
        state.task = Some(AbortOnDropHandle::new(tokio::spawn(self.clone().run(at, sender))));
        outcome
    }

    async fn run(self: Arc<Self>, at: Instant, outcome: watch::Sender<Option<Started>>) {
        self.server.hooks.status_changed();
        tokio::time::sleep_until(at.into()).await;
        let started = self.open().await;
        let closed = started.as_ref().ok().map(|connection| connection.channel.link.closed.clone());
        {
            let mut state = self.state.lock();
            if !matches!(&state.phase, Phase::Starting(ours) if ours.same_channel(&outcome.subscribe())) {
                return;
            }
            match &started {
                Ok(connection) => {
                    self.server.new_epoch();
                    state.era = Some(connection.era);
                    state.phase = Phase::Running(connection.clone());
                }
                Err(fault) => self.fail(&mut state, fault.clone()),
            }
        }
        outcome.send_replace(Some(started));
        drop(outcome);
        self.server.hooks.status_changed();
        if let Some(closed) = closed {
            closed.cancelled().await;
            self.notice_ending(&mut self.state.lock());
            self.server.hooks.status_changed();
        }
        self.restart_for_subscribers().await;
    }

    async fn open(&self) -> Started {
        let remembered = self.state.lock().era;
        let (channel, era, introduction) = handshake::connect(&self.server, remembered, &self.cleanup)
            .await
            .map_err(|fault| match fault {
                Fault::SignIn(_) => fault,
                other => Fault::Refused(self.server.log.clean(&other.reason())),
            })?;
        let connection = Arc::new(Connection::new(channel, era, introduction));
        connection.listen_for_lists();
        let uris = self.server.subscriptions.lock().clone();
        uris.into_iter().for_each(|uri| connection.subscribe_again(uri));
        Ok(connection)
    }

    /// A subscriber makes no request that would start the server again, so this does.
    async fn restart_for_subscribers(self: &Arc<Self>) {
        let at = match &self.state.lock().phase {
            Phase::Failed { fault: Fault::Refused(_), retry_at } => *retry_at,
            _ => return,
        };
        tokio::time::sleep_until(at.into()).await;
        let mut state = self.state.lock();
        if matches!(state.phase, Phase::Failed { .. }) && !self.server.subscriptions.lock().is_empty() {
            self.start(&mut state, at);
        }
    }

    fn notice_ending(&self, state: &mut State) {
        if let Phase::Running(connection) = &state.phase
            && let Some(reason) = connection.channel.link.ending().cloned()
        {
            if connection.opened.elapsed() > STEADY {
                state.failures = 0;
            }
            self.fail(state, Fault::Refused(reason));
        }
    }

    fn fail(&self, state: &mut State, fault: Fault) {
        tracing::warn!(server = self.server.target.id, "a server failed to start or ended");
        self.server.new_epoch();
        state.failures = state.failures.saturating_add(1);
        state.phase = Phase::Failed { fault, retry_at: Instant::now() + back_off(state.failures) };
    }

    /// Records that the server answered a call, which clears its record of failures.
    pub fn succeeded(&self) {
        self.state.lock().failures = 0;
    }

    /// Gives up a connection whose session or revision the server no longer accepts. Calls that are
    /// still running on it may finish.
    pub fn replace(self: &Arc<Self>, outdated: &Arc<Connection>) {
        let mut state = self.state.lock();
        if matches!(&state.phase, Phase::Running(current) if Arc::ptr_eq(current, outdated)) {
            self.server.new_epoch();
            self.start(&mut state, Instant::now());
        }
    }

    /// Ends the connection and every call on it, and forgets past failures.
    pub fn halt(&self) {
        let mut state = self.state.lock();
        if let Phase::Running(connection) = std::mem::replace(&mut state.phase, Phase::Stopped) {
            connection.channel.link.close(STOPPED.into());
        }
        state.task = None;
        state.failures = 0;
        self.server.new_epoch();
    }

    /// Halts, and waits until the process or the session has ended.
    pub async fn stop(&self) {
        self.halt();
        self.server.hooks.status_changed();
        // A caller may start the server again meanwhile, and that process is not waited for.
        let _ = tokio::time::timeout(Duration::from_secs(5), self.cleanup.wait()).await;
    }
}
