//! Turns what the user sends into messages: all of it, or none.

use std::collections::HashSet;

use assent_host::api::ItemKind;
use assent_host::{Call, CallError, Delivery, Failure, Host, Resume};
use serde_json::{Value, json};

use crate::api::{Attachment, CardKind, Draft, PromptUse};
use crate::message::{Message, Role};
use crate::tools::Errand;
use crate::transcript;
use crate::turn::Turn;

/// Several times what the largest models can read.
const LONGEST_TEXT: usize = 16 << 20;

impl Turn {
    /// Fetches and judges every part of a draft, and only then adds them to the chat.
    pub async fn compose(&mut self, Draft { text, attachments, prompt }: Draft) -> Result<(), Failure> {
        if text.len() > LONGEST_TEXT {
            return Err(Failure::new("This message is longer than 16 MB. Send a part of it."));
        }
        self.clearance.refresh(&self.gate);
        let mut title = transcript::title(&text);
        let mut calls = Vec::new();
        for Attachment { server, uri, name } in attachments {
            let call = Call::Read { uri: Host::qualified_uri(&server, &uri), resume: Resume::default() };
            calls.push((self.errand(CardKind::Resource, &name, Some(&server), &json!({ "uri": uri })), call));
        }
        if let Some(PromptUse { name, arguments }) = prompt {
            let offer = self.offer().await?;
            let missing = || Failure::new(format!("This chat's servers have no prompt named /{name}."));
            let (server, own) = offer.origin(ItemKind::Prompt, &name).ok_or_else(missing)?;
            let arguments = json!(arguments);
            let errand = self.errand(CardKind::Prompt, own, Some(server), &arguments);
            calls.push((errand, Call::Prompt { name, arguments, resume: Resume::default() }));
        }
        if title.is_empty() {
            let (last, _) = calls.last().ok_or_else(|| Failure::new("Type a message first."))?;
            title = transcript::title(last.name());
        }

        let mut parts = Vec::new();
        for (errand, call) in calls {
            parts.push(self.fetch(errand, call).await?);
        }
        if !text.trim().is_empty() {
            let delivery = self.gate.deliver(text.as_str().into(), &HashSet::new()).await.map_err(unsent)?;
            parts.push((Message::new(Role::Typed, Value::String(text)), delivery));
        }
        for (message, delivery) in parts {
            let index = self.chat.push(message);
            self.clearance.admit(&self.chat, index, delivery);
        }
        self.chat.update(|state| {
            state.problem = None;
            if state.head.title.is_empty() {
                state.head.title = title;
            }
        });
        Ok(())
    }

    async fn fetch(&self, errand: Errand, call: Call) -> Result<(Message, Delivery), Failure> {
        let name = errand.name().to_owned();
        let (sent, answer) = self.gate.request(call).await;
        let answered = answer.map_err(unsent)?;
        let is_error = answered.is_error;
        let (message, delivery) = errand.answered(sent, answered);
        if is_error {
            return Err(Failure::new(format!("The server did not give {name}: {}", message.text())));
        }
        Ok((message, delivery))
    }
}

fn unsent(error: CallError) -> Failure {
    match error {
        CallError::Cancelled => Failure::Declined,
        error => Failure::new(format!("Your message was not sent. {error}")),
    }
}
