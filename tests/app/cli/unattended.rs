//! `assent mcp --unattended`, with no desktop and no keychain.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use super::{ASSENT, Mcp, lab, stripped};
use crate::harness::{Process, card_number};

const POLICY: &str = "version = 1\n[[allow]]\nservers = [\"lab\"]\ntools = [\"echo\"]\n";

fn unattended(home: &Path, servers: Value, policy: &str) -> Command {
    fs::write(home.join("servers.json"), json!({"mcpServers": servers}).to_string()).unwrap();
    fs::write(home.join("policy.toml"), policy).unwrap();
    let mut command = stripped(ASSENT, home);
    command.current_dir(home).args([
        "mcp",
        "--unattended",
        "--servers",
        "servers.json",
        "--policy",
        "policy.toml",
    ]);
    command
}

#[test]
fn what_the_policy_does_not_allow_is_denied() {
    let home = tempfile::tempdir().unwrap();
    let folder = home.path().join("lab");
    let mcp = Mcp(Process::start(&mut unattended(home.path(), json!({"lab": lab(&folder)}), POLICY)));
    mcp.greet();
    mcp.call(1, "lab_echo", json!({"text": "hello"}));
    mcp.call(2, "lab_echo", json!({"text": card_number()}));
    mcp.call(3, "lab_get_long", json!({"bytes": 5}));
    mcp.0.close_input();
    mcp.0.expect_success();
    assert_eq!(mcp.text(1), "hello");
    assert_eq!(mcp.response(2)["result"]["isError"], true);
    assert!(mcp.response(3)["result"]["isError"] == true || mcp.response(3)["error"].is_object());
    assert_eq!(fs::read_to_string(folder.join("received.jsonl")).unwrap().matches("tools/call").count(), 1);
}

#[test]
fn requests_that_are_piped_in_are_all_answered() {
    let home = tempfile::tempdir().unwrap();
    let mut command = unattended(home.path(), json!({"lab": lab(&home.path().join("lab"))}), POLICY);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let hello = json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"protocolVersion": "2025-06-18"}});
    let call = json!({"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": {"name": "lab_echo", "arguments": {"text": "piped"}}});
    write!(child.stdin.take().unwrap(), "{hello}\r\n{call}").unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success());
    assert!(String::from_utf8(output.stdout).unwrap().contains(r#""text":"piped""#));
}

#[test]
fn a_bad_policy_or_server_stops_the_run_and_is_named() {
    let home = tempfile::tempdir().unwrap();
    let good = json!({"lab": lab(&home.path().join("lab"))});
    for (servers, policy, named) in
        [(good, "version = 1\nalow = 1\n", "ine 2"), (json!({"half": {"args": []}}), POLICY, "half")]
    {
        let run = Process::start(&mut unattended(home.path(), servers, policy));
        assert_eq!(run.wait().code(), Some(1));
        assert!(run.stderr().contains(named), "{}", run.stderr());
    }
}
