//! Where a server's messages arrive: matched with the requests in flight, and handed to rmcp.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use parking_lot::Mutex;
use rmcp::model::{
    CancelledNotification, CustomRequest, CustomResult, JsonRpcMessage, RequestId, ServerJsonRpcMessage,
    ServerResult,
};
use serde_json::Value;
use tokio::sync::{Notify, Semaphore, mpsc};
use tokio_util::sync::CancellationToken;

use super::decode::{answered_id, decode};
use super::questions::Occasion;
use super::{Flight, Purpose};
use crate::client::error::Fault;
use crate::client::server::Server;

/// The precision of time-outs.
const TICK: Duration = Duration::from_millis(100);
/// A server's own requests beyond this many at once go unanswered.
const MAX_OPEN_QUESTIONS: usize = 64;

/// The receiving half of one connection.
pub struct Link {
    pub server: Arc<Server>,
    /// Set when the connection has ended.
    pub closed: CancellationToken,
    /// The first line that was not MCP.
    pub junk: OnceLock<String>,
    ending: OnceLock<String>,
    heard: AtomicBool,
    flights: Mutex<BTreeMap<i64, Arc<Flight>>>,
    busy: Notify,
    questions: Arc<Semaphore>,
    to_rmcp: mpsc::UnboundedSender<ServerJsonRpcMessage>,
}

impl Link {
    pub fn new(server: Arc<Server>, to_rmcp: mpsc::UnboundedSender<ServerJsonRpcMessage>) -> Self {
        Self {
            server,
            closed: CancellationToken::new(),
            junk: OnceLock::new(),
            ending: OnceLock::new(),
            heard: AtomicBool::new(false),
            flights: Mutex::default(),
            busy: Notify::new(),
            questions: Arc::new(Semaphore::new(MAX_OPEN_QUESTIONS)),
            to_rmcp,
        }
    }

    /// Starts to wait for the answer to `flight`, and says whether it should be sent.
    pub fn register(&self, id: i64, flight: &Arc<Flight>) -> bool {
        let mut flights = self.flights.lock();
        let wanted = !flight.done.is_cancelled() && self.ending.get().is_none();
        if wanted {
            flights.insert(id, flight.clone());
            self.busy.notify_one();
        }
        wanted
    }

    /// Ends request `id` without a result.
    pub fn fail(&self, id: i64, fault: Fault) {
        let flight = self.flights.lock().remove(&id);
        if let Some(flight) = flight {
            flight.set_fault(fault);
            self.resolve(id, Value::Null);
        }
    }

    /// A custom result is the one form that rmcp passes on without decoding or copying it.
    fn resolve(&self, id: i64, result: Value) {
        let result = ServerResult::CustomResult(CustomResult(result));
        let _ = self.to_rmcp.send(JsonRpcMessage::response(result, RequestId::Number(id)));
    }

    /// Ends the connection and every request on it.
    pub fn close(&self, reason: String) {
        let reason = self.ending.get_or_init(|| reason);
        let ids: Vec<i64> = self.flights.lock().keys().copied().collect();
        ids.into_iter().for_each(|id| self.fail(id, Fault::Broken(reason.clone())));
        self.closed.cancel();
    }

    /// Why the connection ended, if it has.
    pub fn ending(&self) -> Option<&String> {
        self.ending.get()
    }

    /// Whether the server has sent any MCP message.
    pub fn has_heard(&self) -> bool {
        self.heard.load(Ordering::Relaxed)
    }

    pub fn awaits(&self, id: i64) -> bool {
        self.flights.lock().contains_key(&id)
    }

    /// Times out the requests on this link. One slow clock for all of them costs a call nothing,
    /// where a timer of its own would cost a system call; and a computer that slept loses no time.
    pub async fn keep_time(&self) {
        loop {
            self.busy.notified().await;
            loop {
                tokio::time::sleep(TICK).await;
                let timed = self.select(|flight| !flight.is_listening());
                if timed.is_empty() {
                    break;
                }
                for (id, _) in timed.iter().filter(|(_, flight)| flight.tick(TICK)) {
                    self.fail(*id, Fault::TimedOut);
                }
            }
        }
    }

    fn select(&self, wanted: impl Fn(&Flight) -> bool) -> Vec<(i64, Arc<Flight>)> {
        let flights = self.flights.lock();
        flights
            .iter()
            .filter(|(_, flight)| wanted(flight))
            .map(|(id, flight)| (*id, flight.clone()))
            .collect()
    }

    fn flight(&self, id: &Value) -> Option<(i64, Arc<Flight>)> {
        let id = number(id)?;
        Some((id, self.flights.lock().get(&id)?.clone()))
    }

    /// Notes a line that is not MCP. Many servers print a banner, so it is tolerated.
    fn note_junk(&self, line: &str) {
        let line = self.server.log.clean(line);
        self.server.log.note(&format!("Ignored output that is not MCP: {line}"));
        let _ = self.junk.set(line.chars().take(200).collect());
    }

    /// Takes in one line or event. If it cannot be read, the request that it answers fails at once.
    pub async fn accept_bytes(&self, bytes: Vec<u8>, stream: Option<i64>) {
        match decode(bytes).await {
            Ok(message) => self.accept(message, stream),
            Err(unreadable) => self.reject(&unreadable.bytes, unreadable.reason),
        }
    }

    /// Fails the request that `bytes` answer, or else notes them as junk.
    pub fn reject(&self, bytes: &[u8], reason: String) {
        match answered_id(bytes) {
            Some(id) => self.fail(id, Fault::Broken(reason)),
            None => self.note_junk(&String::from_utf8_lossy(&bytes[..bytes.len().min(4096)])),
        }
    }

    /// Takes in one message or a batch. `stream` is the request whose HTTP response carried it.
    pub fn accept(&self, mut message: Value, stream: Option<i64>) {
        if let Some(batch) =
            message.as_array_mut().filter(|batch| batch.first().is_some_and(Value::is_object))
        {
            return batch.drain(..).for_each(|message| self.accept(message, stream));
        }
        let has = |key: &str| message.get(key).is_some();
        if (has("result") || has("error")) && (has("id") || has("jsonrpc")) {
            self.accept_response(message, stream);
        } else if has("jsonrpc")
            && let Some(method) = message["method"].as_str().map(str::to_owned)
        {
            let params = message["params"].take();
            match serde_json::from_value(message["id"].take()) {
                Ok(id) => self.accept_request(id, method, params, stream),
                Err(_) => self.accept_notification(&method, params),
            }
        } else {
            return self.note_junk(&message.to_string());
        }
        self.heard.store(true, Ordering::Relaxed);
    }

    fn accept_response(&self, mut message: Value, stream: Option<i64>) {
        let error = message.get_mut("error").map(Value::take).filter(|error| !error.is_null());
        let id = match number(&message["id"]) {
            // A server that could not read a request cannot name it.
            None if error.is_some() => stream.or_else(|| self.only_request()),
            id => id,
        };
        let found = id.and_then(|id| Some((id, self.flights.lock().remove(&id)?)));
        let Some((id, flight)) = found else {
            for (probe, _) in self.select(|flight| matches!(flight.purpose, Purpose::Probe)) {
                self.fail(probe, Fault::Broken("The server answered with the wrong id.".into()));
            }
            return;
        };
        flight.mark_answered();
        if let Some(error) = error {
            flight.set_fault(Fault::from_rpc(error));
        }
        self.resolve(id, message.get_mut("result").map(Value::take).unwrap_or_default());
    }

    fn only_request(&self) -> Option<i64> {
        match self.select(|flight| !flight.is_listening())[..] {
            [(id, _)] => Some(id),
            _ => None,
        }
    }

    fn accept_request(&self, id: RequestId, method: String, params: Value, stream: Option<i64>) {
        let Ok(slot) = self.questions.clone().try_acquire_owned() else { return };
        let mut calls = self.select(|flight| matches!(flight.purpose, Purpose::Call { .. }));
        calls.retain(|(id, _)| stream.is_none_or(|stream| stream == *id));
        let mut request = CustomRequest::new(method, Some(params));
        request.extensions.insert(Occasion::new(calls.into_iter().map(|(_, flight)| flight).collect(), slot));
        let _ = self.to_rmcp.send(JsonRpcMessage::request(request.into(), id));
    }

    /// Runs before the next message is read, so a change notice always precedes the result after it.
    fn accept_notification(&self, method: &str, mut params: Value) {
        match method {
            "notifications/progress" => {
                if let Some((_, flight)) = self.flight(&params["progressToken"])
                    && let Some(report) = params.as_object_mut()
                {
                    report.retain(|key, _| matches!(key.as_str(), "progress" | "total" | "message"));
                    flight.report(params);
                }
            }
            "notifications/tools/list_changed" | "notifications/prompts/list_changed" => {
                self.server.new_epoch();
                self.server.hooks.lists_changed();
            }
            "notifications/resources/list_changed" => self.server.hooks.lists_changed(),
            "notifications/resources/updated" => {
                if let Some(uri) = params["uri"].as_str() {
                    self.server.hooks.resource_updated(uri);
                }
            }
            "notifications/subscriptions/acknowledged" => {
                if let Some((_, flight)) =
                    self.flight(&params["_meta"]["io.modelcontextprotocol/subscriptionId"])
                    && let Purpose::Listen { acknowledged } = &flight.purpose
                {
                    acknowledged.notify_one();
                }
            }
            "notifications/cancelled" => match self.flight(&params["requestId"]) {
                Some((id, flight)) if flight.is_listening() => self.fail(id, Fault::Cancelled),
                _ if self.questions.available_permits() == MAX_OPEN_QUESTIONS => {}
                _ => {
                    if let Ok(params) = serde_json::from_value(params) {
                        let withdrawal = CancelledNotification::new(params);
                        let _ = self.to_rmcp.send(JsonRpcMessage::notification(withdrawal.into()));
                    }
                }
            },
            _ => {}
        }
    }
}

/// One of Assent's ids. Some servers echo a number as a string.
fn number(id: &Value) -> Option<i64> {
    id.as_i64().or_else(|| id.as_str()?.parse().ok())
}
