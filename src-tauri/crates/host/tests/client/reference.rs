//! The five reference servers. `scripts/setup peers` installs them.

use assent_consent::Action;
use assent_host::client::{Call, Era};
use serde_json::json;
use tokio::sync::mpsc;

use crate::rig::*;

fn npm(package: &str, args: &[&str], options: serde_json::Value) -> Rig {
    let script = peer(&format!("tests/peers/node_modules/@modelcontextprotocol/{package}/dist/index.js"));
    Rig::command(&node_path(), &[&[script.as_str()], args].concat(), options)
}

fn pypi(program: &str) -> Rig {
    Rig::command(&peer(&format!(".tools/venv/bin/{program}")), &[], json!({}))
}

#[tokio::test]
async fn everything_works_on_every_channel() {
    let rig = npm("server-everything", &[], json!({}));
    let catalogue = rig.client.list().await.unwrap();
    assert_eq!(catalogue.era, Era::Legacy);
    assert!(catalogue.instructions.is_some() && !catalogue.prompts.is_empty());

    assert_eq!(text(&rig.call("echo", json!({ "message": "hé" })).await.unwrap()), "Echo: hé");
    let image = rig.call("get-tiny-image", json!({})).await.unwrap();
    assert!(image["content"].as_array().unwrap().iter().any(|block| block["type"] == "image"));
    let prompt =
        rig.send(Action::Prompt { name: "args-prompt".into() }, json!({ "city": "Oslo" })).await.unwrap();
    assert!(prompt["messages"].to_string().contains("Oslo"));
    let completion = json!({ "ref": { "type": "ref/prompt", "name": "completable-prompt" }, "argument": { "name": "department", "value": "E" } });
    assert_eq!(
        rig.send(Action::Complete, completion).await.unwrap()["completion"]["values"],
        json!(["Engineering"])
    );

    let resources = rig.client.resources().await.unwrap();
    let uri = resources.resources[0]["uri"].clone();
    assert!(!resources.templates.is_empty());
    assert_eq!(rig.send(Action::Read, uri.clone()).await.unwrap()["contents"][0]["uri"], uri);
    rig.send(Action::Subscribe, uri.clone()).await.unwrap();
    rig.call("toggle-subscriber-updates", json!({})).await.unwrap();
    until(|| rig.user.updates().iter().any(|updated| uri == *updated)).await;

    let (progress, mut reports) = mpsc::channel(8);
    let call = Call { progress: Some(progress), ..rig.options().await };
    rig.call_with("trigger-long-running-operation", json!({ "duration": 0.1, "steps": 2 }), call)
        .await
        .unwrap();
    assert_eq!(reports.try_recv().unwrap()["progress"], 1);
    assert!(rig.call("trigger-elicitation-request", json!({})).await.unwrap().to_string().contains("Ada"));
    assert!(
        text(&rig.call("simulate-research-query", json!({ "topic": "otters" })).await.unwrap())
            .contains("otters")
    );
}

#[tokio::test]
async fn filesystem_writes_and_reads_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let rig = npm("server-filesystem", &[folder.path().to_str().unwrap()], json!({}));
    let path = folder.path().join("note.txt");
    rig.call("write_file", json!({ "path": path, "content": "one\ntwo 😀" })).await.unwrap();
    assert_eq!(text(&rig.call("read_text_file", json!({ "path": path })).await.unwrap()), "one\ntwo 😀");
}

#[tokio::test]
async fn memory_keeps_what_it_was_told_across_a_restart() {
    let folder = tempfile::tempdir().unwrap();
    let rig = npm(
        "server-memory",
        &[],
        json!({ "env": { "MEMORY_FILE_PATH": folder.path().join("memory.jsonl") } }),
    );
    let entities = json!([{ "name": "otter", "entityType": "animal", "observations": [] }]);
    rig.call("create_entities", json!({ "entities": entities })).await.unwrap();
    rig.client.stop().await;
    assert!(text(&rig.call("read_graph", json!({})).await.unwrap()).contains("otter"));
}

#[tokio::test]
async fn git_reports_a_new_file() {
    let folder = tempfile::tempdir().unwrap();
    assert!(
        run("git", &["init", "--quiet", folder.path().to_str().unwrap()]).wait().await.unwrap().success()
    );
    std::fs::write(folder.path().join("new.txt"), "").unwrap();
    let rig = pypi("mcp-server-git");
    assert_eq!(rig.client.list().await.unwrap().era, Era::Modern);
    assert!(
        text(&rig.call("git_status", json!({ "repo_path": folder.path() })).await.unwrap())
            .contains("new.txt")
    );
}

#[tokio::test]
async fn time_converts_between_zones() {
    let rig = pypi("mcp-server-time");
    assert_eq!(rig.client.list().await.unwrap().era, Era::Modern);
    let arguments = json!({ "source_timezone": "UTC", "time": "12:00", "target_timezone": "Asia/Tokyo" });
    assert!(text(&rig.call("convert_time", arguments).await.unwrap()).contains("T21:00"));
}

#[tokio::test]
async fn the_python_sdk_over_http_reports_progress_and_changes() {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/client/scripted/sdk_server.py");
    let server = run(&peer(".tools/venv/bin/python"), &[script]);
    let rig = Rig::reaching(server, json!({}), tempfile::tempdir().unwrap()).await;
    assert_eq!(rig.client.list().await.unwrap().era, Era::Modern);
    assert_eq!(rig.send(Action::Read, "note://a".into()).await.unwrap()["contents"][0]["text"], "a note");
    rig.send(Action::Subscribe, "note://a".into()).await.unwrap();

    let (progress, mut reports) = mpsc::channel(8);
    let call = Call { progress: Some(progress), ..rig.options().await };
    assert_eq!(text(&rig.call_with("work", json!({}), call).await.unwrap()), "done");
    assert_eq!(reports.try_recv().unwrap()["progress"].as_f64(), Some(1.0));
    until(|| rig.user.updates() == ["note://a"] && rig.user.list_changes() == 1).await;
}
