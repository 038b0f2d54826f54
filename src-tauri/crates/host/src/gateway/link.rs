//! The way back to an app. [`Link::deliver`] is the one function that sends it a server's content.

use assent_consent::Permit;
use serde::Serialize;
use serde_json::{Value, json};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use super::aside;
use super::era::{Era, Shape};
use super::wire::{self, Fault, RequestId, code};
use crate::client::is_large;

/// Messages that may wait for a slow app before their senders wait too.
const BACKLOG: usize = 64;

/// One line for an app.
pub struct Frame {
    pub bytes: Vec<u8>,
    pub kind: Kind,
}

/// What a line means for the request that it belongs to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// More follows.
    Interim,
    /// The response.
    Answer,
    /// A response that rejects the message itself, with this code.
    Rejection(i64),
}

/// The message in which permitted content travels.
pub enum Wrapping {
    /// With Assent's notes for the model, which follow a tool's own content.
    Result(RequestId, Era, Shape, Vec<String>),
    /// The result is this one member of the content.
    List(RequestId, Era, &'static str),
    Error(RequestId, Era),
    /// A progress report under the app's token.
    Progress(RequestId),
    /// An `elicitation/create` request with this id.
    Question(RequestId),
}

/// Sends to one app, until `closed` is cancelled.
#[derive(Clone)]
pub struct Link {
    frames: mpsc::Sender<Frame>,
    /// Cancelled when the app is gone, or has withdrawn the request that this link serves.
    pub closed: CancellationToken,
}

#[derive(Serialize)]
struct Success<'a, T> {
    jsonrpc: &'static str,
    id: &'a RequestId,
    result: T,
}

impl Link {
    /// A link, and the end from which a transport takes its lines.
    pub fn new(closed: CancellationToken) -> (Self, mpsc::Receiver<Frame>) {
        let (frames, receiver) = mpsc::channel(BACKLOG);
        (Self { frames, closed }, receiver)
    }

    /// The same link for one request, which can be closed by itself.
    pub fn child(&self) -> Self {
        Self { frames: self.frames.clone(), closed: self.closed.child_token() }
    }

    /// Sends what the permit holds.
    pub async fn deliver(&self, permit: Permit, wrapping: Wrapping) {
        let content = permit.into_request().body;
        self.send(aside(is_large(&content), move || wrap(content, wrapping)).await).await;
    }

    /// Answers with a result of Assent's own: the handshake, approved definitions or a refusal.
    pub async fn answer(&self, id: &RequestId, result: impl Serialize) {
        self.send(success(id, result)).await;
    }

    /// Answers a well-formed request with an error of Assent's own.
    pub async fn fail(&self, id: &RequestId, fault: &Fault) {
        self.send(Frame { bytes: fault.response(Some(id)), kind: Kind::Answer }).await;
    }

    /// Rejects a message that cannot be served.
    pub async fn reject(&self, id: Option<&RequestId>, fault: &Fault) {
        self.send(Frame { bytes: fault.response(id), kind: Kind::Rejection(fault.code) }).await;
    }

    /// Sends a notification of Assent's own.
    pub async fn notify(&self, method: &str, params: Value) {
        self.send(interim(None, method, params)).await;
    }

    /// Sends the lines of a batch's requests, with their responses gathered into one.
    pub async fn gather(&self, mut frames: mpsc::Receiver<Frame>) {
        let mut bytes = Vec::new();
        while let Some(frame) = frames.recv().await {
            if frame.kind == Kind::Interim {
                self.send(frame).await;
            } else {
                bytes.push(if bytes.is_empty() { b'[' } else { b',' });
                bytes.extend_from_slice(frame.bytes.trim_ascii_end());
            }
        }
        if !bytes.is_empty() {
            bytes.extend_from_slice(b"]\n");
            self.send(Frame { bytes, kind: Kind::Answer }).await;
        }
    }

    async fn send(&self, frame: Frame) {
        if let Ok(room) = self.frames.reserve().await
            && !self.closed.is_cancelled()
        {
            room.send(frame);
        }
    }
}

fn wrap(mut content: Value, wrapping: Wrapping) -> Frame {
    match wrapping {
        Wrapping::Result(id, era, shape, notes) => {
            era.fit_result(&mut content, shape);
            if let Some(blocks) = content.get_mut("content").and_then(Value::as_array_mut) {
                blocks.extend(notes.into_iter().map(|note| json!({ "type": "text", "text": note })));
            }
            success(&id, content)
        }
        Wrapping::List(id, era, key) => {
            let list = content.get_mut(key).map_or_else(|| json!([]), Value::take);
            wrap(Value::from_iter([(key, list)]), Wrapping::Result(id, era, Shape::Cacheable, Vec::new()))
        }
        Wrapping::Error(id, era) => {
            era.fit_error(&mut content);
            let lacking = content["code"] == code::MISSING_CAPABILITY;
            let kind = if lacking { Kind::Rejection(code::MISSING_CAPABILITY) } else { Kind::Answer };
            Frame { bytes: wire::line(&json!({ "jsonrpc": "2.0", "id": id, "error": content })), kind }
        }
        Wrapping::Progress(token) => {
            let mut params = json!({ "progressToken": token });
            for key in ["progress", "total", "message"] {
                if let Some(value) = content.get_mut(key).filter(|value| !value.is_null()) {
                    params[key] = value.take();
                }
            }
            interim(None, "notifications/progress", params)
        }
        Wrapping::Question(id) => {
            // The older revision requires an id of a URL question, which the newer one dropped.
            if content["mode"] == "url" && content["elicitationId"].is_null() {
                content["elicitationId"] = json!(id);
            }
            interim(Some(&id), "elicitation/create", content)
        }
    }
}

fn success(id: &RequestId, result: impl Serialize) -> Frame {
    Frame { bytes: wire::line(&Success { jsonrpc: "2.0", id, result }), kind: Kind::Answer }
}

fn interim(id: Option<&RequestId>, method: &str, params: Value) -> Frame {
    let mut message = json!({ "jsonrpc": "2.0", "method": method });
    if let Some(id) = id {
        message["id"] = json!(id);
    }
    message["params"] = params;
    Frame { bytes: wire::line(&message), kind: Kind::Interim }
}
