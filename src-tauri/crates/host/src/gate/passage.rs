//! One call on its way through the gate, top to bottom.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use assent_consent::{Action, Caller, Engine, Id, Permit, Request, Sent, Verdict};
use assent_store::activity::Outcome;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::sync::mpsc;

use super::hold::{Asked, Stage};
use super::questions::Asker;
use super::route::Target;
use crate::client::{self, ClientError};
use crate::core::Core;
use crate::failure::{blocking, internal_fault};
use crate::servers::Server;
use crate::{CallError, Context, Reply, now};

/// How often a call may find that its server's lists changed just before it was sent.
const MOST_RECHECKS: usize = 8;
/// How much of an error is searched for signs of the sandbox.
const BLAMED_CHARS: usize = 2_000;

/// What becomes of a request that has just arrived.
pub(super) enum Arrival {
    Permitted(Permit),
    /// It is a retry, and this is the result that was kept for it.
    Collected(Reply),
}

/// What is known about one call from its arrival to its answer.
pub(super) struct Passage {
    pub core: Arc<Core>,
    pub caller: Caller,
    pub context: Context,
    /// When an app is told to call again if the pop-up is still open.
    pub deadline: Option<Instant>,
    pub asked: Mutex<Asked>,
}

impl Passage {
    pub fn new(
        core: &Arc<Core>,
        caller: &Caller,
        context: &Context,
        arrived: Instant,
    ) -> Result<Arc<Self>, CallError> {
        let deadline = core.world().app(caller)?.map(|app| arrived + Duration::from_secs(app.hold_s.into()));
        let (core, caller, context) = (core.clone(), caller.clone(), context.clone());
        Ok(Arc::new(Self { core, caller, context, deadline, asked: Mutex::default() }))
    }

    /// Judges the request, sends it, and judges what comes back.
    pub async fn call(self: &Arc<Self>, target: Target, request: Request) -> Result<Reply, CallError> {
        let large =
            client::is_large(&request.body) || request.input_responses.as_ref().is_some_and(client::is_large);
        if request.request_state.is_some() {
            return Box::pin(self.resume(target, request, large)).await;
        }
        match self.judge_or_pick_up(request, large).await? {
            Arrival::Permitted(permit) => self.carry_out(target, permit, large).await,
            Arrival::Collected(reply) => Ok(reply),
        }
    }

    /// Gets a permit for what has just arrived, or picks up what an identical request left behind.
    pub async fn judge_or_pick_up(&self, request: Request, large: bool) -> Result<Arrival, CallError> {
        let is_retry = self.core.gate.held.any_of(&self.caller);
        let (verdict, digest) = self
            .weigh(large, move |engine| {
                let inspected = engine.inspect(request, now());
                let digest = is_retry.then(|| engine.digest(inspected.request()));
                (engine.decide(inspected, now()), digest)
            })
            .await?;

        let permit = match digest.map(|digest| self.pick_up(digest)).transpose()?.flatten() {
            Some((stage @ Stage::Result { .. }, ticket)) => {
                return Box::pin(self.collect(stage, ticket)).await.map(Arrival::Collected);
            }
            Some((stage, ticket)) => Box::pin(self.wait_again(verdict, &stage, ticket)).await?,
            None => self.settle(verdict, &Stage::Request).await?,
        };
        Ok(Arrival::Permitted(permit))
    }

    /// Sends a permitted call, and judges what comes back.
    pub async fn carry_out(
        self: &Arc<Self>,
        target: Target,
        permit: Permit,
        large: bool,
    ) -> Result<Reply, CallError> {
        self.note_sent(&permit);
        let mut notes: Vec<_> = permit.left_out().into_iter().collect();
        let sent = permit.sent();
        let mut answer = self.send(&target, permit).await?;
        if answer.as_ref().is_ok_and(|result| result["resultType"] == "input_required") {
            match Box::pin(self.answer_questions(&target, &sent, answer)).await? {
                Ok(complete) => answer = complete,
                Err(returned) => return Ok(Reply::Result { permit: returned, notes }),
            }
        }

        let is_error = answer.is_err();
        let (Ok(body) | Err(body)) = answer;
        if is_error || body["isError"] == true {
            notes.extend(blame_sandbox(&target.server, &body));
        }
        self.core.note_links(&target.server.id, &body);
        let stage = Stage::Result { sent: sent.clone(), is_error, notes };
        let large = large || client::is_large(&body);
        let verdict =
            self.weigh(large, move |engine| engine.decide(engine.observe(&sent, body, now()), now())).await?;
        let withheld =
            |failure| CallError::Failed(format!("The call ran, and must not be repeated. {failure}"));
        self.core.save_reads().await.map_err(withheld)?;
        let permit = self.settle(verdict, &stage).await?;
        self.reply(permit, stage)
    }

    /// Judges text for the caller that is no result of a call.
    pub async fn deliver(&self, from: Option<Id>, body: Value) -> Result<Permit, CallError> {
        let recipient = self
            .caller
            .recipient()
            .ok_or_else(|| CallError::Invalid("The person is no recipient.".into()))?;
        let request = Request::new(self.caller.clone(), recipient, Action::Deliver { from }, body);
        let permit = self.settle(self.judge(request).await?, &Stage::Aside).await?;
        self.core.record_delivery(&permit, None)?;
        Ok(permit)
    }

    pub fn reply(&self, permit: Permit, stage: Stage) -> Result<Reply, CallError> {
        let Stage::Result { sent, is_error, mut notes } = stage else { return Err(internal_fault().into()) };
        self.core.record_delivery(&permit, Some(sent.request()))?;
        notes.extend(permit.left_out());
        Ok(if is_error { Reply::Error(permit) } else { Reply::Result { permit, notes } })
    }

    pub async fn judge(&self, request: Request) -> Result<Verdict, CallError> {
        let large = client::is_large(&request.body);
        self.weigh(large, move |engine| engine.decide(engine.inspect(request, now()), now())).await
    }

    /// Runs the engine: here if the work is small, and elsewhere if it would delay other calls.
    /// A fault in it sends nothing.
    pub async fn weigh<T: Send + 'static>(
        &self,
        large: bool,
        work: impl FnOnce(&Engine) -> T + Send + 'static,
    ) -> Result<T, CallError> {
        if large {
            let core = self.core.clone();
            return Ok(blocking(move || Ok::<_, CallError>(work(&core.engine))).await?);
        }
        catch_unwind(AssertUnwindSafe(|| work(&self.core.engine))).map_err(|_| internal_fault().into())
    }

    /// Records a permitted request and sends it. The inner error is the server's own.
    pub async fn send(
        self: &Arc<Self>,
        target: &Target,
        permit: Permit,
    ) -> Result<Result<Value, Value>, CallError> {
        let (ticket, started) = (self.core.record(&permit)?, Instant::now());
        let answer = self.transmit(target, permit).await;
        let outcome = match &answer {
            Ok(result) if result["isError"] == true => Outcome::Error,
            Ok(_) => Outcome::Ok,
            Err(ClientError::Rpc { .. }) => Outcome::Error,
            Err(ClientError::Cancelled) => Outcome::Cancelled,
            Err(ClientError::TimedOut) => Outcome::TimedOut,
            Err(_) => Outcome::Failed,
        };
        self.core.finish(ticket, outcome, started.elapsed());
        match answer {
            Ok(result) => Ok(Ok(result)),
            Err(ClientError::Rpc { code, message, data: None }) => {
                Ok(Err(json!({ "code": code, "message": message })))
            }
            Err(ClientError::Rpc { code, message, data }) => {
                Ok(Err(json!({ "code": code, "message": message, "data": data })))
            }
            Err(ClientError::Cancelled) => Err(CallError::Cancelled),
            Err(error) => Err(Box::pin(self.failure(&target.server, error)).await),
        }
    }

    /// Checks the server's pins and hands the permit to its client.
    async fn transmit(self: &Arc<Self>, target: &Target, mut permit: Permit) -> Result<Value, ClientError> {
        let unsent = |reason: String| ClientError::Failed { reason, may_have_run: false };
        let (sender, mut reports) = self.context.progress.as_ref().map(|_| mpsc::channel(16)).unzip();
        let input = Arc::new(Asker { passage: self.clone(), server: target.server.id.clone() });
        let narrowed = self.core.narrowed();
        for _ in 0..MOST_RECHECKS {
            // The user may have taken long to answer, and a server may take long to start.
            let instance = self.instance(&target.server.id).map_err(|error| unsent(error.to_string()))?;
            let checked =
                self.context.cancel.run_until_cancelled(instance.check(&self.core, target.hash.as_deref()));
            let (epoch, is_listed) = checked.await.ok_or(ClientError::Cancelled)??;
            self.instance(&target.server.id).map_err(|error| unsent(error.to_string()))?;
            if !is_listed {
                return Err(unsent(
                    "It has changed or dropped what was called. The user must review that first.".into(),
                ));
            }

            let sent = permit.sent();
            if self.core.narrowed() != narrowed
                && !matches!(self.core.engine.recheck(&sent, now()), Verdict::Permit(_))
            {
                return Err(unsent(
                    "The user took back what allowed this while the server was starting.".into(),
                ));
            }
            let (cancel, progress) = (self.context.cancel.clone(), sender.clone());
            let mut answer = std::pin::pin!(
                instance.client.send(permit, client::Call { epoch, cancel, progress, input: input.clone() })
            );
            let answer = loop {
                let Some(reports) = &mut reports else { break answer.await };
                tokio::select! {
                    biased;
                    Some(report) = reports.recv() => Box::pin(self.pass_on_progress(&sent, report)).await,
                    answer = &mut answer => break answer,
                }
            };
            match answer {
                Err(ClientError::Stale(unused)) => permit = *unused,
                answer => return answer,
            }
        }
        Err(unsent("It keeps changing its tools, so Assent cannot check them.".into()))
    }

    /// The client for this caller, if it may still use the server.
    fn instance(&self, id: &Id) -> Result<Arc<crate::servers::Instance>, CallError> {
        let world = self.core.world();
        world.admit(&self.caller)?;
        let server = world.servers_of(&self.caller)?.find(|server| server.id == *id);
        let server =
            server.ok_or_else(|| CallError::Denied("The user has withdrawn it from this caller.".into()))?;
        Ok(server.clients()?.instance(&self.core, &self.caller))
    }

    /// Progress never asks. A report that would is passed on without its message.
    async fn pass_on_progress(&self, sent: &Sent, report: Value) {
        let bare = ["progress", "total"]
            .into_iter()
            .filter_map(|key| Some((key, report.get(key)?.clone())))
            .collect();
        for report in [report, bare] {
            if let (Some(permit), Some(progress)) = (self.quietly(sent, report).await, &self.context.progress)
            {
                let _ = progress.try_send(permit);
                return;
            }
        }
    }

    async fn quietly(&self, sent: &Sent, body: Value) -> Option<Permit> {
        let (sent, large) = (sent.clone(), client::is_large(&body));
        match self.weigh(large, move |engine| engine.decide(engine.observe(&sent, body, now()), now())).await
        {
            Ok(Verdict::Permit(permit)) => self.core.record_delivery(&permit, None).is_ok().then_some(permit),
            _ => None,
        }
    }

    /// The reason may quote the server, so an app or a model gets it only if it holds nothing sensitive.
    async fn failure(&self, server: &Server, error: ClientError) -> CallError {
        let mut reason = error.to_string();
        let hint = server.blame_sandbox(&reason).map(|hint| format!(" {}", hint.reason)).unwrap_or_default();
        reason.push_str(&hint);
        if let Some(recipient) = self.caller.recipient() {
            let action = Action::Deliver { from: Some(server.id.clone()) };
            reason =
                match self.judge(Request::new(self.caller.clone(), recipient, action, reason.into())).await {
                    Ok(Verdict::Permit(permit)) => permit.request().body.as_str().unwrap_or_default().into(),
                    _ => "The user can see why in Assent.".into(),
                };
        }
        let fate = if error.may_have_run() { "The call may have run" } else { "The call was not sent" };
        CallError::Failed(format!("{}: {reason} {fate}.", server.entry.name))
    }
}

/// Keeps the hint for the server's page, and gives a note for the caller.
fn blame_sandbox(server: &Server, error: &Value) -> Option<String> {
    let text = error["message"].as_str().or(error["content"][0]["text"].as_str())?;
    let hint = server.blame_sandbox(&text[..text.floor_char_boundary(BLAMED_CHARS)])?;
    *server.clients.as_ref()?.hint.lock() = Some(hint);
    Some(
        "Assent's sandbox may have caused this. The user can change it on the server's page in Assent."
            .into(),
    )
}
