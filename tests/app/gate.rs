//! What reaches a server, and what asks first.

use std::fs;

use serde_json::json;

use crate::harness::{App, Assent, Key, Recorder, card_number};

/// Assent with a recording server called `notes`, and an app.
pub fn with_notes(assent: Assent) -> (Assent, Recorder, App) {
    let notes = assent.add_recorder("notes");
    let app = assent.connect("Editor");
    (assent, notes, app)
}

#[test]
fn a_denied_call_never_reaches_the_server() {
    let (assent, notes, app) = with_notes(Assent::start());
    let denial = assent.popup().answer(Key::Deny, &app.save("notes", &card_number())).expect_failure();
    assert!(!denial.contains("4539"), "{denial}");

    app.call("notes_get_time", json!({"text": "a read needs no question"})).outcome().expect_success();
    assert_eq!(notes.texts(), ["a read needs no question"]);
}

#[test]
fn once_asks_again() {
    let (assent, notes, app) = with_notes(Assent::start());
    assent.popup().answer(Key::Once, &app.save("notes", "same")).expect_success();
    assent.popup().answer(Key::Deny, &app.save("notes", "same")).expect_failure();
    assert_eq!(notes.texts(), ["same"]);
}

#[test]
fn always_survives_kill_9() {
    let (assent, notes, app) = with_notes(Assent::start());
    assent.popup().answer(Key::Always, &app.save("notes", &card_number())).expect_success();

    let _assent = Assent::start_on(assent.kill());
    app.save("notes", &card_number()).outcome().expect_success();
    assert_eq!(notes.texts(), [card_number(), card_number()]);
}

#[test]
fn a_new_class_asks_again() {
    let (assent, notes, app) = with_notes(Assent::start());
    assent.popup().answer(Key::Always, &app.save("notes", "first")).expect_success();
    app.save("notes", "second").outcome().expect_success();
    assent.popup().answer(Key::Deny, &app.save("notes", &card_number())).expect_failure();
    assert_eq!(notes.texts(), ["first", "second"]);
}

#[test]
fn sending_without_leaves_out_only_the_marked_part() {
    let (assent, notes, app) = with_notes(Assent::start());
    let call = app.save("notes", &format!("Pay with {} today", card_number()));
    assent.popup().answer(Key::Without, &call).expect_success();
    let [text] = &notes.texts()[..] else { panic!("{:?}", notes.texts()) };
    assert!(text.starts_with("Pay with ") && text.ends_with(" today") && !text.contains("4539"), "{text}");
}

#[test]
fn one_answer_settles_every_request_that_it_covers() {
    let (assent, notes, app) = with_notes(Assent::start_driven());
    let calls = ["one", "two", "three"].map(|text| app.save("notes", text));
    let page = assent.popup_page();
    page.wait_for_text("2 more waiting");
    let id = page.invoke("popup_command", "current", json!({})).unwrap()["id"].take();
    let always = json!({"type": "allow", "span": "always", "wider": []});
    page.invoke("popup_command", "answer", json!({"id": id, "answer": always})).unwrap();
    for call in calls {
        call.outcome().expect_success();
    }
    assent.popup().wait_hidden();
    assert_eq!(notes.texts().len(), 3);
}

#[test]
fn revoking_holds_on_the_next_call() {
    let (assent, notes, app) = with_notes(Assent::start());
    let before = assent.list("grants");
    assent.popup().answer(Key::Always, &app.save("notes", "granted")).expect_success();

    let mut added = assent.list("grants");
    added.retain(|grant| before.iter().all(|old| old["id"] != grant["id"]));
    assert_eq!(added.len(), 1, "{added:?}");
    assent.cli(&["revoke", added[0]["id"].as_str().unwrap()]).expect_success();
    assent.popup().answer(Key::Deny, &app.save("notes", "revoked")).expect_failure();
    assert_eq!(notes.texts(), ["granted"]);
}

#[test]
fn two_servers_with_the_same_server_info_share_nothing() {
    let assent = Assent::start();
    let (work, home) = (assent.add_recorder("work"), assent.add_recorder("home"));
    let app = assent.connect("Editor");
    assent.popup().answer(Key::Always, &app.save("work", &card_number())).expect_success();

    assent.popup().answer(Key::Always, &app.save("home", "the tool asks")).expect_success();
    assent.popup().answer(Key::Deny, &app.save("home", &card_number())).expect_failure();
    assert_eq!(work.texts(), [card_number()]);
    assert_eq!(home.texts(), ["the tool asks"]);
}

#[test]
fn a_changed_command_suspends_grants_until_it_is_confirmed() {
    let (assent, notes, app) = with_notes(Assent::start_driven());
    assent.popup().answer(Key::Always, &app.save("notes", "before")).expect_success();

    let file = assent.profile().servers_file();
    let mut list: serde_json::Value = serde_json::from_slice(&fs::read(&file).unwrap()).unwrap();
    list["servers"][0]["args"].as_array_mut().unwrap().push(json!("--changed"));
    fs::write(&file, list.to_string()).unwrap();
    let main = assent.main_page();
    let standing = || main.command("servers", json!({}))[0]["standing"]["type"].take();
    assent.popup_page().wait_for_text("--changed");
    assent.popup().dismiss(Key::Deny);
    assert_eq!(standing(), "changed");

    let call = app.save("notes", "suspended");
    assent.popup().press_until(Key::Deny, || call.is_done());
    call.outcome().expect_failure();
    assert!(assent.list("grants").iter().any(|grant| grant["suspended"] == true));

    main.start_command("review_server", json!({"id": list["servers"][0]["id"]}));
    assent.popup_page().wait_for_text("--changed");
    assent.popup().press_until(Key::Always, || standing() == "approved");
    app.save("notes", "after").outcome().expect_success();
    assert_eq!(notes.texts(), ["before", "after"]);
}

#[test]
fn a_cancelled_call_is_not_sent() {
    let (assent, notes, app) = with_notes(Assent::start());
    let call = app.save("notes", "cancelled");
    assent.popup().expect_question(&call);
    call.cancel();
    assent.popup().wait_hidden();

    assent.popup().answer(Key::Always, &app.save("notes", "next")).expect_success();
    assert_eq!(notes.texts(), ["next"]);
}
