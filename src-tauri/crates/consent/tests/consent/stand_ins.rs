use assent_consent::{Action, Caller, Choice, Recipient, Request};
use serde_json::{Value, json};

use crate::desk::{CARD, Desk, token};

fn hiding() -> Desk {
    let mut desk = Desk::new();
    desk.send("Files.write_file", json!({}));
    desk.send("Editor.write_file", json!({}));
    desk.skip();
    desk.choice = Choice::AlwaysHide;
    desk
}

fn write(desk: &mut Desk, server: &str, content: &str) -> Option<String> {
    let sent =
        desk.send(&format!("{server}.write_file"), json!({ "path": "/srv/a/b", "content": content }))?;
    Some(sent["content"].as_str()?.to_owned())
}

#[test]
fn results_ask_only_for_classes_that_the_reader_was_not_given() {
    let mut desk = Desk::new();
    desk.read_note("Write to bo.lind@supplier.example.");
    desk.read_note(CARD);
    desk.read_note(CARD);
    desk.caller = Caller::Person;
    desk.read_note(&token(1));
    desk.caller = Caller::Chat { chat: "one".into(), model: "Model".into() };
    desk.change(|rules| rules.readers.get_mut("Model").unwrap().contained = true);
    desk.read_note(&token(1));
    desk.saw(&["Show a card number from Notes to Agent?"]);
}

#[test]
fn a_caller_edits_a_file_whose_secret_it_never_sees() {
    let mut desk = hiding();
    let file = format!("PORT=80\nTOKEN={}\n", token(1));
    let seen = desk.read_file("/srv/a/b", &file).unwrap();
    assert!(seen.starts_with("PORT=80\nTOKEN=ASSENT_HIDDEN_GITHUBTOKEN_") && !seen.contains("ghp"), "{seen}");
    assert_eq!(desk.read_file("/srv/a/b", &file).unwrap(), seen);
    assert_eq!(
        write(&mut desk, "Files", &seen.replace("PORT=80", "PORT=81")).unwrap(),
        file.replace("PORT=80", "PORT=81")
    );
    assert!(!desk.read_file("/srv/a/c", &token(2)).unwrap().contains("ghp"));
    desk.saw(&["Show a GitHub token from Files (folder /srv/a) to Agent?"]);
}

#[test]
fn a_stand_in_asks_every_time_towards_any_other_server() {
    let mut desk = hiding();
    let stand_in = desk.read_file("/srv/a/b", CARD).unwrap();
    desk.skip();
    desk.choice = Choice::Always;
    for _ in 0..2 {
        assert_eq!(write(&mut desk, "Editor", &stand_in).unwrap(), CARD);
    }
    assert_eq!(desk.mail_ana(&stand_in).unwrap()["body"], CARD);
    desk.choice = Choice::Without;
    assert_eq!(write(&mut desk, "Editor", &stand_in).unwrap(), "[removed]");
    let to_editor = "Send a card number from Files (folder /srv/a) to Editor?";
    desk.saw(&[
        to_editor,
        to_editor,
        "Send a card number from Files (folder /srv/a) to ana@partner.example through Mail?",
        to_editor,
    ]);
}

#[test]
fn an_unknown_altered_or_expired_stand_in_is_never_written_through() {
    let mut desk = hiding();
    let stand_in = desk.read_file("/srv/a/b", CARD).unwrap();
    desk.skip();
    assert_eq!(write(&mut desk, "Files", &stand_in.to_lowercase()).unwrap(), CARD);
    write(&mut desk, "Files", &stand_in[..stand_in.len() - 2]);
    write(&mut desk, "Files", "ASSENT_HIDDEN_PASSWORD_000000000000");
    desk.restart();
    write(&mut desk, "Files", &stand_in);
    desk.saw(
        &["Refused: The request holds a stand-in (ASSENT_HIDDEN_…) that is unknown, incomplete or expired.";
            3],
    );
    assert_eq!(desk.read_file("/srv/a/b", CARD).unwrap(), stand_in);
}

#[test]
fn a_hidden_value_stays_hidden_where_nothing_says_what_it_is() {
    let mut desk = hiding();
    desk.call("Files.read_file", json!({}), json!({ "structuredContent": { "password": "k7Qv9xLp2m" } }));
    let log = desk.read_file("/srv/a/log", "tried k7Qv9xLp2m twice").unwrap();
    assert!(log.starts_with("tried ASSENT_HIDDEN_"), "{log}");
}

#[test]
fn hiding_and_restoring_keep_json_valid() {
    let mut desk = hiding();
    let password = r#"k7"Qv\9xLp2m"#;
    let seen = desk.call("Files.read_file", json!({}), json!({ "password": password })).unwrap();
    let stand_in = seen["password"].as_str().unwrap();
    assert_eq!(write(&mut desk, "Files", stand_in).unwrap(), password);
    let written = write(&mut desk, "Files", &json!({ "pass": stand_in }).to_string()).unwrap();
    assert_eq!(serde_json::from_str::<Value>(&written).unwrap(), json!({ "pass": password }));

    let file = format!(r#"{{"card": {}, "note": {}}}"#, CARD.replace(' ', ""), Value::from(password));
    let seen = desk.read_file("/srv/a/b", &file).unwrap();
    assert!(
        serde_json::from_str::<Value>(&seen).is_ok() && !seen.contains("4929") && !seen.contains("xLp2m"),
        "{seen}"
    );
    assert_eq!(write(&mut desk, "Files", &seen).unwrap(), file);
}

#[test]
fn a_hidden_number_comes_back_as_a_number() {
    let mut desk = hiding();
    let record: Value = format!(r#"{{"card": {}}}"#, CARD.replace(' ', "")).parse().unwrap();
    let seen = desk.call("Files.read_file", json!({}), record.clone()).unwrap();
    assert!(seen["card"].is_string());
    assert_eq!(desk.send("Files.write_file", seen).unwrap(), record);
}

#[test]
fn a_hidden_image_becomes_a_text_block() {
    let mut desk = hiding();
    desk.change(|rules| rules.readers.get_mut("Agent").unwrap().classes.clear());
    let result = json!({ "content": [
        { "type": "image", "mimeType": "image/png", "data": "iVBORw0KGgoAAAANSUhEUg==" },
        { "type": "resource", "resource": { "uri": "notes://a", "blob": "/9j/4AAQSkZJRgABAQ==" } },
    ] });
    let seen = desk.call("Notes.read_note", json!({}), result).unwrap();
    desk.saw(&["Show a media file and a binary file from Notes to Agent?"]);
    assert_eq!(seen["content"][0]["type"], "text");
    assert!(
        seen["content"][1]["resource"]["text"].is_string()
            && seen["content"][1]["resource"].get("blob").is_none()
    );
}

#[test]
fn what_the_user_types_passes_the_gate_and_belongs_to_no_server() {
    let mut desk = hiding();
    desk.caller = Caller::Chat { chat: "one".into(), model: "Model".into() };
    let typed = Request::new(
        desk.caller.clone(),
        Recipient::Model { id: "Model".into() },
        Action::Deliver { from: None },
        CARD.into(),
    );
    let permit = desk.settle(desk.engine.inspect(typed, desk.now)).unwrap();
    assert!(permit.left_out().unwrap().starts_with("Assent replaced a card number with stand-ins"));
    desk.choice = Choice::Once;
    assert_eq!(write(&mut desk, "Files", permit.request().body.as_str().unwrap()).unwrap(), CARD);
    desk.saw(&["Show a card number to Model?", "Send a card number to Files?"]);
}
