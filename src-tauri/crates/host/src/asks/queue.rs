//! The questions that wait for the person, oldest first.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use assent_consent::{Caller, Engine, Question, Verdict};
use parking_lot::{Mutex, MutexGuard};
use tokio::sync::{broadcast, oneshot};

use super::Approval;
use crate::api::{Answer, Ask};
use crate::{Event, Failure, Topic, now};

/// Questions that one caller may have waiting. Those of no caller, such as reviews, count as one caller's.
const MOST_PER_CALLER: usize = 64;

/// A question only ever joins at the back, so a flood cannot bury the one being read.
pub(crate) struct Asks {
    queue: Mutex<VecDeque<Waiting>>,
    ids: AtomicU64,
    events: broadcast::Sender<Event>,
    /// Whether anybody can answer.
    attended: bool,
}

pub(super) struct Waiting {
    ticket: u64,
    /// What the pop-up knows it by. It is replaced when the content changes.
    pub id: u64,
    pub subject: Subject,
}

pub(super) enum Subject {
    Send { question: Question, held_until: Option<i64>, settle: oneshot::Sender<Settled> },
    Other { ask: Ask, reply: oneshot::Sender<(Answer, Approval)> },
}

/// How and when a question about a request or a result ended.
pub(crate) struct Settled {
    pub outcome: Outcome,
    pub at: i64,
}

/// What the gate does next.
pub(crate) enum Outcome {
    Allowed(Question),
    Without(Question),
    /// Another answer or a change of rules decided it.
    Decided(Verdict),
    /// With the text for the caller.
    Denied(String),
}

/// A place in the queue. Dropping it withdraws the question.
pub(crate) struct Ticket<T> {
    asks: Arc<Asks>,
    number: u64,
    receiver: oneshot::Receiver<T>,
    answer: Option<T>,
}

impl Asks {
    pub fn new(events: broadcast::Sender<Event>, attended: bool) -> Arc<Self> {
        Arc::new(Self { queue: Mutex::default(), ids: AtomicU64::new(1), events, attended })
    }

    pub fn len(&self) -> usize {
        self.queue.lock().len()
    }

    /// Queues a request or a result.
    pub fn send(
        self: &Arc<Self>,
        question: Question,
        held_until: Option<i64>,
    ) -> Result<Ticket<Settled>, Failure> {
        self.push(|settle| Subject::Send { question, held_until, settle })
    }

    /// Asks, and gives whatever the person answered.
    pub async fn put(self: &Arc<Self>, ask: Ask) -> Result<(Answer, Approval), Failure> {
        self.push(|reply| Subject::Other { ask, reply })?.answer().await.ok_or(Failure::Declined)
    }

    /// Asks for a plain yes. `action` labels the button.
    pub async fn confirm(
        self: &Arc<Self>,
        sentence: String,
        details: Vec<String>,
        action: &str,
    ) -> Result<Approval, Failure> {
        match self.put(Ask::Confirm { sentence, details, action: action.into() }).await? {
            (Answer::Confirm, approval) => Ok(approval),
            _ => Err(Failure::Declined),
        }
    }

    /// Judges every waiting request again, so that one answer settles all that it covers.
    pub fn reconsider(&self, engine: &Engine) {
        let mut queue = self.queue.lock();
        let mut changed = false;
        for Waiting { ticket, mut id, subject } in std::mem::take(&mut *queue) {
            let Subject::Send { question, held_until, settle } = subject else {
                queue.push_back(Waiting { ticket, id, subject });
                continue;
            };
            let shown = (question.missing().to_vec(), question.choices());
            match engine.reconsider(question, now()) {
                Verdict::Ask(question) => {
                    if (question.missing(), &question.choices()) != (&shown.0[..], &shown.1) {
                        (id, changed) = (self.new_id(), true);
                    }
                    queue.push_back(Waiting {
                        ticket,
                        id,
                        subject: Subject::Send { question, held_until, settle },
                    });
                }
                verdict => {
                    let _ = settle.send(Settled { outcome: Outcome::Decided(verdict), at: now() });
                    changed = true;
                }
            }
        }
        if changed {
            self.announce();
        }
    }

    fn push<T>(
        self: &Arc<Self>,
        subject: impl FnOnce(oneshot::Sender<T>) -> Subject,
    ) -> Result<Ticket<T>, Failure> {
        if !self.attended {
            return Err(Failure::new("This needs the user's approval, and Assent is running unattended."));
        }
        let (sender, receiver) = oneshot::channel();
        let subject = subject(sender);
        let mut queue = self.queue.lock();
        if queue.iter().filter(|other| other.subject.caller() == subject.caller()).count() >= MOST_PER_CALLER
        {
            return Err(Failure::new(format!(
                "{MOST_PER_CALLER} requests already wait for the user in Assent. Try again once they are answered."
            )));
        }
        let number = self.new_id();
        queue.push_back(Waiting { ticket: number, id: number, subject });
        self.announce();
        Ok(Ticket { asks: self.clone(), number, receiver, answer: None })
    }

    pub(super) fn lock(&self) -> MutexGuard<'_, VecDeque<Waiting>> {
        self.queue.lock()
    }

    fn new_id(&self) -> u64 {
        self.ids.fetch_add(1, Ordering::Relaxed)
    }

    pub(super) fn announce(&self) {
        let _ = self.events.send(Event::Changed(Topic::Asks));
        let _ = self.events.send(Event::Changed(Topic::Overview));
    }
}

impl Subject {
    fn caller(&self) -> Option<&Caller> {
        match self {
            Self::Send { question, .. } => Some(&question.request().caller),
            Self::Other { .. } => None,
        }
    }
}

impl<T> Ticket<T> {
    /// Waits for the answer. Cancel-safe.
    pub async fn answer(&mut self) -> Option<T> {
        match self.answer.take() {
            Some(answer) => Some(answer),
            None => (&mut self.receiver).await.ok(),
        }
    }

    /// The answer, if it has come.
    pub fn peek(&mut self) -> Option<&T> {
        if self.answer.is_none() {
            self.answer = self.receiver.try_recv().ok();
        }
        self.answer.as_ref()
    }
}

impl<T> Drop for Ticket<T> {
    fn drop(&mut self) {
        let mut queue = self.asks.queue.lock();
        if let Some(position) = queue.iter().position(|waiting| waiting.ticket == self.number) {
            queue.remove(position);
            self.asks.announce();
        }
    }
}
