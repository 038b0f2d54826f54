//! The commands other than `mcp`.

use std::process::{Command, Stdio};

use serde_json::{Value, json};

use super::{ASSENT, Mcp, assent_with_lab, launcher, stripped};
use crate::harness::{Assent, Desktop, Key, Process, card_number};

fn alone(args: &[&str], input: &str) -> Process {
    let home = tempfile::tempdir().unwrap();
    let process = Process::start(stripped(ASSENT, home.path()).args(args));
    if !input.is_empty() {
        process.write(input);
    }
    process.close_input();
    process.wait();
    process
}

#[test]
fn the_program_links_no_webview() {
    let libraries = String::from_utf8(Command::new("ldd").arg(ASSENT).output().unwrap().stdout).unwrap();
    assert!(
        libraries.contains("libc.so") && !libraries.contains("webkit") && !libraries.contains("gtk"),
        "{libraries}"
    );
}

#[test]
fn wrong_usage_exits_with_2() {
    for args in [
        &["revoke"][..],
        &["mcp", "--unattended"],
        &["mcp", "--policy", "x"],
        &["log", "--since", "soon"],
        &[],
    ] {
        assert_eq!(alone(args, "").wait().code(), Some(2), "{args:?}");
    }
}

#[test]
fn a_closed_pipe_is_quiet() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = Command::new(ASSENT)
        .args(["completions", "bash"])
        .stdout(writer)
        .stderr(Stdio::piped())
        .output()
        .unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
    assert!(alone(&["completions", "zsh"], "").expect_success().contains("doctor"));
}

#[test]
fn a_dry_run_needs_no_app_and_shows_no_secret() {
    let secret = format!("ghp_{}", "a1B2c3D4e5F6".repeat(3));
    let list = json!({"mcpServers": {
        "tracker": {"command": "uvx", "args": ["tracker", "--token", secret], "env": {"TRACKER_KEY": secret}},
        "wiki": {"url": "https://wiki.example/mcp", "headers": {"Authorization": secret}},
        "half\u{1b}[2J": {"args": []},
    }});
    let printed = alone(&["import", "-", "--dry-run", "--json"], &list.to_string()).expect_success();
    let report: Value = printed.parse().unwrap();
    assert_eq!(report["servers"][0]["env"], json!(["TRACKER_KEY"]));
    assert_eq!(report["servers"][1]["headers"], json!(["Authorization"]));
    assert_eq!(report["skipped"].as_array().unwrap().len(), 1);
    let plain = alone(&["import", "-", "--dry-run"], &list.to_string());
    for text in [printed, plain.expect_success() + &plain.stderr()] {
        assert!(text.contains("tracker") && !text.contains(&secret) && !text.contains('\u{1b}'), "{text}");
    }
}

#[test]
fn a_syntax_error_names_its_line() {
    let import = alone(&["import", "-", "--dry-run"], "{\n\"mcpServers\": {\n\"a\": {\"command\" \"x\"}\n}}");
    assert_eq!(import.wait().code(), Some(1));
    assert!(import.stderr().to_lowercase().contains("line 3"), "{}", import.stderr());
}

#[test]
fn a_declined_import_or_connection_exits_with_1() {
    let assent = Assent::start();
    let list = json!({"notes": {"command": ASSENT, "args": ["sample", "notes"]}});
    for start in
        [&(|| assent.propose(list.clone())) as &dyn Fn() -> Process, &|| assent.cli(&["connect", "Editor"])]
    {
        let command = start();
        assent.popup().press_until(Key::Deny, || command.status().is_some());
        assert_eq!(command.wait().code(), Some(1));
        assert!(!command.stdout().contains("ASSENT_TOKEN"));
    }
}

#[test]
fn grants_and_the_log_can_be_listed_filtered_revoked_and_verified() {
    let assent = assent_with_lab();
    let mcp = Mcp::launch(&launcher(&assent, "Editor"), &assent.desktop.path("home"));
    mcp.greet();
    for id in 1..=3 {
        mcp.call(id, if id == 2 { "lab_get_spare" } else { "lab_echo" }, json!({}));
        mcp.response(id);
    }
    let lines = |args: &[&str]| assent.cli(args).expect_success().lines().count();
    assert_eq!(lines(&["log", "--to", "LAB", "--from", "editor", "--since", "1h"]), 3);
    assert_eq!(lines(&["log", "--to", "lab", "--search", "spare", "--json"]), 1);
    assert_eq!(lines(&["log", "-n", "2"]), 2);
    assert_eq!(lines(&["log", "--decision", "denied"]) + lines(&["log", "--until", "2020-01-01"]), 0);
    assert!(assent.cli(&["log", "verify"]).expect_success().contains("0 faults"));

    mcp.call(4, "lab_echo", json!({"note": card_number()}));
    assent.popup().press_until(Key::Always, || mcp.messages().iter().any(|message| message["id"] == 4));
    assert!(!assent.cli(&["log"]).expect_success().contains(&card_number()));
    let grants = assent.list("grants");
    let id = grants[0]["id"].as_str().unwrap();
    assert!(assent.cli(&["grants"]).expect_success().contains(id));
    assert_eq!(assent.cli(&["revoke", id, "unknown"]).wait().code(), Some(1));
    assert_eq!(assent.cli(&["revoke", "--to", "nobody"]).expect_success(), "Revoked 0 grants.\n");
    assert_eq!(assent.cli(&["revoke", id]).expect_success(), "Revoked 1 grant.\n");
    assert_eq!(assent.list("grants").len(), grants.len() - 1);

    let report = assent.cli(&["doctor"]).expect_success();
    assert!(
        ["ok    Keychain", "ok    Server lab", "ok    App Editor"].iter().all(|line| report.contains(line)),
        "{report}"
    );
}

#[test]
fn the_doctor_names_a_missing_keychain_and_a_server_that_fails() {
    let assent = Assent::start_on(Desktop::without_keychain());
    assent.import(json!({"absent": {"command": "no-such-command"}})).wait();
    let doctor = assent.cli(&["doctor"]);
    assert_eq!(doctor.wait().code(), Some(1));
    let report = doctor.stdout();
    assert!(report.contains("FAIL  Keychain") && report.contains("FAIL  Server absent"), "{report}");
    assert!(report.contains("no-such-command"), "{report}");
}
