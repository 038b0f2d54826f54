//! What a server asks back during a call, and who answers it.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use assent_consent::{Action, Digest, Id, Permit, Recipient, Request, Sent, Verdict};
use parking_lot::Mutex;
use serde_json::{Map, Value, json};
use url::Url;

use super::hold::Stage;
use super::passage::{Arrival, Passage};
use super::route::Target;
use crate::api::{Answer, Ask};
use crate::failure::internal_fault;
use crate::{CallError, Event, Questions, Reply, client, now};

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
    state: Option<String>,
    /// The digest of the call as it first arrived.
    call: Digest,
    sent: Sent,
    issued: Instant,
}

impl Continuations {
    pub fn sweep(&self) {
        self.0.lock().retain(|continuation| continuation.issued.elapsed() < CONTINUATION_LASTS);
    }
}

impl Passage {
    /// Continues the call that `request` holds a token for. What goes is the call as it was permitted, whatever
    /// arguments the app repeats, and a token serves once.
    pub async fn resume(
        self: &Arc<Self>,
        target: Target,
        request: Request,
        large: bool,
    ) -> Result<Reply, CallError> {
        let Request { caller, recipient, action, input_responses, request_state: token, .. } = request;
        let is_ours = |issued: &Continuation| {
            let first = issued.sent.request();
            Some(&issued.token) == token.as_ref()
                && (&first.caller, &first.recipient, &first.action) == (&caller, &recipient, &action)
        };
        let unknown =
            || CallError::Invalid("The requestState was not issued for this call, or has been used.".into());
        let continuations = &self.core.gate.continuations.0;
        continuations.lock().iter().any(is_ours).then_some(()).ok_or_else(unknown)?;
        let answers = match input_responses {
            Some(answers) => {
                let answers = Request::new(caller.clone(), recipient.clone(), Action::Answer, answers);
                match self.judge_or_pick_up(answers, large).await? {
                    Arrival::Permitted(permit) => Some(permit),
                    Arrival::Collected(_) => return Err(internal_fault().into()),
                }
            }
            None => None,
        };
        let issued = {
            let mut continuations = continuations.lock();
            continuations.iter().position(is_ours).and_then(|position| continuations.remove(position))
        };
        let Continuation { sent, state, call, .. } = issued.ok_or_else(unknown)?;
        // A model that is told to call again repeats the first call, and knows nothing of the token.
        self.asked.lock().digest = Some(call);
        let permit = self.continued(&sent, answers, state).await?;
        self.carry_out(target, permit, large).await
    }

    /// The call is held against the rules again, and its answers were judged by themselves.
    async fn continued(
        &self,
        sent: &Sent,
        answers: Option<Permit>,
        state: Option<String>,
    ) -> Result<Permit, CallError> {
        let (sent, large) = (sent.clone(), client::is_large(&sent.request().body));
        let verdict = self.weigh(large, move |engine| engine.recheck(&sent, now())).await?;
        let permit = self.settle(verdict, &Stage::Aside).await?;
        answers.iter().try_for_each(|answers| self.core.record(answers).map(drop))?;
        Ok(permit.continued(answers, state).ok_or_else(internal_fault)?)
    }

    /// Follows an `input_required` result to the end of the call, or gives it to an app that answers for itself.
    pub async fn answer_questions(
        self: &Arc<Self>,
        target: &Target,
        sent: &Sent,
        mut answer: Answered,
    ) -> Result<Result<Answered, Permit>, CallError> {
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
                return Ok(Err(self.hand_back(sent, questions, state).await?));
            }

            let (mut responses, mut by_person) = (Map::new(), true);
            for (key, question) in questions {
                let (response, typed) = self.put(&target.server.id, &question["params"]).await?;
                responses.insert(key, response);
                by_person &= typed;
            }
            let answers = if responses.is_empty() {
                None
            } else {
                Some(self.permit_answers(&target.server.id, responses.into(), by_person).await?)
            };
            answer = self.send(target, self.continued(sent, answers, state).await?).await?;
        }
        Err(CallError::Failed(format!(
            "{} asked to continue more than {MOST_ROUNDS} times.",
            target.server.entry.name
        )))
    }

    async fn hand_back(
        &self,
        sent: &Sent,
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
        let call =
            self.asked.lock().digest.clone().unwrap_or_else(|| self.core.engine.digest(sent.request()));
        let mut continuations = self.core.gate.continuations.0.lock();
        if continuations.len() == MOST_CONTINUATIONS {
            continuations.pop_front();
        }
        continuations.push_back(Continuation {
            token,
            state,
            call,
            sent: sent.clone(),
            issued: Instant::now(),
        });
        Ok(permit)
    }

    /// What the person has just typed for this very server is not asked about again. Rules still refuse it.
    async fn permit_answers(
        &self,
        server: &Id,
        answers: Value,
        by_person: bool,
    ) -> Result<Permit, CallError> {
        let request = Request::new(
            self.caller.clone(),
            Recipient::Server { id: server.clone() },
            Action::Answer,
            answers,
        );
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
        match passage.permit_answers(server, answer, by_person).await {
            Ok(permit) if passage.core.record(&permit).is_ok() => client::Reply::Accept(permit),
            _ => client::Reply::Decline,
        }
    }
}
