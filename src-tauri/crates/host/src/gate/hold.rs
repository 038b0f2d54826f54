//! Waits for the pop-up, and keeps the question for a retry when an app cannot wait any longer.

use std::time::Instant;

use assent_consent::{Action, Caller, Digest, Permit, Question, Sent, Verdict};
use assent_store::activity::{Decision, Record};
use parking_lot::Mutex;

use super::passage::Passage;
use crate::asks::{Outcome, Settled, Ticket};
use crate::failure::internal_fault;
use crate::{CallError, Reply, client, now};

/// How long an answer waits for its retry.
const KEPT_MS: i64 = 10 * 60 * 1000;

/// What a question is about.
#[derive(Clone)]
pub(super) enum Stage {
    Request,
    /// The call ran. `notes` are for the caller.
    Result {
        sent: Sent,
        is_error: bool,
        notes: Vec<String>,
    },
    /// Something that no retry could pick up, so it waits for as long as the caller does.
    Aside,
}

/// What the user was asked about one call.
#[derive(Default)]
pub(super) struct Asked {
    /// Of the request as it arrived.
    pub digest: Option<Digest>,
    /// The call is a retry that came for a kept result.
    collects: bool,
    /// For a chat: the request that was permitted.
    pub sent: Option<super::chats::Stub>,
}

/// Questions whose callers were told to call again.
#[derive(Default)]
pub(super) struct Held {
    kept: Mutex<Vec<Kept>>,
    /// The calls whose kept result a retry is waiting for, so that a further retry does not run them again.
    collecting: Mutex<Vec<(Caller, Digest)>>,
}

struct Collecting<'a>(&'a Held, Digest);

impl Drop for Collecting<'_> {
    fn drop(&mut self) {
        self.0.collecting.lock().retain(|(_, digest)| *digest != self.1);
    }
}

struct Kept {
    caller: Caller,
    digest: Digest,
    stage: Stage,
    waiting: Waiting,
}

/// A question in the queue, and its row for the log.
pub(super) struct Waiting {
    ticket: Ticket<Settled>,
    row: Record,
}

impl Held {
    pub fn any_of(&self, caller: &Caller) -> bool {
        self.kept.lock().iter().any(|kept| kept.caller == *caller)
            || self.collecting.lock().iter().any(|(collector, _)| collector == caller)
    }

    /// An answer from the future, after the clock was set back, is dropped too.
    pub fn sweep(&self) {
        let is_fresh = |settled: &Settled| (0..KEPT_MS).contains(&(now() - settled.at));
        self.kept.lock().retain_mut(|kept| kept.waiting.ticket.peek().is_none_or(is_fresh));
    }
}

impl Passage {
    /// Turns a verdict into a permit, asking the user as often as that takes.
    pub async fn settle(&self, verdict: Verdict, stage: &Stage) -> Result<Permit, CallError> {
        match verdict {
            Verdict::Permit(permit) if self.core.world().admit(&self.caller).is_ok() => Ok(permit),
            verdict => Box::pin(self.ask(verdict, stage)).await,
        }
    }

    async fn ask(&self, mut verdict: Verdict, stage: &Stage) -> Result<Permit, CallError> {
        loop {
            if let Err(refusal) = self.core.world().admit(&self.caller) {
                let ran = if matches!(stage, Stage::Result { .. }) {
                    "The call ran, and must not be repeated. "
                } else {
                    ""
                };
                self.core.note(self.core.row_of(&verdict), Decision::Refused, Some(refusal.to_string()));
                return Err(CallError::Denied(format!("{ran}{refusal}")));
            }
            let row = self.core.row_of(&verdict);
            let question = match verdict {
                Verdict::Permit(permit) => return Ok(permit),
                Verdict::Refuse(refusal) => {
                    self.core.note(row, Decision::Refused, Some(refusal.reason().to_string()));
                    return Err(CallError::Denied(refusal.to_string()));
                }
                Verdict::Ask(question) => question,
            };
            verdict = self.wait(self.queue(question, row, stage)?, stage).await?;
        }
    }

    fn queue(&self, question: Question, row: Record, stage: &Stage) -> Result<Waiting, CallError> {
        let call = match stage {
            Stage::Result { sent, .. } => sent.request(),
            Stage::Request | Stage::Aside => question.request(),
        };
        if call.action == Action::Complete {
            self.core.note(row, Decision::Refused, Some("A completion never asks.".into()));
            return Err(CallError::Denied("This completion would share something new.".into()));
        }
        let held_until = self.held_until(stage);
        if held_until.is_some() {
            self.asked.lock().digest.get_or_insert_with(|| self.core.engine.digest(call));
        }
        match self.core.asks.send(question, held_until) {
            Ok(ticket) => Ok(Waiting { ticket, row }),
            Err(failure) => {
                self.core.note(row, Decision::Refused, Some(failure.to_string()));
                let ran = if matches!(stage, Stage::Result { .. }) {
                    "The call ran, and its result is withheld. "
                } else {
                    ""
                };
                Err(CallError::Failed(format!("{ran}{failure}")))
            }
        }
    }

    fn deadline_for(&self, stage: &Stage) -> Option<Instant> {
        self.deadline.filter(|_| !matches!(stage, Stage::Aside))
    }

    fn held_until(&self, stage: &Stage) -> Option<i64> {
        self.deadline_for(stage)
            .map(|at| now() + at.saturating_duration_since(Instant::now()).as_millis() as i64)
    }

    async fn wait(&self, mut waiting: Waiting, stage: &Stage) -> Result<Verdict, CallError> {
        let held = async {
            match self.deadline_for(stage) {
                Some(deadline) => tokio::time::sleep_until(deadline.into()).await,
                None => std::future::pending().await,
            }
        };
        let settled = tokio::select! {
            biased;
            () = self.context.cancel.cancelled() => {
                // The caller was promised that a kept result waits for it, whichever retry comes for it.
                if self.asked.lock().collects {
                    self.keep(waiting, stage);
                } else {
                    self.core.note(waiting.row, Decision::Cancelled, None);
                }
                return Err(CallError::Cancelled);
            }
            settled = waiting.ticket.answer() => settled.ok_or_else(internal_fault)?,
            () = held => return Err(self.keep(waiting, stage)),
        };
        let (question, without) = match settled.outcome {
            Outcome::Decided(verdict) => return Ok(verdict),
            Outcome::Denied(text) => return Err(CallError::Denied(text)),
            Outcome::Allowed(question) => (question, false),
            Outcome::Without(question) => (question, true),
        };
        let large = client::is_large(&question.request().body);
        let act = if without { assent_consent::Engine::allow_without } else { assent_consent::Engine::allow };
        self.weigh(large, move |engine| act(engine, question, now())).await
    }

    fn keep(&self, waiting: Waiting, stage: &Stage) -> CallError {
        self.core.note(waiting.row.clone(), Decision::Pending, None);
        let Some(digest) = self.asked.lock().digest.clone() else { return internal_fault().into() };
        self.core.gate.held.kept.lock().push(Kept {
            caller: self.caller.clone(),
            digest,
            stage: stage.clone(),
            waiting,
        });
        CallError::Pending(match stage {
            Stage::Result { .. } => {
                "The call ran, and the user's approval of its result is pending in Assent. \
                Call again with exactly the same arguments to collect it, which does not run it again. \
                It is kept for ten minutes after the user's answer."
                    .into()
            }
            _ => "The user's approval is pending in Assent, and nothing was sent. \
                Call again with exactly the same arguments."
                .into(),
        })
    }

    /// The question that an identical call of this caller left behind. It serves this one retry.
    pub fn pick_up(&self, digest: Digest) -> Result<Option<(Stage, Waiting)>, CallError> {
        let held = &self.core.gate.held;
        held.sweep();
        if held.collecting.lock().iter().any(|(_, collected)| *collected == digest) {
            return Err(CallError::Pending(
                "The call ran, and an identical call is waiting for its result.".into(),
            ));
        }
        let kept = held.kept.lock().extract_if(.., |kept| kept.digest == digest).next();
        self.asked.lock().digest = Some(digest);
        Ok(kept.map(|Kept { stage, waiting, .. }| {
            waiting.ticket.hold_until(self.held_until(&stage));
            (stage, waiting)
        }))
    }

    /// Goes on waiting for the answer about a request. `fresh` is the verdict on the retry itself.
    pub async fn wait_again(
        &self,
        fresh: Verdict,
        stage: &Stage,
        mut waiting: Waiting,
    ) -> Result<Permit, CallError> {
        let verdict = if self.is_outdated(&mut waiting) { fresh } else { self.wait(waiting, stage).await? };
        self.settle(verdict, stage).await
    }

    /// Hands over a kept result, without running the call again.
    pub async fn collect(&self, stage: Stage, mut waiting: Waiting) -> Result<Reply, CallError> {
        let (held, digest) =
            (&self.core.gate.held, self.asked.lock().digest.clone().ok_or_else(internal_fault)?);
        held.collecting.lock().push((self.caller.clone(), digest.clone()));
        let _collecting = Collecting(held, digest);
        self.asked.lock().collects = true;
        let is_outdated = self.is_outdated(&mut waiting);
        let verdict = match self.wait(waiting, &stage).await? {
            Verdict::Permit(permit) if is_outdated => self.judge(permit.into_request()).await?,
            verdict => verdict,
        };
        self.reply(self.settle(verdict, &stage).await?, stage)
    }

    /// Whether the user has taken something back since they said yes.
    fn is_outdated(&self, waiting: &mut Waiting) -> bool {
        let is_yes = |settled: &&Settled| !matches!(settled.outcome, Outcome::Denied(_));
        waiting.ticket.peek().filter(is_yes).is_some_and(|settled| settled.at <= self.core.narrowed())
    }
}
