//! The permits that cover a chat for one endpoint, and the request that is built from them.
//!
//! An [`Outgoing`] is made here alone. It holds only the bodies of permits for its endpoint, what that
//! endpoint wrote itself, and Assent's own words.

use std::collections::HashSet;
use std::sync::Arc;

use assent_consent::{Need, Permit};
use assent_host::{CallError, Delivery, Offer};
use genai::chat::ChatRequest;
use serde_json::{Value, json};

use crate::chat::Chat;
use crate::message::Message;
use crate::provider::{Script, Target};
use crate::turn::Gate;

/// A request that may go to its target.
pub struct Outgoing<'a> {
    target: &'a Target,
    request: ChatRequest,
}

impl<'a> Outgoing<'a> {
    pub fn into_parts(self) -> (&'a Target, ChatRequest) {
        (self.target, self.request)
    }
}

/// A permit's body, or one item of it.
struct Cover {
    permit: Arc<Permit>,
    item: Option<usize>,
}

impl Cover {
    fn body(&self) -> &Value {
        let body = &self.permit.request().body;
        self.item.map_or(body, |item| &body[item])
    }
}

/// The tool definitions and the servers' instructions.
struct Preface {
    /// As it was before it was judged.
    original: Value,
    permit: Permit,
}

#[derive(Default)]
pub struct Clearance {
    /// The permits are for this endpoint, and from after this narrowing.
    place: String,
    narrowings: i64,
    /// By the index of their message.
    covers: Vec<Option<Cover>>,
    preface: Option<Preface>,
    preface_once: HashSet<Need>,
}

impl Clearance {
    /// Drops the permits if they are for another endpoint, or the user has taken something back since.
    /// It says whether they still held.
    pub fn refresh(&mut self, gate: &Gate) -> bool {
        let (place, narrowings) = (&gate.target.place, gate.host.narrowings());
        if self.place != *place {
            *self = Self { place: place.clone(), narrowings, ..Self::default() };
            return false;
        }
        if self.narrowings != narrowings {
            (self.narrowings, self.preface) = (narrowings, None);
            self.covers.clear();
            return false;
        }
        true
    }

    /// Takes the permit for one message. Call [`Clearance::refresh`] before asking for it.
    pub fn admit(&mut self, chat: &Chat, index: usize, Delivery { permit, once }: Delivery) {
        self.cover(chat, index, Cover { permit: Arc::new(permit), item: None }, &once);
    }

    /// Lets go of the permits of the messages from `length` on.
    pub fn truncate(&mut self, length: usize) {
        self.covers.truncate(length);
    }

    /// Keeps a cover, and stores with its message what the user decided.
    fn cover(&mut self, chat: &Chat, index: usize, cover: Cover, once: &[Need]) {
        let mut state = chat.state();
        let message = &mut state.messages[index];
        if !once.is_empty() {
            let known = &mut message.decided.entry(self.place.clone()).or_default().once;
            known.retain(|need| !once.contains(need));
            known.extend_from_slice(once);
            state.touch(index);
        }
        let is_reduced = **state.messages[index].body_for(&self.place) != *cover.body();
        drop(state);
        if is_reduced {
            let reduced = Some(Arc::new(cover.body().clone()));
            chat.edit(index, |message| {
                message.decided.entry(self.place.clone()).or_default().reduced = reduced
            });
        }
        if self.covers.len() <= index {
            self.covers.resize_with(index + 1, || None);
        }
        self.covers[index] = Some(cover);
    }

    fn cover_of(&self, index: usize) -> Option<&Cover> {
        self.covers.get(index)?.as_ref()
    }

    /// Has whatever lacks a permit judged, and builds the request.
    pub async fn clear<'a>(
        &mut self,
        gate: &'a Gate,
        chat: &Chat,
        offer: &Offer,
        pictures: bool,
    ) -> Result<Outgoing<'a>, CallError> {
        self.refresh(gate);
        // The user may take something back while a question waits.
        loop {
            self.judge_preface(gate, offer).await?;
            self.judge_history(gate, chat).await?;
            if self.refresh(gate) {
                break;
            }
        }
        let state = chat.state();
        let mut script = Script::new(&gate.model, &self.place, pictures);
        for (index, message) in state.messages.iter().enumerate().skip(state.head.first) {
            let own = message.is_from(&self.place).then_some(&*message.body);
            let body = own.or_else(|| self.cover_of(index).map(Cover::body));
            script.add(
                &message.role,
                body.ok_or_else(|| CallError::Failed("A message has no permit.".into()))?,
            );
        }
        let preface = self.preface.as_ref().map_or(&Value::Null, |preface| &preface.permit.request().body);
        Ok(Outgoing { target: &gate.target, request: script.finish(preface) })
    }

    async fn judge_preface(&mut self, gate: &Gate, offer: &Offer) -> Result<(), CallError> {
        let is_current = |preface: &Preface| {
            preface.original["instructions"].as_str() == offer.instructions.as_deref()
                && preface.original["tools"].as_array().is_some_and(|tools| {
                    tools.len() == offer.tools.len()
                        && tools
                            .iter()
                            .zip(&offer.tools)
                            .all(|(a, b)| SHOWN.iter().all(|key| a[key] == b[key]))
                })
        };
        const SHOWN: [&str; 3] = ["name", "description", "inputSchema"];
        if self.preface.as_ref().is_some_and(is_current) {
            return Ok(());
        }
        let shown = |tool: &Value| SHOWN.iter().map(|key| (*key, tool[key].clone())).collect::<Value>();
        let tools: Value = offer.tools.iter().map(shown).collect();
        let original = json!({ "instructions": offer.instructions, "tools": tools });
        let Delivery { permit, once } = gate.deliver(original.clone(), &self.preface_once).await?;
        self.preface_once.extend(once);
        self.preface = Some(Preface { original, permit });
        Ok(())
    }

    /// Messages that were allowed once are judged apart from the rest, which their answers must not cover.
    async fn judge_history(&mut self, gate: &Gate, chat: &Chat) -> Result<(), CallError> {
        for answered in [true, false] {
            let (mut indices, mut bodies, mut once) = (Vec::new(), Vec::new(), HashSet::new());
            {
                let state = chat.state();
                for (index, message) in state.messages.iter().enumerate().skip(state.head.first) {
                    if self.cover_of(index).is_some() || message.is_from(&self.place) {
                        continue;
                    }
                    let allowed = self.allowed_once(message);
                    if allowed.is_empty() != answered {
                        once.extend(allowed.iter().cloned());
                        indices.push(index);
                        bodies.push(Value::clone(message.body_for(&self.place)));
                    }
                }
            }
            if indices.is_empty() {
                continue;
            }
            let Delivery { permit, once } = gate.deliver(Value::Array(bodies), &once).await?;
            let permit = Arc::new(permit);
            for (item, index) in indices.into_iter().enumerate() {
                self.cover(chat, index, Cover { permit: permit.clone(), item: Some(item) }, &once);
            }
        }
        Ok(())
    }

    fn allowed_once<'a>(&self, message: &'a Message) -> &'a [Need] {
        message.decided.get(&self.place).map_or(&[], |decided| &decided.once)
    }
}
