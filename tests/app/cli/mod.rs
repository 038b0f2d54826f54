//! The `assent` program: its commands, its bridge, and real clients on top of that.

mod bridge;
mod clients;
mod commands;
mod unattended;

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::harness::{Assent, Key, Process, node, wait_for};

const ASSENT: &str = env!("CARGO_BIN_EXE_assent");

/// `program` with a profile in `home` and no desktop, as an app would launch it.
fn stripped(program: impl AsRef<Path>, home: &Path) -> Command {
    let mut command = Command::new(program.as_ref());
    command
        .env_clear()
        .env("PATH", "/usr/bin:/bin")
        .env("HOME", home)
        .env("ASSENT_HOME", home.join("profile"));
    command
}

/// A server list's entry for the lab server, which lives and records in `folder`.
pub fn lab(folder: &Path) -> Value {
    fs::create_dir_all(folder).unwrap();
    for name in ["lab.mjs", "serve.mjs"] {
        fs::copy(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name), folder.join(name))
            .unwrap();
    }
    // The last argument is there so that the proposed sandbox holds the folder.
    json!({"command": node(), "args": [folder.join("lab.mjs"), "modern", folder.join("received.jsonl"), folder]})
}

/// Assent with the lab server.
fn assent_with_lab() -> Assent {
    let assent = Assent::start();
    assent.import(json!({"lab": lab(&assent.desktop.path("home/lab"))})).expect_success();
    assent
}

/// Connects an app, and gives what it launches.
fn launcher(assent: &Assent, name: &str) -> Value {
    let connect = assent.cli(&["connect", name, "--print"]);
    assent.popup().press_until(Key::Always, || connect.status().is_some());
    connect.expect_success().parse().unwrap()
}

/// A running `assent mcp`, spoken to as an older app would.
struct Mcp(Process);

impl Mcp {
    fn launch(launcher: &Value, home: &Path) -> Self {
        let mut command = stripped(launcher["command"].as_str().unwrap(), home);
        command.args(launcher["args"].as_array().unwrap().iter().map(|arg| arg.as_str().unwrap()));
        command.envs(
            launcher["env"].as_object().unwrap().iter().map(|(name, value)| (name, value.as_str().unwrap())),
        );
        Self(Process::start(&mut command))
    }

    fn send(&self, id: u64, method: &str, params: Value) {
        self.0
            .write(&format!("{}\n", json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params})));
    }

    fn greet(&self) {
        self.send(0, "initialize", json!({"protocolVersion": "2025-11-25", "capabilities": {}}));
    }

    fn call(&self, id: u64, tool: &str, arguments: Value) {
        self.send(id, "tools/call", json!({"name": tool, "arguments": arguments}));
    }

    /// Every whole line so far. Each must be JSON.
    fn messages(&self) -> Vec<Value> {
        let printed = self.0.stdout();
        printed
            .split_inclusive('\n')
            .filter(|line| line.ends_with('\n'))
            .map(|line| line.parse().unwrap())
            .collect()
    }

    #[track_caller]
    fn response(&self, id: u64) -> Value {
        wait_for("a response", || self.messages().into_iter().find(|message| message["id"] == id))
    }

    #[track_caller]
    fn text(&self, id: u64) -> String {
        let response = self.response(id);
        response["result"]["content"][0]["text"].as_str().unwrap_or_else(|| panic!("{response}")).into()
    }
}
