//! The socket lets this user propose, list and revoke, and nothing more.

use std::os::unix::fs::PermissionsExt;

use assent_host::gateway::wire::code;
use assent_host::{Event, control};
use serde_json::{Value, json};

use crate::app::{App, tool};
use crate::rig::{Era, Rig, card};

async fn ask(rig: &Rig, request: Value) -> App {
    let mut cli = App::silent(rig.host.profile(), Era::Modern).await;
    cli.send(json!({ "version": 1, "request": request })).await;
    cli
}

#[tokio::test]
async fn the_socket_s_folder_is_closed_to_other_users() {
    let rig = Rig::new(Era::Modern).await;
    let folder = rig.host.profile().socket().parent().unwrap().metadata().unwrap();
    assert_eq!(folder.permissions().mode() & 0o777, 0o700);
}

#[tokio::test]
async fn nothing_on_the_socket_answers_a_pop_up() {
    let rig = Rig::new(Era::Modern).await;
    let mut app = rig.app(Era::Modern).await;
    app.start("tools/call", tool("echo", json!({ "text": card() }))).await;
    let id = rig.question().await.id;
    let args = json!({ "id": id, "answer": { "type": "allow", "span": "always", "wider": [] } });
    for request in [json!({ "answer": args }), json!({ "name": "answer", "args": args })] {
        assert!(ask(&rig, request).await.read().await.unwrap()["Err"].is_object());
    }
    assert_eq!(app.request("answer", args).await["error"]["code"], code::NO_METHOD);
    assert_eq!(rig.question().await.id, id);
    assert!(rig.received("tools/call").is_empty());
}

#[tokio::test]
async fn connecting_an_app_waits_for_the_pop_up_and_is_withdrawn_with_its_command() {
    let rig = Rig::new(Era::Modern).await;
    let mut cli = ask(&rig, json!({ "connect": { "name": "Denied" } })).await;
    rig.deny().await;
    assert_eq!(cli.read().await.unwrap(), json!({ "Err": { "type": "declined" } }));

    let cli = ask(&rig, json!({ "connect": { "name": "Interrupted" } })).await;
    rig.question().await;
    drop(cli);
    rig.until_nothing_is_asked().await;
    assert_eq!(rig.host.apps().await.unwrap().len(), 1);
}

#[tokio::test]
async fn a_wrong_or_withdrawn_token_gets_nothing_but_how_to_connect() {
    let rig = Rig::new(Era::Modern).await;
    let mut withdrawn = rig.app(Era::Modern).await;
    withdrawn.assert_alive().await;
    rig.host.disconnect_app(rig.host.apps().await.unwrap().remove(0).id).await.unwrap();
    for mut app in [withdrawn, App::open(rig.host.profile(), "made-up", Era::Modern).await] {
        for (method, params) in [("tools/list", json!({})), ("tools/call", tool("echo", json!({})))] {
            let error = app.request(method, params).await["error"].take();
            assert_eq!(error["code"], code::NOT_CONNECTED);
            assert!(error["message"].as_str().unwrap().contains("assent connect"), "{error}");
        }
    }
    assert_eq!(rig.received("tools/call").len(), 1);
}

#[tokio::test]
async fn a_command_of_another_release_is_told_so() {
    let rig = Rig::new(Era::Modern).await;
    let mut cli = App::silent(rig.host.profile(), Era::Modern).await;
    cli.send(json!({ "version": 99, "request": "show" })).await;
    assert!(cli.read().await.unwrap()["Err"]["message"].as_str().unwrap().contains("another release"));
}

#[tokio::test]
async fn a_second_start_shows_the_window_of_the_first_unless_it_is_hidden() {
    let rig = Rig::new(Era::Modern).await;
    let claim = async |show| {
        let profile = rig.host.profile().clone();
        tokio::task::spawn_blocking(move || control::claim(&profile, show).unwrap()).await.unwrap()
    };
    let first = claim(true).await.unwrap();
    let mut events = rig.host.events();
    assert!(claim(false).await.is_none() && claim(true).await.is_none());
    let shown = std::iter::from_fn(|| events.try_recv().ok()).filter(|event| *event == Event::ShowWindow);
    assert_eq!(shown.count(), 1);
    drop(first);
}
