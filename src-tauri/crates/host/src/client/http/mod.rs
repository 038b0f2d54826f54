//! The Streamable HTTP transport, in both eras.

mod events;
pub mod headers;
mod response;

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use assent_store::servers::Remote;
use reqwest::header::{ACCEPT, AUTHORIZATION, CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue};
use reqwest::redirect::Policy;
use reqwest::{Method, RequestBuilder, Response, StatusCode};
use tokio::task::JoinHandle;
use tokio_util::task::TaskTracker;
use url::{Host, Url};

use super::Era;
use super::error::{Fault, root_cause};
use super::oauth::{Challenge, Effort};
use super::wire::{Flight, Link, MODERN_VERSION, off_thread};

const SESSION: &str = "mcp-session-id";
const VERSION: &str = "mcp-protocol-version";
const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
/// Node and uvicorn close an idle connection after 5 s. A call that crossed that close could not be
/// sent again, so the connection is given up first.
const IDLE: Duration = Duration::from_secs(4);
/// How long the goodbye to a legacy session may delay a stop.
const FAREWELL: Duration = Duration::from_secs(2);

pub(super) fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

/// An HTTP client for the origin of `url`. No redirect takes a request or its headers elsewhere.
pub(super) async fn client_for(url: &Url) -> Result<reqwest::Client, Fault> {
    let origin = url.origin();
    let redirects = Policy::custom(move |attempt| {
        // Any other kind would turn a POST into a GET.
        let keeps_request = matches!(attempt.status().as_u16(), 307 | 308);
        if keeps_request && attempt.url().origin() == origin && attempt.previous().len() <= 5 {
            attempt.follow()
        } else {
            attempt.stop()
        }
    });
    let mut builder = reqwest::Client::builder()
        .user_agent(concat!("Assent/", env!("CARGO_PKG_VERSION")))
        .redirect(redirects)
        .referer(false)
        .pool_idle_timeout(IDLE)
        .connect_timeout(CONNECT_TIMEOUT);
    if is_loopback(url) {
        builder = builder.no_proxy();
    }
    // Building reads the system's certificates, which is slow.
    let built = off_thread(move || builder.build()).await;
    built.map_err(|error| Fault::Refused(format!("Assent cannot set up TLS: {}.", root_cause(&error))))
}

fn broke(cause: &str) -> Fault {
    Fault::Broken(format!("The connection to the server broke before it answered: {cause}."))
}

fn lost(error: reqwest::Error) -> Fault {
    let unsent = error.is_connect() || error.is_builder();
    let cause = root_cause(&error.without_url());
    if unsent {
        Fault::Refused(format!(
            "Assent cannot reach the server: {cause}. Check its address and your network."
        ))
    } else {
        broke(&cause)
    }
}

/// One remote server, and its session if it keeps one.
pub struct Http {
    client: reqwest::Client,
    url: Url,
    configured: HeaderMap,
    link: Arc<Link>,
    session: OnceLock<HeaderValue>,
    legacy_version: OnceLock<&'static str>,
}

impl Http {
    pub async fn open(remote: &Remote, link: Arc<Link>, cleanup: &TaskTracker) -> Result<Arc<Self>, Fault> {
        let url = Url::parse(&remote.url)
            .map_err(|error| Fault::Refused(format!("The server's address is not a URL: {error}.")))?;
        let mut configured = HeaderMap::new();
        for (name, value) in &remote.headers {
            let (Ok(header), Ok(mut value)) = (HeaderName::try_from(name), HeaderValue::try_from(value))
            else {
                return Err(Fault::Refused(format!(
                    "The header {name} holds a character that HTTP does not allow."
                )));
            };
            value.set_sensitive(true);
            configured.insert(header, value);
        }
        // Lists copied from other apps sometimes set what the protocol sets.
        for own in [ACCEPT.as_str(), CONTENT_TYPE.as_str(), SESSION, VERSION] {
            configured.remove(own);
        }
        let client = client_for(&url).await?;
        let http = Arc::new(Self {
            client,
            url,
            configured,
            link,
            session: OnceLock::new(),
            legacy_version: OnceLock::new(),
        });
        cleanup.spawn(http.clone().end_session());
        Ok(http)
    }

    /// Sets the revision that the handshake settled on.
    pub fn use_legacy_version(&self, version: &'static str) {
        let _ = self.legacy_version.set(version);
    }

    /// Sends a request in a task of its own, whose stream is closed if the caller gives up.
    pub fn request(self: &Arc<Self>, id: i64, flight: Arc<Flight>) {
        let http = self.clone();
        tokio::spawn(async move {
            if let Some(Err(fault)) = flight.done.run_until_cancelled(http.exchange(id, &flight)).await {
                if !matches!(fault, Fault::Broken(_)) {
                    flight.mark_answered();
                }
                http.link.fail(id, fault);
            }
        });
    }

    async fn exchange(&self, id: i64, flight: &Arc<Flight>) -> Result<(), Fault> {
        let Some(message) = flight.take_message(id) else { return Ok(()) };
        let mut request = self.builder(Method::POST, flight.era).body(message);
        if flight.era == Era::Modern {
            request = request
                .header("mcp-method", flight.method)
                .headers(flight.headers.clone().unwrap_or_default());
        }
        let response = self.execute(request, Some(flight).filter(|flight| !flight.is_listening())).await?;
        if flight.method == "initialize"
            && response.status().is_success()
            && let Some(session) = response.headers().get(SESSION)
        {
            let _ = self.session.set(session.clone());
        }
        self.read_answer(id, flight, response).await
    }

    /// Sends a notification or a response, which only a legacy server is ever sent.
    pub fn tell(self: &Arc<Self>, message: Vec<u8>) -> JoinHandle<()> {
        let http = self.clone();
        tokio::spawn(async move {
            let request = http.builder(Method::POST, Era::Legacy).timeout(CONNECT_TIMEOUT).body(message);
            if let Err(fault) = http.execute(request, None).await {
                http.link.server.log.note(&fault.reason());
            }
        })
    }

    async fn end_session(self: Arc<Self>) {
        self.link.closed.cancelled().await;
        if self.session.get().is_some() {
            // A server that does not hear of it lets the session expire.
            let _ =
                tokio::time::timeout(FAREWELL, self.execute(self.builder(Method::DELETE, Era::Legacy), None))
                    .await;
        }
    }

    fn builder(&self, method: Method, era: Era) -> RequestBuilder {
        let mut request =
            self.client.request(method.clone(), self.url.clone()).headers(self.configured.clone());
        request = match method {
            Method::POST => request
                .header(CONTENT_TYPE, "application/json")
                .header(ACCEPT, "application/json, text/event-stream"),
            _ => request.header(ACCEPT, "text/event-stream"),
        };
        if era == Era::Modern {
            return request.header(VERSION, MODERN_VERSION);
        }
        if let Some(version) = self.legacy_version.get() {
            request = request.header(VERSION, *version);
        }
        if let Some(session) = self.session.get() {
            request = request.header(SESSION, session);
        }
        request
    }

    /// Sends `request` with the server's token. It is sent again only after a 401 or a demand for
    /// more scope, which are refusals. Only a request that someone waits for may open a sign-in.
    async fn execute(
        &self,
        request: RequestBuilder,
        waiting: Option<&Arc<Flight>>,
    ) -> Result<Response, Fault> {
        let Some(oauth) = &self.link.server.oauth else {
            let response = request.send().await.map_err(lost)?;
            if response.status() == StatusCode::UNAUTHORIZED {
                return Err(Fault::Refused(
                    "The server rejected its configured credentials (HTTP 401). Check its Authorization header.".into(),
                ));
            }
            return Ok(response);
        };
        let mut effort = Effort::new(waiting.is_some());
        loop {
            let token = oauth.token().await;
            let mut attempt =
                request.try_clone().ok_or_else(|| Fault::Refused("The request is invalid.".into()))?;
            if let Some(token) = &token {
                attempt = attempt.header(AUTHORIZATION, token);
            }
            let response = attempt.send().await.map_err(lost)?;
            let Some(challenge) = Challenge::read(&response) else { return Ok(response) };
            let _pause = waiting.map(Flight::pause);
            effort = oauth.meet(challenge, token, effort).await?;
        }
    }
}
