//! The pop-up's commands: the only way to answer a question.

use std::sync::Arc;

use assent_consent::{Choice, Question, Widening};
use assent_store::activity::Decision;
use tokio::sync::Mutex;

use super::layout::Extent;
use super::queue::{Outcome, Settled, Subject};
use super::{Approval, send};
use crate::api::{Answer, Ask, AskView, Harmless, RequestPage};
use crate::core::Core;
use crate::{Failure, Host, now};

/// The right to answer. The desktop shell gives it to the pop-up window alone.
#[derive(Clone)]
pub struct PopUp {
    host: Host,
    /// Held while an answer's grants are stored. An answer that stores nothing never waits for the keychain.
    storing: Arc<Mutex<()>>,
}

fn gone() -> Failure {
    Failure::new("That question has changed or was withdrawn.")
}

impl PopUp {
    pub(crate) fn new(host: Host) -> Self {
        Self { host, storing: Arc::default() }
    }

    /// The question to show, if any waits.
    pub async fn current(&self) -> Result<Option<AskView>, Failure> {
        let queue = self.host.0.asks.lock();
        let Some(head) = queue.front() else { return Ok(None) };
        let ask = match &head.subject {
            Subject::Send { question, held_until, .. } => {
                Ask::Send(Box::new(send::view(self.core()?, question, *held_until)))
            }
            Subject::Other { ask, .. } => ask.clone(),
        };
        Ok(Some(AskView { id: head.id, waiting: queue.len(), ask }))
    }

    /// Answers the question with this id. On a failure the question stays.
    pub async fn answer(&self, id: u64, answer: Answer) -> Result<(), Failure> {
        let asks = &self.host.0.asks;
        let grants = match &asks.lock().front().filter(|head| head.id == id).ok_or_else(gone)?.subject {
            Subject::Send { question, .. } => {
                let (choice, wider) = choice(&answer, question)?;
                self.core()?.engine.grants_for(question, choice, &wider, now())
            }
            Subject::Other { ask, .. } if answer.fits(ask) => Vec::new(),
            Subject::Other { .. } => return Err(misfit()),
        };
        let granted = !grants.is_empty();
        if granted {
            let busy = |_| Failure::new("Your answer waits for the keychain. Unlock it if it asks.");
            let _storing = self.storing.try_lock().map_err(busy)?;
            self.core()?.store_grants(&Approval(()), grants).await?;
        }

        // While the keychain was busy, the caller may have given up.
        let answered = asks.lock().pop_front_if(|head| head.id == id);
        match answered.map(|waiting| waiting.subject) {
            Some(Subject::Send { question, settle, .. }) => {
                let _ = settle.send(Settled { outcome: outcome(self.core()?, question, answer), at: now() });
            }
            Some(Subject::Other { reply, .. }) => _ = reply.send((answer, Approval(()))),
            None => {}
        }
        if granted {
            asks.reconsider(&self.core()?.engine);
        }
        asks.announce();
        Ok(())
    }

    /// A page of the whole request, as it is or as "send without" would send it.
    pub async fn request_page(&self, id: u64, without: bool, page: usize) -> Result<RequestPage, Failure> {
        let core = self.core()?;
        self.with_question(id, |question| send::page(core, question, without, Extent::Page(page)))
    }

    /// Calls one marked value harmless from now on, and judges the question again.
    pub async fn mark_harmless(&self, id: u64, key: String) -> Result<(), Failure> {
        let core = self.core()?;
        let marks =
            self.with_question(id, |question| core.engine.summary(question, &|_| String::new()).marks)?;
        let mark =
            marks.into_iter().find(|mark| mark.value.as_ref().is_some_and(|value| value.as_str() == key));
        let (key, kind) = mark.and_then(|mark| Some((mark.value?, mark.kind))).ok_or_else(gone)?;
        let harmless = Harmless { key, kind, marked: now() };
        core.widen(&Approval(()), |trust| trust.preferences.settings.harmless.push(harmless.clone())).await
    }

    fn with_question<T>(&self, id: u64, read: impl FnOnce(&Question) -> T) -> Result<T, Failure> {
        match self.host.0.asks.lock().front().filter(|head| head.id == id).map(|head| &head.subject) {
            Some(Subject::Send { question, .. }) => Ok(read(question)),
            _ => Err(gone()),
        }
    }

    fn core(&self) -> Result<&Arc<Core>, Failure> {
        self.host.0.core.get().ok_or_else(gone)
    }
}

fn misfit() -> Failure {
    Failure::new("That answer does not fit this question.")
}

fn choice(answer: &Answer, question: &Question) -> Result<(Choice, Vec<Widening>), Failure> {
    let (choice, wider) = match answer {
        Answer::Deny { .. } | Answer::Cancel => (Choice::Deny, &[][..]),
        Answer::Never => (Choice::Never, &[][..]),
        Answer::Allow { span, wider } => (send::choice(*span), &wider[..]),
        Answer::Without { always: false } => (Choice::Without, &[][..]),
        Answer::Without { always: true } => (Choice::AlwaysHide, &[][..]),
        _ => return Err(misfit()),
    };
    let wider =
        wider.iter().map(|key| serde_json::from_str(key)).collect::<Result<_, _>>().map_err(|_| misfit())?;
    question.choices().contains(&choice).then_some((choice, wider)).ok_or_else(misfit)
}

fn outcome(core: &Core, question: Question, answer: Answer) -> Outcome {
    let note = match answer {
        Answer::Allow { .. } => return Outcome::Allowed(question),
        Answer::Without { .. } => return Outcome::Without(question),
        Answer::Deny { note } => note.filter(|note| !note.trim().is_empty()),
        _ => None,
    };
    // Recorded here and not in the gate, since the caller may have left for good.
    let denial = question.denial();
    core.note(core.row(question.request(), question.record()), Decision::Denied, None);
    Outcome::Denied(match note {
        Some(note) => format!("{denial} The user adds: {}", note.trim()),
        None => denial.to_string(),
    })
}
