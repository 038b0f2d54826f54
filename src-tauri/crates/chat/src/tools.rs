//! Runs the calls of a reply through the gate, side by side, each with its card.

use assent_consent::Id;
use assent_host::api::ItemKind;
use assent_host::{Account, Answered, Call, CallError, Delivery, Offer, Resume};
use futures::StreamExt;
use futures::stream::FuturesUnordered;
use serde_json::Value;

use crate::api::{Card, CardKind, CardState};
use crate::message::{Message, Role, clip, fault};
use crate::turn::{Gate, Turn};

/// A model may make up any name.
const LONGEST_NAME: usize = 200;

/// A call that has no answer yet.
#[derive(Clone)]
pub struct Errand {
    card: Card,
    arguments: String,
}

impl Errand {
    pub fn name(&self) -> &str {
        &self.card.name
    }

    fn message(self, state: CardState, body: Value, notes: Vec<String>) -> Message {
        let card = Box::new(Card { state, ..self.card });
        Message::new(Role::Card { card, arguments: self.arguments, notes }, body)
    }

    pub fn answered(mut self, sent: Option<Account>, answered: Answered) -> (Message, Delivery) {
        let Answered { delivery, account, notes, is_error } = answered;
        let body = delivery.permit.request().body.clone();
        let state = if is_error || body["isError"] == true { CardState::Failed } else { CardState::Done };
        (self.card.sent, self.card.returned) = (sent, Some(account));
        (self.message(state, body, notes), delivery)
    }

    fn unanswered(mut self, sent: Option<Account>, error: &CallError) -> Message {
        let (state, text) = match (error, &sent) {
            (CallError::Cancelled, Some(_)) => {
                (CardState::Stopped, "The user stopped this call. It may have run.".into())
            }
            (CallError::Cancelled, None) => {
                (CardState::Stopped, "The user stopped this call before it was sent.".into())
            }
            (CallError::Denied(text), Some(_)) => (CardState::Withheld, text.clone()),
            (CallError::Denied(text), None) => (CardState::Denied, text.clone()),
            (error, _) => (CardState::Failed, error.to_string()),
        };
        self.card.sent = sent;
        self.message(state, fault(&text), Vec::new())
    }

    /// The outcome of a call, and its permit if the server answered.
    async fn run(self, gate: &Gate, call: Result<Call, CallError>) -> (Message, Option<Delivery>) {
        let (sent, answer) = match call {
            Ok(call) => gate.request(call).await,
            Err(error) => (None, Err(error)),
        };
        match answer {
            Ok(answered) => {
                let (message, delivery) = self.answered(sent, answered);
                (message, Some(delivery))
            }
            Err(error) => (self.unanswered(sent, &error), None),
        }
    }
}

impl Turn {
    pub fn errand(&self, kind: CardKind, name: &str, server: Option<&Id>, arguments: &Value) -> Errand {
        let server = server.and_then(|id| self.servers.get(id)).cloned().unwrap_or_default();
        let (name, state) = (clip(name, LONGEST_NAME), CardState::Running);
        let arguments = arguments.as_str().map_or_else(|| format!("{arguments:#}"), Into::into);
        Errand { card: Card { kind, name, server, state, sent: None, returned: None }, arguments }
    }

    /// Adds a card for each of `calls`, which are `{name, arguments}`, and fills them in as they end.
    pub async fn call_tools(&mut self, offer: &Offer, calls: &[Value]) {
        let mut running = FuturesUnordered::new();
        for call in calls {
            let (name, arguments) = (call["name"].as_str().unwrap_or_default(), &call["arguments"]);
            let origin = offer.origin(ItemKind::Tool, name);
            let (server, own) = origin.unzip();
            let errand = self.errand(CardKind::Tool, own.unwrap_or(name), server, arguments);
            let index = self.chat.push(errand.clone().message(CardState::Running, Value::Null, Vec::new()));
            let call = match (origin, arguments.is_object()) {
                (None, _) => Err(CallError::Invalid("This chat has no tool of that name.".into())),
                (_, false) => Err(CallError::Invalid(
                    "The arguments are not a valid JSON object, so nothing was sent. Correct them and call again."
                        .into(),
                )),
                _ => Ok(Call::Tool { name: name.into(), arguments: arguments.clone(), resume: Resume::default() }),
            };
            let gate = &self.gate;
            running.push(async move { (index, errand.run(gate, call).await) });
        }
        // After a crash, the chat must know that these calls may have run.
        self.chat.save().await;
        while let Some((index, (outcome, delivery))) = running.next().await {
            self.chat.edit(index, |message| *message = outcome);
            delivery.into_iter().for_each(|delivery| self.clearance.admit(&self.chat, index, delivery));
            self.save_soon();
        }
    }
}
