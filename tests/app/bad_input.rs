//! Servers and files that are wrong: the cause is named, and the rest keeps working.

use std::fs;

use serde_json::json;

use crate::gate::with_notes;
use crate::harness::{Assent, Recorder};

#[test]
fn a_server_that_cannot_start_says_why_and_the_others_work() {
    let (assent, _notes, app) = with_notes(Assent::start());
    for (name, entry, cause) in [
        ("missing", json!({"command": "assent-no-such-program"}), "assent-no-such-program"),
        ("junk", Recorder::new(&assent.desktop, "junk").entry(&["--junk"]), "This is not JSON"),
        ("crash", Recorder::new(&assent.desktop, "crash").entry(&["--crash"]), "the database is missing"),
    ] {
        let import = assent.import(json!({name: entry}));
        let said = import.stdout() + &import.stderr();
        assert!(said.contains(name) && said.contains(cause), "{said}");
        app.call("notes_get_time", json!({})).outcome().expect_success();
    }
}

#[test]
fn a_server_that_dies_in_a_call_is_started_again_and_the_call_is_not_repeated() {
    let (_assent, notes, app) = with_notes(Assent::start());
    let failure = app.call("notes_get_crash", json!({"text": "fatal"})).outcome().expect_failure();
    assert!(failure.contains("notes"), "{failure}");
    app.call("notes_get_time", json!({"text": "alive"})).outcome().expect_success();
    assert_eq!(notes.texts(), ["fatal", "alive"]);
}

#[test]
fn a_damaged_server_list_is_named_and_left_as_it_is() {
    let (assent, _notes, app) = with_notes(Assent::start());
    let (file, grants) = (assent.profile().servers_file(), assent.list("grants").len());
    let desktop = assent.quit();
    let whole = fs::read_to_string(&file).unwrap();
    let damaged = &whole[..whole.len() / 2];
    fs::write(&file, damaged).unwrap();

    let assent = Assent::start_driven_on(desktop);
    assent.main_page().wait_for_text("servers.json");
    app.call("notes_get_time", json!({})).outcome().expect_success();
    let desktop = assent.quit();
    assert_eq!(fs::read_to_string(&file).unwrap(), damaged);

    fs::write(&file, whole).unwrap();
    assert_eq!(Assent::start_on(desktop).list("grants").len(), grants);
}
