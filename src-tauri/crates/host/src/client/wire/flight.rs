//! One request, from the moment it is made until its caller has an outcome.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use reqwest::header::HeaderMap;
use serde_json::Value;
use tokio::sync::{Notify, mpsc};
use tokio_util::sync::CancellationToken;

use super::Draft;
use crate::client::error::Fault;
use crate::client::{Era, Input};

/// Progress restarts a request's time-out, but keeps it alive no longer than this.
pub const LONGEST_WORK: Duration = Duration::from_secs(3600);

/// What kind of answer a request waits for.
pub enum Purpose {
    /// The era probe. Servers that do not know it answer it carelessly.
    Probe,
    /// A list, a handshake or another request of Assent's own.
    Upkeep,
    /// A permitted request.
    Call { progress: Option<mpsc::Sender<Value>>, input: Arc<dyn Input> },
    /// A stream of notifications. It has no time-out and never asks the user to sign in.
    Listen { acknowledged: Arc<Notify> },
}

/// A request that is ready to be made.
pub struct Outgoing {
    pub draft: Draft,
    pub era: Era,
    pub purpose: Purpose,
    /// `Mcp-Name` and `Mcp-Param-*`, for a modern remote server.
    pub headers: Option<HeaderMap>,
    pub timeout: Duration,
}

pub struct Flight {
    pub method: &'static str,
    pub era: Era,
    pub purpose: Purpose,
    pub headers: Option<HeaderMap>,
    /// Set once the caller no longer waits.
    pub done: CancellationToken,
    timeout: Duration,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// Taken by the wire when it starts to send, or by the caller when it gives up first.
    draft: Option<Draft>,
    answered: bool,
    fault: Option<Fault>,
    silence: Duration,
    age: Duration,
    pauses: usize,
}

impl Flight {
    pub fn new(Outgoing { draft, era, purpose, headers, timeout }: Outgoing) -> Self {
        let method = draft.method;
        let state = Mutex::new(State { draft: Some(draft), ..State::default() });
        Self { method, era, purpose, headers, done: CancellationToken::new(), timeout, state }
    }

    /// The bytes to send, once, unless the request has already ended.
    pub fn take_message(&self, id: i64) -> Option<Vec<u8>> {
        let progress = matches!(self.purpose, Purpose::Call { progress: Some(_), .. });
        Some(self.state.lock().draft.take()?.finish(id, self.era, progress))
    }

    /// Records that the server has nothing left to cancel.
    pub fn mark_answered(&self) {
        self.state.lock().answered = true;
    }

    /// Records why there is no result. A request that had not left by now never will.
    pub fn set_fault(&self, fault: Fault) {
        let mut state = self.state.lock();
        let unsent = state.draft.take().is_some();
        state.answered |= unsent;
        state.fault = Some(match fault {
            Fault::Broken(reason) if unsent => Fault::Refused(reason),
            other => other,
        });
    }

    pub fn take_fault(&self) -> Option<Fault> {
        self.state.lock().fault.take()
    }

    /// Ends the request, and says whether the server may still be working on it.
    pub fn end(&self) -> bool {
        self.done.cancel();
        let mut state = self.state.lock();
        state.draft.take().is_none() && !state.answered
    }

    pub fn is_listening(&self) -> bool {
        matches!(self.purpose, Purpose::Listen { .. })
    }

    /// Passes on a report of progress, which also shows that the server is at work.
    pub fn report(&self, report: Value) {
        if let Purpose::Call { progress: Some(progress), .. } = &self.purpose {
            self.state.lock().silence = Duration::ZERO;
            let _ = progress.try_send(report);
        }
    }

    /// Counts `elapsed` against the request, and says whether its time is up.
    pub fn tick(&self, elapsed: Duration) -> bool {
        let mut state = self.state.lock();
        if state.pauses == 0 {
            state.silence += elapsed;
            state.age += elapsed;
        }
        state.silence > self.timeout || state.age > self.timeout.max(LONGEST_WORK)
    }

    /// Stops the request's clock while the user is being asked.
    pub fn pause(self: &Arc<Self>) -> Pause {
        self.state.lock().pauses += 1;
        Pause(self.clone())
    }
}

/// Restarts a request's clock when dropped.
pub struct Pause(Arc<Flight>);

impl Drop for Pause {
    fn drop(&mut self) {
        self.0.state.lock().pauses -= 1;
    }
}
