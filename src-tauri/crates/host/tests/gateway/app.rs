//! An app that speaks to the gateway over the profile's socket, as the bridge does.

use std::collections::VecDeque;

use assent_store::Profile;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::UnixStream;

use crate::rig::{Era, PATIENCE};

pub const VERSION: &str = "io.modelcontextprotocol/protocolVersion";
pub const CAPABILITIES: &str = "io.modelcontextprotocol/clientCapabilities";

pub struct App {
    pub era: Era,
    pub capabilities: Value,
    /// Messages that arrived while another was awaited.
    pub unread: VecDeque<Value>,
    stream: BufReader<UnixStream>,
    last_id: u64,
}

/// The text of a tool's result.
pub fn text(response: &Value) -> &str {
    response["result"]["content"][0]["text"].as_str().unwrap_or_else(|| panic!("no text in {response}"))
}

pub fn tool(name: &str, arguments: Value) -> Value {
    json!({ "name": format!("lab_{name}"), "arguments": arguments })
}

impl App {
    /// Opens the socket and sends nothing.
    pub async fn silent(profile: &Profile, era: Era) -> Self {
        let stream = BufReader::new(UnixStream::connect(profile.socket()).await.unwrap());
        Self { era, capabilities: json!({}), unread: VecDeque::new(), stream, last_id: 0 }
    }

    pub async fn open(profile: &Profile, token: &str, era: Era) -> Self {
        let mut app = Self::silent(profile, era).await;
        app.send(json!({ "version": 1, "request": { "mcp": { "token": token, "resumed": false } } })).await;
        assert_eq!(app.read().await, Some(json!({ "Ok": null })));
        app
    }

    pub async fn initialize(&mut self, revision: &str) -> Value {
        let info = json!({ "name": "test", "version": "1" });
        let params =
            json!({ "protocolVersion": revision, "capabilities": self.capabilities, "clientInfo": info });
        let response = self.request("initialize", params).await;
        self.send(json!({ "jsonrpc": "2.0", "method": "notifications/initialized" })).await;
        response
    }

    /// Declares that the app can show a server's forms.
    pub async fn take_questions(&mut self) {
        self.capabilities = json!({ "elicitation": { "form": {} } });
        if self.era == Era::Legacy {
            self.initialize("2025-11-25").await;
        }
    }

    pub async fn write(&mut self, bytes: impl AsRef<[u8]>) {
        self.stream.write_all(bytes.as_ref()).await.unwrap();
    }

    pub async fn send(&mut self, message: Value) {
        self.write(format!("{message}\n")).await;
    }

    /// The next request, not yet sent.
    pub fn compose(&mut self, method: &str, mut params: Value) -> Value {
        if self.era == Era::Modern {
            params["_meta"][VERSION] = "2026-07-28".into();
            params["_meta"][CAPABILITIES] = self.capabilities.clone();
        }
        self.last_id += 1;
        json!({ "jsonrpc": "2.0", "id": format!("app-{}", self.last_id), "method": method, "params": params })
    }

    /// Sends a request and gives its id.
    pub async fn start(&mut self, method: &str, params: Value) -> Value {
        let request = self.compose(method, params);
        self.write(format!("{request}\n")).await;
        request["id"].clone()
    }

    pub async fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.start(method, params).await;
        self.response(&id).await
    }

    pub async fn call(&mut self, name: &str, arguments: Value) -> Value {
        self.request("tools/call", tool(name, arguments)).await
    }

    pub async fn cancel(&mut self, id: &Value) {
        let params = json!({ "requestId": id, "reason": "a private reason" });
        self.send(json!({ "jsonrpc": "2.0", "method": "notifications/cancelled", "params": params })).await;
    }

    /// Shows that the connection still works, and that all sent before has been taken in.
    pub async fn assert_alive(&mut self) {
        assert_eq!(text(&self.call("echo", json!({ "text": "alive" })).await), "alive");
    }

    pub async fn response(&mut self, id: &Value) -> Value {
        self.find(|message| message["id"] == *id && message.get("method").is_none()).await
    }

    pub async fn message(&mut self, method: &str) -> Value {
        self.find(|message| message["method"] == method).await
    }

    pub async fn find(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        if let Some(at) = self.unread.iter().position(&wanted) {
            return self.unread.remove(at).unwrap();
        }
        loop {
            match self.read().await.expect("the connection ended") {
                message if wanted(&message) => return message,
                message => self.unread.push_back(message),
            }
        }
    }

    /// The next line, or none at the end of the connection.
    pub async fn read(&mut self) -> Option<Value> {
        let mut line = String::new();
        let read = tokio::time::timeout(PATIENCE, self.stream.read_line(&mut line)).await;
        let length = read.unwrap_or_else(|_| panic!("nothing came after {:?}", self.unread)).unwrap();
        (length > 0).then(|| serde_json::from_str(&line).unwrap())
    }
}
