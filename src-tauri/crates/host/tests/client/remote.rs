//! What is particular to Streamable HTTP.

use assent_consent::Action;
use assent_host::client::ClientError;
use serde_json::json;

use crate::rig::*;

#[tokio::test]
async fn a_modern_request_repeats_its_name_and_marked_arguments_in_headers() {
    let marked = |name: &str, kind: &str| json!({ "type": kind, "x-mcp-header": name });
    let properties = json!({ "in": { "properties": { "city": marked("City", "string") } }, "n": marked("N", "integer"), "on": marked("On", "boolean") });
    let tools = json!([
        { "name": "echo", "inputSchema": { "properties": properties } },
        { "name": "invalid", "inputSchema": { "properties": { "a": marked("A", "object") } } },
    ]);
    let rig = Rig::new(
        json!({ "http": "json", "tools": tools, "headers": { "X-Team": "blue", "Accept": "text/plain" } }),
    )
    .await;
    assert_eq!(rig.client.list().await.unwrap().tools.len(), 1);
    assert!(rig.client.stderr().concat().contains("Left out the tool invalid"));

    rig.call("echo", json!({ "in": { "city": "a\r\nX: 1" }, "n": -7, "on": null })).await.unwrap();
    let headers = &rig.received("tools/call")[0]["headers"];
    for (name, value) in [
        ("mcp-method", "tools/call"),
        ("mcp-name", "echo"),
        ("mcp-protocol-version", "2026-07-28"),
        ("mcp-param-city", "=?base64?YQ0KWDogMQ==?="),
        ("mcp-param-n", "-7"),
        ("x-team", "blue"),
        ("accept", "application/json, text/event-stream"),
    ] {
        assert_eq!(headers[name], value);
    }
    assert!(headers.get("mcp-param-on").is_none());
    rig.send(Action::Read, "note://é".into()).await.unwrap();
    assert_eq!(rig.received("resources/read")[0]["headers"]["mcp-name"], "=?base64?bm90ZTovL8Op?=");

    let local = Rig::new(json!({ "tools": tools })).await;
    assert_eq!(local.client.list().await.unwrap().tools.len(), 2);
}

#[tokio::test]
async fn a_header_mismatch_hands_the_call_back_for_a_fresh_list_but_not_for_ever() {
    let rig = Rig::new(json!({ "http": "json" })).await;
    let outcome = rig.call_with("fail", json!({ "code": -32020 }), rig.options().await).await;
    assert!(matches!(outcome, Err(ClientError::Stale(_))));
    assert_says(rig.call("fail", json!({ "code": -32020 })).await, "changing Assent's headers");
    assert_eq!(rig.received("tools/call").len(), 3);
}

#[tokio::test]
async fn a_call_whose_connection_is_lost_is_not_sent_again() {
    for era in ["modern", "legacy"] {
        let rig = Rig::new(json!({ "http": "sse", "era": era })).await;
        assert!(rig.call("cut", json!({})).await.unwrap_err().may_have_run());
        assert_says(rig.call("status", json!({ "status": 502 })).await, "HTTP 502");
        rig.call("echo", json!({})).await.unwrap();
        assert_eq!(rig.received("tools/call").len(), 3);
    }
}

#[tokio::test]
async fn only_a_legacy_stream_is_resumed_and_its_call_is_sent_once() {
    let rig = Rig::new(json!({ "http": "sse", "era": "legacy" })).await;
    assert_eq!(rig.call("interrupt", json!({})).await.unwrap(), json!({ "resumed": true }));
    assert_eq!(rig.received("tools/call").len(), 1);

    let rig = Rig::new(json!({ "http": "sse" })).await;
    assert_says(rig.call("interrupt", json!({})).await, "without answering");
    assert_eq!(rig.received("tools/call").len(), 1);
}

#[tokio::test]
async fn an_expired_session_hands_the_call_back_and_a_stop_ends_the_new_one() {
    let rig = Rig::new(json!({ "http": "json", "era": "legacy" })).await;
    rig.call("forget", json!({})).await.unwrap();
    let Err(ClientError::Stale(permit)) = rig.call_with("echo", json!({}), rig.options().await).await else {
        panic!("the call was not handed back")
    };
    rig.client.send(*permit, rig.options().await).await.unwrap();
    assert_eq!(rig.received("tools/call")[2]["headers"]["mcp-session-id"], "session-2");
    rig.client.stop().await;
    let ended = |entry: &serde_json::Value| {
        entry["verb"] == "DELETE" && entry["headers"]["mcp-session-id"] == "session-2"
    };
    until(|| rig.journal().iter().any(ended)).await;
}

#[tokio::test]
async fn a_redirect_is_followed_only_within_the_origin() {
    let rig = Rig::new(json!({ "http": "json", "path": "/moved" })).await;
    rig.call("echo", json!({})).await.unwrap();

    let other = Rig::new(json!({ "http": "json" })).await;
    let rig =
        Rig::new(json!({ "http": "json", "path": "/moved", "movedTo": format!("{}/mcp", other.origin) }))
            .await;
    assert_says(rig.client.ready().await, "redirects elsewhere");
    assert_eq!(other.journal().len(), 1, "only its start is in its journal");
}

#[tokio::test]
async fn a_wrong_address_is_explained_without_being_repeated() {
    assert_says(
        Rig::new(json!({ "http": "sse", "onlySse": true })).await.client.ready().await,
        "only HTTP+SSE",
    );
    assert_says(
        Rig::new(json!({ "http": "json", "path": "/page" })).await.client.ready().await,
        "a web page",
    );
    assert_says(
        Rig::new(json!({ "http": "json", "path": "/nothing" })).await.client.ready().await,
        "HTTP 404",
    );

    let rig = Rig::new(json!({ "http": "json", "path": "/mcp?key=sesame" })).await;
    rig.end_remote().await;
    let reason = rig.client.ready().await.unwrap_err().to_string();
    assert!(reason.contains("cannot reach the server") && !reason.contains("sesame"), "{reason}");
}
