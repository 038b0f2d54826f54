//! The HTTP endpoint: its guards, and what differs from a byte stream.

use assent_host::gateway::wire::code;
use reqwest::{Client, Method, RequestBuilder, Response};
use serde_json::{Value, json};
use tokio::net::{TcpListener, TcpStream};

use crate::app::{CAPABILITIES, VERSION, text, tool};
use crate::rig::{Era, Rig, card, until};

struct Endpoint {
    rig: Rig,
    port: u16,
    client: Client,
}

impl Endpoint {
    async fn new() -> Self {
        let port = TcpListener::bind("127.0.0.1:0").await.unwrap().local_addr().unwrap().port();
        let endpoint = Self {
            rig: Rig::new(Era::Modern).await,
            port,
            client: Client::builder().no_proxy().build().unwrap(),
        };
        endpoint.turn(true).await;
        endpoint
    }

    async fn turn(&self, on: bool) {
        let mut settings = self.rig.host.settings().await.unwrap();
        settings.http_port = on.then_some(self.port);
        self.rig.agreeing(self.rig.host.set_settings(settings)).await.unwrap();
        let address = ("127.0.0.1", self.port);
        until("the port", async || (TcpStream::connect(address).await.is_ok() == on).then_some(())).await;
    }

    fn anonymous(&self, method: Method) -> RequestBuilder {
        self.client.request(method, format!("http://127.0.0.1:{}/mcp", self.port))
    }

    fn request(&self, method: Method) -> RequestBuilder {
        self.anonymous(method).bearer_auth(&self.rig.token)
    }

    fn post(&self, method: &str, params: Value) -> RequestBuilder {
        self.request(Method::POST)
            .json(&json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }))
    }

    /// A stateless request that lacks only the headers for its name and arguments.
    fn modern(&self, method: &str, mut params: Value) -> RequestBuilder {
        params["_meta"][VERSION] = "2026-07-28".into();
        params["_meta"][CAPABILITIES] = json!({});
        self.post(method, params).header("MCP-Protocol-Version", "2026-07-28").header("Mcp-Method", method)
    }

    fn call(&self, name: &str, arguments: Value) -> RequestBuilder {
        self.modern("tools/call", tool(name, arguments)).header("Mcp-Name", format!("lab_{name}"))
    }

    async fn session(&self) -> String {
        let params = json!({ "protocolVersion": "2025-11-25", "capabilities": { "elicitation": {} } });
        self.post("initialize", params).send().await.unwrap().headers()["mcp-session-id"]
            .to_str()
            .unwrap()
            .into()
    }
}

async fn outcome(request: RequestBuilder) -> (u16, Value) {
    let response = request.send().await.unwrap();
    (response.status().as_u16(), response.json().await.unwrap_or_default())
}

async fn assert_refused(request: RequestBuilder, status: u16, code: i64) {
    let (found, body) = outcome(request).await;
    assert_eq!((found, &body["error"]["code"]), (status, &json!(code)), "{body}");
}

struct Events(Response, String);

impl Events {
    async fn of(request: RequestBuilder) -> Self {
        let response = request.send().await.unwrap();
        assert_eq!(response.headers()["content-type"], "text/event-stream");
        Self(response, String::new())
    }

    async fn next(&mut self) -> Option<Value> {
        loop {
            while let Some(end) = self.1.find('\n') {
                if let Some(data) = self.1.drain(..=end).as_str().strip_prefix("data: ") {
                    return Some(data.parse().unwrap());
                }
            }
            self.1 += str::from_utf8(&self.0.chunk().await.unwrap()?).unwrap();
        }
    }
}

#[tokio::test]
async fn a_request_needs_a_token_and_this_computer_s_name() {
    let endpoint = Endpoint::new().await;
    assert_refused(endpoint.anonymous(Method::POST), 401, code::NOT_CONNECTED).await;
    assert_refused(endpoint.anonymous(Method::POST).bearer_auth("made-up"), 401, code::NOT_CONNECTED).await;
    let call = || endpoint.call("echo", json!({ "text": "hi" }));
    for origin in ["https://page.example", "http://localhost.page.example", "null"] {
        assert_refused(call().header("Origin", origin), 403, code::DENIED).await;
    }
    assert_refused(call().header("Host", "page.example"), 403, code::DENIED).await;
    assert!(endpoint.rig.received("tools/call").is_empty());
    assert_eq!(text(&outcome(call().header("Origin", "http://localhost:6274")).await.1), "hi");
    assert!(!endpoint.rig.transcript().contains(&endpoint.rig.token));
}

#[tokio::test]
async fn headers_must_agree_with_the_body() {
    let endpoint = Endpoint::new().await;
    let echo = || endpoint.modern("tools/call", tool("echo", json!({})));
    let regional = || endpoint.call("echo", json!({ "region": "é" }));
    for request in [
        echo(),
        echo().header("Mcp-Name", "lab_other"),
        regional(),
        regional().header("Mcp-Param-Region", "e"),
    ] {
        assert_refused(request, 400, code::HEADER_MISMATCH).await;
    }
    assert!(endpoint.rig.received("tools/call").is_empty());
    assert_eq!(outcome(regional().header("Mcp-Param-Region", "=?base64?w6k=?=")).await.0, 200);
}

#[tokio::test]
async fn a_rejected_message_has_the_status_that_the_protocol_names() {
    let endpoint = Endpoint::new().await;
    let versioned = |version| endpoint.post("tools/list", json!({})).header("MCP-Protocol-Version", version);
    assert_refused(endpoint.modern("custom/thing", json!({})), 404, code::NO_METHOD).await;
    assert_refused(versioned("2026-07-28"), 400, code::INVALID_PARAMS).await;
    assert_refused(versioned("2099-01-01"), 400, code::UNSUPPORTED_VERSION).await;
    assert_refused(endpoint.request(Method::POST).body("{"), 400, code::PARSE).await;
    assert_refused(endpoint.request(Method::POST).body(vec![b' '; 65 << 20]), 413, code::LIMIT).await;
    assert_eq!(outcome(endpoint.request(Method::GET)).await.0, 405);
}

#[tokio::test]
async fn a_disconnect_withdraws_the_call() {
    let endpoint = Endpoint::new().await;
    let waiting = tokio::spawn(endpoint.call("echo", json!({ "text": card() })).send());
    endpoint.rig.question().await;
    waiting.abort();
    endpoint.rig.until_nothing_is_asked().await;
    assert!(endpoint.rig.received("tools/call").is_empty());
}

#[tokio::test]
async fn a_subscription_is_a_stream_that_ends_when_the_endpoint_is_turned_off() {
    let endpoint = Endpoint::new().await;
    let filter = json!({ "notifications": { "toolsListChanged": true } });
    let mut events = Events::of(endpoint.modern("subscriptions/listen", filter)).await;
    assert_eq!(events.next().await.unwrap()["method"], "notifications/subscriptions/acknowledged");
    outcome(endpoint.call("get_fewer", json!({}))).await;
    assert_eq!(events.next().await.unwrap()["method"], "notifications/tools/list_changed");
    endpoint.turn(false).await;
    assert_eq!(events.next().await, None);
}

#[tokio::test]
async fn an_older_app_has_a_session_with_questions_and_notifications() {
    let endpoint = Endpoint::new().await;
    let session = endpoint.session().await;
    let within = |request: RequestBuilder| request.header("Mcp-Session-Id", &session);
    let mut notifications = Events::of(within(endpoint.request(Method::GET))).await;

    let mut events = Events::of(within(endpoint.post("tools/call", tool("get_answer", json!({}))))).await;
    let question = events.next().await.unwrap();
    let answer = json!({ "jsonrpc": "2.0", "id": question["id"], "result": { "action": "decline" } });
    assert_eq!(outcome(within(endpoint.request(Method::POST).json(&answer))).await.0, 202);
    assert_eq!(text(&events.next().await.unwrap()), "decline 0");
    assert_eq!(events.next().await, None);

    outcome(within(endpoint.post("tools/call", tool("get_fewer", json!({}))))).await;
    while notifications.next().await.unwrap()["method"] != "notifications/tools/list_changed" {}
    assert_refused(within(endpoint.post("custom/thing", json!({}))), 200, code::NO_METHOD).await;

    let other_app = endpoint.anonymous(Method::DELETE).bearer_auth(endpoint.rig.connect("Other").await);
    assert_eq!(outcome(within(other_app)).await.0, 404);
    assert_eq!(outcome(within(endpoint.request(Method::DELETE))).await.0, 204);
    assert_eq!(outcome(within(endpoint.post("ping", json!({})))).await.0, 404);
    while notifications.next().await.is_some() {}
}

#[tokio::test]
async fn a_port_that_is_taken_is_shown_as_a_problem_until_another_is_chosen() {
    let endpoint = Endpoint::new().await;
    let (rig, taken) = (&endpoint.rig, TcpListener::bind("127.0.0.1:0").await.unwrap());
    let mut settings = rig.host.settings().await.unwrap();
    settings.http_port = Some(taken.local_addr().unwrap().port());
    rig.agreeing(rig.host.set_settings(settings)).await.unwrap();
    let problem = until("the problem", async || rig.host.overview().await.unwrap().problems.pop()).await;
    assert!(problem.contains("cannot be opened"), "{problem}");
    endpoint.turn(true).await;
    assert!(rig.host.overview().await.unwrap().problems.is_empty());
}
