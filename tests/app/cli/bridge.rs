//! The bridge by itself, with the test in the place of the desktop process.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::net::{UnixListener, UnixStream};
use std::process::Stdio;

use assent_host::gateway::wire::{LONGEST_MESSAGE, code};
use assent_store::Profile;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::{ASSENT, Mcp, stripped};
use crate::harness::{Process, wait_for};

struct Stage {
    home: TempDir,
    listener: UnixListener,
}

struct Peer(BufReader<UnixStream>);

impl Stage {
    fn new() -> Self {
        let home = tempfile::tempdir().unwrap();
        let profile = Profile::at(home.path().join("profile"));
        profile.create_dirs().unwrap();
        let listener = UnixListener::bind(profile.socket()).unwrap();
        listener.set_nonblocking(true).unwrap();
        Self { home, listener }
    }

    fn bridge(&self) -> Mcp {
        Mcp(Process::start(stripped(ASSENT, self.home.path()).arg("mcp").env("ASSENT_TOKEN", "token")))
    }

    fn accept(&self, resumed: bool) -> Peer {
        let mut peer = Peer(BufReader::new(wait_for("the bridge", || self.listener.accept().ok()).0));
        assert_eq!(peer.read()["request"], json!({"mcp": {"token": "token", "resumed": resumed}}));
        peer.write("{\"Ok\":null}\n");
        peer
    }
}

impl Peer {
    fn line(&mut self) -> String {
        let mut line = String::new();
        self.0.get_ref().set_read_timeout(Some(std::time::Duration::from_secs(120))).unwrap();
        self.0.read_line(&mut line).unwrap();
        line
    }

    fn read(&mut self) -> Value {
        self.line().parse().unwrap()
    }

    fn write(&mut self, text: &str) {
        self.0.get_mut().write_all(text.as_bytes()).unwrap();
    }

    /// Answers the next request with an empty result, and gives that request.
    fn answer(&mut self) -> Value {
        let request = self.read();
        self.write(&format!("{}\n", json!({"jsonrpc": "2.0", "id": request["id"], "result": {}})));
        request
    }
}

#[test]
fn a_crash_in_the_middle_of_a_line_becomes_an_error_and_nothing_is_sent_again() {
    let stage = Stage::new();
    let mcp = stage.bridge();
    mcp.call(1, "a", json!({}));
    mcp.call(2, "b", json!({}));
    mcp.call(3, "c", json!({}));
    mcp.0
        .write("{\"jsonrpc\":\"2.0\",\"method\":\"notifications/cancelled\",\"params\":{\"requestId\":3}}\n");
    let mut peer = stage.accept(false);
    peer.answer();
    (0..3).for_each(|_| drop(peer.read()));
    peer.write(r#"{"jsonrpc":"2.0","id":2,"result":{"cut"#);
    drop(peer);
    assert_eq!(mcp.response(2)["error"]["code"], code::FAILED);

    mcp.call(4, "d", json!({}));
    assert_eq!(stage.accept(true).answer()["id"], 4);
    mcp.response(4);
    assert_eq!(
        mcp.messages().iter().map(|message| message["id"].clone()).collect::<Value>(),
        json!([1, 2, 4])
    );
}

#[test]
fn the_handshake_and_subscriptions_are_restored_unasked_and_unseen() {
    let stage = Stage::new();
    let mcp = stage.bridge();
    mcp.greet();
    mcp.send(1, "resources/subscribe", json!({"uri": "a:kept"}));
    mcp.send(2, "resources/subscribe", json!({"uri": "a:dropped"}));
    let mut peer = stage.accept(false);
    let (handshake, subscription, _) = (peer.answer(), peer.answer(), peer.answer());
    mcp.response(2);
    mcp.send(3, "resources/unsubscribe", json!({"uri": "a:dropped"}));
    mcp.send(4, "subscriptions/listen", json!({"notifications": {"toolsListChanged": true}}));
    let (_, listen) = (peer.answer(), peer.read());
    drop(peer);

    let mut peer = stage.accept(true);
    assert_eq!(
        (peer.answer()["params"].take(), peer.answer()["params"].take()),
        (handshake["params"].clone(), subscription["params"].clone())
    );
    assert_eq!(peer.read(), listen);
    mcp.send(5, "ping", json!({}));
    peer.answer();
    mcp.response(5);
    assert_eq!(
        mcp.messages().iter().map(|message| message["id"].clone()).collect::<Value>(),
        json!([0, 1, 2, 3, 5])
    );
}

#[test]
fn a_last_line_without_its_line_feed_is_answered_after_the_input_has_ended() {
    let stage = Stage::new();
    let mcp = stage.bridge();
    mcp.0.write(r#"{"jsonrpc":"2.0","id":1,"method":"ping"}"#);
    mcp.0.close_input();
    let mut peer = stage.accept(false);
    peer.answer();
    assert_eq!(peer.line(), "\u{4}\n");
    drop(peer);
    assert_eq!(mcp.0.expect_success(), "{\"jsonrpc\":\"2.0\",\"id\":1,\"result\":{}}\n");
}

#[test]
fn the_connection_closes_when_the_app_is_gone() {
    let stage = Stage::new();
    let mut command = stripped(ASSENT, stage.home.path());
    let mut bridge = command
        .arg("mcp")
        .env("ASSENT_TOKEN", "token")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    bridge.stdin.take().unwrap().write_all(b"{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"ping\"}\n").unwrap();
    let mut peer = stage.accept(false);
    assert_eq!((peer.read()["id"].take(), peer.line()), (json!(1), "\u{4}\n".into()));
    drop(bridge.stdout.take());
    assert_eq!(peer.line(), "");
    assert!(bridge.wait().unwrap().success());
}

#[test]
fn a_line_that_is_too_long_is_refused_without_being_passed_on() {
    let stage = Stage::new();
    let mcp = stage.bridge();
    mcp.0.write(&format!(
        "{{\"method\":\"x\",\"params\":\"{}\",\"id\":1}}\n",
        "x".repeat(LONGEST_MESSAGE + (1 << 20))
    ));
    mcp.send(2, "ping", json!({}));
    assert_eq!(stage.accept(false).answer()["id"], 2);
    assert_eq!(mcp.response(1)["error"]["code"], code::LIMIT);
}

#[test]
fn without_a_token_each_request_is_told_how_to_connect() {
    let home = tempfile::tempdir().unwrap();
    let mcp = Mcp(Process::start(stripped(ASSENT, home.path()).arg("mcp")));
    mcp.greet();
    assert!(mcp.response(0)["error"]["message"].as_str().unwrap().contains("assent connect"));
    mcp.0.close_input();
    assert_eq!(mcp.0.wait().code(), Some(1));
}

#[test]
fn a_desktop_program_that_is_missing_is_named() {
    let home = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let alone = home.path().join("assent");
    std::fs::hard_link(ASSENT, &alone).or_else(|_| std::fs::copy(ASSENT, &alone).map(drop)).unwrap();
    let mcp = Mcp(Process::start(stripped(&alone, home.path()).arg("mcp").env("ASSENT_TOKEN", "token")));
    mcp.greet();
    assert!(
        mcp.response(0)["error"]["message"].as_str().unwrap().contains("assent-desktop could not be started")
    );
}
