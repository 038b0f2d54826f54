//! JSON-RPC with one server, over either transport.
//!
//! rmcp numbers the requests, pairs them with their responses and runs the server's own requests.
//! It gets no chance to alter, cache or repeat anything: a request reaches the transport as bytes,
//! and a result comes back as the `Value` it was parsed into. It does print results and OAuth codes
//! at the debug and trace levels, so no subscriber may enable those for the `rmcp` target.

mod decode;
mod encode;
mod flight;
mod lines;
mod link;
mod questions;

use std::io;
use std::sync::Arc;

use assent_store::servers::Transport;
use futures::FutureExt;
use futures::future::{BoxFuture, ready};
use rmcp::model::{
    ClientJsonRpcMessage, CustomNotification, CustomRequest, GetExtensions, JsonRpcMessage, RequestId,
    ServerJsonRpcMessage, ServerResult,
};
use rmcp::service::{PeerRequestOptions, RoleClient, RunningService, serve_directly};
use serde_json::{Value, json};
use tokio::sync::mpsc;
use tokio_util::task::TaskTracker;

pub use self::decode::{TOO_LARGE, decode};
pub use self::encode::{Draft, MODERN_VERSION, capabilities, client_info, is_large, weighs_more};
pub use self::flight::{Flight, LONGEST_WORK, Outgoing, Purpose};
pub use self::lines::{Line, Lines};
pub use self::link::Link;
use self::questions::Questions;
pub use self::questions::{ask, deprecated_feature};
use super::Era;
use super::error::Fault;
use super::http::Http;
use super::server::Server;
use super::stdio::Stdio;

/// The most that one message may weigh, in either direction.
pub const MAX_MESSAGE: usize = 64 << 20;
/// From this size on, parsing or serialising would noticeably delay other calls.
pub const LARGE: usize = 128 << 10;

pub const STOPPED: &str = "The server was stopped.";

/// Runs `work` away from the runtime's thread.
pub async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    match tokio::task::spawn_blocking(work).await {
        Ok(value) => value,
        Err(error) if error.is_panic() => std::panic::resume_unwind(error.into_panic()),
        // The runtime is shutting down, and is about to drop this task.
        Err(_) => std::future::pending().await,
    }
}

/// The sending half of one connection.
#[derive(Clone)]
pub enum Wire {
    Stdio(Stdio),
    Http(Arc<Http>),
}

impl Wire {
    fn request(&self, id: i64, flight: Arc<Flight>) {
        match self {
            Self::Stdio(stdio) => stdio.request(id, flight),
            Self::Http(http) => http.request(id, flight),
        }
    }

    /// Sends a notification or a response, whether or not the future is awaited.
    fn tell(&self, message: Vec<u8>) -> BoxFuture<'static, ()> {
        match self {
            Self::Stdio(stdio) => {
                stdio.tell(message);
                ready(()).boxed()
            }
            Self::Http(http) => http.tell(message).map(drop).boxed(),
        }
    }

    fn cancel(&self, id: i64, flight: &Flight) {
        // A modern remote server learns it from the closed stream, and no handshake can be cancelled.
        let closing_tells = matches!(self, Self::Http(_)) && flight.era == Era::Modern;
        if !closing_tells && !matches!(flight.method, "initialize" | "server/discover") {
            let notice = json!({ "jsonrpc": "2.0", "method": "notifications/cancelled", "params": { "requestId": id } });
            drop(self.tell(notice.to_string().into_bytes()));
        }
    }
}

/// The transport that rmcp drives.
struct Adapter {
    link: Arc<Link>,
    wire: Wire,
    incoming: mpsc::UnboundedReceiver<ServerJsonRpcMessage>,
}

impl Adapter {
    fn start(&self, message: ClientJsonRpcMessage) -> io::Result<Option<BoxFuture<'static, ()>>> {
        let JsonRpcMessage::Request(mut request) = message else {
            return Ok(Some(self.wire.tell(serde_json::to_vec(&message)?)));
        };
        match (request.id, request.request.extensions_mut().remove::<Arc<Flight>>()) {
            (RequestId::Number(id), Some(flight)) if self.link.register(id, &flight) => {
                self.wire.request(id, flight);
                Ok(None)
            }
            _ => Err(io::ErrorKind::NotConnected.into()),
        }
    }
}

impl rmcp::transport::Transport<RoleClient> for Adapter {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ClientJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let started = self.start(message);
        async move {
            if let Some(delivery) = started? {
                delivery.await;
            }
            Ok(())
        }
    }

    fn receive(&mut self) -> impl Future<Output = Option<ServerJsonRpcMessage>> + Send {
        self.incoming.recv()
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A running process or an HTTP endpoint. Dropping it ends the process or the session.
pub struct Channel {
    pub link: Arc<Link>,
    pub wire: Wire,
    service: RunningService<RoleClient, Questions>,
}

impl Channel {
    /// Starts the server's process, or prepares to reach it. `cleanup` tracks its shutdown.
    pub async fn open(server: &Arc<Server>, cleanup: &TaskTracker) -> Result<Self, Fault> {
        let (to_rmcp, incoming) = mpsc::unbounded_channel();
        let link = Arc::new(Link::new(server.clone(), to_rmcp));
        let wire = match &server.target.transport {
            Transport::Local(local) => Wire::Stdio(Stdio::open(local, link.clone(), cleanup).await?),
            Transport::Remote(remote) => Wire::Http(Http::open(remote, link.clone(), cleanup).await?),
        };
        let timed = link.clone();
        tokio::spawn(async move { timed.closed.run_until_cancelled(timed.keep_time()).await });
        let adapter = Adapter { link: link.clone(), wire: wire.clone(), incoming };
        Ok(Self { link, wire, service: serve_directly(Questions(server.clone()), adapter, None) })
    }

    /// A request with the server's own time-out and no headers of its own.
    pub fn outgoing(&self, draft: Draft, era: Era, purpose: Purpose) -> Outgoing {
        Outgoing { draft, era, purpose, headers: None, timeout: self.link.server.target.timeout }
    }

    /// Makes one request, once. Dropping the future cancels it.
    pub async fn request(&self, outgoing: Outgoing) -> Result<Value, Fault> {
        if outgoing.draft.size() > MAX_MESSAGE {
            return Err(Fault::Refused(
                "The request is larger than 64 MB, the most that Assent sends.".into(),
            ));
        }
        let mut pending = Pending { channel: self, flight: Arc::new(Flight::new(outgoing)), id: None };
        let mut request = CustomRequest::new(String::new(), None);
        request.extensions.insert(pending.flight.clone());
        let sent =
            self.service.send_request_with_option(request.into(), PeerRequestOptions::no_options()).await;
        let mut response = None;
        if let Ok(handle) = sent {
            if let RequestId::Number(id) = handle.id {
                pending.id = Some(id);
            }
            response = handle.rx.await.ok().and_then(Result::ok);
        }
        match (pending.flight.take_fault(), response) {
            (Some(fault), _) => Err(fault),
            (None, Some(ServerResult::CustomResult(result))) if result.0.is_object() => Ok(result.0),
            (None, Some(_)) => Err(Fault::Broken("The server's result is not a JSON object.".into())),
            (None, None) => {
                Err(Fault::Refused(self.link.ending().map_or(STOPPED, String::as_str).to_owned()))
            }
        }
    }

    /// Sends a notification without parameters, and waits until it is on its way.
    pub async fn notify(&self, method: &str) {
        // If the server has gone, the next request says why.
        let _ = self.service.send_notification(CustomNotification::new(method, None).into()).await;
    }
}

impl Drop for Channel {
    fn drop(&mut self) {
        self.link.close(STOPPED.into());
    }
}

/// Cancels a request that ends in any way but with the server's answer.
struct Pending<'a> {
    channel: &'a Channel,
    flight: Arc<Flight>,
    id: Option<i64>,
}

impl Drop for Pending<'_> {
    fn drop(&mut self) {
        let running = self.flight.end();
        let Some(id) = self.id else { return };
        self.channel.link.fail(id, Fault::Cancelled);
        if running && self.channel.link.ending().is_none() {
            self.channel.wire.cancel(id, &self.flight);
        }
    }
}
