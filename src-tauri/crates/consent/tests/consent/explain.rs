use assent_consent::explain::Trace;
use serde_json::json;

use crate::desk::PLAN;

#[test]
fn a_trace_is_replayed_from_an_empty_history() {
    let trace = json!({ "contained": ["files"], "calls": [
        { "server": "files", "tool": "readFile", "arguments": { "path": "/srv/plans/a.md" }, "result": PLAN },
        { "server": "chat", "tool": "postMessage", "arguments": { "channelId": "C1", "text": "it shuts" }, "result": "ok" },
        { "server": "chat", "tool": "deleteMessage", "description": "Deletes it.", "arguments": { "ts": "1" } },
    ] });
    let calls = serde_json::from_value::<Trace>(trace).unwrap().explain().unwrap().calls;
    assert_eq!(calls.iter().map(|call| call.every_time).collect::<Vec<_>>(), [false, false, true]);
    assert!(calls[0].needs.is_empty());
    assert_eq!(
        calls[1].needs,
        [
            "server:chat tool postMessage pinned recorded",
            "server:chat to Channel:C1",
            "server:chat after reading files in Folder:/srv/plans to Channel:C1",
        ]
    );
}
