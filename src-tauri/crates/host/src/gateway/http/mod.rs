//! The opt-in Streamable HTTP endpoint: loopback only, with the app's token on every request.

mod headers;
mod response;
mod sessions;

use std::net::Ipv4Addr;
use std::sync::Arc;

use axum::Router;
use axum::body::Body;
use axum::extract::State;
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode};
use axum::response::{IntoResponse as _, Response};
use axum::routing::any;
use axum::serve::ListenerExt as _;
use futures::StreamExt as _;
use tokio::net::TcpListener;
use tokio::sync::broadcast::error::RecvError;
use tokio_util::sync::{CancellationToken, DropGuard};

use self::response::{Refusal, Responder};
use self::sessions::Sessions;
use super::app::{App, Apps};
use super::era::{Era, VERSION_KEY};
use super::message::{self, Incoming, Message};
use super::session::Session;
use super::wire::{self, Fault, LONGEST_MESSAGE, code};
use super::{LARGE, aside};
use crate::{Event, Topic};

struct Endpoint {
    apps: Apps,
    sessions: Sessions,
    stop: CancellationToken,
}

/// The endpoint at `/mcp`. Cancelling `stop` withdraws its requests and ends its streams.
pub fn router(apps: Apps, stop: CancellationToken) -> Router {
    let endpoint = Arc::new(Endpoint { apps, sessions: Sessions::default(), stop });
    Router::new().route("/mcp", any(handle)).with_state(endpoint)
}

/// Keeps the endpoint on the port that the settings name, or off.
pub(super) async fn follow_settings(apps: Apps) {
    let mut events = apps.host.events();
    let mut serving: Option<(u16, DropGuard)> = None;
    loop {
        // Asking for the settings any earlier would ask to unlock the keychain.
        if let Some(core) = apps.host.0.core.get() {
            let port = apps.host.settings().await.ok().and_then(|settings| settings.http_port);
            serving.take_if(|(current, _)| Some(*current) != port);
            let mut problem = None;
            if let Some(port) = port.filter(|_| serving.is_none()) {
                match listen(apps.clone(), port).await {
                    Ok(stop) => serving = Some((port, stop)),
                    Err(error) => {
                        problem = Some(format!(
                            "Port {port} cannot be opened: {error}. Choose another in Settings."
                        ))
                    }
                }
            }
            core.report("http", problem);
        }
        loop {
            match events.recv().await {
                Ok(Event::Changed(Topic::Overview)) | Err(RecvError::Lagged(_)) => break,
                Ok(_) => {}
                Err(RecvError::Closed) => return,
            }
        }
    }
}

async fn listen(apps: Apps, port: u16) -> std::io::Result<DropGuard> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await?.tap_io(|stream| {
        let _ = stream.set_nodelay(true);
    });
    let stop = CancellationToken::new();
    let server = axum::serve(listener, router(apps, stop.clone()));
    tokio::spawn(server.with_graceful_shutdown(stop.clone().cancelled_owned()).into_future());
    Ok(stop.drop_guard())
}

async fn handle(
    State(endpoint): State<Arc<Endpoint>>,
    method: Method,
    headers: HeaderMap,
    body: Body,
) -> Result<Response, Refusal> {
    headers::check_origin(&headers)?;
    let app = endpoint.apps.get(headers::token(&headers)?);
    app.caller().await?;
    let in_session = headers.contains_key(sessions::HEADER);
    match method {
        Method::POST => endpoint.post(app, &headers, body).await,
        Method::GET if in_session => {
            let (link, responder) = Responder::new(&endpoint.stop);
            let session = endpoint.sessions.find(&app, &headers, Some(link.closed.clone()))?;
            tokio::spawn(session.follow(link));
            Ok(responder.stream(None))
        }
        Method::DELETE if in_session => {
            endpoint.sessions.end(&app, &headers)?;
            Ok(StatusCode::NO_CONTENT.into_response())
        }
        _ => Ok((StatusCode::METHOD_NOT_ALLOWED, [("allow", "POST")]).into_response()),
    }
}

impl Endpoint {
    async fn post(&self, app: Arc<App>, headers: &HeaderMap, body: Body) -> Result<Response, Refusal> {
        let bytes = read(body).await?;
        let incoming = aside(bytes.len() > LARGE, move || message::parse(wire::trim(&bytes))).await;
        let request = match &incoming {
            Incoming::One(Message::Request(request)) => Some(request),
            _ => None,
        };
        let addressed = |fault: Fault| Refusal::from(fault).to(request.map(|request| request.id.clone()));
        let stated = request.and_then(|request| request.params.get("_meta")?.get(VERSION_KEY)?.as_str());
        let era = headers::era(headers, stated).map_err(addressed)?;

        let greeting = era == Era::Legacy && request.is_some_and(|request| request.method == "initialize");
        let malformed = matches!(incoming, Incoming::Broken(..) | Incoming::One(Message::Invalid(..)));
        let stateless = era == Era::Modern
            || ((stated.is_some() || malformed) && !headers.contains_key(sessions::HEADER));
        if let Some(request) = request.filter(|_| era == Era::Modern && stated.is_some()) {
            headers::check_mirrors(headers, request, &app).await.map_err(addressed)?;
        }
        let session = if greeting || stateless {
            Session::new(app, false)
        } else {
            self.sessions.find(&app, headers, None)?
        };

        let (link, responder) = Responder::new(&self.stop);
        // An older app takes any status but 200 for a broken transport, and 404 for a lost session.
        let statuses = era == Era::Modern || request.is_none();
        let accepting = session.clone();
        // Its own task, since the rejections of a long batch would fill the link before any is read.
        tokio::spawn(async move { accepting.accept(incoming, &link).await });
        if !greeting {
            return Ok(responder.respond(statuses).await);
        }
        let mut response = responder.respond_whole(statuses).await;
        if session.greeted.is_cancelled()
            && let Ok(id) = HeaderValue::try_from(self.sessions.add(session))
        {
            response.headers_mut().insert(sessions::HEADER, id);
        }
        Ok(response)
    }
}

/// The whole body. One past the limit is read to its end, or the app might never see the refusal.
async fn read(body: Body) -> Result<Vec<u8>, Refusal> {
    let (mut pieces, mut bytes, mut length) = (body.into_data_stream(), Vec::new(), 0);
    while let Some(piece) = pieces.next().await {
        let piece = piece.map_err(|_| Fault::new(code::PARSE, "The request's body broke off."))?;
        length += piece.len();
        if length <= LONGEST_MESSAGE {
            bytes.extend_from_slice(&piece);
        }
    }
    if length > LONGEST_MESSAGE {
        return Err(Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, Fault::too_long()));
    }
    Ok(bytes)
}
