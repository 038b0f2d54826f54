//! The host on the real keychain, in a process with no windows. The real pop-up takes one answer a second.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::time::Duration;
use std::{env, fs, process, thread};

use assent_host::api::{Answer, Ask, MainCommand, PopupCommand};
use assent_host::{Failure, Host, Keys, PopUp, control, gateway};
use assent_store::Profile;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt as _, AsyncWriteExt as _};

use super::this_test;
use super::wire::{Wire, patiently};
use crate::harness::{Desktop, Process, Recorder};

const SOCKET: &str = "ASSENT_TEST_COMMANDS";

/// It agrees to every sheet, and leaves questions about calls to the test. An error means that it is gone.
pub struct Headless<'a> {
    pub process: Process,
    desktop: &'a Desktop,
}

impl<'a> Headless<'a> {
    /// A test that starts one calls this first. In the new process it never returns.
    pub fn serve_if_asked() {
        let Some(socket) = env::var_os(SOCKET) else { return };
        thread::spawn(|| {
            let _ = io::stdin().read(&mut [0]);
            process::exit(0)
        });
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        runtime.block_on(serve(Path::new(&socket)));
    }

    pub fn start(desktop: &'a Desktop, variables: &[(&str, &str)]) -> Self {
        let ([program, args @ ..], socket) = (this_test(), desktop.path("run/commands"));
        let _ = fs::remove_file(&socket);
        let mut command = desktop.command(program);
        command.args(args).env(SOCKET, socket).envs(variables.iter().copied());
        Self { process: Process::start(&mut command), desktop }
    }

    /// Runs a command of either window, and expects it to succeed.
    pub fn command(&self, name: &str, args: Value) -> io::Result<Value> {
        let mut stream = patiently(|| match UnixStream::connect(self.desktop.path("run/commands")) {
            Err(_) if self.process.status().is_none() => {
                thread::sleep(Duration::from_millis(5));
                Ok(None)
            }
            stream => stream.map(Some),
        })?;
        writeln!(stream, "{}", json!({"name": name, "args": args}))?;
        let mut line = String::new();
        BufReader::new(stream).read_line(&mut line)?;
        let mut reply: Value = serde_json::from_str(&line)?;
        assert!(reply.get("Ok").is_some(), "{name} failed: {reply}");
        Ok(reply["Ok"].take())
    }

    /// Adds a recording server under this name.
    pub fn add_recorder(&self, name: &str) -> Recorder {
        let recorder = Recorder::new(self.desktop, name);
        let text = json!({name: recorder.entry(&[])}).to_string();
        let imported = self.command("import_text", json!({"text": text})).unwrap();
        assert_eq!((&imported["added"], &imported["failed"]), (&json!([name]), &json!([])));
        recorder
    }

    pub fn app(&self, launcher: &Value) -> io::Result<Wire> {
        Wire::open(&Profile::at(self.desktop.path("profile")), launcher)
    }

    /// Waits for the app's call to raise a question or to end.
    pub fn follow(&self, app: &mut Wire) -> io::Result<Next> {
        patiently(|| {
            if let Some(response) = app.poll()? {
                return Ok(Some(Next::Response(response)));
            }
            let view = self.command("current", json!({}))?;
            Ok((view["ask"]["type"] == "send").then_some(Next::Question(view)))
        })
    }

    /// Allows a question for `span`, or denies it.
    pub fn answer(&self, question: &Value, span: Option<&str>) -> io::Result<()> {
        let answer = match span {
            Some(span) => json!({"type": "allow", "span": span, "wider": []}),
            None => json!({"type": "deny"}),
        };
        self.command("answer", json!({"id": question["id"], "answer": answer})).map(drop)
    }
}

/// What became of a call.
#[derive(Debug)]
pub enum Next {
    Question(Value),
    Response(Value),
}

async fn serve(socket: &Path) {
    let profile = Profile::current().unwrap();
    let _instance = control::claim(&profile, false).unwrap().unwrap();
    let (host, popup) = Host::open(profile, Keys::Keychain);
    gateway::serve(host.clone()).await.unwrap();
    tokio::spawn(agree_to_sheets(popup.clone()));
    let listener = tokio::net::UnixListener::bind(socket).unwrap();
    loop {
        let mut stream = tokio::io::BufReader::new(listener.accept().await.unwrap().0);
        let mut line = String::new();
        stream.read_line(&mut line).await.unwrap();
        let outcome = run(&host, &popup, line.parse().unwrap()).await;
        stream.write_all(format!("{}\n", json!(outcome)).as_bytes()).await.unwrap();
    }
}

async fn run(host: &Host, popup: &PopUp, command: Value) -> Result<Value, Failure> {
    match serde_json::from_value::<PopupCommand>(command.clone()) {
        Ok(command) => command.run(popup).await,
        Err(_) => serde_json::from_value::<MainCommand>(command).unwrap().run(host).await,
    }
}

async fn agree_to_sheets(popup: PopUp) {
    loop {
        tokio::time::sleep(Duration::from_millis(5)).await;
        if let Some(view) = popup.current().await.unwrap().filter(|view| !matches!(view.ask, Ask::Send(_))) {
            let _ = popup.answer(view.id, Answer::proposed(&view.ask)).await;
        }
    }
}
