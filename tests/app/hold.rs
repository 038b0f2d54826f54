//! A call that waits longer than its app would.

use serde_json::json;

use crate::gate::with_notes;
use crate::harness::{Assent, Key};

#[test]
fn an_approval_after_the_hold_serves_one_identical_retry() {
    let (assent, notes, app) = with_notes(Assent::start_driven());
    let main = assent.main_page();
    let mut editor = main.command("apps", json!({}))[0].take();
    assert_eq!(editor["settings"]["holdS"], 45);
    editor["settings"]["holdS"] = json!(5);
    main.command(
        "edit_app",
        json!({"id": editor["id"], "name": editor["name"], "settings": editor["settings"]}),
    );

    let pending = app.save("notes", "slow").outcome().expect_failure();
    assert!(pending.contains("again"), "{pending}");
    assent.popup_page().wait_for_text("retry");
    assent.popup().dismiss(Key::Once);
    assert!(notes.texts().is_empty(), "nothing is sent for a caller that has stopped waiting");

    assent.popup().answer(Key::Deny, &app.save("notes", "different")).expect_failure();
    app.save("notes", "slow").outcome().expect_success();
    assent.popup().answer(Key::Deny, &app.save("notes", "slow")).expect_failure();
    assert_eq!(notes.texts(), ["slow"]);
}
