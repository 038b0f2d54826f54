//! What the bridge must know when the desktop process goes: which requests are unanswered, and
//! what the app has set up.

use std::borrow::Cow;
use std::collections::{BTreeSet, VecDeque};

use assent_host::gateway::wire::{self, Head, RequestId};
use serde_json::{Value, json};

/// The methods whose parameters matter here. No other message is parsed.
const NOTED: [&str; 5] = [
    "initialize",
    "resources/subscribe",
    "resources/unsubscribe",
    "subscriptions/listen",
    "notifications/cancelled",
];

/// The app's side of the conversation.
#[derive(Default)]
pub struct Ledger {
    /// Oldest first, which is the order in which most are answered.
    open: VecDeque<(RequestId, Purpose)>,
    /// The parameters of the `initialize` that succeeded.
    handshake: Option<Value>,
    subscriptions: BTreeSet<String>,
}

enum Purpose {
    Call,
    Handshake(Value),
    Subscribe(String),
    /// It stays open from one desktop process to the next.
    Listen(Value),
    /// The bridge's own, so the app must not see its answer.
    Restore,
}

impl Ledger {
    /// Notes the app's lines, before they are written.
    pub fn sent(&mut self, lines: &[u8]) {
        for line in wire::split(lines) {
            let heads = wire::heads(line);
            let noted =
                heads.iter().any(|head| head.method.as_deref().is_some_and(|method| NOTED.contains(&method)));
            match noted.then(|| serde_json::from_slice(line)) {
                Some(Ok(Value::Array(batch))) => batch.into_iter().for_each(|message| self.note(message)),
                Some(Ok(message)) => self.note(message),
                _ => self
                    .open
                    .extend(heads.iter().filter_map(Head::awaits).map(|id| (id.clone(), Purpose::Call))),
            }
        }
    }

    /// Takes back the requests of lines that could not be written at all.
    pub fn unsent(&mut self, lines: &[u8]) {
        for head in wire::split(lines).flat_map(wire::heads) {
            if let Some(at) = self.open.iter().rposition(|(id, _)| head.awaits() == Some(id)) {
                self.open.remove(at);
            }
        }
    }

    /// Notes the desktop process's lines, and gives those that are for the app.
    pub fn received<'a>(&mut self, lines: &'a [u8]) -> Cow<'a, [u8]> {
        let mut own = Vec::new();
        for line in wire::split(lines) {
            for head in wire::heads(line).iter().filter(|head| head.is_response()) {
                match head.id.as_ref().and_then(|id| self.close(id)) {
                    Some(Purpose::Handshake(params)) if head.result => self.handshake = Some(params),
                    Some(Purpose::Subscribe(uri)) if head.result => drop(self.subscriptions.insert(uri)),
                    Some(Purpose::Restore) => own.push(line.as_ptr()),
                    _ => {}
                }
            }
        }
        if own.is_empty() {
            return lines.into();
        }
        let others = wire::split(lines).filter(|line| !own.contains(&line.as_ptr()));
        others.flat_map(|line| [line, b"\n"]).collect::<Vec<_>>().concat().into()
    }

    /// Gives up the requests in flight, and says which the app still waits for.
    pub fn lose(&mut self) -> Vec<RequestId> {
        let mut unanswered = Vec::new();
        self.open.retain(|(id, purpose)| {
            if !matches!(purpose, Purpose::Listen(_) | Purpose::Restore) {
                unanswered.push(id.clone());
            }
            matches!(purpose, Purpose::Listen(_))
        });
        unanswered
    }

    /// Whether the app would miss something while there is no connection.
    pub fn expects_notifications(&self) -> bool {
        self.handshake.is_some() || !self.open.is_empty()
    }

    /// The lines that bring a new desktop process to where the last one was. They pass its gate afresh.
    pub fn restore(&mut self) -> Vec<u8> {
        let request = |id: &RequestId, method: &str, params: &Value| {
            wire::line(&json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }))
        };
        let mut lines = Vec::new();
        let handshake = self.handshake.iter().map(|params| ("initialize", params.clone()));
        let subscriptions =
            self.subscriptions.iter().map(|uri| ("resources/subscribe", json!({ "uri": uri })));
        for (method, params) in handshake.chain(subscriptions) {
            let id = RequestId::random();
            lines.extend(request(&id, method, &params));
            self.open.push_back((id, Purpose::Restore));
        }
        for (id, purpose) in &self.open {
            if let Purpose::Listen(params) = purpose {
                lines.extend(request(id, "subscriptions/listen", params));
            }
        }
        lines
    }

    fn note(&mut self, mut message: Value) {
        let params = message.get_mut("params").map(Value::take).unwrap_or_default();
        let purpose = match (message["method"].as_str(), params["uri"].as_str()) {
            (None, _) => return,
            (Some("initialize"), _) => Purpose::Handshake(params),
            (Some("subscriptions/listen"), _) => Purpose::Listen(params),
            (Some("resources/subscribe"), Some(uri)) => Purpose::Subscribe(uri.into()),
            (Some("resources/unsubscribe"), Some(uri)) => {
                self.subscriptions.remove(uri);
                Purpose::Call
            }
            (Some("notifications/cancelled"), _) => {
                RequestId::new(params["requestId"].clone()).and_then(|id| self.close(&id));
                Purpose::Call
            }
            _ => Purpose::Call,
        };
        self.open.extend(RequestId::new(message["id"].clone()).map(|id| (id, purpose)));
    }

    fn close(&mut self, id: &RequestId) -> Option<Purpose> {
        let at = self.open.iter().position(|(open, _)| open == id)?;
        self.open.remove(at).map(|(_, purpose)| purpose)
    }
}
