//! Bad input gets the right answer, limits hold, and the next call works.

use assent_host::gateway::MOST_IN_FLIGHT;
use assent_host::gateway::wire::{LONGEST_MESSAGE, code};
use serde_json::{Value, json};

use crate::app::{App, text, tool};
use crate::rig::{Era, Rig};

async fn assert_refused(app: &mut App, line: impl AsRef<[u8]>, id: Value, code: i64) {
    app.write([line.as_ref(), b"\n"].concat()).await;
    let response = app.read().await.unwrap();
    assert_eq!((&response["id"], &response["error"]["code"]), (&id, &json!(code)), "{response}");
    app.assert_alive().await;
}

#[tokio::test]
async fn junk_is_answered_under_its_id_where_it_has_one() {
    let rig = Rig::new(Era::Modern).await;
    let app = &mut rig.app(Era::Legacy).await;
    assert_refused(app, "hello", Value::Null, code::PARSE).await;
    assert_refused(app, b"\xff\xfe", Value::Null, code::PARSE).await;
    assert_refused(app, r#"{"jsonrpc":"2.0","id":1,"method":"ping","params":{"#, json!(1), code::PARSE).await;
    assert_refused(app, "42", Value::Null, code::INVALID_REQUEST).await;
    assert_refused(app, "[]", Value::Null, code::INVALID_REQUEST).await;
    assert_refused(app, r#"{"id":2,"method":"ping"}"#, json!(2), code::INVALID_REQUEST).await;
    assert_refused(app, r#"{"jsonrpc":"2.0","id":3}"#, json!(3), code::INVALID_REQUEST).await;
    assert_refused(app, r#"{"jsonrpc":"2.0","id":null,"method":"ping"}"#, Value::Null, code::INVALID_REQUEST)
        .await;
    assert_refused(
        app,
        r#"{"jsonrpc":"2.0","id":4,"method":"ping","params":[]}"#,
        json!(4),
        code::INVALID_PARAMS,
    )
    .await;
    assert_refused(app, r#"{"jsonrpc":"2.0","id":5,"method":"tools/call"}"#, json!(5), code::INVALID_PARAMS)
        .await;
}

#[tokio::test]
async fn a_byte_order_mark_crlf_blank_lines_and_stray_responses_change_nothing() {
    let rig = Rig::new(Era::Modern).await;
    let mut app = rig.app(Era::Legacy).await;
    app.write("\r\n  \n{\"jsonrpc\":\"2.0\",\"id\":9,\"result\":{}}\n").await;
    app.write("\u{feff}{\"jsonrpc\":\"2.0\",\"id\":18446744073709551616,\"method\":\"ping\"}\r\n").await;
    assert_eq!(
        app.read().await.unwrap().to_string(),
        r#"{"jsonrpc":"2.0","id":18446744073709551616,"result":{}}"#
    );
}

#[tokio::test]
async fn a_batch_is_served_only_in_the_revisions_that_have_batches() {
    let rig = Rig::new(Era::Modern).await;
    let mut app = rig.app(Era::Legacy).await;
    let call = app.compose("tools/call", tool("echo", json!({ "text": "batched" })));
    let batch = json!([call, { "jsonrpc": "2.0", "method": "notifications/x" }, 1]);
    assert_refused(&mut app, batch.to_string(), call["id"].clone(), code::INVALID_REQUEST).await;
    assert!(!rig.transcript().contains("batched"));

    app.initialize("2025-03-26").await;
    app.send(batch).await;
    let responses = app.read().await.unwrap();
    assert_eq!(responses.as_array().unwrap().len(), 2);
    assert_eq!(
        (&responses[0]["error"]["code"], text(&responses[1])),
        (&json!(code::INVALID_REQUEST), "batched")
    );
}

#[tokio::test]
async fn an_id_in_flight_cannot_be_used_again_until_it_is_cancelled() {
    let rig = Rig::new(Era::Modern).await;
    let mut app = rig.app(Era::Modern).await;
    let id = app.start("tools/call", tool("get_nothing", json!({}))).await;
    let mut twin = app.compose("tools/call", tool("echo", json!({ "text": "twin" })));
    twin["id"] = id.clone();
    assert_refused(&mut app, twin.to_string(), id.clone(), code::INVALID_REQUEST).await;
    assert!(!rig.transcript().contains("twin"));
    app.cancel(&id).await;
    app.send(twin).await;
    assert_eq!(text(&app.response(&id).await), "twin");
}

#[tokio::test]
async fn a_message_past_a_limit_is_refused_under_the_id_at_its_end() {
    let rig = Rig::new(Era::Modern).await;
    let app = &mut rig.app(Era::Legacy).await;
    let call = |value: String| {
        format!(
            r#"{{"method":"tools/call","params":{{"name":"lab_echo","arguments":{{"a":{value}}}}},"jsonrpc":"2.0","id":7}}"#
        )
    };
    assert_refused(
        app,
        call(format!("\"{}\"", "x".repeat(LONGEST_MESSAGE + (1 << 20)))),
        json!(7),
        code::LIMIT,
    )
    .await;
    assert_refused(app, call("[".repeat(100_000) + &"]".repeat(100_000)), json!(7), code::LIMIT).await;
    assert_refused(app, call(format!("[{}0]", "0,".repeat(4_000_000))), json!(7), code::LIMIT).await;
    assert_eq!(rig.received("tools/call").len(), 3, "only the calls between them arrive");
}

#[tokio::test]
async fn a_large_call_and_a_large_result_arrive_whole() {
    let rig = Rig::new(Era::Modern).await;
    let mut app = rig.app(Era::Modern).await;
    let long = "a naïve line\n".repeat(100_000);
    assert!(text(&app.call("echo", json!({ "text": long })).await) == long);
}

#[tokio::test]
async fn a_burst_past_the_limit_is_held_back_and_all_of_it_answered() {
    let rig = Rig::new(Era::Modern).await;
    let mut app = rig.app(Era::Legacy).await;
    let count = MOST_IN_FLIGHT + 200;
    let burst: String = (0..count).map(|_| format!("{}\n", app.compose("prompts/list", json!({})))).collect();
    app.write(burst).await;
    for _ in 0..count {
        assert!(app.read().await.unwrap()["result"].is_object());
    }
}

#[tokio::test]
async fn at_the_limit_a_call_is_refused_and_a_cancellation_still_gets_through() {
    let rig = Rig::new(Era::Modern).await;
    let (mut app, mut same_app) = (rig.app(Era::Legacy).await, rig.app(Era::Modern).await);
    let mut other_app = App::open(rig.host.profile(), &rig.connect("Other").await, Era::Modern).await;
    let mut last = Value::Null;
    for _ in 0..MOST_IN_FLIGHT {
        last = app.start("tools/call", tool("get_nothing", json!({}))).await;
    }
    assert_eq!(app.request("ping", json!({})).await["result"], json!({}));
    assert_eq!(app.call("echo", json!({})).await["error"]["code"], code::LIMIT);
    assert_eq!(same_app.call("echo", json!({})).await["error"]["code"], code::LIMIT);
    other_app.assert_alive().await;

    let mut next = app.compose("tools/call", tool("echo", json!({ "text": "next" })));
    next["id"] = "next".into();
    let cancel =
        json!({ "jsonrpc": "2.0", "method": "notifications/cancelled", "params": { "requestId": last } });
    app.write(format!("{cancel}\n{next}\n")).await;
    assert_eq!(text(&app.response(&next["id"]).await), "next");
}

#[tokio::test]
async fn requests_are_answered_after_the_input_has_ended() {
    let rig = Rig::new(Era::Modern).await;
    let mut app = rig.app(Era::Modern).await;
    let listen = app.start("subscriptions/listen", json!({ "notifications": {} })).await;
    let call = app.start("tools/call", tool("get_progress", json!({}))).await;
    app.write(b"\x04\n").await;
    assert_eq!(text(&app.response(&call).await), "Done");
    assert_eq!(app.response(&listen).await["result"]["resultType"], "complete");
    assert_eq!(app.read().await, None);
}
