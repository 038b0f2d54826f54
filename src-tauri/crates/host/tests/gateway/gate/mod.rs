//! The gate and the commands around it, called as the gateway and the windows call them.

mod flows;
mod pins;
mod retry;
mod servers;
mod widening;

use std::fs;

use assent_consent::{Caller, Id};
use assent_host::api::{Answer, Ask, SendAsk, ServerDraft, Span};
use assent_host::{Call, CallError, Context, Resume};
use assent_store::servers::{Local, Transport};
use serde_json::Value;
use tempfile::TempDir;

use crate::rig::{Era, Rig};

const ONCE: Answer = Answer::Allow { span: Span::Once, wider: Vec::new() };
const ALWAYS: Answer = Answer::Allow { span: Span::Always, wider: Vec::new() };
const DENY: Answer = Answer::Deny { note: None };

/// A server with the tools that a test gives it, at their proposed levels.
struct Puppet {
    id: Id,
    folder: TempDir,
}

impl Puppet {
    fn write_tools(&self, tools: Value) {
        fs::write(self.folder.path().join("tools.json"), tools.to_string()).unwrap();
    }

    fn draft(&self, name: &str) -> ServerDraft {
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../tests/fixtures/puppet.mjs");
        let args = vec![script.into(), self.folder.path().display().to_string()];
        let transport = Transport::Local(Local { command: "node".into(), args, ..Local::default() });
        ServerDraft { name: name.into(), transport, timeout_s: None, per_app: false }
    }

    /// Another time-out makes a new client, which starts at the next call.
    async fn stop(&self, desk: &Desk) {
        let server = desk.host.server(self.id.clone()).await.unwrap().server;
        let timeout_s = Some(server.timeout_s.unwrap_or(99) + 1);
        desk.host
            .edit_server(self.id.clone(), ServerDraft { timeout_s, ..self.draft(&server.name) })
            .await
            .unwrap();
    }

    /// The arguments of each call of `tool` that has arrived.
    fn received(&self, tool: &str) -> Vec<Value> {
        let lines = fs::read_to_string(self.folder.path().join("received.jsonl")).unwrap();
        let messages = lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        messages
            .filter(|message| message["params"]["name"] == tool)
            .map(|call| call["params"]["arguments"].clone())
            .collect()
    }
}

/// A rig, and its connected app as a caller.
struct Desk {
    rig: Rig,
    caller: Caller,
}

impl std::ops::Deref for Desk {
    type Target = Rig;

    fn deref(&self) -> &Rig {
        &self.rig
    }
}

impl Desk {
    async fn new() -> Self {
        let rig = Rig::new(Era::Modern).await;
        Self { caller: rig.host.caller_for(&rig.token).await.unwrap(), rig }
    }

    async fn add(&self, name: &str, tools: Value) -> Puppet {
        let mut puppet = Puppet { id: "".into(), folder: tempfile::tempdir().unwrap() };
        puppet.write_tools(tools);
        let confirm = async {
            self.confirm().await;
            self.confirm().await;
        };
        puppet.id = tokio::join!(self.host.add_server(puppet.draft(name)), confirm).0.unwrap();
        puppet
    }

    /// Answers the next question as it proposes, and gives it.
    async fn confirm(&self) -> Ask {
        let question = self.question().await;
        self.popup.answer(question.id, Answer::proposed(&question.ask)).await.unwrap();
        question.ask
    }

    /// The texts of a tool's result, joined.
    async fn call(&self, tool: &str, arguments: Value) -> Result<String, CallError> {
        let call = Call::Tool { name: tool.into(), arguments, resume: Resume::default() };
        let result = self.host.request(&self.caller, call, &Context::default()).await?.into_body();
        let texts = result["content"].as_array().unwrap().iter().map(|item| item["text"].as_str().unwrap());
        Ok(texts.collect::<Vec<_>>().join("\n"))
    }

    /// Runs `work`, which must not ask.
    async fn unasked<T>(&self, work: impl Future<Output = T>) -> T {
        tokio::select! {
            biased;
            done = work => done,
            question = self.question() => panic!("it asked {}", serde_json::json!(question.ask)),
        }
    }

    /// Runs `work`, which must ask exactly once, and gives the question too.
    async fn asked<T>(&self, answer: Answer, work: impl Future<Output = T>) -> (Ask, T) {
        let mut work = std::pin::pin!(work);
        let question = tokio::select! {
            _ = &mut work => panic!("it did not ask"),
            question = self.question() => question,
        };
        self.popup.answer(question.id, answer).await.unwrap();
        (question.ask, self.unasked(work).await)
    }

    async fn asked_to_send<T>(&self, answer: Answer, work: impl Future<Output = T>) -> (Box<SendAsk>, T) {
        match self.asked(answer, work).await {
            (Ask::Send(ask), done) => (ask, done),
            (other, _) => panic!("it asked {}", serde_json::json!(other)),
        }
    }

    async fn offered(&self, prefix: &str) -> Vec<String> {
        let offer = self.host.offer(&self.caller).await.unwrap();
        let names = offer.tools.iter().map(|tool| tool["name"].as_str().unwrap().to_owned());
        names.filter(|name| name.starts_with(prefix) && !name.ends_with("get_reloaded")).collect()
    }
}
