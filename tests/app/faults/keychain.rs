//! A keychain that locks, vanishes or stops answering while Assent runs.

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::json;

use crate::gate::with_notes;
use crate::harness::{Assent, Desktop, Key, wait_until};

/// Signals the keychain service on this test's own bus.
fn signal_keychain(desktop: &Desktop, signal: Signal) {
    let method = "org.freedesktop.DBus.GetConnectionUnixProcessID";
    let ask = ["--print-reply", "--dest=org.freedesktop.DBus", "/", method, "string:org.freedesktop.secrets"];
    let reply = desktop.output("dbus-send", &ask).unwrap();
    kill(Pid::from_raw(reply.rsplit(' ').next().unwrap().parse().unwrap()), signal).unwrap();
}

fn lock_keychain(desktop: &Desktop) {
    let call = ["/org/freedesktop/secrets", "org.freedesktop.Secret.Service.Lock"];
    let login = "array:objpath:/org/freedesktop/secrets/collection/login";
    let ask = ["--print-reply", "--dest=org.freedesktop.secrets", call[0], call[1], login];
    desktop.output("dbus-send", &ask).unwrap();
}

fn a_revocation_holds_and_always_fails_visibly(break_keychain: impl FnOnce(&Desktop), cause: &str) {
    let (mut assent, notes, app) = with_notes(Assent::start_driven());
    assent.popup().answer(Key::Always, &app.save("notes", "granted")).expect_success();
    break_keychain(&assent.desktop);
    app.save("notes", "still granted").outcome().expect_success();

    let revoke = assent.cli(&["revoke", "--all"]);
    assert!(!revoke.wait().success() && revoke.stderr().contains(cause), "{}", revoke.stderr());
    assent.main_page().wait_for_text("only until Assent quits");
    let call = app.save("notes", "once");
    assent.popup().expect_question(&call);
    let page = assent.popup_page();
    wait_until("the pop-up to name the failure", || {
        assent.desktop.press("alt+a");
        page.run("return document.body.innerText.includes(arguments[0])", json!([cause])) == true
    });
    assert!(!call.is_done() && assent.list("grants").is_empty());
    assent.popup().answer(Key::Once, &call).expect_success();

    assent.desktop.start_keychain(true);
    let assent = Assent::start_on(assent.quit());
    assent.popup().answer(Key::Deny, &app.save("notes", "revoked")).expect_failure();
    assert_eq!(notes.texts(), ["granted", "still granted", "once"]);
}

#[test]
fn when_it_locks_a_revocation_holds_and_always_fails_visibly() {
    a_revocation_holds_and_always_fails_visibly(lock_keychain, "keychain is locked");
}

#[test]
fn when_it_vanishes_a_revocation_holds_and_always_fails_visibly() {
    let vanish = |desktop: &Desktop| signal_keychain(desktop, Signal::SIGKILL);
    a_revocation_holds_and_always_fails_visibly(vanish, "No keychain");
}

#[test]
fn when_it_stops_answering_a_revocation_holds_and_calls_go_on() {
    let (assent, notes, app) = with_notes(Assent::start());
    assent.popup().answer(Key::Always, &app.save("notes", "granted")).expect_success();
    signal_keychain(&assent.desktop, Signal::SIGSTOP);
    let revoke = assent.cli(&["revoke", "--all"]);
    wait_until("the revocation", || assent.list("grants").is_empty());
    assent.popup().answer(Key::Deny, &app.save("notes", "revoked")).expect_failure();
    app.call("notes_get_time", json!({"text": "read"})).outcome().expect_success();

    signal_keychain(&assent.desktop, Signal::SIGCONT);
    revoke.expect_success();
    let assent = Assent::start_on(assent.kill());
    assert!(assent.list("grants").is_empty());
    assert_eq!(notes.texts(), ["granted", "read"]);
}
