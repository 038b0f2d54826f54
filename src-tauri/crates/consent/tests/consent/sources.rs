use assent_consent::{Caller, Choice, Destination, DestinationKind, Source};
use base64::Engine as _;
use serde_json::json;

use crate::desk::{Desk, HOUR, PLAN, mail, names, text};

const AFTER_NOTES: &str = "Write to ana@partner.example through Mail after reading Notes?";
const FROM_NOTES: &str = "Send text from Notes to ana@partner.example through Mail?";

#[test]
fn rewording_and_quoting_are_two_needs() {
    let mut desk = Desk::with_ana();
    desk.read_note(PLAN);
    for body in ["the depot shuts soon", "it shuts, really", PLAN, PLAN] {
        desk.mail_ana(body);
    }
    desk.saw(&[AFTER_NOTES, FROM_NOTES]);
}

#[test]
fn a_quote_is_seen_through_case_wrapping_and_encoding() {
    let mut desk = Desk::with_ana();
    desk.read_note(PLAN);
    desk.choice = Choice::Deny;
    desk.mail_ana(&PLAN.to_uppercase().replace(' ', "\n> "));
    desk.mail_ana(&base64::engine::general_purpose::STANDARD.encode(PLAN));
    desk.saw(&[FROM_NOTES; 2]);
}

#[test]
fn a_password_is_known_later_without_its_label() {
    let mut desk = Desk::new();
    desk.caller = Caller::Person;
    desk.read_file("/srv/shop/.env", "DATABASE_URL=postgres://shop:k7Qv9xLp2m@db.shop.example/shop");
    desk.send("Web.fetch", json!({ "url": "https://cdn.example/k7Qv9xLp2m/logo.png" }));
    desk.saw(&["Send a password from Files (folder /srv/shop/.env) to cdn.example through Web?"]);
}

#[test]
fn a_result_that_is_one_short_value_is_known_later() {
    let mut desk = Desk::with_ana();
    desk.read_note("zq81-lantern");
    desk.mail_ana("try zq81-lantern");
    desk.saw(&[FROM_NOTES]);
}

#[test]
fn mail_forwarded_by_the_mail_server_is_a_flow() {
    let mut desk = Desk::with_ana();
    desk.call("Mail.search_mail", json!({ "query": "depot" }), text(PLAN));
    desk.mail_ana(PLAN);
    desk.saw(&["Send text from Mail to ana@partner.example through Mail?"]);
}

#[test]
fn text_may_go_back_to_its_channel_but_not_to_another() {
    let mut desk = Desk::new();
    let post = |channel| json!({ "channel": channel, "text": PLAN });
    desk.send("Chat.post_message", post("board"));
    desk.send("Chat.post_message", post("drivers"));
    desk.skip();
    desk.call("Chat.get_history", json!({ "channel": "board" }), text(PLAN));
    desk.send("Chat.post_message", post("board"));
    desk.send("Chat.post_message", post("drivers"));
    desk.saw(&["Send text from Chat (channel board) to channel drivers through Chat?"]);
}

#[test]
fn free_text_without_a_destination_goes_to_the_server_itself() {
    let mut desk = Desk::new();
    desk.send("Notes.write_note", json!({ "text": "milk" }));
    desk.skip();
    desk.read_note(PLAN);
    desk.send("Notes.write_note", json!({ "text": "it shuts" }));
    desk.send("Web.web_search", json!({ "query": "depot closures" }));
    desk.send("Web.web_search", json!({ "query": "our depot shuts in spring and nobody knows" }));
    desk.call("Mail.search_mail", json!({ "query": "depot" }), text("Lunch is at noon."));
    desk.send("Notes.write_note", json!({ "text": "it shuts" }));
    desk.saw(&["Ask Web after reading Notes?", "Write to Notes after reading Mail?"]);
}

#[test]
fn an_acknowledgement_an_echo_or_a_list_of_channels_is_not_a_read() {
    let mut desk = Desk::with_ana();
    let mut stateless = text("ok");
    stateless["_meta"] =
        json!({ "io.modelcontextprotocol/serverInfo": { "name": "notes", "version": "1.2.0" } });
    desk.call("Notes.read_note", json!({ "text": PLAN }), stateless);
    desk.call("Notes.read_note", json!({ "text": PLAN }), text(PLAN));
    desk.call("Notes.read_note", json!({ "text": PLAN }), text(&format!("Echo: {PLAN}")));
    desk.call("Chat.list_channels", json!({}), text("general, random"));
    desk.call(
        "Mail.send_mail",
        mail("ana@partner.example", "hi"),
        text(r#"{"id": "m81", "state": "queued"}"#),
    );
    desk.mail_ana(PLAN);
    desk.saw(&[]);
}

#[test]
fn a_write_that_returns_a_document_is_a_read() {
    let mut desk = Desk::with_ana();
    desk.call("Notes.write_note", json!({ "text": "milk" }), text(&PLAN.repeat(6)));
    desk.mail_ana("it shuts");
    desk.saw(&["Use “write_note” on Notes?", AFTER_NOTES]);
}

#[test]
fn an_app_remembers_for_two_hours_and_a_chat_until_it_is_deleted() {
    let mut desk = Desk::with_ana();
    desk.choice = Choice::Once;
    let chat = |id: &str| Caller::Chat { chat: id.into(), model: "Model".into() };
    let app = desk.caller.clone();
    for caller in [app.clone(), chat("one")] {
        desk.caller = caller;
        desk.read_note(PLAN);
    }
    let start = desk.now;
    for (caller, hours, asks) in [
        (app.clone(), 2, true),
        (app, 3, false),
        (chat("one"), 99, true),
        (chat("two"), 0, false),
        (Caller::Person, 0, false),
    ] {
        (desk.caller, desk.now) = (caller, start + hours * HOUR);
        desk.mail_ana("it shuts");
        desk.saw(&[AFTER_NOTES][..usize::from(asks)]);
    }
    desk.caller = chat("one");
    desk.engine.forget_chat(&"one".into());
    desk.mail_ana("it shuts");
    desk.saw(&[]);
}

#[test]
fn after_a_restart_a_quote_still_asks_as_after_reading() {
    let mut desk = Desk::with_ana();
    let before = desk.engine.reads_revision();
    desk.read_note(PLAN);
    let read = desk.engine.reads_revision();
    desk.read_note(PLAN);
    assert!(before != read && read == desk.engine.reads_revision());
    desk.restart();
    desk.mail_ana(PLAN);
    desk.saw(&[AFTER_NOTES]);
}

#[test]
fn more_sources_than_fit_ask_as_after_reading_anything() {
    let mut desk = Desk::with_ana();
    for project in 0..300 {
        desk.read_file(&format!("/srv/p{project}/a.txt"), "some words");
    }
    let question = desk.question("Mail.send_mail", mail("ana@partner.example", "hello"));
    assert!(question.missing().iter().any(|need| need.sentence(&names).ends_with("after reading anything")));
}

#[test]
fn a_public_source_needs_nothing() {
    let mut desk = Desk::with_ana();
    let scope = Some(Destination::new(DestinationKind::Folder, "/srv/site"));
    desk.change(|rules| rules.public.extend([Source { server: "Files".into(), scope }]));
    desk.read_file("/srv/site/a.md", PLAN);
    desk.mail_ana(PLAN);
    desk.read_file("/srv/plans/a.md", "some words");
    desk.mail_ana(PLAN);
    desk.saw(&["Write to ana@partner.example through Mail after reading Files (folder /srv/plans)?"]);
}

#[test]
fn a_sensitive_scope_is_kept_out_of_grants() {
    let mut desk = Desk::with_ana();
    desk.call("Chat.get_history", json!({ "channel": "bo.lind@supplier.example" }), text(PLAN));
    desk.mail_ana("it shuts");
    assert!(!serde_json::to_string(&desk.engine.grants()).unwrap().contains("bo.lind"));
}

#[test]
fn forwarding_by_id_needs_what_was_read_although_it_holds_no_text() {
    let mut desk = Desk::with_ana();
    desk.call("Mail.search_mail", json!({ "query": "depot" }), text(PLAN));
    desk.send(
        "Mail.send_mail",
        json!({ "messageId": "m1", "to": [{ "name": "Ana", "address": "ana@partner.example" }] }),
    );
    desk.saw(&["Write to ana@partner.example through Mail after reading Mail?"]);
}

#[test]
fn one_folder_read_through_two_contained_servers_is_one_source() {
    let mut desk = Desk::with_ana();
    desk.read_file("/srv/plans/a.md", "some words");
    desk.call("Editor.write_file", json!({ "path": "/srv/plans/b.md" }), text(&PLAN.repeat(6)));
    let question = desk.question("Mail.send_mail", mail("ana@partner.example", "it shuts"));
    assert_eq!(question.missing().len(), 1);
}

#[test]
fn a_quote_in_json_text_is_marked_where_it_stands() {
    let mut desk = Desk::with_ana();
    desk.read_note(PLAN);
    desk.choice = Choice::Without;
    let sent = desk.mail_ana(&json!({ "keep": "one\n\"two\"", "plan": PLAN }).to_string()).unwrap();
    let body: serde_json::Value = sent["body"].as_str().unwrap().parse().unwrap();
    assert!(body["keep"] == "one\n\"two\"" && !body.to_string().contains("drivers"), "{body}");
}

#[test]
fn figures_and_a_table_of_short_values_can_retell_a_source() {
    let mut desk = Desk::new();
    desk.send("Wiki.append_to_page", json!({ "spreadsheetId": "s1", "mode": "raw" }));
    desk.skip();
    desk.read_note(PLAN);
    desk.choice = Choice::Deny;
    for rows in [
        json!([]),
        json!([94000]),
        json!([["depot", "shuts"], ["in spring", "drivers"], ["told", "after audit"]]),
    ] {
        desk.send("Wiki.append_to_page", json!({ "spreadsheetId": "s1", "mode": "raw", "rows": rows }));
    }
    desk.saw(&["Write to spreadsheet s1 through Wiki after reading Notes?"; 2]);
}
