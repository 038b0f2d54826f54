//! The least MCP client: one call at a time, timed from the first byte out to the last byte back.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use super::milliseconds;
use crate::harness::Desktop;

pub struct Peer {
    child: Child,
    output: BufReader<ChildStdout>,
}

/// Adds a launcher's words and variables to a command that runs another, such as `env`.
pub fn launch(command: &mut Command, launcher: &Value) {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    command.arg(text(&launcher["command"])).args(launcher["args"].as_array().unwrap().iter().map(text));
    command.envs(launcher["env"].as_object().into_iter().flatten().map(|(name, value)| (name, text(value))));
}

/// A 2026-07-28 request.
pub fn request(method: &str, mut params: Value) -> String {
    params["_meta"] = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }).to_string() + "\n"
}

impl Peer {
    pub fn start(desktop: &Desktop, launcher: &Value) -> Self {
        let mut command = desktop.command("env");
        launch(&mut command, launcher);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self { output: BufReader::with_capacity(1 << 16, child.stdout.take().unwrap()), child }
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn send(&mut self, line: &str) {
        self.child.stdin.as_mut().unwrap().write_all(line.as_bytes()).unwrap();
    }

    pub fn receive(&mut self) -> Vec<u8> {
        let mut line = Vec::new();
        self.output.read_until(b'\n', &mut line).unwrap();
        line
    }

    /// Gives the milliseconds that the request took, and its result, which must be a success.
    pub fn time(&mut self, method: &str, params: Value) -> (f64, Value) {
        let (request, mut reply) = (request(method, params), Vec::new());
        let took = milliseconds(|| {
            self.send(&request);
            reply = self.receive();
        });
        let mut reply: Value = serde_json::from_slice(&reply).unwrap();
        assert!(
            reply["result"].is_object() && reply["result"]["isError"] != true,
            "{reply:.300}",
            reply = reply.to_string()
        );
        (took, reply["result"].take())
    }

    pub fn call(&mut self, tool: &str, arguments: &Value) -> f64 {
        self.time("tools/call", json!({ "name": tool, "arguments": arguments })).0
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
