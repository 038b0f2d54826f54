//! A host with one recording server and one connected app.

use std::path::PathBuf;
use std::time::Duration;

use assent_consent::Level;
use assent_host::api::{Answer, Ask, AskView};
use assent_host::{Host, Keys, PopUp, gateway};
use assent_store::Profile;
use assent_store::servers::{Entry, Local, Transport};
use serde_json::Value;
use tempfile::TempDir;

use crate::app::App;

/// Only a test that has already failed waits this long.
pub const PATIENCE: Duration = Duration::from_secs(120);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Era {
    Modern,
    Legacy,
}

pub struct Rig {
    pub host: Host,
    pub popup: PopUp,
    pub token: String,
    pub era: Era,
    dir: TempDir,
}

/// A card number that the recording server also knows.
pub fn card() -> String {
    ["4539", "1488", "0343", "6467"].join(" ")
}

/// Runs `test` with an app and a server of each era.
pub async fn in_every_pairing(test: impl AsyncFn(&Rig, &mut App)) {
    for server in [Era::Modern, Era::Legacy] {
        for app in [Era::Modern, Era::Legacy] {
            println!("a {app:?} app and a {server:?} server");
            let rig = Rig::new(server).await;
            test(&rig, &mut rig.app(app).await).await;
            rig.host.shut_down().await;
        }
    }
}

pub async fn until<T>(what: &str, mut probe: impl AsyncFnMut() -> Option<T>) -> T {
    let found = async {
        loop {
            match probe().await {
                Some(found) => break found,
                None => tokio::time::sleep(Duration::from_millis(2)).await,
            }
        }
    };
    tokio::time::timeout(PATIENCE, found).await.unwrap_or_else(|_| panic!("waited in vain for {what}"))
}

impl Rig {
    pub async fn new(era: Era) -> Self {
        let dir = tempfile::tempdir().unwrap();
        let (host, popup) = Host::open(Profile::at(dir.path().join("profile")), Keys::Memory);
        gateway::serve(host.clone()).await.unwrap();
        let mut rig = Self { host, popup, token: String::new(), era, dir };

        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../tests/fixtures/lab.mjs");
        let args = vec![script.into(), format!("{era:?}").to_lowercase(), rig.record().display().to_string()];
        let entry =
            Entry::new("lab", Transport::Local(Local { command: "node".into(), args, ..Local::default() }));
        let imported = rig.agreeing(rig.host.import(vec![entry.into()])).await.unwrap();
        assert_eq!((&imported.added[..], &imported.failed[..]), (&["lab".to_owned()][..], &[][..]));
        rig.token = rig.connect("Editor").await;
        rig
    }

    /// Connects another app and gives its token.
    pub async fn connect(&self, name: &str) -> String {
        self.agreeing(self.host.connect_app(name.into())).await.unwrap().env["ASSENT_TOKEN"].clone()
    }

    /// The connected app, past its handshake if it has one.
    pub async fn app(&self, era: Era) -> App {
        let mut app = App::open(self.host.profile(), &self.token, era).await;
        if era == Era::Legacy {
            app.initialize("2025-11-25").await;
        }
        app
    }

    pub async fn question(&self) -> AskView {
        until("a pop-up", async || self.popup.current().await.unwrap()).await
    }

    pub async fn answer(&self, answer: Answer) {
        self.popup.answer(self.question().await.id, answer).await.unwrap();
    }

    pub async fn deny(&self) {
        self.answer(Answer::Deny { note: None }).await;
    }

    /// Runs `work`, and says yes to each pop-up. Servers run unconfined and their tools are reads.
    pub async fn agreeing<T>(&self, work: impl Future<Output = T>) -> T {
        let agree = async {
            loop {
                let answer = match self.question().await.ask {
                    Ask::Servers { servers, .. } => Answer::Servers {
                        approved: servers.iter().map(|server| (server.id.to_string(), None)).collect(),
                    },
                    Ask::Tools { servers } => {
                        let levels = servers.iter().map(|server| {
                            let reads = server.items.iter().map(|item| (item.name.clone(), Level::Read));
                            (server.id.to_string(), reads.collect())
                        });
                        Answer::Tools { levels: levels.collect() }
                    }
                    ask => Answer::proposed(&ask),
                };
                self.answer(answer).await;
            }
        };
        tokio::select! {
            done = work => done,
            never = agree => never,
        }
    }

    /// Every line that has reached the server.
    pub fn transcript(&self) -> String {
        std::fs::read_to_string(self.record()).unwrap()
    }

    /// The messages of this method that have reached the server.
    pub fn received(&self, method: &str) -> Vec<Value> {
        let messages = self
            .transcript()
            .lines()
            .filter_map(|line| serde_json::from_str(line).ok())
            .collect::<Vec<Value>>();
        messages.into_iter().filter(|message| message["method"] == method).collect()
    }

    pub async fn until_received(&self, method: &str, count: usize) {
        until(method, async || (self.received(method).len() >= count).then_some(())).await;
    }

    pub async fn until_nothing_is_asked(&self) {
        until("the pop-up to close", async || (self.host.waiting() == 0).then_some(())).await;
    }

    fn record(&self) -> PathBuf {
        self.dir.path().join("received.jsonl")
    }
}
