//! What the protocol offers works in every pairing of eras, and is fitted to the app's.

use assent_host::api::Answer;
use assent_host::gateway::wire::code;
use serde_json::{Value, json};

use crate::app::{App, CAPABILITIES, VERSION, text, tool};
use crate::rig::{Era, Rig, card, in_every_pairing, until};

fn names<'a>(list: &'a Value, key: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|item| item[key].as_str().unwrap()).collect()
}

fn assert_fitted(result: &Value, era: Era, cacheable: bool) {
    let modern = era == Era::Modern;
    assert_eq!(result.get("resultType"), modern.then_some(&json!("complete")), "{result}");
    assert_eq!(result.get("cacheScope"), (modern && cacheable).then_some(&json!("private")), "{result}");
    assert_eq!(result["ttlMs"].is_u64(), modern && cacheable, "{result}");
    let named = result.get("_meta").map(|meta| &meta["io.modelcontextprotocol/serverInfo"]["name"]);
    assert_eq!(named, modern.then_some(&json!("assent")), "{result}");
}

#[tokio::test]
async fn lists_come_whole_and_their_items_can_be_used() {
    in_every_pairing(async |_, app| {
        let mut result = async |method, params, cacheable| {
            let result = app.request(method, params).await["result"].take();
            assert_fitted(&result, app.era, cacheable);
            result
        };
        assert!(names(&result("tools/list", json!({}), true).await["tools"], "name").contains(&"lab_echo"));
        assert_eq!(names(&result("prompts/list", json!({}), true).await["prompts"], "name"), ["lab_greet"]);
        let resources = result("resources/list", json!({}), true).await;
        assert_eq!(names(&resources["resources"], "uri"), ["notes://one", "notes://two"]);
        let templates = result("resources/templates/list", json!({}), true).await;
        assert_eq!(names(&templates["resourceTemplates"], "uriTemplate"), ["notes://find/{words}"]);

        result("tools/call", tool("echo", json!({})), false).await;
        let prompt =
            result("prompts/get", json!({ "name": "lab_greet", "arguments": { "who": "all" } }), false).await;
        assert_eq!(prompt["messages"][0]["content"]["text"], "Hello all");
        for (uri, found) in [("notes://one", "First"), ("notes://find/it", "Found")] {
            assert_eq!(
                result("resources/read", json!({ "uri": uri }), true).await["contents"][0]["text"],
                found
            );
        }
        let prompt = json!({ "type": "ref/prompt", "name": "lab_greet" });
        for reference in [prompt, json!({ "type": "ref/resource", "uri": "notes://find/{words}" })] {
            let params = json!({ "ref": reference, "argument": { "name": "who", "value": "wor" } });
            let completed = result("completion/complete", params, false).await;
            assert_eq!(completed["completion"]["values"], json!(["world"]));
        }
    })
    .await;
}

#[tokio::test]
async fn key_order_digits_and_unknown_fields_pass_unaltered() {
    in_every_pairing(async |rig, app| {
        let odd = r#"{"z":1.10,"a":[-0.0,1e+400,100000000000000000000000],"é":"\u0000"}"#;
        let result =
            format!(r#"{{"content":[],"structuredContent":{odd},"novel":true,"_meta":{{"x/y":1}}}}"#);
        let response =
            app.call("get_json", json!({ "json": result, "odd": odd.parse::<Value>().unwrap() })).await;
        assert!(rig.transcript().contains(&format!(r#""odd":{odd}"#)));
        assert_eq!(response["result"]["structuredContent"].to_string(), odd);
        assert_eq!(
            (&response["result"]["novel"], &response["result"]["_meta"]["x/y"]),
            (&json!(true), &json!(1))
        );
    })
    .await;
}

#[tokio::test]
async fn an_older_app_gets_a_list_as_text_and_no_schema_that_it_would_reject() {
    let rig = Rig::new(Era::Modern).await;
    for era in [Era::Modern, Era::Legacy] {
        let mut app = rig.app(era).await;
        let tools = app.request("tools/list", json!({})).await["result"]["tools"].take();
        let listed = tools.as_array().unwrap().iter().find(|tool| tool["name"] == "lab_get_list").unwrap();
        assert_eq!(listed.get("outputSchema").is_some(), era == Era::Modern);
        let response = app.call("get_list", json!({})).await;
        match era {
            Era::Modern => assert_eq!(response["result"]["structuredContent"], json!([1, 2])),
            Era::Legacy => {
                assert_eq!(response["result"], json!({ "content": [{ "type": "text", "text": "[1,2]" }] }))
            }
        }
    }
}

#[tokio::test]
async fn errors_keep_their_meaning() {
    in_every_pairing(async |_, app| {
        let error = app.call("get_error", json!({ "code": 7 })).await["error"].take();
        assert_eq!(error, json!({ "code": 7, "message": "As asked", "data": { "detail": 1 } }));
        assert_eq!(app.call("unknown", json!({})).await["error"]["code"], code::INVALID_PARAMS);
        assert_eq!(app.call("echo", json!([])).await["error"]["code"], code::INVALID_PARAMS);
        let missing =
            app.call("get_error", json!({ "code": code::OLD_NO_RESOURCE })).await["error"]["code"].take();
        assert_eq!(
            missing,
            if app.era == Era::Modern { code::INVALID_PARAMS } else { code::OLD_NO_RESOURCE }
        );
        let error = app.request("resources/read", json!({ "uri": "other://none" })).await["error"].take();
        assert_eq!(error["data"]["uri"], "other://none");
        assert!(error["code"] == missing || error["code"] == code::INVALID_PARAMS, "{error}");
    })
    .await;
}

#[tokio::test]
async fn each_revision_is_negotiated_as_it_prescribes() {
    let rig = Rig::new(Era::Modern).await;
    let mut app = App::open(rig.host.profile(), &rig.token, Era::Legacy).await;
    assert_eq!(app.request("tools/list", json!({})).await["error"]["code"], code::INVALID_PARAMS);
    let stating = |version: &str| json!({ "_meta": { VERSION: version, CAPABILITIES: {} } });
    let supported =
        app.request("server/discover", stating("2026-07-28")).await["result"]["supportedVersions"].take();
    let refusal = app.request("tools/list", stating("2099-01-01")).await["error"].take();
    assert_eq!(refusal["code"], code::UNSUPPORTED_VERSION);
    assert_eq!(refusal["data"], json!({ "supported": supported, "requested": "2099-01-01" }));
    let lacking = app.request("tools/list", json!({ "_meta": { VERSION: "2026-07-28" } })).await;
    assert_eq!(lacking["error"]["code"], code::INVALID_PARAMS);
    assert_eq!(app.request("ping", stating("2026-07-28")).await["error"]["code"], code::NO_METHOD);

    for revision in ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"] {
        assert_eq!(app.initialize(revision).await["result"]["protocolVersion"], revision);
        app.assert_alive().await;
    }
    assert_eq!(app.initialize("2099-01-01").await["result"]["protocolVersion"], "2025-11-25");
}

#[tokio::test]
async fn progress_comes_under_the_app_s_token_before_the_result() {
    in_every_pairing(async |_, app| {
        let mut params = tool("get_progress", json!({}));
        params["_meta"] = json!({ "progressToken": "mine" });
        app.request("tools/call", params).await;
        let report = app.unread.pop_front().unwrap();
        assert_eq!(
            report["params"],
            json!({ "progressToken": "mine", "progress": 1, "total": 2, "message": "Half" })
        );
    })
    .await;
}

#[tokio::test]
async fn a_server_s_question_goes_to_the_app_where_it_can_and_else_to_the_pop_up() {
    in_every_pairing(async |rig, app| {
        let content = json!({ "word": "four" });
        let answer = json!({ "action": "accept", "content": content, "_meta": { "note": "private" } });
        let mut params = tool("get_answer", json!({}));
        let id = app.start("tools/call", params.clone()).await;
        rig.answer(Answer::Form { content: content.clone() }).await;
        assert_eq!(text(&app.response(&id).await), "accept 4");

        app.take_questions().await;
        let mut id = app.start("tools/call", params.clone()).await;
        match (app.era, rig.era) {
            (Era::Legacy, _) => {
                let question = app.message("elicitation/create").await;
                assert!(question["params"]["message"].as_str().unwrap().contains("Which word?"));
                app.send(json!({ "jsonrpc": "2.0", "id": question["id"], "result": answer })).await;
            }
            (Era::Modern, Era::Modern) => {
                let interim = app.response(&id).await["result"].take();
                assert_eq!(interim["resultType"], "input_required");
                params["requestState"] = interim["requestState"].clone();
                params["inputResponses"] = json!({ "word": answer });
                id = app.start("tools/call", params).await;
            }
            (Era::Modern, Era::Legacy) => rig.answer(Answer::Form { content }).await,
        }
        assert_eq!(text(&app.response(&id).await), "accept 4");
        assert!(!rig.transcript().contains("private"));
    })
    .await;
}

#[tokio::test]
async fn a_relayed_question_is_withdrawn_with_its_call() {
    for server in [Era::Modern, Era::Legacy] {
        let rig = Rig::new(server).await;
        let mut app = rig.app(Era::Legacy).await;
        app.take_questions().await;
        let id = app.start("tools/call", tool("get_answer", json!({}))).await;
        let question = app.message("elicitation/create").await;
        app.cancel(&id).await;
        assert_eq!(app.message("notifications/cancelled").await["params"]["requestId"], question["id"]);
    }
}

/// Subscribes to `notes://one` and to changes of the tool list.
async fn subscribe(app: &mut App) -> Value {
    if app.era == Era::Legacy {
        assert_eq!(
            app.request("resources/subscribe", json!({ "uri": "notes://one" })).await["result"],
            json!({})
        );
        return Value::Null;
    }
    let filter = json!({ "toolsListChanged": true, "resourceSubscriptions": ["notes://one"] });
    let id = app.start("subscriptions/listen", json!({ "notifications": filter })).await;
    assert_eq!(
        app.message("notifications/subscriptions/acknowledged").await["params"]["notifications"],
        filter
    );
    id
}

#[tokio::test]
async fn changes_reach_only_those_who_subscribed() {
    in_every_pairing(async |rig, app| {
        let (mut leaving, mut other) = (rig.app(app.era).await, rig.app(Era::Modern).await);
        let id = subscribe(app).await;
        subscribe(&mut leaving).await;
        drop(leaving);
        other.call("get_update", json!({ "name": "two" })).await;
        other.call("get_update", json!({ "name": "one" })).await;
        let update = app.message("notifications/resources/updated").await["params"].take();
        assert_eq!(update["uri"], "notes://one");
        assert_eq!(update["_meta"]["io.modelcontextprotocol/subscriptionId"], id);

        other.call("get_fewer", json!({})).await;
        app.message("notifications/tools/list_changed").await;
        let tools = app.request("tools/list", json!({})).await;
        assert!(!names(&tools["result"]["tools"], "name").contains(&"lab_get_spare"));
        assert!(app.unread.iter().all(|message| message["method"] != "notifications/prompts/list_changed"));
        assert!(other.unread.is_empty());
    })
    .await;
}

#[tokio::test]
async fn the_server_s_subscription_ends_with_the_app_s() {
    let rig = Rig::new(Era::Legacy).await;
    let mut app = rig.app(Era::Legacy).await;
    subscribe(&mut app).await;
    app.request("resources/unsubscribe", json!({ "uri": "notes://one" })).await;
    rig.until_received("resources/unsubscribe", 1).await;

    let mut app = rig.app(Era::Modern).await;
    let id = subscribe(&mut app).await;
    app.cancel(&id).await;
    rig.until_received("resources/unsubscribe", 2).await;

    subscribe(&mut app).await;
    drop(app);
    rig.until_received("resources/unsubscribe", 3).await;
}

#[tokio::test]
async fn a_waiting_call_is_withdrawn_by_a_cancellation_or_a_disconnect() {
    in_every_pairing(async |rig, app| {
        let id = app.start("tools/call", tool("echo", json!({ "text": card() }))).await;
        rig.question().await;
        app.cancel(&id).await;
        rig.until_nothing_is_asked().await;

        let mut leaving = rig.app(app.era).await;
        leaving.start("tools/call", tool("echo", json!({ "text": card() }))).await;
        leaving.write(b"\x04\n").await;
        rig.question().await;
        drop(leaving);
        rig.until_nothing_is_asked().await;
        assert!(rig.received("tools/call").is_empty());
    })
    .await;
}

#[tokio::test]
async fn a_call_that_outlasts_its_hold_is_told_to_call_again_and_then_goes() {
    let rig = Rig::new(Era::Modern).await;
    let mut view = rig.host.apps().await.unwrap().remove(0);
    view.settings.hold_s = 1;
    rig.agreeing(rig.host.edit_app(view.id, view.name, view.settings)).await.unwrap();
    let mut app = rig.app(Era::Modern).await;
    let prompt = json!({ "name": "lab_greet", "arguments": { "who": "all", "note": card() } });
    assert_eq!(app.call("echo", json!({ "note": card() })).await["result"]["isError"], true);
    assert_eq!(app.request("prompts/get", prompt).await["error"]["code"], code::PENDING);
    rig.agreeing(until("an answer", async || (rig.host.waiting() == 0).then_some(()))).await;
    assert_eq!(text(&app.call("echo", json!({ "note": card() })).await), "");
}
