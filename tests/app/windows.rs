//! What each window may do, and how the windows come and go.

use std::io::{Read, Write};
use std::net::Shutdown;
use std::os::unix::net::UnixStream;

use serde_json::json;

use crate::gate::with_notes;
use crate::harness::{Assent, Key, Recorder, wait_until};

#[test]
fn neither_the_main_window_nor_the_socket_can_answer() {
    let (assent, notes, app) = with_notes(Assent::start_driven());
    let call = app.save("notes", "held");
    let (popup, main) = (assent.popup_page(), assent.main_page());
    let id = popup.invoke("popup_command", "current", json!({})).unwrap()["id"].take();
    let args = json!({"id": id, "answer": {"type": "allow", "span": "once", "wider": []}});

    let refusal = main.invoke("popup_command", "answer", args.clone()).unwrap_err();
    assert!(refusal.to_string().contains("not allowed"), "{refusal}");
    for channel in ["main_command", "shell_command"] {
        main.invoke(channel, "answer", args.clone()).unwrap_err();
    }
    let mut socket = UnixStream::connect(assent.profile().socket()).unwrap();
    writeln!(socket, "{}", json!({"name": "answer", "args": args})).unwrap();
    socket.shutdown(Shutdown::Write).unwrap();
    socket.read_to_end(&mut Vec::new()).unwrap();

    assert_eq!(popup.invoke("popup_command", "current", json!({})).unwrap()["id"], id);
    assert!(notes.texts().is_empty());
    popup.invoke("main_command", "servers", json!({})).unwrap_err();
    popup.invoke("popup_command", "answer", args).unwrap();
    call.outcome().expect_success();
}

#[test]
fn markup_in_a_tool_name_or_an_argument_stays_text() {
    let assent = Assent::start_driven();
    let elements = "return document.querySelectorAll('main :is(b, img)').length";
    let import =
        assent.propose(json!({"notes": Recorder::new(&assent.desktop, "notes").entry(&["--markup"])}));
    let popup = assent.popup_page();
    let sheet = || popup.invoke("popup_command", "current", json!({})).unwrap();
    let servers = sheet();
    let proposal = &servers["ask"]["servers"][0];
    let answer =
        json!({"type": "servers", "approved": {proposal["id"].as_str().unwrap(): proposal["sandbox"]}});
    popup.invoke("popup_command", "answer", json!({"id": servers["id"], "answer": answer})).unwrap();
    popup.wait_for_text("save<b>bold</b>");
    popup.wait_for_text("<img src=\"x\"");
    assert_eq!(popup.run(elements, json!([])), 0);
    assent.popup().press_until(Key::Always, || import.status().is_some());

    let app = assent.connect("Editor");
    let tool = app.tools().into_iter().find(|tool| tool.contains("bold")).unwrap();
    let call = app.call(&tool, json!({"<b>key</b>": "<img src=x><b>value</b>"}));
    for text in ["save<b>bold</b>", "<b>key</b>", "<img src=x><b>value</b>"] {
        popup.wait_for_text(text);
    }
    assert_eq!(popup.run(elements, json!([])), 0);
    assent.popup().answer(Key::Deny, &call).expect_failure();
}

#[test]
fn enter_allows_nothing_and_closing_the_pop_up_denies() {
    let (assent, notes, app) = with_notes(Assent::start_driven());
    let call = app.save("notes", "closed");
    let popup = assent.popup_page();
    let focus = "const allow = document.querySelector('[aria-keyshortcuts=\"Alt+O\"][aria-disabled=false]');
        allow?.focus(); return !!allow";
    wait_until("the guard to run out", || popup.run(focus, json!([])) == true);
    assent.desktop.press("Return");
    assent.desktop.press("alt+F4");
    call.outcome().expect_failure();
    assent.popup().wait_hidden();
    assert!(notes.texts().is_empty());
}

#[test]
fn a_second_start_brings_back_the_window_of_the_first() {
    let assent = Assent::start();
    let start_again =
        |args: &[&str]| assent.desktop.output(env!("CARGO_BIN_EXE_assent-desktop"), args).unwrap();
    let is_open = || assent.desktop.window("^Assent$").is_some();
    for _ in 0..2 {
        start_again(&["--hidden"]);
        assent.list("grants");
        assert!(!is_open());
        start_again(&[]);
        wait_until("the main window", is_open);
        wait_until("the window to close", || {
            assent.desktop.press("ctrl+w");
            !is_open()
        });
    }
    assent.quit();
}

#[test]
fn start_at_login_writes_a_login_item_for_this_profile() {
    let assent = Assent::start_driven();
    let shell = |name, args| assent.main_page().invoke("shell_command", name, args).unwrap();
    let service = assent.profile().keychain_service().to_owned();
    let item = assent.desktop.path(&format!("home/.config/autostart/{service}.desktop"));

    assert_eq!(shell("start_at_login", json!({})), false);
    shell("set_start_at_login", json!({"on": true}));
    assert_eq!(shell("start_at_login", json!({})), true);
    assert!(std::fs::read_to_string(&item).unwrap().contains("assent-desktop --hidden --home \""));
    shell("set_start_at_login", json!({"on": false}));
    assert!(!item.exists());
}
