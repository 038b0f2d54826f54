//! Keychains that are healthy, locked, missing and damaged.

use std::fs;
use std::path::Path;

use serde_json::json;

use crate::gate::with_notes;
use crate::harness::{App, Assent, Desktop, Key, Recorder, card_number, wait_until};

/// Whether any file under `path` holds `text`.
fn is_written(path: &Path, text: &str) -> bool {
    match fs::read_dir(path) {
        Ok(entries) => entries.flatten().any(|entry| is_written(&entry.path(), text)),
        Err(_) => fs::read(path).is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains(text)),
    }
}

fn wait_for_state(assent: &Assent, state: &str) {
    let main = assent.main_page();
    wait_until(state, || main.command("overview", json!({}))["keychain"]["type"] == state);
}

#[test]
fn no_sensitive_value_is_written_to_the_profile() {
    let assent = Assent::start();
    let token = ["ghp", "Zk3vQ8rT1mXw5LbN7cYd2HsJ9fGp4AeU6oRi"].join("_");
    let mut entry = Recorder::new(&assent.desktop, "notes").entry(&[]);
    entry["env"] = json!({"GITHUB_TOKEN": token});
    assent.import(json!({"notes": entry})).expect_success();
    let app = assent.connect("Editor");
    assent.popup().answer(Key::Always, &app.save("notes", &card_number())).expect_success();
    assert!(assent.list("log").iter().any(|row| row.to_string().contains("financial")));

    let desktop = assent.quit();
    assert!(is_written(&desktop.path("profile"), "recorder.mjs"));
    for value in [token, card_number(), card_number().replace(' ', "")] {
        assert!(!is_written(&desktop.path("profile"), &value), "{value}");
    }
}

#[test]
fn a_locked_keychain_holds_requests_until_it_is_unlocked() {
    let (assent, notes, app) = with_notes(Assent::start());
    assent.popup().answer(Key::Always, &app.save("notes", "before")).expect_success();
    let mut desktop = assent.quit();
    desktop.start_keychain(false);

    let mut assent = Assent::start_driven_on(desktop);
    let call = app.save("notes", "held");
    wait_for_state(&assent, "locked");
    assent.main_page().wait_for_text("locked");
    assert!(!call.is_done());
    assert_eq!(notes.texts(), ["before"]);

    assent.desktop.start_keychain(true);
    assent.main_page().command("retry_keychain", json!({}));
    call.outcome().expect_success();
    assert_eq!(notes.texts(), ["before", "held"]);
}

#[test]
fn without_a_keychain_approvals_last_until_quit() {
    let (assent, notes, app) = with_notes(Assent::start_driven_on(Desktop::without_keychain()));
    wait_for_state(&assent, "absent");
    assent.popup().answer(Key::Always, &app.save("notes", "first")).expect_success();
    app.save("notes", "second").outcome().expect_success();

    let assent = Assent::start_on(assent.quit());
    assert!(assent.list("grants").is_empty());
    app.save("notes", "third").outcome().expect_failure();
    assert_eq!(notes.texts(), ["first", "second"]);
}

#[test]
fn a_damaged_keychain_sends_nothing_and_is_not_overwritten() {
    let (assent, notes, app) = with_notes(Assent::start());
    assent.popup().answer(Key::Always, &app.save("notes", "before")).expect_success();
    let service = assent.profile().keychain_service().to_owned();
    let desktop = assent.quit();
    let root = format!("service {service} username vault");
    let shell = |desktop: &Desktop, script: String| desktop.output("sh", &["-c", &script]).unwrap();
    shell(&desktop, format!("secret-tool lookup {root} >saved"));
    shell(
        &desktop,
        format!("secret-tool clear {root} && printf damaged | secret-tool store --label=x {root}"),
    );

    let assent = Assent::start_driven_on(desktop);
    wait_for_state(&assent, "unreadable");
    let refusal = app.save("notes", "refused").outcome().expect_failure();
    assert!(refusal.contains("damaged"), "{refusal}");
    let desktop = assent.quit();
    assert_eq!(shell(&desktop, format!("secret-tool lookup {root}")), "damaged");

    shell(&desktop, format!("secret-tool store --label=x {root} <saved"));
    let assent = Assent::start_on(desktop);
    App::start(&assent.desktop, app.launcher.clone()).save("notes", "mended").outcome().expect_success();
    assert_eq!(notes.texts(), ["before", "mended"]);
}
