//! Reading what a remote server sends back: one JSON body, or a stream of events.

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use reqwest::header::{CONTENT_TYPE, HeaderValue};
use reqwest::{Method, Response, StatusCode};
use serde_json::Value;

use super::Http;
use super::events::{Events, Position};
use crate::client::Era;
use crate::client::error::{Fault, root_cause};
use crate::client::subscriptions::Reopening;
use crate::client::wire::{Flight, MAX_MESSAGE, TOO_LARGE, decode};

/// The pause before a stream is resumed, if the server names none.
const DEFAULT_RETRY: Duration = Duration::from_millis(500);
/// How often in a row a stream is resumed without getting any further.
const MAX_IDLE_RESUMPTIONS: u32 = 5;

fn has_type(response: &Response, wanted: &str) -> bool {
    let declared = response.headers().get(CONTENT_TYPE).and_then(|value| value.to_str().ok());
    declared.is_some_and(|declared| declared.to_ascii_lowercase().starts_with(wanted))
}

fn is_event_stream(response: &Response) -> bool {
    response.status().is_success() && has_type(response, "text/event-stream")
}

async fn read_json(mut response: Response) -> Result<Value, Fault> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(super::lost)? {
        if body.len() + chunk.len() > MAX_MESSAGE {
            return Err(Fault::Broken(TOO_LARGE.into()));
        }
        body.extend_from_slice(&chunk);
    }
    decode(body).await.map_err(|unreadable| Fault::Broken(unreadable.reason))
}

impl Http {
    /// Reads the response to request `id`, and says why if the answer was not in it.
    pub(super) async fn read_answer(
        &self,
        id: i64,
        flight: &Arc<Flight>,
        response: Response,
    ) -> Result<(), Fault> {
        let status = response.status();
        if is_event_stream(&response) {
            return self.read_resuming(id, flight, response).await;
        }
        // Whatever this body says, the server is no longer working on the request.
        flight.mark_answered();
        if status.is_redirection() {
            return Err(Fault::Broken(format!(
                "The server redirects elsewhere (HTTP {status}). Assent follows only a 307 or 308 within the same \
                 origin: if the server has moved, change its address."
            )));
        }
        if !status.is_success() {
            let mut body = read_json(response).await.unwrap_or_default();
            let error = body.get_mut("error").map(Value::take).filter(|error| error["code"].is_i64());
            let error = error.filter(|_| body.get("jsonrpc").is_some());
            // A server built on the TypeScript SDK's examples says 400 for a session that it forgot.
            let names_session =
                |error: &Value| error["message"].as_str().is_some_and(|text| text.contains("session ID"));
            let forgotten = status == StatusCode::NOT_FOUND
                || (status == StatusCode::BAD_REQUEST
                    && body["id"].is_null()
                    && error.as_ref().is_some_and(names_session));
            if forgotten && self.session.get().is_some() {
                return Err(Fault::SessionExpired);
            }
            return Err(error.map_or(Fault::Http(status), Fault::from_rpc));
        }
        if has_type(&response, "text/html") {
            return Err(Fault::Broken(
                "The address leads to a web page, not to an MCP server. Check it.".into(),
            ));
        }
        self.link.accept(read_json(response).await?, Some(id));
        self.answered(id)
    }

    fn answered(&self, id: i64) -> Result<(), Fault> {
        if self.link.awaits(id) {
            return Err(Fault::Broken("The server ended its response without answering the request.".into()));
        }
        Ok(())
    }

    /// Reads a request's stream. A legacy one is resumed with a GET; the request is never sent again.
    async fn read_resuming(&self, id: i64, flight: &Arc<Flight>, response: Response) -> Result<(), Fault> {
        let mut position = Position::default();
        let mut stream = Some(response);
        let mut idle = 0;
        loop {
            let before = position.last_id.clone();
            let mut interruption = None;
            if let Some(response) = stream {
                interruption = self.read_events(response, &mut position, Some(id)).await?;
            }
            let Err(unanswered) = self.answered(id) else { return Ok(()) };
            idle = if position.last_id == before { idle + 1 } else { 0 };
            if flight.era == Era::Modern || position.last_id.is_none() || idle > MAX_IDLE_RESUMPTIONS {
                return Err(interruption.map_or(unanswered, |error| super::broke(&root_cause(&error))));
            }
            tokio::time::sleep(position.retry.unwrap_or(DEFAULT_RETRY)).await;
            stream = self.open_stream(&position).await.ok().filter(is_event_stream);
        }
    }

    /// Hands a stream's messages to the link until it ends, and returns what interrupted it, if anything.
    async fn read_events(
        &self,
        response: Response,
        position: &mut Position,
        stream: Option<i64>,
    ) -> Result<Option<io::Error>, Fault> {
        let mut events = Events::new(response);
        while stream.is_none_or(|id| self.link.awaits(id)) {
            let event = match events.next(position).await {
                Ok(Some(event)) => event,
                Ok(None) => break,
                Err(error) if error.kind() == io::ErrorKind::FileTooLarge => {
                    return Err(Fault::Broken(TOO_LARGE.into()));
                }
                Err(error) => return Ok(Some(error)),
            };
            if matches!(&event.name[..], b"" | b"message") && !event.data.trim_ascii().is_empty() {
                self.link.accept_bytes(event.data, stream).await;
            }
        }
        // Reading a finished stream to its end lets the next request use the same connection.
        let rest = async move { while let Ok(Some(_)) = events.next(&mut Position::default()).await {} };
        tokio::spawn(tokio::time::timeout(Duration::from_secs(1), rest));
        Ok(None)
    }

    async fn open_stream(&self, position: &Position) -> Result<Response, Fault> {
        let mut request = self.builder(Method::GET, Era::Legacy);
        if let Some(id) = position.last_id.as_deref().and_then(|id| HeaderValue::from_bytes(id).ok()) {
            request = request.header("last-event-id", id);
        }
        self.execute(request, None).await
    }

    /// Keeps open the stream on which a legacy server speaks unasked, if it has one.
    pub async fn listen(self: Arc<Self>) {
        let mut position = Position::default();
        let mut reopening = Reopening::default();
        let mut worked = false;
        while self.link.ending().is_none() {
            let opened = Instant::now();
            match self.open_stream(&position).await {
                Ok(response) if is_event_stream(&response) => {
                    if self.read_events(response, &mut position, None).await.is_err() {
                        // Resuming would only fetch the same oversized event.
                        position = Position::default();
                    }
                    self.link.server.doubt_lists();
                    worked = true;
                }
                // Without subscribers, the next request finds out and opens a new session.
                Ok(response) if worked && response.status() == StatusCode::NOT_FOUND => {
                    if !self.link.server.subscriptions.lock().is_empty() {
                        self.link.close("The server ended Assent's session.".into());
                    }
                    return;
                }
                Ok(response) if !response.status().is_server_error() => return,
                _ => {}
            }
            tokio::time::sleep(position.retry.unwrap_or(DEFAULT_RETRY)).await;
            reopening.pause(opened).await;
        }
    }

    /// Whether the address belongs to the deprecated HTTP+SSE transport, whose first event names an endpoint.
    pub async fn speaks_only_sse(&self) -> bool {
        let first_is_endpoint = async {
            let mut position = Position::default();
            let mut events = Events::new(self.open_stream(&position).await.ok().filter(is_event_stream)?);
            loop {
                let event = events.next(&mut position).await.ok()??;
                if !event.data.is_empty() {
                    return Some(event.name == b"endpoint");
                }
            }
        };
        tokio::time::timeout(Duration::from_secs(5), first_is_endpoint).await == Ok(Some(true))
    }
}
