//! A clock that jumps both ways while Assent runs.

use serde_json::json;

use super::headless::{Headless, Next};
use super::replace;
use super::wire::{Wire, text};
use crate::harness::Desktop;

/// Calls `save`, answers any question with `span`, and says whether there was one.
fn asks(host: &Headless, app: &mut Wire, words: &str, span: Option<&str>) -> bool {
    app.call("notes_save", json!({"text": words})).unwrap();
    let Next::Question(question) = host.follow(app).unwrap() else { return false };
    host.answer(&question, span).unwrap();
    app.response().unwrap();
    true
}

#[test]
fn no_expired_grant_or_old_approval_returns_with_the_clock() {
    Headless::serve_if_asked();
    let desktop = Desktop::new();
    let clock = desktop.path("clock");
    let set_clock = |offset: &str| replace(&clock, offset);
    set_clock("+0");
    let faketime = [
        ("LD_PRELOAD", "/usr/$LIB/faketime/libfaketimeMT.so.1"),
        ("FAKETIME_TIMESTAMP_FILE", clock.to_str().unwrap()),
        ("FAKETIME_NO_CACHE", "1"),
        ("DONT_FAKE_MONOTONIC", "1"),
        ("NO_FAKE_STAT", "1"),
    ];
    let host = Headless::start(&desktop, &faketime);
    let notes = host.add_recorder("notes");
    let app = &mut host.app(&host.command("connect_app", json!({"name": "Editor"})).unwrap()).unwrap();

    for jump in ["+2h", "-1d"] {
        assert!(asks(&host, app, "granted", Some("hour")));
        assert!(!asks(&host, app, "in time", None));
        for offset in [jump, "+0"] {
            set_clock(offset);
            assert!(asks(&host, app, "too late", None), "the grant holds at {offset} after {jump}");
        }
    }

    let mut editor = host.command("apps", json!({})).unwrap()[0].take();
    editor["settings"]["holdS"] = json!(1);
    let edit = json!({"id": editor["id"], "name": editor["name"], "settings": editor["settings"]});
    host.command("edit_app", edit).unwrap();
    // The call outlasts its hold, and is then answered.
    let mut call = |words: &str, span: Option<&str>| {
        app.call("notes_save", json!({"text": words})).unwrap();
        let response = app.response().unwrap();
        if text(&response).contains("pending") {
            host.answer(&host.command("current", json!({})).unwrap(), span).unwrap();
        }
    };
    for jump in ["+0", "+1h", "-1d"] {
        call(jump, Some("once"));
        for offset in [jump, "+0"] {
            set_clock(offset);
            call(jump, None);
        }
    }
    assert_eq!(notes.texts(), ["granted", "in time", "granted", "in time", "+0"]);
    assert_eq!(host.command("verify_activity", json!({})).unwrap()["faults"], json!([]));

    // Only a process that ends by itself has libfaketime remove its shared memory.
    host.process.close_input();
    host.process.expect_success();
}
