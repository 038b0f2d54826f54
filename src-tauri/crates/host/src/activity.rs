//! Records each decision, and answers the main window's questions about the log.

use std::fs::File;
use std::io::BufWriter;
use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use assent_consent::{Action, Basis, Caller, Id, Permit, Recipient, Request, Source, Verdict};
use assent_store::activity::{
    self, ActivityError, Choices, Cursor, Decision, Filter, Flow, Format, Log, Outcome, Page, Party,
    PartyKind, Period, Reader, Received, Record, Ticket, Verification,
};

use crate::core::{Core, Mode, World};
use crate::failure::blocking;
use crate::{CallError, Failure, Host, Topic, now};

const DAY_MS: i64 = 24 * 60 * 60 * 1000;
const PRUNE_EVERY_MS: i64 = DAY_MS / 24;

/// The two ends of the log, once it has opened.
pub(crate) struct Activity {
    key: [u8; 32],
    ends: OnceLock<(Log, Reader)>,
    pruned: AtomicI64,
}

impl Activity {
    pub fn new(key: [u8; 32]) -> Self {
        Self { key, ends: OnceLock::new(), pruned: AtomicI64::new(0) }
    }
}

impl Core {
    /// Opens the log, or reports why nothing can be sent. This blocks.
    pub(crate) fn open_log(self: &Arc<Self>) {
        if self.activity.ends.get().is_some() || self.mode == Mode::Unattended {
            return;
        }
        let key = (self.mode == Mode::Kept).then_some(self.activity.key);
        let checkpoint = self.keeper.checkpoint();
        let opened =
            Log::open(&self.profile, key, checkpoint).and_then(|log| Ok((log, Reader::open(&self.profile)?)));
        self.report(
            "log",
            opened.as_ref().err().map(|error| format!("Assent sends nothing that it cannot record. {error}")),
        );
        if let Ok(ends) = opened {
            let core = Arc::downgrade(self);
            ends.0.on_change(move || _ = core.upgrade().inspect(|core| core.announce(&[Topic::Activity])));
            self.activity.ends.get_or_init(|| ends);
        }
    }

    /// Opens the log if it failed to, removes what has expired, and notes a checkpoint for the keychain.
    pub(crate) async fn tend_log(self: &Arc<Self>) -> Result<(), Failure> {
        let core = self.clone();
        blocking(move || {
            core.open_log();
            let Some((log, _)) = core.activity.ends.get() else { return Ok(()) };
            let is_due = (now() - core.activity.pruned.load(Ordering::Relaxed)).abs() > PRUNE_EVERY_MS;
            if let Some(days) = core.world().trust.preferences.settings.retention_days.filter(|_| is_due) {
                core.activity.pruned.store(now(), Ordering::Relaxed);
                log.prune(now() - i64::from(days) * DAY_MS)?;
            }
            log.checkpoint()?.into_iter().for_each(|checkpoint| core.keeper.set_checkpoint(checkpoint));
            Ok::<_, ActivityError>(())
        })
        .await
    }

    /// Has the next tending apply a new retention at once.
    pub(crate) fn prune_soon(&self) {
        self.activity.pruned.store(0, Ordering::Relaxed);
    }

    /// A row for the log, with no sensitive value in it.
    pub(crate) fn row(&self, request: &Request, carried: assent_consent::Record) -> Record {
        let world = self.world();
        let (action, tool) = match &request.action {
            Action::Tool { name } => (activity::Action::Tool, Some(name.clone())),
            Action::Prompt { name } => (activity::Action::Prompt, Some(name.clone())),
            Action::Read => (activity::Action::Read, None),
            Action::Subscribe => (activity::Action::Subscribe, None),
            Action::Complete => (activity::Action::Complete, None),
            Action::Answer => (activity::Action::Answer, None),
            Action::Deliver { .. } => (activity::Action::Deliver, None),
        };
        let source = |source: &Source| match &source.scope {
            Some(scope) => format!("{} ({})", world.name(&source.server), scope.masked()),
            None => world.name(&source.server),
        };
        Record {
            caller: caller(&world, &request.caller),
            recipient: recipient(&world, &request.recipient),
            action,
            tool,
            classes: carried.classes.iter().map(ToString::to_string).collect(),
            sources: carried.sources.iter().map(source).collect(),
            destinations: carried.masked_destinations(),
            decision: Decision::Granted,
            grants: carried.grants.iter().map(ToString::to_string).collect(),
            reason: None,
        }
    }

    pub(crate) fn row_of(&self, verdict: &Verdict) -> Record {
        match verdict {
            Verdict::Permit(permit) => self.row(permit.request(), permit.record()),
            Verdict::Ask(question) => self.row(question.request(), question.record()),
            Verdict::Refuse(refusal) => self.row(refusal.request(), refusal.record()),
        }
    }

    /// Records that something was not sent. A log that fails changes nothing about that.
    pub(crate) fn note(&self, row: Record, decision: Decision, reason: Option<String>) {
        let _ = self.append(&Record { decision, reason, ..row });
    }

    /// Records a permit. Unless this succeeds, it must not be sent.
    pub(crate) fn record(&self, permit: &Permit) -> Result<Option<Ticket>, CallError> {
        let row = Record { decision: decision(permit), ..self.row(permit.request(), permit.record()) };
        self.append(&row).map_err(|failure| CallError::Failed(format!("Assent sent nothing. {failure}")))
    }

    /// Records what an app or a model is given, unless it is plain text. `call` is what it answers.
    pub(crate) fn record_delivery(&self, permit: &Permit, call: Option<&Request>) -> Result<(), CallError> {
        let (carried, decision) = (permit.record(), decision(permit));
        let is_plain = carried.classes.is_empty() && decision == Decision::Granted;
        if is_plain || permit.request().caller == Caller::Person {
            return Ok(());
        }
        let tool = call.and_then(|call| match &call.action {
            Action::Tool { name } | Action::Prompt { name } => Some(name.clone()),
            _ => None,
        });
        let ran = if call.is_some() { "The call ran, and must not be repeated. " } else { "" };
        let row = Record { decision, tool, ..self.row(permit.request(), carried) };
        self.append(&row).map(drop).map_err(|failure| CallError::Failed(format!("{ran}{failure}")))
    }

    fn append(&self, row: &Record) -> Result<Option<Ticket>, Failure> {
        if self.mode == Mode::Unattended {
            return Ok(None);
        }
        let (log, _) = self.activity.ends.get().ok_or_else(unopened)?;
        log.append(now(), row).map(Some).map_err(Failure::new)
    }

    pub(crate) fn finish(&self, ticket: Option<Ticket>, outcome: Outcome, duration: Duration) {
        if let (Some((log, _)), Some(ticket)) = (self.activity.ends.get(), ticket) {
            log.finish(ticket, outcome, duration);
        }
    }

    /// Puts a question to the log, off the runtime's thread.
    pub(crate) async fn read_log<T: Send + 'static>(
        self: &Arc<Self>,
        read: impl FnOnce(&Log, &Reader) -> Result<T, ActivityError> + Send + 'static,
    ) -> Result<T, Failure> {
        let core = self.clone();
        blocking(move || {
            let (log, reader) = core.activity.ends.get().ok_or_else(unopened)?;
            read(log, reader).map_err(Failure::new)
        })
        .await
    }
}

fn unopened() -> Failure {
    Failure::new("The activity log cannot be opened. Assent's window says why.")
}

fn decision(permit: &Permit) -> Decision {
    match permit.basis() {
        _ if permit.left_out().is_some() => Decision::SentWithout,
        Basis::Answer => Decision::Allowed,
        Basis::NothingNew | Basis::Grants | Basis::Policy => Decision::Granted,
    }
}

fn caller(world: &World, caller: &Caller) -> Party {
    let (kind, id) = match caller {
        Caller::App { id } => (PartyKind::App, id.as_str()),
        Caller::Chat { .. } => (PartyKind::Chat, "chat"),
        Caller::Person => (PartyKind::Person, "person"),
    };
    Party { kind, id: id.into(), name: world.caller_party(caller).name }
}

fn recipient(world: &World, recipient: &Recipient) -> Party {
    let kind = match recipient {
        Recipient::Server { .. } => PartyKind::Server,
        Recipient::App { .. } => PartyKind::App,
        Recipient::Model { .. } => PartyKind::Model,
    };
    Party { kind, id: recipient.id().to_string(), name: world.name(recipient.id()) }
}

impl Host {
    /// Up to `limit` matching rows, newest first.
    pub async fn activity(
        &self,
        filter: Filter,
        cursor: Option<Cursor>,
        limit: usize,
    ) -> Result<Page, Failure> {
        self.core().await?.read_log(move |_, reader| reader.page(&filter, cursor, limit)).await
    }

    /// The values to filter by.
    pub async fn activity_choices(&self) -> Result<Choices, Failure> {
        self.core().await?.read_log(|_, reader| reader.choices()).await
    }

    /// Where data went in a period.
    pub async fn flows(&self, period: Period) -> Result<Vec<Flow>, Failure> {
        self.core().await?.read_log(move |_, reader| reader.flows(period)).await
    }

    /// What one recipient was sent.
    pub async fn received(&self, id: Id) -> Result<Received, Failure> {
        self.core().await?.read_log(move |_, reader| reader.received(id.as_str())).await
    }

    /// Writes the matching rows to a file and says how many there were.
    pub async fn export_activity(
        &self,
        filter: Filter,
        format: Format,
        path: String,
    ) -> Result<u64, Failure> {
        let export = move |_: &Log, reader: &Reader| {
            reader.export(&filter, format, BufWriter::new(File::create(path).map_err(ActivityError::Export)?))
        };
        self.core().await?.read_log(export).await
    }

    /// Checks the log's chain for edited and removed rows.
    pub async fn verify_activity(&self) -> Result<Verification, Failure> {
        self.core().await?.read_log(|log, _| log.verify()).await
    }

    /// Sets a log that cannot be opened aside, and starts a new one.
    pub async fn reset_activity(&self) -> Result<(), Failure> {
        let core = self.core().await?.clone();
        if core.activity.ends.get().is_some() {
            return Err(Failure::new("The activity log is not damaged."));
        }
        let details = vec![
            "The old files are kept beside it. Checking the log will report their rows as missing.".into(),
        ];
        core.asks.confirm("Start a new activity log?".into(), details, "Start a new log").await?;
        blocking(move || activity::set_aside(&core.profile).map(|_| core.open_log())).await
    }
}
