//! Turns a request's lines into an HTTP response: plain JSON where it can, or else an event stream.

use std::convert::Infallible;
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use futures::{StreamExt as _, stream};
use tokio::sync::mpsc;
use tokio::time::timeout;
use tokio_util::sync::{CancellationToken, DropGuard};

use crate::gateway::link::{Frame, Kind, Link};
use crate::gateway::wire::{Fault, RequestId, code};

/// After this long without a line, a comment keeps the connection from timing out.
const KEEP_ALIVE: Duration = Duration::from_secs(15);

/// A request that goes no further than HTTP.
pub struct Refusal {
    status: StatusCode,
    id: Option<RequestId>,
    fault: Fault,
}

impl Refusal {
    pub fn new(status: StatusCode, fault: Fault) -> Self {
        Self { status, id: None, fault }
    }

    /// The same refusal, addressed to a request.
    pub fn to(self, id: Option<RequestId>) -> Self {
        Self { id, ..self }
    }
}

impl From<Fault> for Refusal {
    fn from(fault: Fault) -> Self {
        Self::new(status(fault.code), fault)
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let mut response = json(self.status, self.fault.response(self.id.as_ref()));
        if self.status == StatusCode::UNAUTHORIZED {
            response.headers_mut().insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        response
    }
}

/// The HTTP end of a link. Dropping it, as a disconnect does, withdraws the request.
pub struct Responder {
    frames: mpsc::Receiver<Frame>,
    _withdraw: DropGuard,
}

impl Responder {
    pub fn new(stop: &CancellationToken) -> (Link, Self) {
        let (link, frames) = Link::new(stop.child_token());
        let responder = Self { frames, _withdraw: link.closed.clone().drop_guard() };
        (link, responder)
    }

    /// Responds as soon as it is known in which form. With `statuses`, a rejection sets the status.
    pub async fn respond(mut self, statuses: bool) -> Response {
        match timeout(KEEP_ALIVE, self.frames.recv()).await {
            Ok(Some(frame)) if frame.kind == Kind::Interim => self.stream(Some(frame)),
            Ok(frame) => whole(frame, statuses),
            Err(_) => self.stream(None),
        }
    }

    /// Responds once the request has been served to its end.
    pub async fn respond_whole(mut self, statuses: bool) -> Response {
        let frame = self.frames.recv().await;
        while self.frames.recv().await.is_some() {}
        whole(frame, statuses)
    }

    /// Responds with an event stream that begins with `first`.
    pub fn stream(self, first: Option<Frame>) -> Response {
        let rest = stream::unfold(self, |mut responder| async move {
            match timeout(KEEP_ALIVE, responder.frames.recv()).await {
                Ok(frame) => Some((Some(frame?), responder)),
                Err(_) => Some((None, responder)),
            }
        });
        let events = stream::iter([first]).chain(rest).flat_map(|frame| {
            let pieces: [Bytes; 3] = match frame {
                Some(frame) => ["event: message\ndata: ".into(), frame.bytes.into(), "\n".into()],
                None => [":".into(), "\n".into(), "\n".into()],
            };
            stream::iter(pieces.map(Ok::<_, Infallible>))
        });
        let headers = [
            ("content-type", "text/event-stream"),
            ("cache-control", "no-store"),
            ("x-accel-buffering", "no"),
        ];
        (headers, Body::from_stream(events)).into_response()
    }
}

fn whole(frame: Option<Frame>, statuses: bool) -> Response {
    match frame {
        Some(Frame { bytes, kind: Kind::Rejection(code) }) if statuses => json(status(code), bytes),
        Some(Frame { bytes, .. }) => json(StatusCode::OK, bytes),
        None => StatusCode::ACCEPTED.into_response(),
    }
}

fn json(status: StatusCode, bytes: Vec<u8>) -> Response {
    (status, [("content-type", "application/json"), ("cache-control", "no-store")], bytes).into_response()
}

fn status(code: i64) -> StatusCode {
    match code {
        code::NO_METHOD => StatusCode::NOT_FOUND,
        code::NOT_CONNECTED => StatusCode::UNAUTHORIZED,
        code::FAILED => StatusCode::SERVICE_UNAVAILABLE,
        _ => StatusCode::BAD_REQUEST,
    }
}
