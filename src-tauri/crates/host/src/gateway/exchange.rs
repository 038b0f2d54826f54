//! Answers one request: from the host's offer, or from a server through the gate.

use std::panic::AssertUnwindSafe;
use std::pin::pin;
use std::sync::Arc;

use assent_consent::Caller;
use futures::FutureExt as _;
use serde_json::{Value, json};
use tokio::sync::mpsc;

use super::era::{Era, REVISIONS, SERVER_INFO, Shape};
use super::link::{Link, Wrapping};
use super::method::{Method, Terms};
use super::relay::Relayed;
use super::session::Session;
use super::wire::{Fault, RequestId, code};
use crate::{Call, CallError, Context, Questions, Reply};

/// Progress reports that may wait for a slow app.
const PROGRESS_BACKLOG: usize = 32;

/// One request in flight.
pub struct Exchange {
    pub session: Arc<Session>,
    pub id: RequestId,
    pub terms: Terms,
    /// Closes when the request is withdrawn.
    pub link: Link,
    /// Stays open after that.
    pub outer: Link,
}

impl From<CallError> for Fault {
    fn from(error: CallError) -> Self {
        let code = match error {
            CallError::Invalid(_) => code::INVALID_PARAMS,
            CallError::Denied(_) => code::DENIED,
            CallError::Pending(_) => code::PENDING,
            CallError::Failed(_) | CallError::Cancelled => code::FAILED,
        };
        Self::new(code, error.to_string())
    }
}

impl Exchange {
    /// Sends the one response, unless the request is withdrawn first.
    pub async fn answer(&self, method: Method) {
        let is_tool = matches!(method, Method::Call(Call::Tool { .. }));
        // A fault in Assent must not leave the app waiting.
        let outcome = AssertUnwindSafe(self.serve(method)).catch_unwind().await.unwrap_or_else(|_| {
            Err(Fault::new(
                code::FAILED,
                "Assent failed on this request. It may have run, so check before repeating it.",
            ))
        });
        match outcome {
            Ok(()) => {}
            // A model gets to read a tool's error, and can act on it.
            Err(fault) if is_tool && matches!(fault.code, code::DENIED | code::PENDING | code::FAILED) => {
                let result =
                    json!({ "content": [{ "type": "text", "text": fault.message }], "isError": true });
                self.complete(result, Shape::Tool).await;
            }
            Err(fault) => self.link.fail(&self.id, &fault).await,
        }
    }

    /// Answers with a result of Assent's own.
    pub async fn complete(&self, mut result: Value, shape: Shape) {
        self.terms.era.fit_result(&mut result, shape);
        self.link.answer(&self.id, result).await;
    }

    /// The app's side of a call to the gate.
    pub fn context(&self) -> Context {
        let questions = match (self.terms.elicitation.clone(), self.terms.era) {
            (None, _) => Questions::PopUp,
            (Some(capability), Era::Modern) => Questions::Returned { capability },
            (Some(capability), Era::Legacy) => {
                let app = Arc::new(Relayed { session: self.session.clone(), link: self.outer.clone() });
                Questions::Relayed { capability, app }
            }
        };
        Context { cancel: self.link.closed.clone(), progress: None, questions }
    }

    async fn serve(&self, method: Method) -> Result<(), Fault> {
        let (app, era) = (&self.session.app, self.terms.era);
        let Some(caller) = self.link.closed.run_until_cancelled(app.caller()).await else { return Ok(()) };
        let caller = &caller?;
        match method {
            Method::Call(call) => self.call(caller, call).await?,
            Method::Initialize(handshake) => {
                let result = json!({ "protocolVersion": handshake.revision, "serverInfo": *SERVER_INFO });
                self.introduce(caller, result, era).await?;
                self.session.greeted.cancel();
            }
            Method::Discover => {
                self.introduce(caller, json!({ "supportedVersions": REVISIONS }), Era::Modern).await?
            }
            Method::ListTools => {
                let result = app.tool_list(app.host.offer(caller).await?, era).await;
                self.link.answer(&self.id, result).await;
            }
            Method::ListPrompts => {
                let offer = app.host.offer(caller).await?;
                self.complete(json!({ "prompts": offer.prompts }), Shape::Cacheable).await;
            }
            Method::ListResources(key) => {
                let permit = app.host.resources(caller, key, &self.context()).await?;
                self.link.deliver(permit, Wrapping::List(self.id.clone(), era, key)).await;
            }
            Method::Subscribe(uri) => {
                let (reply, watch) = app.watch(caller, uri.clone(), &self.context()).await?;
                self.session.watches.lock().extend(watch.map(|watch| (uri, watch)));
                self.pass_on(reply, Shape::Plain).await;
            }
            Method::Unsubscribe(uri) => {
                self.session.watches.lock().remove(&uri);
                self.complete(json!({}), Shape::Plain).await;
            }
            Method::Listen(lists, uris) => self.listen(caller, lists, uris).await?,
        }
        Ok(())
    }

    /// Answers `initialize` or `server/discover`. Servers come and go, so every capability is declared.
    async fn introduce(&self, caller: &Caller, mut result: Value, era: Era) -> Result<(), Fault> {
        result["capabilities"] = json!({
            "tools": { "listChanged": true },
            "prompts": { "listChanged": true },
            "resources": { "listChanged": true, "subscribe": true },
            "completions": {},
        });
        if let Some(instructions) = &self.session.app.host.offer(caller).await?.instructions {
            result["instructions"] = instructions.as_str().into();
        }
        era.fit_result(&mut result, Shape::Cacheable);
        self.link.answer(&self.id, result).await;
        Ok(())
    }

    async fn call(&self, caller: &Caller, call: Call) -> Result<(), Fault> {
        let (shape, uri) = match &call {
            Call::Tool { .. } => (Shape::Tool, None),
            Call::Read { uri, .. } => (Shape::Cacheable, Some(uri.clone())),
            _ => (Shape::Plain, None),
        };
        let is_completion = matches!(call, Call::Complete { .. });
        match (self.through_the_gate(caller, call).await, uri) {
            (Ok(reply), _) => self.pass_on(reply, shape).await,
            // Someone is typing, and an error at each key would only be in their way.
            (Err(CallError::Denied(_)), _) if is_completion => {
                self.complete(json!({ "completion": { "values": [] } }), shape).await;
            }
            (Err(CallError::Invalid(message)), Some(uri)) => {
                let code =
                    if self.terms.era == Era::Modern { code::INVALID_PARAMS } else { code::OLD_NO_RESOURCE };
                return Err(Fault::new(code, message).with(json!({ "uri": uri })));
            }
            (Err(error), _) => return Err(error.into()),
        }
        Ok(())
    }

    /// Makes the call, and passes on its progress if the app asked for that.
    async fn through_the_gate(&self, caller: &Caller, call: Call) -> Result<Reply, CallError> {
        let mut context = self.context();
        let progress = self.terms.progress_token.as_ref().map(|token| {
            let (sender, reports) = mpsc::channel(PROGRESS_BACKLOG);
            context.progress = Some(sender);
            (token, reports)
        });
        let mut request = pin!(self.session.app.host.request(caller, call, &context));
        let Some((token, mut reports)) = progress else { return request.await };
        let report = |permit| self.link.deliver(permit, Wrapping::Progress(token.clone()));
        let outcome = loop {
            tokio::select! {
                biased;
                outcome = &mut request => break outcome,
                Some(permit) = reports.recv() => report(permit).await,
            }
        };
        while let Ok(permit) = reports.try_recv() {
            report(permit).await;
        }
        outcome
    }

    async fn pass_on(&self, reply: Reply, shape: Shape) {
        let (id, era) = (self.id.clone(), self.terms.era);
        match reply {
            Reply::Result { permit, notes } => {
                self.link.deliver(permit, Wrapping::Result(id, era, shape, notes)).await
            }
            Reply::Error(permit) => self.link.deliver(permit, Wrapping::Error(id, era)).await,
        }
    }
}
