//! What a call carries, and how it can end.

use std::time::Duration;

use assent_consent::Action;
use assent_host::client::{Attribution, Call, ClientError};
use serde_json::{Value, json};
use tokio::sync::mpsc;

use crate::rig::*;

#[tokio::test]
async fn arguments_and_results_pass_unaltered() {
    let exact =
        r#"{"z":123456789012345678901234567890,"a":[0.10,1e+400,-0.0],"_meta":{"mine":true},"é":"😀"}"#;
    let result = format!(
        r#"{{"unknown":{exact},"content":[{{"type":"image","data":"AAEC","mimeType":"image/png","x":1}}]}}"#
    );
    for rig in Rig::everywhere(json!({})).await {
        rig.call("echo", serde_json::from_str(exact).unwrap()).await.unwrap();
        assert!(
            rig.received("tools/call")[0]["line"]
                .as_str()
                .unwrap()
                .contains(&format!(r#""arguments":{exact}"#))
        );
        assert_eq!(rig.call("raw", json!({ "json": result })).await.unwrap().to_string(), result);
    }
}

#[tokio::test]
async fn the_envelope_is_assents_own_and_declares_neither_sampling_nor_roots() {
    let rig = Rig::new(json!({})).await;
    let completion = json!({ "ref": { "type": "ref/prompt" }, "argument": { "value": "a" }, "_meta": { "baggage": "x" }, "extra": 1 });
    rig.send(Action::Complete, completion).await.unwrap();
    let params = rig.received("completion/complete")[0]["message"]["params"].clone();
    assert_eq!(keys(&params), ["ref", "argument", "_meta"]);
    assert_eq!(keys(&params["_meta"]).len(), 3);
    assert_eq!(
        keys(&params["_meta"]["io.modelcontextprotocol/clientCapabilities"]),
        ["elicitation", "extensions"]
    );

    let rig = Rig::new(json!({ "era": "legacy" })).await;
    rig.send(Action::Read, "note://a".into()).await.unwrap();
    assert_eq!(rig.received("resources/read")[0]["message"]["params"], json!({ "uri": "note://a" }));
    let declared = &rig.received("initialize")[0]["message"]["params"]["capabilities"];
    assert_eq!(*declared, json!({ "elicitation": { "form": {}, "url": {} } }));
}

#[tokio::test]
async fn a_permit_for_another_server_or_channel_sends_nothing() {
    let rig = Rig::new(json!({})).await;
    let foreign = permit(request("another", tool("echo"), json!({})));
    assert!(!rig.client.send(foreign, rig.options().await).await.unwrap_err().may_have_run());
    assert!(!rig.send(Action::Answer, json!({ "action": "accept" })).await.unwrap_err().may_have_run());
    rig.call("echo", json!({})).await.unwrap();
    assert_eq!(rig.received("tools/call").len(), 1);
}

#[tokio::test]
async fn half_an_emoji_does_not_lose_the_result() {
    for rig in Rig::everywhere(json!({})).await {
        let result = rig.call("raw", json!({ "json": r#"{"text":"cut \ud83d"}"# })).await.unwrap();
        assert_eq!(result["text"], "cut \u{fffd}");
    }
}

#[tokio::test]
async fn a_50_mb_result_is_delivered_and_a_larger_one_fails_only_its_call() {
    for options in [json!({}), json!({ "http": "json" }), json!({ "http": "sse" })] {
        let rig = Rig::new(options).await;
        let padded =
            |bytes: usize| json!({ "json": r#"{"text":"PADDING"}"#, "padding": bytes, "idLast": true });
        let result = rig.call("raw", padded(50_000_000)).await.unwrap();
        assert_eq!(result["text"].as_str().unwrap().len(), 50_000_000);
        assert_says(rig.call("raw", padded(65 << 20)).await, "larger than 64 MB");
        rig.call("echo", json!({})).await.unwrap();
        assert_eq!(rig.starts(), 1);
    }
}

#[tokio::test]
async fn a_large_request_arrives_whole() {
    for options in [json!({}), json!({ "http": "json" })] {
        let rig = Rig::new(options).await;
        let arguments = json!({ "text": "word ".repeat(60_000) });
        assert_eq!(text(&rig.call("echo", arguments.clone()).await.unwrap()), arguments.to_string());
    }
}

#[tokio::test]
async fn an_unreadable_result_fails_its_call_with_the_reason_and_the_next_call_works() {
    let deep = format!(r#"{{"a":{}{}}}"#, "[".repeat(200), "]".repeat(200));
    for rig in Rig::everywhere(json!({})).await {
        assert_says(rig.call("raw", json!({ "json": deep })).await, "nested 128 or more levels");
        assert_says(
            rig.call("raw", json!({ "json": r#"{"a":NaN}"#, "idLast": true })).await,
            "not valid JSON",
        );
        assert_says(rig.call("raw", json!({ "json": "7" })).await, "not a JSON object");
        assert_says(rig.call("result", json!({ "resultType": "novel" })).await, "does not know");
        rig.call("echo", json!({})).await.unwrap();
    }
}

#[tokio::test]
async fn a_servers_own_error_is_passed_on() {
    for rig in Rig::everywhere(json!({})).await {
        let error = rig.call("fail", json!({ "code": -32602, "data": { "field": "a" } })).await.unwrap_err();
        assert!(
            matches!(error, ClientError::Rpc { code: -32602, data: Some(data), .. } if data == json!({ "field": "a" }))
        );
        assert_eq!(rig.received("tools/call").len(), 1);
    }
}

#[tokio::test]
async fn a_server_that_needs_sampling_or_roots_is_named_as_such() {
    let rig = Rig::new(json!({})).await;
    let data = json!({ "requiredCapabilities": { "sampling": {} } });
    assert_says(rig.call("fail", json!({ "code": -32021, "data": data })).await, "needs sampling");
    let asks =
        json!({ "resultType": "input_required", "inputRequests": { "a": { "method": "roots/list" } } });
    assert_says(rig.call("result", asks).await, "needs roots");

    let rig = Rig::new(json!({ "era": "legacy" })).await;
    let result = rig.call("ask", json!({ "method": "sampling/createMessage" })).await.unwrap();
    assert!(text(&result).contains("-32601") && text(&result).contains("needs sampling"));
    assert!(rig.client.stderr().concat().contains("needs sampling"));
}

#[tokio::test]
async fn input_required_is_returned_as_it_is_and_continued_only_by_the_caller() {
    let rig = Rig::new(json!({})).await;
    let asks = json!({ "resultType": "input_required", "requestState": "s", "inputRequests": { "a": { "method": "elicitation/create" } } });
    assert_eq!(rig.call("result", asks.clone()).await.unwrap(), asks);
    assert_eq!((rig.received("tools/call").len(), rig.user.questions()), (1, 0));

    let mut continued = request(SERVER, tool("echo"), json!({}));
    continued.input_responses = Some(json!({ "a": { "action": "decline" } }));
    continued.request_state = Some("s".into());
    rig.client.send(permit(continued), rig.options().await).await.unwrap();
    let params = &rig.received("tools/call")[1]["message"]["params"];
    assert_eq!(
        (&params["requestState"], &params["inputResponses"]["a"]["action"]),
        (&json!("s"), &json!("decline"))
    );
}

#[tokio::test]
async fn progress_arrives_in_order_before_the_result() {
    for rig in Rig::streaming(json!({})).await {
        let (progress, mut reports) = mpsc::channel(8);
        rig.call_with("progress", json!({}), Call { progress: Some(progress), ..rig.options().await })
            .await
            .unwrap();
        for step in [1, 2] {
            assert_eq!(reports.try_recv().unwrap(), json!({ "progress": step, "total": 2 }));
        }
    }
}

/// Whether the server heard that its last call is over, in the way of its transport and era.
fn heard_cancellation(rig: &Rig) -> bool {
    if rig.script["http"].is_string() && rig.script["era"] == "modern" {
        return rig.journal().iter().any(|entry| entry["dropped"] == "tools/call");
    }
    let id = rig.received("tools/call").last().map(|call| call["message"]["id"].clone());
    rig.received("notifications/cancelled")
        .iter()
        .any(|notice| Some(&notice["message"]["params"]["requestId"]) == id.as_ref())
}

#[tokio::test]
async fn a_cancelled_call_ends_and_the_server_is_told() {
    for rig in Rig::everywhere(json!({})).await {
        let call = rig.options().await;
        let cancel = call.cancel.clone();
        let (outcome, ()) = tokio::join!(rig.call_with("hang", json!({}), call), async {
            until(|| !rig.received("tools/call").is_empty()).await;
            cancel.cancel();
        });
        assert!(matches!(outcome, Err(ClientError::Cancelled)));
        until(|| heard_cancellation(&rig)).await;
    }
}

#[tokio::test]
async fn a_call_cancelled_while_it_waits_its_turn_is_never_sent() {
    let rig = Rig::new(json!({})).await;
    rig.call("deaf", json!({})).await.unwrap();
    // More than the pipe holds, so that what follows has to wait.
    let filler = || rig.call("echo", json!({ "text": "word ".repeat(20_000) }));
    let (fillers, ()) = tokio::join!(futures::future::join_all((0..10).map(|_| filler())), async {
        let waiting = tokio::time::timeout(Duration::from_millis(200), rig.call("hang", json!({}))).await;
        assert!(waiting.is_err());
        rig.write_journal(json!({ "wake": true }));
    });
    assert!(fillers.iter().all(Result::is_ok));
    rig.call("echo", json!({})).await.unwrap();
    assert!(rig.received("tools/call").iter().all(|call| call["message"]["params"]["name"] != "hang"));
    assert!(rig.received("notifications/cancelled").is_empty());
}

#[tokio::test]
async fn a_silent_call_times_out_and_is_cancelled() {
    for rig in Rig::everywhere(json!({ "timeoutMs": 1000 })).await {
        assert!(matches!(rig.call("hang", json!({})).await, Err(ClientError::TimedOut)));
        until(|| heard_cancellation(&rig)).await;
        assert_eq!(rig.received("tools/call").len(), 1);
    }
}

#[tokio::test]
async fn a_legacy_servers_question_is_answered_and_the_wait_is_not_held_against_it() {
    for http in [Value::Null, "sse".into()] {
        let rig =
            Rig::new(json!({ "era": "legacy", "http": http, "timeoutMs": 3000, "thinkMs": 4000 })).await;
        let result = rig.call("ask", json!({})).await.unwrap();
        assert_eq!(text(&result), r#"{"action":"accept","content":{"name":"Ada"}}"#);
    }
}

#[tokio::test]
async fn a_question_among_several_calls_is_marked_as_a_guess_unless_its_stream_tells() {
    for (http, expected) in [(Value::Null, Attribution::Guessed), ("sse".into(), Attribution::Certain)] {
        let rig = Rig::new(json!({ "era": "legacy", "http": http })).await;
        rig.call("ask", json!({})).await.unwrap();
        tokio::select! {
            biased;
            _ = rig.call("hang", json!({})) => unreachable!(),
            answered = rig.call("ask", json!({})) => answered.unwrap(),
        };
        assert_eq!(rig.user.attributions(), [Attribution::Certain, expected]);
    }
}

#[tokio::test]
async fn a_ping_is_answered_and_an_unknown_request_is_refused() {
    let rig = Rig::new(json!({ "era": "legacy" })).await;
    assert_eq!(text(&rig.call("ask", json!({ "method": "ping" })).await.unwrap()), "{}");
    assert!(text(&rig.call("ask", json!({ "method": "tools/call" })).await.unwrap()).contains("-32601"));
    assert_eq!(rig.user.questions(), 0);
}

#[tokio::test]
async fn a_page_that_a_legacy_server_requires_is_put_to_the_user() {
    let rig = Rig::new(json!({ "era": "legacy" })).await;
    let data =
        json!({ "elicitations": [{ "mode": "url", "url": "https://pay.example/", "message": "Pay" }] });
    let error = rig.call("fail", json!({ "code": -32042, "data": data })).await.unwrap_err();
    assert!(matches!(error, ClientError::Rpc { code: -32042, .. }));
    assert_eq!((rig.user.questions(), rig.received("tools/call").len()), (1, 1));
}

#[tokio::test]
async fn a_task_is_polled_to_its_result_and_its_question_asked_once() {
    for http in [Value::Null, "json".into()] {
        let rig = Rig::new(json!({ "http": http })).await;
        let result = rig.call("task", json!({})).await.unwrap();
        assert_eq!(text(&result), r#"{"who":{"action":"accept","content":{"name":"Ada"}}}"#);
        assert_eq!((rig.user.questions(), rig.received("tasks/cancel").len()), (1, 0));
        assert!(http.is_null() || rig.received("tasks/get")[0]["headers"]["mcp-name"] == "task-1");
    }
}

#[tokio::test]
async fn a_failed_task_gives_its_error_and_is_never_taken_for_a_refusal() {
    let rig = Rig::new(json!({ "http": "json" })).await;
    let error = rig.call("task", json!({ "outcome": "failed" })).await.unwrap_err();
    assert!(matches!(error, ClientError::Rpc { message, .. } if message == "it broke"));
    assert_eq!(rig.received("tools/call").len(), 1);
}

#[tokio::test]
async fn cancelling_a_call_cancels_its_task() {
    let rig = Rig::new(json!({})).await;
    tokio::select! {
        _ = rig.call("task", json!({ "outcome": "endless" })) => unreachable!(),
        () = until(|| !rig.received("tasks/get").is_empty()) => {}
    }
    until(|| rig.received("tasks/cancel").len() == 1).await;
}
