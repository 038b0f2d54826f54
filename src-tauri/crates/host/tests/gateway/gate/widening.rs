//! The main window narrows at once, and widens only through the pop-up.

use assent_consent::{Level, Recipient};
use assent_detect::{Class, CustomClass};
use assent_host::Failure;
use assent_host::api::{Answer, AppAccess, AppSettings, ClassRule, GrantFilter, PublicSource, Settings};
use serde_json::json;

use super::{DENY, Desk};

#[tokio::test]
async fn every_widening_asks_and_a_no_changes_nothing() {
    let desk = Desk::new().await;
    let (host, id) = (&desk.host, desk.add("notes", json!({ "save_note": {} })).await.id);
    let (server, app) = (Recipient::Server { id: id.clone() }, host.apps().await.unwrap().remove(0));
    let class =
        CustomClass { name: "project".into(), terms: vec!["Lighthouse".into()], patterns: Vec::new() };
    let strict = Settings { strict: true, classes: vec![class], ..host.settings().await.unwrap() };
    let access = AppAccess { servers: Some(vec![id.clone()]), classes: Vec::new() };
    let narrow = AppSettings { access, hidden_tools: vec!["notes_save_note".into()], ..app.settings.clone() };
    let narrowings = async {
        host.set_settings(strict.clone()).await?;
        host.edit_app(app.id.clone(), app.name.clone(), narrow.clone()).await?;
        host.set_level(id.clone(), "save_note".into(), Level::AlwaysAsk).await?;
        host.set_class_rule(server.clone(), Class::Health, ClassRule::Never).await?;
        host.set_enabled(id.clone(), false).await?;
        host.set_paused(true).await
    };
    desk.unasked(narrowings).await.unwrap();

    let state = async || {
        let (detail, matrix) = (host.server(id.clone()).await.unwrap(), host.matrix().await.unwrap());
        let paused = host.overview().await.unwrap().paused;
        json!([detail, matrix, paused, host.apps().await.unwrap(), host.settings().await.unwrap()])
    };
    let before = state().await;
    let edit_app = |settings| host.edit_app(app.id.clone(), app.name.clone(), settings);
    let public = vec![PublicSource { server: id.clone(), place: None }];
    let widenings: Vec<futures::future::LocalBoxFuture<Result<(), Failure>>> = vec![
        Box::pin(host.set_paused(false)),
        Box::pin(host.set_enabled(id.clone(), true)),
        Box::pin(host.set_contained(id.clone(), true)),
        Box::pin(host.set_sandbox(id.clone(), None)),
        Box::pin(host.set_level(id.clone(), "save_note".into(), Level::Change)),
        Box::pin(host.set_destination(id.clone(), "save_note".into(), Some("title".into()))),
        Box::pin(host.set_class_rule(server.clone(), Class::Contact, ClassRule::Allowed)),
        Box::pin(host.set_class_rule(server.clone(), Class::Health, ClassRule::Asks)),
        Box::pin(async { host.revoke(GrantFilter::default()).await.map(drop) }),
        Box::pin(async { host.connect_app("Another".into()).await.map(drop) }),
        Box::pin(edit_app(AppSettings { hidden_tools: Vec::new(), ..narrow.clone() })),
        Box::pin(edit_app(AppSettings { access: app.settings.access.clone(), ..narrow.clone() })),
        Box::pin(host.set_settings(Settings { strict: false, ..strict.clone() })),
        Box::pin(host.set_settings(Settings { classes: Vec::new(), ..strict.clone() })),
        Box::pin(host.set_settings(Settings { retention_days: Some(1), ..strict.clone() })),
        Box::pin(host.set_settings(Settings { http_port: Some(1), ..strict.clone() })),
        Box::pin(host.set_settings(Settings { public_sources: public, ..strict.clone() })),
    ];
    for (number, widening) in widenings.into_iter().enumerate() {
        println!("widening {number}");
        assert_eq!(desk.asked(DENY, widening).await.1, Err(Failure::Declined));
        assert_eq!(state().await, before);
    }
}

#[tokio::test]
async fn an_answer_must_fit_the_question_on_screen() {
    let desk = Desk::new().await;
    let notes = desk.add("notes", json!({ "delete_note": {} })).await;
    let answers = async {
        let id = desk.question().await.id;
        desk.popup.answer(id + 1, super::ONCE).await.unwrap_err();
        desk.popup.answer(id, Answer::Confirm).await.unwrap_err();
        desk.popup.answer(id, super::ALWAYS).await.unwrap_err();
        desk.popup.answer(id, DENY).await.unwrap();
    };
    tokio::join!(desk.call("notes_delete_note", json!({})), answers).0.unwrap_err();
    assert!(notes.received("delete_note").is_empty());
}

#[tokio::test]
async fn an_app_gets_only_its_own_servers_and_nothing_once_disconnected() {
    let desk = Desk::new().await;
    let notes = desk.add("notes", json!({ "get_a": {}, "get_b": {} })).await;
    let app = desk.host.apps().await.unwrap().remove(0);
    let access = AppAccess { servers: Some(vec![notes.id.clone()]), ..app.settings.access };
    let settings = AppSettings { access, hidden_tools: vec!["notes_get_b".into()], hold_s: 45 };
    desk.host.edit_app(app.id.clone(), app.name, settings).await.unwrap();
    desk.host.edit_server(notes.id.clone(), notes.draft("memos")).await.unwrap();

    assert_eq!(desk.offered("").await, ["memos_get_a"]);
    desk.call("memos_get_b", json!({})).await.unwrap_err();
    desk.call("lab_echo", json!({})).await.unwrap_err();
    desk.call("memos_get_a", json!({})).await.unwrap();
    desk.host.disconnect_app(app.id).await.unwrap();
    desk.call("memos_get_a", json!({})).await.unwrap_err();
}

#[tokio::test]
async fn a_yes_does_not_undo_what_was_narrowed_while_it_was_asked() {
    let desk = Desk::new().await;
    let app = desk.host.apps().await.unwrap().remove(0);
    let edit = |settings| desk.host.edit_app(app.id.clone(), app.name.clone(), settings);
    let mut wider = app.settings.clone();
    wider.access.classes.push(Class::Health);
    let narrow_then_confirm = async {
        desk.question().await;
        edit(AppSettings { hidden_tools: vec!["lab_echo".into()], ..app.settings.clone() }).await.unwrap();
        desk.answer(Answer::Confirm).await;
    };
    tokio::join!(edit(wider), narrow_then_confirm).0.unwrap_err();
    assert!(desk.offered("lab_echo").await.is_empty());
}
