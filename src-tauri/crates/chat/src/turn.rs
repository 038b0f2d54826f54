//! One turn: the model replies, its tools run, and so on until it is done.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use assent_consent::{Caller, Id, Need};
use assent_host::{Account, Answered, Call, CallError, Context, Delivery, Failure, Host, Offer};
use serde_json::{Value, json};
use tokio::sync::OwnedMutexGuard;
use tokio::time::{Instant, sleep_until};

use crate::api::{Problem, ProblemKind, Setup};
use crate::chat::Chat;
use crate::clearance::Clearance;
use crate::message::{Message, Reply, Role};
use crate::provider::{Ending, Piece, Providers, Stream, Target};

/// How often the model may call tools before the user is asked whether it should go on.
const MOST_STEPS: usize = 25;
/// The first words of a reply are shown at once, and the rest at this pace.
const SHOW_EVERY: Duration = Duration::from_millis(30);
/// The most of a reply that a crash can lose.
const SAVE_EVERY: Duration = Duration::from_secs(2);

/// The host's gate, for one chat and its model.
pub struct Gate {
    pub host: Host,
    pub target: Target,
    pub model: String,
    caller: Caller,
    context: Context,
}

impl Gate {
    pub async fn deliver(&self, body: Value, once: &HashSet<Need>) -> Result<Delivery, CallError> {
        self.host.deliver(&self.caller, body, once, &self.context).await
    }

    pub async fn request(&self, call: Call) -> (Option<Account>, Result<Answered, CallError>) {
        if self.context.cancel.is_cancelled() {
            return (None, Err(CallError::Cancelled));
        }
        self.host.request_for_chat(&self.caller, call, &self.context).await
    }
}

/// The right to change a chat's messages. The chat shows as running until this is dropped.
pub struct Turn {
    pub chat: Arc<Chat>,
    pub gate: Gate,
    pub clearance: OwnedMutexGuard<Clearance>,
    /// The servers' names.
    pub servers: HashMap<Id, String>,
    providers: Arc<Providers>,
    setup: Setup,
}

/// Why a turn ends before the model is done. No problem means that the user stopped it.
struct Halt(Option<Problem>);

impl From<Problem> for Halt {
    fn from(problem: Problem) -> Self {
        Self(Some(problem))
    }
}

impl From<CallError> for Halt {
    fn from(error: CallError) -> Self {
        match error {
            CallError::Cancelled => Self(None),
            error => {
                Problem::new(ProblemKind::Passing, format!("The chat was not sent to the model. {error}"))
                    .into()
            }
        }
    }
}

impl Turn {
    pub async fn begin(host: &Host, providers: &Arc<Providers>, chat: Arc<Chat>) -> Result<Self, Failure> {
        let busy = |_| Failure::new("The model is still answering. Wait for it, or stop it.");
        let clearance = chat.clearance.clone().try_lock_owned().map_err(busy)?;
        let setup = chat.state().head.setup.clone();
        let endpoint = setup.endpoint.clone().filter(|_| !setup.model.is_empty());
        let endpoint = endpoint.ok_or_else(|| Failure::new("Choose a model for this chat first."))?;
        let gate = Gate {
            host: host.clone(),
            target: Target::of(host, &endpoint).await?,
            model: setup.model.clone(),
            caller: Caller::Chat { chat: chat.id.clone(), model: endpoint },
            context: Context::default(),
        };
        let servers = host.servers().await?.into_iter().map(|server| (server.id, server.name)).collect();
        chat.update(|state| state.cancel = Some(gate.context.cancel.clone()));
        Ok(Self { chat, gate, clearance, servers, providers: providers.clone(), setup })
    }

    pub async fn offer(&self) -> Result<Arc<Offer>, Failure> {
        crate::chats::offer(&self.gate.host, &self.gate.caller, &self.setup).await
    }

    pub fn save_soon(&self) {
        let chat = self.chat.clone();
        tokio::spawn(async move { chat.save().await });
    }

    /// Starts the turn anew. Tools that have run are never run again by this.
    pub fn again(mut self) -> Result<(), Failure> {
        let is_reply = self.chat.state().messages.last().map(Message::is_plain_reply);
        let is_reply = is_reply.ok_or_else(|| Failure::new("Type a message first."))?;
        let replaced = if is_reply { self.chat.pop() } else { None };
        self.clearance.truncate(self.chat.state().messages.len());
        self.chat.update(|state| state.problem = None);
        tokio::spawn(self.run(replaced));
        Ok(())
    }

    /// Moves the first message that the model sees to the user's turn that is nearest the middle.
    pub fn shorten(&self) -> Result<(), Failure> {
        let first = {
            let state = self.chat.state();
            let (messages, first) = (&state.messages, state.head.first);
            let starts = (first + 1..messages.len()).filter(|&index| {
                // A message that got no reply is a turn too. An attachment belongs to the text after it.
                let before = &messages[index - 1];
                messages[index].is_users() && (!before.is_users() || matches!(before.role, Role::Typed))
            });
            starts.min_by_key(|index| index.abs_diff(first.midpoint(messages.len())))
        };
        let too_long = "The last exchange is too long by itself. Choose fewer servers or a model that reads \
                        more, or send a shorter message and leave this one out.";
        let first = first.ok_or_else(|| Failure::new(too_long))?;
        self.chat.update(|state| state.head.first = first);
        Ok(())
    }

    /// `replaced` is the reply that this turn stands in for. It comes back if the turn yields nothing.
    pub async fn run(mut self, replaced: Option<Message>) {
        let length = self.chat.state().messages.len();
        let problem = self.converse().await.err().and_then(|halt| halt.0);
        if let Some(replaced) = replaced.filter(|_| self.chat.state().messages.len() == length) {
            self.chat.push(replaced);
        }
        self.chat.state().problem = problem;
        self.chat.save().await;
    }

    async fn converse(&mut self) -> Result<(), Halt> {
        let mut pictures = true;
        for _ in 0..MOST_STEPS {
            let offer = self.offer().await.map_err(CallError::from)?;
            let calls = match self.reply(&offer, pictures).await {
                Err(Halt(Some(problem))) if problem.kind == ProblemKind::Pictures && pictures => {
                    pictures = false;
                    continue;
                }
                calls => calls?,
            };
            if calls.is_empty() {
                return Ok(());
            }
            self.call_tools(&offer, &calls).await;
        }
        let message = format!("The model has used tools {MOST_STEPS} times in a row, so Assent paused it.");
        Err(Problem::new(ProblemKind::Steps, message).into())
    }

    /// Streams one reply into the chat, and gives its calls.
    async fn reply(&mut self, offer: &Offer, pictures: bool) -> Result<Vec<Value>, Halt> {
        let gate = &self.gate;
        let outgoing = self.clearance.clear(gate, &self.chat, offer, pictures).await?;
        // The permits were judged for the endpoint as it is set up now.
        if !gate.target.is_current(&gate.host).await {
            return Err(
                Problem::new(ProblemKind::Passing, "The endpoint was changed during this turn.").into()
            );
        }
        let sending = gate.context.cancel.run_until_cancelled(self.providers.send(outgoing, &gate.model));
        let stream = sending.await.ok_or(Halt(None))??;

        let (place, model) = (gate.target.place.clone(), gate.model.clone());
        let reply = Reply { place, model, complete: false, ids: Vec::new(), thoughts: Vec::new() };
        let index = self.chat.push(Message::new(Role::Reply(reply), json!({ "text": "", "calls": [] })));
        let ending = self.relay(stream).await;
        let has_calls = ending.as_ref().is_ok_and(|ending| !ending.calls.is_empty());
        if !has_calls && self.chat.state().messages[index].text().trim().is_empty() {
            self.chat.pop();
            let empty = || Problem::new(ProblemKind::Passing, "The model answered with nothing.");
            return Err(ending?.cut_short.unwrap_or_else(empty).into());
        }
        let Ending { calls, ids, thoughts, cut_short } = ending?;
        self.chat.edit(index, |message| {
            Arc::make_mut(&mut message.body)["calls"] = calls.clone().into();
            if let Role::Reply(reply) = &mut message.role {
                (reply.complete, reply.ids, reply.thoughts) = (cut_short.is_none(), ids, thoughts);
            }
        });
        cut_short.map_or(Ok(calls), |problem| Err(problem.into()))
    }

    /// Adds the stream's text to the last message until the stream ends, breaks or is stopped.
    async fn relay(&self, mut stream: Stream<'_>) -> Result<Ending, Halt> {
        let (mut unshown, mut show_at, mut save_at) =
            (String::new(), Instant::now(), Instant::now() + SAVE_EVERY);
        let ending = loop {
            tokio::select! {
                biased;
                () = self.gate.context.cancel.cancelled() => break Err(Halt(None)),
                () = sleep_until(show_at), if !unshown.is_empty() => {}
                piece = stream.next() => match piece {
                    Ok(Piece::Text(text)) => unshown.push_str(&text),
                    Ok(Piece::End(ending)) => break Ok(ending),
                    Err(problem) => break Err(problem.into()),
                },
            }
            let now = Instant::now();
            if now >= show_at && !unshown.is_empty() {
                self.chat.extend(std::mem::take(&mut unshown));
                show_at = now + SHOW_EVERY;
                if now >= save_at {
                    self.save_soon();
                    save_at = now + SAVE_EVERY;
                }
            }
        };
        if !unshown.is_empty() {
            self.chat.extend(unshown);
        }
        ending
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        self.chat.update(|state| state.cancel = None);
    }
}
