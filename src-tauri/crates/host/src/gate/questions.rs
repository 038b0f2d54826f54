//! What a server asks back during a call, and who answers it.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

use assent_consent::{Action, Digest, Id, Need, Permit, Recipient, Request, Sent, Verdict};
use parking_lot::Mutex;
use serde_json::{Map, Value, json};
use url::Url;

use super::hold::Stage;
use super::passage::Passage;
use super::route::Target;
use crate::api::{Answer, Ask};
use crate::{CallError, Event, Questions, Resume, client, now};

/// How often a server may ask to continue one call.
const MOST_ROUNDS: usize = 32;
const MOST_CONTINUATIONS: usize = 256;
const CONTINUATION_LASTS: Duration = Duration::from_secs(60 * 60);

/// A server's result, or its own error.
type Answered = Result<Value, Value>;

/// Calls that an app may continue. The app gets a token, so it never sees or sets the server's own state.
#[derive(Default)]
pub(super) struct Continuations(Mutex<VecDeque<Continuation>>);

struct Continuation {
    token: String,
    /// Of the request without answers, which includes its caller and its server.
    call: Digest,
    state: Option<String>,
    /// What the user allowed for the call. It serves one continuation.
    allowed: Option<HashSet<Need>>,
    /// The request as it was permitted, which may lack parts that the app sent.
    sent: Sent,
    issued: Instant,
}

impl Continuations {
    pub fn sweep(&self) {
        self.0.lock().retain(|continuation| continuation.issued.elapsed() < CONTINUATION_LASTS);
    }
}

impl Passage {
    /// Makes `request` the continuation that `resume` asks for.
    pub fn resume(&self, request: &mut Request, resume: Resume) -> Result<(), CallError> {
        if let Some(token) = resume.request_state {
            let mut continuations = self.core.gate.continuations.0.lock();
            let issued = continuations.iter_mut().find(|issued| {
                let first = issued.sent.request();
                issued.token == token
                    && (&first.caller, &first.recipient, &first.action)
                        == (&request.caller, &request.recipient, &request.action)
            });
            let unknown = || {
                CallError::Invalid("The requestState was not issued for this call, or has expired.".into())
            };
            let issued = issued.ok_or_else(unknown)?;
            if issued.call == self.core.engine.digest(request)
                && let Some(allowed) = issued.allowed.take()
            {
                let mut asked = self.asked.lock();
                (asked.allowed, asked.continuing) = (allowed, true);
            }
            request.request_state = issued.state.clone();
        }
        request.input_responses = resume.input_responses;
        Ok(())
    }

    /// Follows an `input_required` result to the end of the call, or gives it to an app that answers for itself.
    pub async fn answer_questions(
        self: &Arc<Self>,
        target: &Target,
        sent: &Sent,
        mut answer: Answered,
    ) -> Result<Result<Answered, Permit>, CallError> {
        let first = sent.request();
        let bare = || {
            Request::new(
                first.caller.clone(),
                first.recipient.clone(),
                first.action.clone(),
                first.body.clone(),
            )
        };
        for _ in 0..MOST_ROUNDS {
            let result = match answer {
                Ok(result) if result["resultType"] == "input_required" => result,
                complete => return Ok(Ok(complete)),
            };
            let state = result["requestState"].as_str().map(str::to_owned);
            let questions = result["inputRequests"].as_object().cloned().unwrap_or_default();
            if let Questions::Returned { capability } = &self.context.questions
                && questions.values().all(|question| can_show(capability, &question["params"]))
            {
                return Ok(Err(self
                    .hand_back(sent, self.core.engine.digest(&bare()), questions, state)
                    .await?));
            }

            let (mut responses, mut by_person) = (Map::new(), true);
            for (key, question) in questions {
                let (response, typed) = self.put(&target.server.id, &question["params"]).await?;
                responses.insert(key, response);
                by_person &= typed;
            }
            let input_responses = (!responses.is_empty()).then_some(responses.into());
            self.asked.lock().continuing = true;
            let permit =
                self.permit(Request { input_responses, request_state: state, ..bare() }, by_person).await?;
            answer = self.send(target, permit).await?;
        }
        Err(CallError::Failed(format!(
            "{} asked to continue more than {MOST_ROUNDS} times.",
            target.server.entry.name
        )))
    }

    async fn hand_back(
        &self,
        sent: &Sent,
        call: Digest,
        questions: Map<String, Value>,
        state: Option<String>,
    ) -> Result<Permit, CallError> {
        // Letters only, so that it is never taken for a card number or a key.
        let token: String =
            assent_store::random_bytes::<24>().iter().map(|byte| char::from(b'a' + byte % 26)).collect();
        let mut result = json!({ "resultType": "input_required", "requestState": token });
        if !questions.is_empty() {
            result["inputRequests"] = questions.into();
        }
        let permit = self.deliver(Some(sent.request().recipient.id().clone()), result).await?;
        let allowed = Some(std::mem::take(&mut self.asked.lock().allowed));
        let mut continuations = self.core.gate.continuations.0.lock();
        if continuations.len() == MOST_CONTINUATIONS {
            continuations.pop_front();
        }
        continuations.push_back(Continuation {
            token,
            call,
            state,
            allowed,
            sent: sent.clone(),
            issued: Instant::now(),
        });
        Ok(permit)
    }

    /// What the person has just typed for this very server is not asked about again. Rules still refuse it.
    async fn permit(&self, request: Request, by_person: bool) -> Result<Permit, CallError> {
        let verdict = match self.judge(request).await? {
            Verdict::Ask(question) if by_person => self.core.engine.allow(question, now()),
            verdict => verdict,
        };
        self.settle(verdict, &Stage::Aside).await
    }

    /// Gets the result for one `elicitation/create`, and says whether it came from the pop-up.
    async fn put(&self, server: &Id, params: &Value) -> Result<(Value, bool), CallError> {
        let asking = async {
            match &self.context.questions {
                Questions::Relayed { capability, app } if can_show(capability, params) => {
                    let question = self.deliver(Some(server.clone()), params.clone()).await?;
                    Ok((known_fields(app.elicit(question).await.unwrap_or_default()), false))
                }
                _ => Ok((self.pop_up(server, params).await, true)),
            }
        };
        self.context.cancel.run_until_cancelled(asking).await.ok_or(CallError::Cancelled)?
    }

    async fn pop_up(&self, server: &Id, params: &Value) -> Value {
        let (server, message) =
            (self.core.world().party(server), params["message"].as_str().unwrap_or_default().into());
        let page = params["url"].as_str().and_then(|url| Url::parse(url).ok());
        let page = page.filter(|url| matches!(url.scheme(), "https" | "http"));
        let ask = match &page {
            _ if params["mode"] != "url" => {
                Ask::Form { server, message, schema: params["requestedSchema"].clone() }
            }
            Some(url) => {
                let host = url.host_str().unwrap_or_default().into();
                Ask::Link { server, message, url: url.to_string(), host, sign_in: false }
            }
            None => return json!({ "action": "decline" }),
        };
        match (self.core.asks.put(ask).await.map(|(answer, _)| answer), page) {
            (Ok(Answer::Form { content }), _) => json!({ "action": "accept", "content": content }),
            (Ok(Answer::Confirm), Some(url)) => {
                self.core.emit(Event::OpenUrl(url.into()));
                json!({ "action": "accept" })
            }
            (Ok(Answer::Cancel), _) => json!({ "action": "cancel" }),
            _ => json!({ "action": "decline" }),
        }
    }
}

/// Whether an app with this `elicitation` capability can show the question. An empty one means forms.
fn can_show(capability: &Value, params: &Value) -> bool {
    let declares = |mode: &str| capability.get(mode).is_some();
    if params["mode"] == "url" { declares("url") } else { declares("form") || !declares("url") }
}

fn known_fields(mut result: Value) -> Value {
    match (result["action"].as_str(), result.get("content")) {
        (Some("accept"), Some(_)) => json!({ "action": "accept", "content": result["content"].take() }),
        (Some(action @ ("accept" | "decline")), _) => json!({ "action": action }),
        _ => json!({ "action": "cancel" }),
    }
}

/// Answers the questions that an older server or a task sends while a call is open.
pub(super) struct Asker {
    pub passage: Arc<Passage>,
    pub server: Id,
}

#[async_trait::async_trait]
impl client::Input for Asker {
    async fn elicit(&self, params: Value, attribution: client::Attribution) -> client::Reply {
        let Self { passage, server } = self;
        let outcome = match attribution {
            client::Attribution::Certain => passage.put(server, &params).await,
            // It may be meant for another app, so only the person sees it.
            client::Attribution::Guessed => Ok((passage.pop_up(server, &params).await, true)),
        };
        let (answer, by_person) = match outcome {
            Ok((answer, by_person)) if answer["action"] == "accept" => (answer, by_person),
            Ok((answer, _)) if answer["action"] == "decline" => return client::Reply::Decline,
            _ => return client::Reply::Cancel,
        };
        let request = Request::new(
            passage.caller.clone(),
            Recipient::Server { id: server.clone() },
            Action::Answer,
            answer,
        );
        match passage.permit(request, by_person).await {
            Ok(permit) if passage.core.record(&permit).is_ok() => client::Reply::Accept(permit),
            _ => client::Reply::Decline,
        }
    }
}
