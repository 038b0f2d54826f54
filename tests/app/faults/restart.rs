//! What Assent keeps in sealed files, across `kill -9`.

use std::fs;

use serde_json::{Value, json};

use crate::cli::lab;
use crate::gate::with_notes;
use crate::harness::{App, Assent, Key, Recorder};

#[test]
fn after_reading_survives_kill_9() {
    let (assent, notes, app) = with_notes(Assent::start());
    assent.import(json!({"lab": lab(&assent.desktop.path("home/lab"))})).expect_success();
    let summary = "What the other server said, told again in my own way.";
    assent.popup().answer(Key::Always, &app.save("notes", summary)).expect_success();
    app.save("notes", summary).outcome().expect_success();
    app.call("lab_get_long", json!({"bytes": 2000})).outcome().expect_success();

    let assent = Assent::start_driven_on(assent.kill());
    let call = app.save("notes", summary);
    assent.popup().expect_question(&call);
    assent.popup_page().wait_for_text("after reading");
    assent.popup().answer(Key::Deny, &call).expect_failure();
    assert_eq!(notes.texts(), [summary; 2]);
}

#[test]
fn a_switch_over_works_and_can_be_undone_after_kill_9() {
    let assent = Assent::start_driven();
    let (notes, path) =
        (Recorder::new(&assent.desktop, "notes"), assent.desktop.path("home/.cursor/mcp.json"));
    let (mut entry, token) = (notes.entry(&[]), assent_store::random_id().repeat(2));
    entry["env"] = json!({"NOTES_TOKEN": token});
    let original = format!("{:#}\n", json!({"mcpServers": {"notes": entry}, "theme": "dark"}));
    fs::create_dir(path.parent().unwrap()).unwrap();
    fs::write(&path, &original).unwrap();

    assent.main_page().start_command("switch_over", json!({"path": path}));
    assent.popup().press_until(Key::Always, || fs::read_to_string(&path).unwrap() != original);
    let switched: Value = fs::read_to_string(&path).unwrap().parse().unwrap();
    assert!(!switched.to_string().contains(&token) && switched["theme"] == "dark", "{switched}");

    let assent = Assent::start_driven_on(assent.kill());
    let launchers = Vec::from_iter(switched["mcpServers"].as_object().unwrap().values());
    assert_eq!(launchers.len(), 1, "{switched}");
    let app = App::start(&assent.desktop, launchers[0].clone());
    app.call("notes_get_time", json!({"text": "through Assent"})).outcome().expect_success();
    assert_eq!(notes.texts(), ["through Assent"]);

    assent.main_page().command("undo_switch", json!({"path": path}));
    assert_eq!(fs::read_to_string(&path).unwrap(), original);
}
