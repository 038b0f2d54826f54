//! Settling which era a server speaks.

use assent_host::client::Era;
use futures::future::join_all;
use serde_json::json;

use crate::rig::*;

#[tokio::test]
async fn a_server_of_both_eras_is_spoken_to_in_the_modern_one() {
    let rig = Rig::new(json!({ "era": "both" })).await;
    let catalogue = rig.client.list().await.unwrap();
    assert_eq!((catalogue.era, catalogue.instructions.as_deref()), (Era::Modern, Some("Be kind.")));
    assert_eq!((rig.starts(), rig.received("initialize").len()), (1, 0));
}

#[tokio::test]
async fn every_careless_answer_to_the_probe_leads_to_the_handshake() {
    let stdio = ["unknown", "exit", "older", "refuse-version", "wrong-id", "null-id", "choke"]
        .map(|quirk| json!({ "era": "legacy", "discover": quirk, "firstEraWins": true }));
    let http = ["unknown", "older", "wrong-id", "null-id", "empty-stream"]
        .map(|quirk| json!({ "era": "legacy", "discover": quirk, "http": "sse" }));
    join_all(stdio.into_iter().chain(http).map(|script| async move {
        let rig = Rig::new(script.clone()).await;
        assert_eq!(rig.client.list().await.expect("a catalogue").era, Era::Legacy, "{script}");
        assert_eq!(rig.received("notifications/initialized").len(), 1, "{script}");
    }))
    .await;
}

#[tokio::test]
async fn a_server_that_ignores_the_probe_gets_the_handshake() {
    let rig = Rig::new(json!({ "era": "legacy", "discover": "silent" })).await;
    assert_eq!(rig.client.list().await.unwrap().era, Era::Legacy);
}

#[tokio::test]
async fn a_slow_start_is_not_killed_or_taken_for_a_legacy_server() {
    let python_like = Rig::new(json!({ "era": "both", "firstEraWins": true, "firstDelayMs": 11_000 })).await;
    let takes_both = Rig::new(json!({ "era": "both", "firstDelayMs": 6000 })).await;
    let (first, second) = tokio::join!(python_like.client.list(), takes_both.client.list());
    assert_eq!((first.unwrap().era, second.unwrap().era), (Era::Modern, Era::Modern));
    assert_eq!((python_like.starts(), takes_both.starts()), (1, 2));
}

#[tokio::test]
async fn the_era_is_remembered() {
    let rig = Rig::new(json!({ "era": "legacy" })).await;
    rig.client.ready().await.unwrap();
    rig.client.stop().await;
    rig.client.ready().await.unwrap();
    assert_eq!((rig.received("server/discover").len(), rig.starts()), (1, 3));

    let rig = Rig::new(json!({ "era": "legacy", "remembered": "legacy" })).await;
    rig.client.ready().await.unwrap();
    assert_eq!((rig.received("server/discover").len(), rig.starts()), (0, 1));
}

#[tokio::test]
async fn a_remembered_era_that_no_longer_holds_is_replaced() {
    for (remembered, era, expected) in [("legacy", "modern", Era::Modern), ("modern", "legacy", Era::Legacy)]
    {
        let rig = Rig::new(json!({ "era": era, "remembered": remembered })).await;
        assert_eq!(rig.client.list().await.unwrap().era, expected);
    }
}

#[tokio::test]
async fn a_server_that_changes_era_between_calls_is_followed() {
    let rig = Rig::new(json!({ "http": "json" })).await;
    rig.call("downgrade", json!({})).await.unwrap();
    assert_eq!(text(&rig.call("echo", json!({})).await.unwrap()), "{}");
    assert_eq!(rig.client.list().await.unwrap().era, Era::Legacy);
}

#[tokio::test]
async fn an_older_revision_is_used_as_the_server_chose_it() {
    let rig = Rig::new(json!({ "era": "legacy", "version": "2025-03-26", "http": "json" })).await;
    rig.call("echo", json!({})).await.unwrap();
    assert_eq!(rig.received("tools/call")[0]["headers"]["mcp-protocol-version"], "2025-03-26");
}

#[tokio::test]
async fn a_revision_that_assent_does_not_know_is_named() {
    assert_says(Rig::new(json!({ "discover": "future" })).await.client.ready().await, "2031-01-01");
    assert_says(
        Rig::new(json!({ "era": "legacy", "version": "2023-01-01" })).await.client.ready().await,
        "2023-01-01",
    );
}
