//! The protocol's own servers, confined as proposed, behind the gate.

use std::fs;
use std::path::Path;

use serde_json::json;

use crate::harness::{Assent, Key, card_number, node, peer};

#[test]
fn the_filesystem_and_git_servers_pass_the_gate() {
    let assent = Assent::start();
    let work = assent.desktop.path("home/work");
    assent.desktop.output("git", &["init", "--quiet", "work"]).unwrap();
    let files = peer("node_modules/@modelcontextprotocol/server-filesystem/dist/index.js");
    let git = Path::new(env!("CARGO_MANIFEST_DIR")).join(".tools/venv/bin/mcp-server-git");
    let servers = json!({
        "files": {"command": node(), "args": [files, work]},
        "git": {"command": git, "args": ["--repository", work]},
    });
    assent.import(servers).expect_success();
    let app = assent.connect("Editor");
    assert!(app.tools().contains(&"git_git_status".into()), "{:?}", app.tools());

    let note = work.join("trip.txt");
    let write = json!({"path": note, "content": card_number()});
    assent.popup().answer(Key::Deny, &app.call("files_write_file", write.clone())).expect_failure();
    assert!(!note.exists());
    assent.popup().answer(Key::Once, &app.call("files_write_file", write)).expect_success();
    assert_eq!(fs::read_to_string(&note).unwrap(), card_number());

    let status = app.call("git_git_status", json!({"repo_path": work})).outcome().expect_success();
    assert!(status.to_string().contains("trip.txt"), "{status}");

    let read = app.call("files_read_text_file", json!({"path": note}));
    let result = assent.popup().answer(Key::Without, &read).expect_success();
    assert!(!result.to_string().contains("4539"), "{result}");
}
