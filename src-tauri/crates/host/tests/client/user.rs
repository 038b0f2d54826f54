//! The host's side of a client: a keychain in memory, a user who agrees, and their browser.

use std::collections::HashMap;
use std::time::Duration;

use assent_consent::{
    Action, Caller, Engine, Launch, Level, Permit, Recipient, Request, Rules, ServerFacts, ToolFacts, Verdict,
};
use assent_host::client::{Attribution, Epoch, Hooks, Input, Reply};
use async_trait::async_trait;
use parking_lot::Mutex;
use serde_json::{Value, json};
use url::Url;

/// The id of the server under test.
pub const SERVER: &str = "server";

pub fn request(server: &str, action: Action, body: Value) -> Request {
    Request::new(Caller::Person, Recipient::Server { id: server.into() }, action, body)
}

/// What the engine gives for `request` once the user has said yes.
pub fn permit(request: Request) -> Permit {
    let mut tools = HashMap::new();
    if let Action::Tool { name } = &request.action {
        tools.insert(
            name.clone(),
            ToolFacts::new(&json!({ "name": name }), Level::Change, "pin".into(), None),
        );
    }
    let server =
        ServerFacts { name: "Test".into(), launch: Launch::Url(String::new()), contained: true, tools };
    let engine = Engine::new([7; 32]);
    engine
        .set_rules(Rules { servers: [(request.recipient.id().clone(), server)].into(), ..Rules::default() })
        .unwrap();
    let mut verdict = engine.decide(engine.inspect(request, 0), 0);
    loop {
        verdict = match verdict {
            Verdict::Permit(permit) => return permit,
            Verdict::Ask(question) => engine.allow(question, 0),
            Verdict::Refuse(refusal) => panic!("{refusal:?}"),
        }
    }
}

pub fn browser() -> reqwest::Client {
    reqwest::Client::builder().no_proxy().build().unwrap()
}

pub struct User {
    thinking: Duration,
    seen: Mutex<Seen>,
}

#[derive(Default)]
struct Seen {
    unwilling: bool,
    checked: Option<Epoch>,
    stored: Option<String>,
    sign_ins: Vec<String>,
    questions: Vec<Attribution>,
    list_changes: usize,
    updates: Vec<String>,
}

impl User {
    pub fn new(thinking: Duration) -> Self {
        Self { thinking, seen: Mutex::default() }
    }

    pub fn set_willing(&self, willing: bool) {
        self.seen.lock().unwilling = !willing;
    }

    /// The epoch whose lists were last looked at.
    pub fn checked(&self) -> Option<Epoch> {
        self.seen.lock().checked
    }

    pub fn set_checked(&self, epoch: Epoch) {
        self.seen.lock().checked = Some(epoch);
    }

    pub fn stored(&self) -> Option<String> {
        self.seen.lock().stored.clone()
    }

    pub fn store(&self, credentials: Option<String>) {
        self.seen.lock().stored = credentials;
    }

    /// The issuer of each sign-in that the user was asked for.
    pub fn sign_ins(&self) -> Vec<String> {
        self.seen.lock().sign_ins.clone()
    }

    pub fn questions(&self) -> usize {
        self.attributions().len()
    }

    pub fn attributions(&self) -> Vec<Attribution> {
        self.seen.lock().questions.clone()
    }

    pub fn list_changes(&self) -> usize {
        self.seen.lock().list_changes
    }

    pub fn updates(&self) -> Vec<String> {
        self.seen.lock().updates.clone()
    }
}

#[async_trait]
impl Hooks for User {
    fn status_changed(&self) {}

    fn lists_changed(&self) {
        self.seen.lock().list_changes += 1;
    }

    fn resource_updated(&self, uri: &str) {
        self.seen.lock().updates.push(uri.into());
    }

    fn credentials(&self) -> Option<String> {
        self.stored()
    }

    async fn save_credentials(&self, credentials: Option<String>) -> Result<(), String> {
        self.store(credentials);
        Ok(())
    }

    async fn authorize(&self, url: &Url, issuer: &str) -> Result<(), String> {
        self.seen.lock().sign_ins.push(issuer.into());
        if self.seen.lock().unwilling {
            return Err("You declined.".into());
        }
        // Every sign-in also shows that a stray visit to the redirect address does not end it.
        let (_, redirect) = url.query_pairs().find(|(key, _)| key == "redirect_uri").unwrap();
        let browser = browser();
        assert_eq!(
            browser.get(format!("{redirect}?code=stray&state=stray")).send().await.unwrap().status(),
            400
        );
        assert_eq!(browser.get(url.clone()).send().await.unwrap().status(), 200);
        Ok(())
    }
}

#[async_trait]
impl Input for User {
    async fn elicit(&self, _: Value, attribution: Attribution) -> Reply {
        self.seen.lock().questions.push(attribution);
        tokio::time::sleep(self.thinking).await;
        let answer = json!({ "action": "accept", "content": { "name": "Ada" }, "_meta": { "stray": 1 } });
        Reply::Accept(permit(request(SERVER, Action::Answer, answer)))
    }
}
