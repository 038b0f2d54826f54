//! Replays recorded calls through the gate's own steps, to say what each would need.

use std::collections::HashMap;
use std::sync::Arc;

use assent_detect::level::propose;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{
    Action, Caller, Engine, Id, Launch, Recipient, Request, Rules, Sent, ServerFacts, ToolFacts, Verdict,
};

/// The calls of one task, in order.
#[derive(Deserialize)]
pub struct Trace {
    /// The servers that cannot reach beyond the computer.
    #[serde(default)]
    pub contained: Vec<String>,
    /// The calls.
    pub calls: Vec<RecordedCall>,
}

/// One tool call and its result.
#[derive(Deserialize)]
pub struct RecordedCall {
    /// The server's name.
    pub server: String,
    /// The tool's name.
    pub tool: String,
    /// The tool's description.
    #[serde(default)]
    pub description: Option<String>,
    /// The arguments.
    #[serde(default)]
    pub arguments: Value,
    /// The result, as text or as JSON.
    #[serde(default)]
    pub result: Value,
}

/// What the calls of a trace would need.
#[derive(Debug, Serialize)]
pub struct Explanation {
    /// One entry for each call.
    pub calls: Vec<ExplainedCall>,
}

/// What one call would need.
#[derive(Debug, Default, Serialize)]
pub struct ExplainedCall {
    /// The needs towards its server. The same need is the same text in every trace.
    pub needs: Vec<String>,
    /// Whether it asks even when they are all granted.
    pub every_time: bool,
    /// The sentence that its pop-up would lead with, or why it would be refused.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sentence: Option<String>,
}

impl Trace {
    /// The rules of a user who confirmed every proposed level.
    pub fn rules(&self) -> Rules {
        let mut rules = Rules::default();
        for call in &self.calls {
            let server = rules.servers.entry(call.server.as_str().into()).or_insert_with(|| ServerFacts {
                name: call.server.clone(),
                launch: Launch::Command { words: Vec::new(), sandboxed: false },
                contained: self.contained.contains(&call.server),
                tools: HashMap::new(),
            });
            server.tools.entry(call.tool.clone()).or_insert_with(|| {
                let definition = json!({ "name": call.tool, "description": call.description });
                ToolFacts::new(&definition, propose(&definition), "recorded".to_owned(), None)
            });
        }
        rules
    }

    /// Replays the calls from an empty history, with no grants.
    pub fn explain(self) -> Result<Explanation, assent_detect::ScannerError> {
        // A fixed key gives a secret the same hash in every trace. Nothing is stored under it.
        let engine = Engine::new([0; 32]);
        engine.set_rules(self.rules())?;
        let calls = self.calls.into_iter().map(|call| {
            let recipient = Recipient::Server { id: call.server.into() };
            let request =
                Request::new(Caller::Person, recipient, Action::Tool { name: call.tool }, call.arguments);
            let inspected = engine.inspect(request, 0);
            let sent = Sent(Arc::new(inspected.clone()));
            let explained = match engine.decide(inspected, 0) {
                Verdict::Permit(_) => ExplainedCall::default(),
                Verdict::Ask(question) => ExplainedCall {
                    needs: question.missing().iter().map(ToString::to_string).collect(),
                    every_time: question.every_time().is_some(),
                    sentence: Some(question.sentence(&Id::to_string)),
                },
                Verdict::Refuse(refusal) => {
                    ExplainedCall { needs: Vec::new(), every_time: true, sentence: Some(refusal.to_string()) }
                }
            };
            engine.observe(&sent, call.result, 0);
            explained
        });
        Ok(Explanation { calls: calls.collect() })
    }
}
