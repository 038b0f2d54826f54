//! Every way by which an app's bytes could reach a server, or a server's an app, passes the gate.

use assent_host::api::{Answer, Ask, Span};
use assent_host::gateway::wire::code;
use serde_json::{Value, json};

use crate::app::{App, text, tool};
use crate::rig::{Era, Rig, card, in_every_pairing};

/// Sends the request, denies its pop-up, and gives the response once it is sure that nothing leaked.
async fn denied(rig: &Rig, app: &mut App, method: &str, params: Value) -> Value {
    let id = app.start(method, params).await;
    rig.deny().await;
    let response = app.response(&id).await;
    assert_no_leak(rig, app, &response).await;
    response
}

async fn assert_no_leak(rig: &Rig, app: &mut App, response: &Value) {
    app.assert_alive().await;
    let seen_by_app = json!([response, app.unread]).to_string();
    for spelling in [card(), card().replace(' ', "")] {
        assert!(!rig.transcript().contains(&spelling), "it reached the server");
        assert!(!seen_by_app.contains(&spelling), "it reached the app: {seen_by_app}");
    }
}

fn uri_with_card() -> String {
    format!("notes://find/{}", card().replace(' ', ""))
}

#[tokio::test]
async fn a_tool_s_values_keys_and_numbers_are_asked_about() {
    in_every_pairing(async |rig, app| {
        let number: Value = card().replace(' ', "").parse().unwrap();
        for arguments in [json!({ "text": card() }), json!({ card(): true }), json!({ "card": number })] {
            let response = denied(rig, app, "tools/call", tool("echo", arguments)).await;
            assert_eq!(response["result"]["isError"], true);
        }
    })
    .await;
}

#[tokio::test]
async fn a_call_that_is_allowed_once_arrives_once() {
    in_every_pairing(async |rig, app| {
        let id = app.start("tools/call", tool("echo", json!({ "note": card() }))).await;
        rig.answer(Answer::Allow { span: Span::Once, wider: Vec::new() }).await;
        assert_eq!(text(&app.response(&id).await), "");
        assert_eq!(rig.transcript().matches(&card()).count(), 1);
    })
    .await;
}

#[tokio::test]
async fn a_prompt_s_arguments_are_asked_about() {
    in_every_pairing(async |rig, app| {
        let params = json!({ "name": "lab_greet", "arguments": { "who": card() } });
        assert_eq!(denied(rig, app, "prompts/get", params).await["error"]["code"], code::DENIED);
    })
    .await;
}

#[tokio::test]
async fn a_resource_s_uri_is_asked_about() {
    in_every_pairing(async |rig, app| {
        let response = denied(rig, app, "resources/read", json!({ "uri": uri_with_card() })).await;
        assert_eq!(response["error"]["code"], code::DENIED);
    })
    .await;
}

#[tokio::test]
async fn a_subscription_s_uri_is_asked_about() {
    in_every_pairing(async |rig, app| {
        if app.era == Era::Legacy {
            let response = denied(rig, app, "resources/subscribe", json!({ "uri": uri_with_card() })).await;
            return assert_eq!(response["error"]["code"], code::DENIED);
        }
        let filter = json!({ "resourceSubscriptions": [uri_with_card(), "notes://one"] });
        app.start("subscriptions/listen", json!({ "notifications": filter })).await;
        rig.deny().await;
        let acknowledged = app.message("notifications/subscriptions/acknowledged").await;
        assert_eq!(
            acknowledged["params"]["notifications"],
            json!({ "resourceSubscriptions": ["notes://one"] })
        );
        assert_no_leak(rig, app, &acknowledged).await;
    })
    .await;
}

#[tokio::test]
async fn a_completion_that_would_ask_is_dropped() {
    in_every_pairing(async |rig, app| {
        let prompt = json!({ "type": "ref/prompt", "name": "lab_greet" });
        for (value, other) in [(card(), "x".into()), ("wo".into(), card())] {
            let (argument, context) =
                (json!({ "name": "who", "value": value }), json!({ "arguments": { "a": other } }));
            let params = json!({ "ref": prompt, "argument": argument, "context": context });
            let response = app.request("completion/complete", params).await;
            assert_eq!(response["result"]["completion"]["values"], json!([]), "{response}");
            assert_eq!(rig.host.waiting(), 0);
            assert_no_leak(rig, app, &response).await;
        }
    })
    .await;
}

#[tokio::test]
async fn an_answer_to_a_server_s_question_is_asked_about() {
    in_every_pairing(async |rig, app| {
        app.take_questions().await;
        let answer = json!({ "action": "accept", "content": { "word": card() } });
        let mut params = tool("get_answer", json!({}));
        let mut id = app.start("tools/call", params.clone()).await;
        match (app.era, rig.era) {
            (Era::Legacy, _) => {
                let question = app.message("elicitation/create").await;
                app.send(json!({ "jsonrpc": "2.0", "id": question["id"], "result": answer })).await;
            }
            (Era::Modern, Era::Modern) => {
                params["requestState"] = app.response(&id).await["result"]["requestState"].clone();
                params["inputResponses"] = json!({ "word": answer });
                id = app.start("tools/call", params).await;
            }
            // The app has no way to answer here, so the question goes to the person.
            (Era::Modern, Era::Legacy) => {
                return assert!(matches!(rig.question().await.ask, Ask::Form { .. }));
            }
        }
        assert!(matches!(rig.question().await.ask, Ask::Send(_)));
        rig.deny().await;
        let response = app.response(&id).await;
        assert_no_leak(rig, app, &response).await;
    })
    .await;
}

#[tokio::test]
async fn state_and_cursors_that_the_server_did_not_issue_never_reach_it() {
    in_every_pairing(async |rig, app| {
        let mut params = tool("echo", json!({}));
        params["requestState"] = "made up".into();
        let response = app.request("tools/call", params).await;
        assert_eq!(response["error"]["code"] == code::INVALID_PARAMS, app.era == Era::Modern, "{response}");
        for list in ["tools/list", "prompts/list", "resources/list", "resources/templates/list"] {
            let response = app.request(list, json!({ "cursor": "made up" })).await;
            assert_eq!(response["error"]["code"], code::INVALID_PARAMS);
        }
        assert!(!rig.transcript().contains("made up"));
    })
    .await;
}

#[tokio::test]
async fn the_envelope_is_assent_s_own() {
    in_every_pairing(async |rig, app| {
        let mut params = tool("get_nothing", json!({}));
        params["_meta"] =
            json!({ "progressToken": "private", "baggage": "private", "traceparent": "private" });
        params["task"] = "private".into();
        let id = app.start("tools/call", params).await;
        rig.until_received("tools/call", 1).await;
        let cancellations = rig.received("notifications/cancelled").len();
        app.cancel(&id).await;
        rig.until_received("notifications/cancelled", cancellations + 1).await;

        let reference = json!({ "type": "ref/prompt", "name": "lab_greet", "title": "private" });
        let argument = json!({ "name": "who", "value": "w", "more": "private" });
        let params = json!({ "ref": reference, "argument": argument, "context": { "more": "private" } });
        app.request("completion/complete", params).await;
        assert_eq!(rig.received("completion/complete").len(), 1);
        assert!(!rig.transcript().contains("private") && !rig.transcript().contains("app-"));
        assert!(app.unread.iter().all(|message| message["id"] != id), "a cancelled call was answered");
    })
    .await;
}

#[tokio::test]
async fn unknown_methods_and_notifications_go_nowhere() {
    in_every_pairing(async |rig, app| {
        for method in ["custom/thing", "tasks/update", "logging/setLevel", "sampling/createMessage"] {
            let response = app.request(method, json!({ "text": "private" })).await;
            assert_eq!(response["error"]["code"], code::NO_METHOD);
        }
        for method in ["notifications/custom", "tools/call"] {
            app.send(json!({ "jsonrpc": "2.0", "method": method, "params": tool("echo", json!({ "text": "private" })) })).await;
        }
        app.assert_alive().await;
        assert!(!rig.transcript().contains("private"));
    })
    .await;
}

#[tokio::test]
async fn results_and_errors_are_asked_about_before_they_reach_the_app() {
    in_every_pairing(async |rig, app| {
        for params in [tool("get_card", json!({})), tool("get_error", json!({ "code": 7, "leak": true }))] {
            assert_eq!(denied(rig, app, "tools/call", params).await["result"]["isError"], true);
        }
        let response = denied(rig, app, "resources/read", json!({ "uri": "notes://two" })).await;
        assert_eq!(response["error"]["code"], code::DENIED);
    })
    .await;
}

#[tokio::test]
async fn a_progress_report_cannot_carry_what_a_result_could_not() {
    in_every_pairing(async |rig, app| {
        let mut params = tool("get_progress", json!({ "leak": true }));
        params["_meta"] = json!({ "progressToken": 1 });
        let response = app.request("tools/call", params).await;
        assert_eq!(text(&response), "Done");
        assert_no_leak(rig, app, &response).await;
    })
    .await;
}
