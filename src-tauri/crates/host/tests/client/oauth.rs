//! Signing in. The conformance suite covers discovery, scopes and registration in more depth.

use std::time::Duration;

use assent_host::client::{ClientError, Status, secrets_in};
use futures::future::join_all;
use serde_json::{Value, json};

use crate::rig::*;

async fn guarded(oauth: Value) -> Rig {
    Rig::new(json!({ "http": "json", "oauth": oauth })).await
}

fn forms(rig: &Rig, path: &str) -> Vec<Value> {
    rig.journal()
        .into_iter()
        .filter(|entry| entry["path"] == path)
        .map(|entry| entry["form"].clone())
        .collect()
}

async fn expire(rig: &Rig, how: &str) {
    browser().get(format!("{}/expire?{how}", rig.origin)).send().await.unwrap();
}

#[tokio::test]
async fn one_sign_in_serves_concurrent_calls_and_the_next_run_of_assent() {
    let mut rig = guarded(json!({})).await;
    assert!(join_all((0..8).map(|_| rig.call("echo", json!({})))).await.iter().all(Result::is_ok));
    let resource = format!("{}/mcp", rig.origin);
    assert_eq!(
        (&forms(&rig, "/authorize")[0]["resource"], &forms(&rig, "/token")[0]["resource"]),
        (&json!(resource), &json!(resource))
    );

    let secrets = secrets_in(&rig.user.stored().unwrap());
    assert_eq!(secrets.len(), 3);
    assert_eq!(rig.received("tools/call")[0]["headers"]["authorization"], format!("Bearer {}", secrets[0]));

    rig.renew_client();
    rig.call("echo", json!({})).await.unwrap();
    assert_eq!(rig.user.sign_ins(), [rig.origin.clone()]);
}

#[tokio::test]
async fn concurrent_calls_share_one_refresh_and_each_runs_once() {
    let mut rig = guarded(json!({})).await;
    rig.client.ready().await.unwrap();
    // The refresh must work from what was stored, client secret included.
    rig.renew_client();
    rig.client.ready().await.unwrap();
    let before = rig.user.stored();
    expire(&rig, "").await;
    assert!(join_all((0..8).map(|_| rig.call("echo", json!({})))).await.iter().all(Result::is_ok));
    assert_eq!(
        (forms(&rig, "/token").len(), rig.received("tools/call").len(), rig.user.sign_ins().len()),
        (2, 8, 1)
    );
    assert_eq!(forms(&rig, "/token")[1]["resource"], format!("{}/mcp", rig.origin));
    assert_ne!(rig.user.stored(), before);
    let refresh = rig.journal().into_iter().rfind(|entry| entry["path"] == "/token").unwrap();
    assert!(refresh["headers"]["authorization"].as_str().unwrap().starts_with("Basic "));
}

#[tokio::test]
async fn a_token_is_refreshed_before_it_expires() {
    let rig = guarded(json!({ "expiresIn": 2 })).await;
    while forms(&rig, "/token").len() < 2 {
        rig.call("echo", json!({})).await.unwrap();
        tokio::time::sleep(Duration::from_millis(200)).await;
    }
    assert_eq!(forms(&rig, "/token")[1]["grant_type"], "refresh_token");
}

#[tokio::test]
async fn an_outage_costs_no_sign_in_but_a_revoked_grant_does() {
    let rig = guarded(json!({})).await;
    rig.client.ready().await.unwrap();
    expire(&rig, "outage").await;
    assert!(!rig.call("echo", json!({})).await.unwrap_err().may_have_run());
    expire(&rig, "").await;
    rig.call("echo", json!({})).await.unwrap();
    assert_eq!(rig.user.sign_ins().len(), 1);
    expire(&rig, "all").await;
    rig.call("echo", json!({})).await.unwrap();
    assert_eq!(rig.user.sign_ins().len(), 2);
}

#[tokio::test]
async fn a_step_up_keeps_the_earlier_scopes_and_declining_it_fails_only_what_needs_it() {
    let rig = guarded(json!({})).await;
    rig.client.ready().await.unwrap();
    rig.user.set_willing(false);
    for _ in 0..2 {
        assert!(matches!(
            rig.call("echo", json!({ "do": "write" })).await,
            Err(ClientError::NeedsSignIn { .. })
        ));
    }
    rig.call("echo", json!({})).await.unwrap();
    assert_eq!((rig.client.status(), rig.user.sign_ins().len()), (Status::Running, 2));

    rig.user.set_willing(true);
    rig.client.sign_in().await.unwrap();
    rig.call("echo", json!({ "do": "write" })).await.unwrap();
    assert_eq!(forms(&rig, "/authorize")[1]["scope"], "write read");
}

#[tokio::test]
async fn a_user_who_declined_is_not_asked_again_until_they_sign_in() {
    let rig = guarded(json!({})).await;
    rig.user.set_willing(false);
    for _ in 0..2 {
        assert!(matches!(rig.client.ready().await, Err(ClientError::NeedsSignIn { .. })));
    }
    assert_eq!((rig.client.status(), rig.user.sign_ins().len()), (Status::NeedsSignIn, 1));
    rig.user.set_willing(true);
    rig.client.sign_in().await.unwrap();
    rig.call("echo", json!({})).await.unwrap();
    assert_eq!(rig.client.status(), Status::Running);
}

#[tokio::test]
async fn signing_out_forgets_and_revokes_the_tokens_of_that_account_alone() {
    let work = guarded(json!({})).await;
    let home = work.second_account();
    work.call("echo", json!({})).await.unwrap();
    home.call("echo", json!({})).await.unwrap();
    let secrets = secrets_in(&work.user.stored().unwrap());
    assert!(secrets_in(&home.user.stored().unwrap()).iter().all(|secret| !secrets.contains(secret)));

    work.client.sign_out().await.unwrap();
    assert_eq!((work.user.stored(), work.client.status()), (None, Status::NeedsSignIn));
    assert_eq!(forms(&work, "/revoke")[0]["token"], secrets[1]);
    assert!(matches!(work.client.ready().await, Err(ClientError::NeedsSignIn { .. })));
    home.call("echo", json!({})).await.unwrap();
}

#[tokio::test]
async fn an_unsafe_authorization_server_never_reaches_the_browser() {
    for (metadata, reason) in [
        (json!({ "code_challenge_methods_supported": null }), "PKCE"),
        (json!({ "authorization_endpoint": "file:///authorize" }), "not https"),
        (json!({ "token_endpoint": "http://tokens.invalid/token" }), "not https"),
        (json!({ "issuer": "https://another.invalid" }), "issuer mismatch"),
        (json!({ "registration_endpoint": null }), "registered beforehand"),
    ] {
        let rig = guarded(json!({ "metadata": metadata })).await;
        assert_says(rig.client.ready().await, reason);
        assert!(rig.user.sign_ins().is_empty());
    }
}

#[tokio::test]
async fn a_code_from_another_issuer_is_not_redeemed() {
    let rig = guarded(json!({ "iss": "https://another.invalid" })).await;
    assert_says(rig.client.ready().await, "issuer mismatch");
    assert!(forms(&rig, "/token").is_empty());
}

#[tokio::test]
async fn a_refresh_token_is_shown_only_to_its_issuer() {
    let (old, mut new) = (guarded(json!({})).await, guarded(json!({})).await);
    old.client.ready().await.unwrap();
    new.user.store(old.user.stored());
    new.renew_client();
    new.call("echo", json!({})).await.unwrap();
    assert!(forms(&new, "/token").iter().all(|form| form["grant_type"] == "authorization_code"));
}

#[tokio::test]
async fn a_server_that_rejects_every_token_opens_the_browser_once() {
    let rig = guarded(json!({ "rejectAll": true })).await;
    for _ in 0..2 {
        assert_says(rig.client.ready().await, "does not accept the token");
    }
    assert_eq!(rig.user.sign_ins().len(), 1);
}

#[tokio::test]
async fn configured_headers_stay_with_the_server_and_an_authorization_header_rules_out_a_sign_in() {
    let rig = Rig::new(json!({ "http": "json", "oauth": {}, "headers": { "X-Team": "blue" } })).await;
    rig.client.ready().await.unwrap();
    assert!(
        rig.journal()
            .iter()
            .filter(|entry| entry["path"].is_string())
            .all(|entry| entry["headers"]["x-team"].is_null())
    );

    let rig =
        Rig::new(json!({ "http": "json", "oauth": {}, "headers": { "Authorization": "Bearer outdated" } }))
            .await;
    assert_says(rig.client.ready().await, "Check its Authorization header");
    assert!(rig.user.sign_ins().is_empty());
}
