//! Starting, failing and stopping.

use assent_host::client::Status;
use futures::future::join_all;
use serde_json::json;

use crate::rig::*;

fn node(code: &str) -> Rig {
    Rig::command(&node_path(), &["-e", code], json!({ "timeoutMs": 1000 }))
}

#[tokio::test]
async fn concurrent_first_calls_start_one_process_and_get_their_own_results() {
    let rig = &Rig::new(json!({})).await;
    assert_eq!((rig.client.status(), rig.starts()), (Status::Stopped, 0));
    join_all((0..40).map(|n| async move {
        assert_eq!(text(&rig.call("echo", json!({ "n": n })).await.unwrap()), format!(r#"{{"n":{n}}}"#));
    }))
    .await;
    assert_eq!((rig.client.status(), rig.starts()), (Status::Running, 1));
}

#[tokio::test]
async fn a_missing_command_is_named() {
    let rig = Rig::command("assent-no-such-command", &[], json!({}));
    assert_says(rig.client.ready().await, "assent-no-such-command");
    assert!(
        matches!(rig.client.status(), Status::Failed { reason } if reason.contains("assent-no-such-command"))
    );
}

#[tokio::test]
async fn a_server_that_dies_at_its_start_is_quoted() {
    let rig = Rig::command(&node_path(), &["-e", "require('./not-installed')"], json!({}));
    assert_says(
        rig.client.ready().await,
        "exited with code 1. It said: “Error: Cannot find module './not-installed'”",
    );
}

#[tokio::test]
async fn a_command_that_prints_only_junk_or_nothing_is_explained() {
    let exits = node("console.log('Usage: tool [options]')");
    let floods = node("setInterval(() => console.log('y\\n'.repeat(5000)), 1)");
    let lingers = node("console.log('Listening on port 3000'); setInterval(() => {}, 1000)");
    let mute = node("setInterval(() => {}, 1000)");
    let (exits, floods, lingers, mute) = tokio::join!(
        exits.client.ready(),
        floods.client.ready(),
        lingers.client.ready(),
        mute.client.ready()
    );
    assert_says(mute, "did not answer within 10 s of starting");
    assert_says(exits, "not MCP: “Usage: tool [options]”");
    assert_says(floods, "does not seem to be an MCP server");
    assert_says(lingers, "not MCP: “Listening on port 3000”");
}

#[tokio::test]
async fn junk_among_messages_is_noted_and_tolerated() {
    let rig = Rig::new(json!({ "banner": "Welcome!\n\n{\"level\":\"info\",\"error\":null}\n[1]" })).await;
    rig.call("echo", json!({})).await.unwrap();
    let noted: Vec<_> = rig.client.stderr().into_iter().filter(|line| line.contains("not MCP")).collect();
    assert!(
        noted[0].ends_with("Welcome!") && noted[1].contains("level") && noted[2].ends_with("[1]"),
        "{noted:?}"
    );
}

#[tokio::test]
async fn a_crash_fails_the_call_once_and_the_next_call_restarts_the_server() {
    let rig = Rig::new(json!({})).await;
    let epoch = rig.client.ready().await.unwrap();
    let error = rig.call("crash", json!({})).await.unwrap_err();
    assert_eq!(error.to_string(), "The server exited with code 3. It said: “Error: the disk is on fire”");
    assert!(error.may_have_run());
    until(|| matches!(rig.client.status(), Status::Failed { .. })).await;
    rig.call("echo", json!({})).await.unwrap();
    assert_ne!(rig.client.ready().await.unwrap(), epoch);
    assert_eq!((rig.received("tools/call").len(), rig.starts()), (2, 2));
}

#[tokio::test]
async fn a_server_that_keeps_failing_is_given_a_rest_until_it_is_restarted_by_hand() {
    let rig = Rig::new(json!({ "failedStarts": 1000 })).await;
    let mut starts = usize::MAX;
    while std::mem::replace(&mut starts, rig.starts()) != starts {
        assert_says(rig.client.ready().await, "fatal: not yet");
    }
    assert!(starts <= 12, "{starts}");
    rig.client.stop().await;
    rig.client.ready().await.unwrap_err();
    assert!(rig.starts() > starts);
}

#[tokio::test]
async fn a_server_that_hangs_delays_neither_its_other_calls_nor_another_server() {
    let (starting, hanging) = (Rig::new(json!({ "firstDelayMs": 600_000 })).await, Rig::new(json!({})).await);
    tokio::select! {
        biased;
        _ = starting.client.ready() => unreachable!(),
        _ = hanging.call("hang", json!({})) => unreachable!(),
        result = hanging.call("echo", json!({})) => assert_eq!(text(&result.unwrap()), "{}"),
    }
    assert_eq!(starting.client.status(), Status::Starting);
}

#[tokio::test]
async fn stderr_is_bounded_and_shows_no_configured_secret() {
    let secret = format!("{:x}", u128::MAX / 7);
    let rig = Rig::new(json!({ "env": { "API_TOKEN": secret } })).await;
    rig.call("shout", json!({ "lines": 500, "line": format!("key {secret} {}", "x".repeat(9000)) }))
        .await
        .unwrap();
    until(|| rig.client.stderr().last().is_some_and(|line| line == "the end")).await;
    let lines = rig.client.stderr();
    assert_eq!(lines.len(), 200);
    assert!(lines.iter().all(|line| line.chars().count() <= 1000 && !line.contains(&secret)));
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn stopping_or_dropping_the_client_ends_the_process_and_its_calls() {
    let rig = Rig::new(json!({})).await;
    let last_process = || {
        let pid = rig.journal().into_iter().rev().find_map(|entry| entry["started"].as_u64()).unwrap();
        std::path::PathBuf::from(format!("/proc/{pid}"))
    };
    let (outcome, ()) = tokio::join!(rig.call("hang", json!({})), async {
        until(|| !rig.received("tools/call").is_empty()).await;
        rig.client.stop().await;
    });
    assert_says(outcome, "was stopped");
    assert_eq!(rig.client.status(), Status::Stopped);
    until(|| !last_process().exists()).await;

    rig.client.ready().await.unwrap();
    let process = last_process();
    assert!(process.exists());
    drop(rig);
    until(|| !process.exists()).await;
}
