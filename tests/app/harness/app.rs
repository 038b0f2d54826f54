//! An outside app: the official SDK's client, which launches `assent mcp` with a stripped environment.

use std::sync::atomic::{AtomicU64, Ordering};

use serde_json::{Value, json};

use super::process::Process;
use super::{Desktop, node, peer, wait_for};

pub struct App {
    /// What `assent connect --print` gave.
    pub launcher: Value,
    process: Process,
    last_id: AtomicU64,
}

impl App {
    pub fn start(desktop: &Desktop, launcher: Value) -> Self {
        let process =
            Process::start(desktop.command(node()).arg(peer("sdk-app.mjs")).arg(launcher.to_string()));
        Self { launcher, process, last_id: AtomicU64::new(0) }
    }

    /// Starts a method of the SDK's client, such as `readResource`.
    pub fn request(&self, method: &str, params: Value) -> Call<'_> {
        let id = self.last_id.fetch_add(1, Ordering::Relaxed) + 1;
        self.process.write(&format!("{}\n", json!({"id": id, "method": method, "params": params})));
        Call { app: self, id }
    }

    pub fn call(&self, tool: &str, arguments: Value) -> Call<'_> {
        self.request("callTool", json!({"name": tool, "arguments": arguments}))
    }

    /// Calls the `save` tool of the recording server with this name.
    pub fn save(&self, server: &str, text: &str) -> Call<'_> {
        self.call(&format!("{server}_save"), json!({"text": text}))
    }

    /// The names of the tools on offer.
    pub fn tools(&self) -> Vec<String> {
        let list = self.request("listTools", json!({})).outcome().expect_success();
        list["tools"].as_array().unwrap().iter().map(|tool| tool["name"].as_str().unwrap().into()).collect()
    }
}

/// A request that may still be open.
pub struct Call<'a> {
    app: &'a App,
    id: u64,
}

impl Call<'_> {
    pub fn is_done(&self) -> bool {
        self.reply().is_some()
    }

    #[track_caller]
    pub fn outcome(&self) -> Outcome {
        Outcome(wait_for("the call to end", || self.reply()))
    }

    pub fn cancel(&self) {
        self.app.process.write(&format!("{}\n", json!({"cancel": self.id})));
    }

    fn reply(&self) -> Option<Value> {
        assert!(self.app.process.status().is_none(), "the app ended");
        let printed = self.app.process.stdout();
        let mut replies = printed.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
        replies.find(|reply| reply["id"] == self.id)
    }
}

/// How a request ended.
pub struct Outcome(Value);

impl Outcome {
    /// Gives the MCP result.
    #[track_caller]
    pub fn expect_success(self) -> Value {
        assert!(!self.failed(), "the call failed: {}", self.0);
        self.0["result"].clone()
    }

    /// Expects a tool error or a protocol error, and gives its words.
    #[track_caller]
    pub fn expect_failure(self) -> String {
        assert!(self.failed(), "the call succeeded: {}", self.0);
        self.text()
    }

    pub fn text(&self) -> String {
        let text = self.0["error"].as_str().or(self.0["result"]["content"][0]["text"].as_str());
        text.unwrap_or_default().into()
    }

    fn failed(&self) -> bool {
        self.0.get("error").is_some() || self.0["result"]["isError"] == true
    }
}
