//! The questions that wait for the person, oldest first.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use assent_consent::{Caller, Engine, Question, Verdict};
use parking_lot::{Mutex, MutexGuard};
use tokio::sync::{broadcast, oneshot};

use super::Approval;
use crate::api::{Answer, Ask};
use crate::{Event, Failure, Topic, client, now};

/// Questions that one caller or server may have waiting. Assent's own, such as reviews, count as one more's.
const MOST_PER_CALLER: usize = 64;
/// The bytes of requests and results that they may hold together.
const MOST_BYTES_PER_CALLER: usize = 256 << 20;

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
    bytes: usize,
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
        for Waiting { ticket, bytes, mut id, subject } in std::mem::take(&mut *queue) {
            // Inspecting a large one again would stall every call. Its answer is judged afresh in any case.
            let is_slow = |question: &Question| bytes > client::LARGE && engine.must_inspect_again(question);
            let (question, held_until, settle) = match subject {
                Subject::Send { question, held_until, settle } if !is_slow(&question) => {
                    (question, held_until, settle)
                }
                subject => {
                    queue.push_back(Waiting { ticket, bytes, id, subject });
                    continue;
                }
            };
            let shown = (question.missing().to_vec(), question.choices());
            match engine.reconsider(question, now()) {
                Verdict::Ask(question) => {
                    if (question.missing(), &question.choices()) != (&shown.0[..], &shown.1) {
                        (id, changed) = (self.new_id(), true);
                    }
                    queue.push_back(Waiting {
                        ticket,
                        bytes,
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
        let own: Vec<_> = queue.iter().filter(|other| other.subject.asker() == subject.asker()).collect();
        let bytes = subject.bytes();
        let held: usize = own.iter().map(|other| other.bytes).sum();
        if own.len() >= MOST_PER_CALLER || held + bytes > MOST_BYTES_PER_CALLER {
            return Err(Failure::new(format!(
                "Assent holds at most {MOST_PER_CALLER} requests or {} MB for the user's answer. \
                 Try again once those that wait are answered.",
                MOST_BYTES_PER_CALLER >> 20
            )));
        }
        let number = self.new_id();
        queue.push_back(Waiting { ticket: number, bytes, id: number, subject });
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
    /// The caller, or the name of the server, whose limits it counts against.
    fn asker(&self) -> (Option<&Caller>, Option<&str>) {
        match self {
            Self::Send { question, .. } => (Some(&question.request().caller), None),
            Self::Other { ask: Ask::Form { server, .. } | Ask::Link { server, .. }, .. } => {
                (None, Some(&server.name))
            }
            Self::Other { .. } => (None, None),
        }
    }

    fn bytes(&self) -> usize {
        let Self::Send { question, .. } = self else { return 0 };
        let mut left = usize::MAX;
        client::weighs_more(&question.request().body, &mut left);
        usize::MAX - left
    }
}

impl<T> Ticket<T> {
    /// Says when the caller that now waits will be told to call again.
    pub fn hold_until(&self, time: Option<i64>) {
        let mut queue = self.asks.queue.lock();
        let waiting = queue.iter_mut().find(|waiting| waiting.ticket == self.number);
        if let Some(Waiting { subject: Subject::Send { held_until, .. }, .. }) = waiting {
            *held_until = time;
            self.asks.announce();
        }
    }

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
