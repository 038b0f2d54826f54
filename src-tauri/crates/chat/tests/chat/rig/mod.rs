//! A real host with one model, and a user who answers its pop-up.

pub mod format;
pub mod http;
pub mod model;
pub mod servers;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use assent_chat::Chats;
use assent_chat::api::{Card, ChatView, Draft, MessageKind, Setup};
use assent_consent::Id;
use assent_host::api::{Answer, Ask, Endpoint, ServerDraft, Span};
use assent_host::{Host, Keys, PopUp};
use assent_store::Profile;
use assent_store::servers::{Remote, Transport};
use parking_lot::Mutex;

use self::format::Format;
use self::model::{KEY, MODEL, Model};

pub const SEAL: [u8; 32] = [7; 32];

/// Approves what is set up. A question about a request gets the next answer, or else a no.
#[derive(Default)]
pub struct User {
    answers: Mutex<VecDeque<Answer>>,
    questions: Mutex<Vec<String>>,
}

impl User {
    async fn attend(self: Arc<Self>, host: Host, popup: PopUp) {
        let mut events = host.events();
        loop {
            while let Some(view) = popup.current().await.unwrap() {
                let answer = if let Ask::Send(ask) = &view.ask {
                    self.questions.lock().push(ask.sentence.clone());
                    self.answers.lock().pop_front().unwrap_or(Answer::Deny { note: None })
                } else {
                    Answer::proposed(&view.ask)
                };
                popup.answer(view.id, answer).await.unwrap();
            }
            let _ = events.recv().await;
        }
    }

    pub fn will(&self, answer: Answer) {
        self.answers.lock().push_back(answer);
    }

    pub fn will_allow(&self, span: Span) {
        self.will(Answer::Allow { span, wider: Vec::new() });
    }

    /// The questions since this was last called.
    pub fn asked(&self) -> Vec<String> {
        std::mem::take(&mut self.questions.lock())
    }
}

pub struct Rig {
    pub host: Host,
    pub chats: Chats,
    pub user: Arc<User>,
    pub model: Model,
    pub chat: Id,
    pub home: tempfile::TempDir,
}

impl Rig {
    pub async fn new(format: Format) -> Self {
        let home = tempfile::tempdir().unwrap();
        let (host, popup) = Host::open(Profile::at(home.path()), Keys::Memory);
        let user = Arc::new(User::default());
        tokio::spawn(user.clone().attend(host.clone(), popup));
        let (chats, model) = (Chats::sealed_with(host.clone(), Some(SEAL)), add_model(&host, format).await);
        let rig = Self { chat: chats.start().await.unwrap(), host, chats, user, model, home };
        rig.talk_to(&rig.model).await;
        rig
    }

    pub async fn talk_to(&self, model: &Model) {
        let setup = Setup { endpoint: Some(model.id.clone()), model: MODEL.into(), servers: None };
        self.chats.set_up(self.chat.clone(), setup).await.unwrap();
    }

    pub async fn add_server(&self, name: &'static str) -> (Id, servers::Calls) {
        let (port, calls) = servers::start(name).await;
        let transport =
            Transport::Remote(Remote { url: format!("http://127.0.0.1:{port}/mcp"), ..Remote::default() });
        let draft = ServerDraft { name: name.into(), transport, timeout_s: None, per_app: false };
        (self.host.add_server(draft).await.unwrap(), calls)
    }

    /// Leaves the chats only what is on disk.
    pub fn restart(&mut self) {
        self.chats = Chats::sealed_with(self.host.clone(), Some(SEAL));
    }

    pub async fn send(&self, text: &str) {
        self.chats.send(self.chat.clone(), typed(text)).await.unwrap();
    }

    /// Sends a message, and waits for the end of the turn.
    pub async fn say(&self, text: &str) -> ChatView {
        self.send(text).await;
        self.idle().await
    }

    pub async fn retry(&self) -> ChatView {
        self.chats.retry(self.chat.clone()).await.unwrap();
        self.idle().await
    }

    pub async fn idle(&self) -> ChatView {
        self.until(|view| !view.status.running).await
    }

    pub async fn until(&self, wanted: impl Fn(&ChatView) -> bool) -> ChatView {
        let wait = async {
            loop {
                let view = self.chats.open(self.chat.clone()).await.unwrap();
                if wanted(&view) {
                    return view;
                }
                tokio::time::sleep(Duration::from_millis(5)).await;
            }
        };
        tokio::time::timeout(Duration::from_secs(120), wait).await.expect("the chat never got there")
    }
}

pub async fn add_model(host: &Host, format: Format) -> Model {
    let model = Model::start(format).await;
    let url = format!("http://127.0.0.1:{}", model.port);
    let endpoint = Endpoint { format: format.name().into(), url, key: Some(KEY.into()) };
    Model { id: host.save_model(None, format!("{format:?}"), endpoint).await.unwrap(), ..model }
}

pub fn typed(text: &str) -> Draft {
    Draft { text: text.into(), ..Draft::default() }
}

pub fn texts(view: &ChatView) -> Vec<&str> {
    view.messages.iter().map(|message| message.text.as_str()).collect()
}

pub fn cards(view: &ChatView) -> Vec<&Card> {
    let kinds = view.messages.iter().map(|message| &message.kind);
    kinds
        .filter_map(|kind| if let MessageKind::Card { card, .. } = kind { Some(&**card) } else { None })
        .collect()
}
