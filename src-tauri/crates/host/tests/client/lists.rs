//! Lists, their freshness, and subscriptions.

use std::time::Duration;

use assent_consent::Action;
use assent_host::client::{ClientError, Status};
use serde_json::json;

use crate::rig::*;

#[tokio::test]
async fn definitions_pass_unaltered_and_a_name_counts_once() {
    let first = json!({ "zeta": [1], "name": "a", "inputSchema": { "$ref": "#/x", "b": 1, "a": 2 } });
    for rig in Rig::everywhere(json!({ "tools": [first, { "name": "a" }, { "title": "nameless" }, 7] })).await
    {
        let catalogue = rig.client.list().await.unwrap();
        assert_eq!(json!(catalogue.tools).to_string(), json!([first]).to_string());
        assert_eq!(catalogue.prompts, [json!({ "name": "greet" })]);
        let resources = rig.client.resources().await.unwrap();
        assert_eq!((resources.resources.len(), resources.templates.len()), (1, 0));
    }
}

#[tokio::test]
async fn all_pages_are_fetched_up_to_the_limit() {
    assert_eq!(Rig::new(json!({ "pages": 20 })).await.client.list().await.unwrap().tools.len(), 10_000);
    assert_says(Rig::new(json!({ "pages": 1_000_000 })).await.client.list().await, "more than 10,000 tools");
    assert_says(Rig::new(json!({ "pages": "loop" })).await.client.list().await, "repeats a page");
}

#[tokio::test]
async fn lists_expire_with_their_ttl_but_never_at_once() {
    let (brief, lasting) =
        (Rig::new(json!({ "ttlMs": 0 })).await, Rig::new(json!({ "ttlMs": 3_600_000 })).await);
    let kept = lasting.client.list().await.unwrap().epoch;
    let listed = brief.client.list().await.unwrap().epoch;
    assert_eq!(brief.client.ready().await.unwrap(), listed);
    while brief.client.ready().await.unwrap() == listed {
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    assert_eq!(lasting.client.ready().await.unwrap(), kept);
}

#[tokio::test]
async fn a_list_is_never_served_from_a_cache() {
    let rig = Rig::new(json!({ "ttlMs": 3_600_000, "http": "json" })).await;
    rig.client.list().await.unwrap();
    rig.client.list().await.unwrap();
    assert_eq!(rig.received("tools/list").len(), 2);
    rig.end_remote().await;
    assert!(rig.client.list().await.is_err());
}

#[tokio::test]
async fn after_a_change_notice_a_call_judged_earlier_is_handed_back_unsent() {
    for rig in Rig::streaming(json!({})).await {
        let earlier = rig.options().await;
        rig.until_listening().await;
        rig.call("change", json!({})).await.unwrap();
        until(|| rig.user.list_changes() == 1).await;
        let Err(ClientError::Stale(permit)) = rig.call_with("echo", json!({}), earlier).await else {
            panic!("it was sent")
        };
        assert_eq!(rig.received("tools/call").len(), 1);
        assert_eq!(rig.client.list().await.unwrap().tools.len(), 2);
        rig.client.send(*permit, rig.options().await).await.unwrap();
    }
}

#[tokio::test]
async fn a_subscription_reports_updates_until_it_is_ended() {
    for rig in Rig::streaming(json!({})).await {
        rig.send(Action::Subscribe, "note://a".into()).await.unwrap();
        rig.until_listening().await;
        rig.call("touch", json!({ "uri": "note://a" })).await.unwrap();
        until(|| rig.user.updates() == ["note://a"]).await;

        rig.client.unsubscribe("note://never-permitted").await;
        rig.client.unsubscribe("note://a").await;
        until(|| {
            let told =
                rig.received("resources/unsubscribe").len() + rig.received("notifications/cancelled").len();
            told == 1 || rig.journal().iter().any(|entry| entry["dropped"] == "subscriptions/listen")
        })
        .await;
        assert!(!json!(rig.journal()).to_string().contains("never-permitted"));
    }
}

#[tokio::test]
async fn a_server_with_subscribers_is_restarted_and_subscribed_to_again() {
    for era in ["modern", "legacy"] {
        let rig = Rig::new(json!({ "era": era })).await;
        rig.send(Action::Subscribe, "note://a".into()).await.unwrap();
        rig.call("crash", json!({})).await.unwrap_err();
        let subscribed =
            || rig.journal().iter().filter(|entry| entry["message"].to_string().contains("note://a")).count();
        until(|| subscribed() == 2 && rig.client.status() == Status::Running).await;
        rig.call("touch", json!({ "uri": "note://a" })).await.unwrap();
        until(|| rig.user.updates() == ["note://a"]).await;
    }
}

#[tokio::test]
async fn a_subscription_outlives_the_session_that_made_it() {
    let rig = Rig::new(json!({ "era": "legacy", "http": "sse" })).await;
    rig.send(Action::Subscribe, "note://a".into()).await.unwrap();
    rig.until_listening().await;
    rig.call("forget", json!({})).await.unwrap();
    until(|| rig.received("resources/subscribe").len() == 2).await;
    assert_eq!(rig.received("resources/subscribe")[1]["headers"]["mcp-session-id"], "session-2");
}

#[tokio::test]
async fn prompts_that_cannot_be_listed_leave_the_tools_usable() {
    let rig = Rig::new(json!({ "brokenPrompts": true })).await;
    let catalogue = rig.client.list().await.unwrap();
    assert_eq!((catalogue.tools.len(), catalogue.prompts.len()), (1, 0));
    assert!(rig.client.stderr().concat().contains("no templates folder"));
}
