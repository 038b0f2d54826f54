//! A client on a server of the test's own, with a stand-in for the host and its user.

use std::fmt::Debug;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::Arc;
use std::time::{Duration, Instant};

use assent_consent::Action;
use assent_host::client::{Call, Client, ClientError, Target};
use assent_store::Profile;
use assent_store::servers::{Local, Remote, Transport};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::Child;
use tokio::sync::Mutex;
use tokio_util::sync::CancellationToken;

pub use crate::user::{SERVER, User, browser, permit, request};

/// The path of something that `scripts/setup peers` installs.
pub fn peer(path: &str) -> String {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../..").join(path);
    assert!(path.exists(), "{} is missing: run scripts/setup peers", path.display());
    path.to_str().unwrap().to_owned()
}

pub fn node_path() -> String {
    peer("tests/peers/node_modules/.bin/node")
}

pub fn run(program: &str, args: &[&str]) -> Child {
    let mut command = tokio::process::Command::new(program);
    command.args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true).spawn().unwrap()
}

pub fn tool(name: &str) -> Action {
    Action::Tool { name: name.into() }
}

/// The text of a tool's result.
pub fn text(result: &Value) -> &str {
    result["content"][0]["text"].as_str().unwrap_or_else(|| panic!("no text in {result}"))
}

pub fn keys(object: &Value) -> Vec<&str> {
    object.as_object().unwrap().keys().map(String::as_str).collect()
}

#[track_caller]
pub fn assert_says<T: Debug>(outcome: Result<T, ClientError>, words: &str) {
    let reason = outcome.unwrap_err().to_string();
    assert!(reason.contains(words), "“{reason}” does not say “{words}”");
}

pub async fn until(condition: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !condition() {
        assert!(Instant::now() < deadline, "it never happened");
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
}

pub struct Rig {
    pub client: Client,
    pub user: Arc<User>,
    /// The options of `scripted/server.mjs`, and those of the rig itself.
    pub script: Value,
    /// Where a remote server listens.
    pub origin: String,
    target: Target,
    remote: Mutex<Option<Child>>,
    folder: TempDir,
}

impl Rig {
    /// A scripted server: modern and on stdio, unless `script` says otherwise.
    pub async fn new(mut script: Value) -> Self {
        let folder = tempfile::tempdir().unwrap();
        script["journal"] = json!(folder.path().join("journal"));
        script["era"] = script.get("era").cloned().unwrap_or("modern".into());
        let args =
            [concat!(env!("CARGO_MANIFEST_DIR"), "/tests/client/scripted/server.mjs"), &script.to_string()];
        if script["http"].is_null() {
            return Self::on(local(&node_path(), &args, &script), script, folder);
        }
        Self::reaching(run(&node_path(), &args), script, folder).await
    }

    /// A remote server that prints its port.
    pub async fn reaching(mut server: Child, script: Value, folder: TempDir) -> Self {
        let port = BufReader::new(server.stdout.take().unwrap()).lines().next_line().await.unwrap().unwrap();
        let origin = format!("http://127.0.0.1:{port}");
        let url = format!("{origin}{}", script["path"].as_str().unwrap_or("/mcp"));
        let headers = serde_json::from_value(script["headers"].clone()).unwrap_or_default();
        let rig = Self::on(Transport::Remote(Remote { url, headers, oauth: None }), script, folder);
        Self { origin, remote: Mutex::new(Some(server)), ..rig }
    }

    /// Any other local server.
    pub fn command(command: &str, args: &[&str], script: Value) -> Self {
        Self::on(local(command, args, &script), script, tempfile::tempdir().unwrap())
    }

    /// A rig for each era on stdio and on HTTP with event streams.
    pub async fn streaming(script: Value) -> Vec<Self> {
        Self::each(script, &[Value::Null, "sse".into()]).await
    }

    /// The same, and on HTTP with plain JSON responses.
    pub async fn everywhere(script: Value) -> Vec<Self> {
        Self::each(script, &[Value::Null, "sse".into(), "json".into()]).await
    }

    async fn each(mut script: Value, transports: &[Value]) -> Vec<Self> {
        let mut rigs = Vec::new();
        for (era, http) in
            ["modern", "legacy"].into_iter().flat_map(|era| transports.iter().map(move |http| (era, http)))
        {
            (script["era"], script["remembered"], script["http"]) = (era.into(), era.into(), http.clone());
            rigs.push(Self::new(script.clone()).await);
        }
        rigs
    }

    fn on(transport: Transport, script: Value, folder: TempDir) -> Self {
        let target = Target {
            profile: Profile::at(folder.path()),
            id: SERVER.into(),
            transport,
            sandbox: None,
            timeout: Duration::from_millis(script["timeoutMs"].as_u64().unwrap_or(120_000)),
            era: serde_json::from_value(script["remembered"].clone()).unwrap(),
        };
        let user = Arc::new(User::new(Duration::from_millis(script["thinkMs"].as_u64().unwrap_or(0))));
        let client = Client::new(target.clone(), user.clone());
        Self { client, user, script, origin: String::new(), target, remote: Mutex::default(), folder }
    }

    /// Another entry for the same remote server.
    pub fn second_account(&self) -> Self {
        Self::on(self.target.transport.clone(), self.script.clone(), tempfile::tempdir().unwrap())
    }

    /// As after a restart of Assent: only what the hooks stored is left.
    pub fn renew_client(&mut self) {
        self.client = Client::new(self.target.clone(), self.user.clone());
    }

    pub async fn end_remote(&self) {
        self.remote.lock().await.take().unwrap().kill().await.unwrap();
    }

    /// A call in the current epoch, whose lists have been fetched.
    pub async fn options(&self) -> Call {
        self.try_options().await.unwrap()
    }

    async fn try_options(&self) -> Result<Call, ClientError> {
        let mut epoch = self.client.ready().await?;
        if self.user.checked() != Some(epoch) {
            epoch = self.client.list().await?.epoch;
            self.user.set_checked(epoch);
        }
        Ok(Call { epoch, cancel: CancellationToken::new(), progress: None, input: self.user.clone() })
    }

    /// Sends as the gate does: a permit that is handed back is sent again after a look at the lists.
    pub async fn send(&self, action: Action, body: Value) -> Result<Value, ClientError> {
        let mut permit = permit(request(SERVER, action, body));
        loop {
            match self.client.send(permit, self.try_options().await?).await {
                Err(ClientError::Stale(returned)) => permit = *returned,
                outcome => return outcome,
            }
        }
    }

    pub async fn call(&self, name: &str, arguments: Value) -> Result<Value, ClientError> {
        self.send(tool(name), arguments).await
    }

    pub async fn call_with(&self, name: &str, arguments: Value, call: Call) -> Result<Value, ClientError> {
        self.client.send(permit(request(SERVER, tool(name), arguments)), call).await
    }

    fn journal_path(&self) -> PathBuf {
        self.folder.path().join("journal")
    }

    /// Everything that the scripted server has recorded.
    pub fn journal(&self) -> Vec<Value> {
        let journal = std::fs::read_to_string(self.journal_path()).unwrap_or_default();
        journal.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
    }

    pub fn write_journal(&self, entry: Value) {
        let mut journal = std::fs::OpenOptions::new().append(true).open(self.journal_path()).unwrap();
        journal.write_all(format!("{entry}\n").as_bytes()).unwrap();
    }

    pub fn received(&self, method: &str) -> Vec<Value> {
        self.journal().into_iter().filter(|entry| entry["message"]["method"] == method).collect()
    }

    pub fn starts(&self) -> usize {
        self.journal().iter().filter(|entry| entry["started"].is_number()).count()
    }

    /// Waits until the server has a way to announce changes.
    pub async fn until_listening(&self) {
        let always = self.script["era"] == "legacy" && self.script["http"].is_null();
        let open = |entry: &Value| {
            entry["listening"] == true || entry["message"]["method"] == "subscriptions/listen"
        };
        until(|| always || self.journal().iter().any(open)).await;
    }
}

fn local(command: &str, args: &[&str], script: &Value) -> Transport {
    let env = serde_json::from_value(script["env"].clone()).unwrap_or_default();
    Transport::Local(Local {
        command: command.into(),
        args: args.iter().map(|&arg| arg.into()).collect(),
        cwd: None,
        env,
    })
}
