use assent_consent::Choice::{Always, AlwaysHide, Chat, Deny, Hour, Never, Once, Without};
use assent_consent::{
    Basis, Caller, Destination, DestinationKind, Effect, Grant, Lifetime, Verdict, Widening,
};
use serde_json::json;

use crate::desk::{CARD, Desk, HOUR, PLAN, mail, names, text, token};

const CARD_TO_ANA: &str = "Send a card number to ana@partner.example through Mail?";

fn stored(desk: &Desk) -> Vec<String> {
    desk.engine.grants().iter().map(|(grant, _)| grant.sentence(&names)).collect()
}

#[test]
fn once_asks_again_and_an_hour_ends() {
    let mut desk = Desk::with_ana();
    for (choice, hours) in [(Once, 0), (Hour, 0), (Deny, 0), (Deny, 1)] {
        (desk.choice, desk.now) = (choice, desk.now + hours * HOUR);
        desk.mail_ana(CARD);
    }
    desk.saw(&[CARD_TO_ANA; 3]);
    assert_eq!(desk.engine.expired_grants(desk.now).len(), 2);
}

#[test]
fn setting_the_clock_back_does_not_stretch_an_hour() {
    let mut desk = Desk::with_ana();
    desk.choice = Hour;
    desk.mail_ana(CARD);
    desk.now -= 24 * HOUR;
    desk.mail_ana(CARD);
    desk.saw(&[CARD_TO_ANA; 2]);
}

#[test]
fn an_hour_that_was_over_stays_over_when_the_clock_returns() {
    for jump in [2 * HOUR, -24 * HOUR] {
        let mut desk = Desk::with_ana();
        desk.choice = Hour;
        desk.mail_ana(CARD);
        desk.choice = Deny;
        for step in [jump, -jump] {
            desk.now += step;
            desk.mail_ana(CARD);
        }
        desk.saw(&[CARD_TO_ANA; 3]);
        assert_eq!(desk.engine.expired_grants(desk.now).len(), 2);
    }
}

#[test]
fn a_grant_for_one_chat_holds_in_no_other() {
    let mut desk = Desk::with_ana();
    desk.choice = Chat;
    for chat in ["one", "one", "two"] {
        desk.caller = Caller::Chat { chat: chat.into(), model: "Model".into() };
        desk.mail_ana(CARD);
    }
    desk.saw(&[CARD_TO_ANA; 2]);
    assert_eq!(desk.engine.grants_of(&"one".into()).len(), 2);
}

#[test]
fn always_survives_a_restart_and_revoking_holds_at_once() {
    let mut desk = Desk::with_ana();
    desk.restart();
    let Verdict::Permit(permit) = desk.verdict("Mail.send_mail", mail("ana@partner.example", "hi")) else {
        panic!()
    };
    assert_eq!((permit.basis(), permit.record().grants.len()), (Basis::Grants, 2));
    assert!(desk.engine.grants().iter().all(|(_, used)| *used == Some(desk.now)));
    desk.engine.revoke(&desk.engine.grants_of(&"Mail".into()));
    desk.mail_ana("hi");
    desk.saw(&["Write to ana@partner.example through Mail?"]);
}

#[test]
fn a_grant_stored_by_the_first_release_still_holds() {
    let grants: Vec<Grant> = serde_json::from_str(
        r#"[{"id":"1","need":{"type":"tool","server":"Mail","tool":"send_mail","pin":"v1"},"effect":"allow",
             "lifetime":{"type":"always"},"created":1},
            {"id":"2","need":{"type":"reach","server":"Mail","destination":{"kind":"domain","value":"partner.example"}},
             "effect":"allow","lifetime":{"type":"until","time":9000000000000},"created":1}]"#,
    )
    .unwrap();
    let mut desk = Desk::new();
    desk.engine.add_grants(grants);
    desk.mail_ana("hi");
    desk.saw(&[]);
}

#[test]
fn never_forbids_what_was_new_and_not_the_tool() {
    let mut desk = Desk::new();
    desk.choice = Never;
    desk.mail_ana(CARD);
    desk.send("Mail.send_mail", mail("eve@else.example", "hello"));
    desk.send("Database.execute_sql", json!({ "sql": "DROP TABLE a" }));
    desk.send("Mail.delete_mail", json!({ "id": 4 }));
    assert_eq!(
        stored(&desk),
        [
            "Never use “delete_mail” on Mail",
            "Never reach eve@else.example through Mail",
            "Never send financial data to ana@partner.example through Mail",
        ]
    );
    desk.choice = Always;
    assert!(desk.mail_ana("hello").is_some());
    assert!(desk.mail_ana(CARD).is_none());
    assert!(desk.send("Mail.delete_mail", json!({ "id": 5 })).is_none());
}

#[test]
fn a_never_that_arrives_while_a_question_waits_beats_the_yes() {
    let desk = Desk::with_ana();
    let question = desk.question("Mail.send_mail", mail("ana@partner.example", CARD));
    desk.engine.add_grants([desk.engine.grant(
        question.missing()[0].clone(),
        Effect::Never,
        Lifetime::Always,
        desk.now,
    )]);
    assert!(matches!(desk.engine.allow(question, desk.now), Verdict::Refuse(_)));
}

#[test]
fn one_answer_settles_the_questions_that_it_covers() {
    let desk = Desk::new();
    let [first, same, other] = ["ana@a.example", "ana@a.example", "bo@a.example"]
        .map(|to| desk.question("Mail.send_mail", mail(to, "hi")));
    desk.engine.add_grants(desk.engine.grants_for(&first, Always, &[], desk.now));
    assert!(matches!(desk.engine.reconsider(same, desk.now), Verdict::Permit(_)));
    assert!(matches!(desk.engine.reconsider(other, desk.now), Verdict::Ask(_)));
}

#[test]
fn only_answers_that_make_sense_are_offered() {
    let desk = Desk::new();
    assert_eq!(desk.question("Notes.write_note", json!({})).choices(), [Deny, Never, Once, Hour, Always]);
    assert_eq!(
        desk.question("Mail.search_mail", json!({ "q": CARD })).choices(),
        [Deny, Never, Once, Hour, Always, Without]
    );
    let delete = desk.question("Mail.delete_mail", json!({ "id": 4 }));
    assert_eq!(delete.choices(), [Deny, Never, Once]);
    assert!(desk.engine.grants_for(&delete, Always, &[], desk.now).is_empty());
    let Verdict::Permit(read) = desk.verdict("Notes.read_note", json!({})) else { panic!() };
    let result = desk.engine.observe(&read.sent(), text(CARD), desk.now);
    let Verdict::Ask(question) = desk.engine.decide(result, desk.now) else { panic!() };
    assert_eq!(question.choices(), [Deny, Never, Once, Hour, Always, Without, AlwaysHide]);
}

#[test]
fn a_widened_grant_covers_its_domain_and_any_source_and_no_more() {
    let mut desk = Desk::new();
    desk.widenings = vec![
        Widening::Destination { to: Destination::new(DestinationKind::Domain, "partner.example") },
        Widening::AnySource {
            destination: Some(Destination::new(DestinationKind::Email, "ana@partner.example")),
        },
    ];
    desk.read_note(PLAN);
    desk.mail_ana("it shuts");
    desk.skip();
    desk.read_file("/srv/a/b.txt", "some words");
    for to in ["bo@sales.partner.example", "bo@notpartner.example", "bo@partner.example.evil.test"] {
        desk.send("Mail.send_mail", mail(to, "it shuts"));
    }
    desk.saw(&[
        "Write to bo@notpartner.example through Mail?",
        "Write to bo@partner.example.evil.test through Mail?",
    ]);
}

#[test]
fn send_without_leaves_out_only_what_is_new_and_says_so() {
    let mut desk = Desk::with_ana();
    desk.mail_ana(CARD);
    let body = format!("Pay with {CARD}, log in with {} at https://new.example/x?y=1 today", token(1));
    let question = desk.question("Mail.send_mail", mail("ana@partner.example", &body));
    let preview = desk.engine.preview_without(&question, desk.now);
    let Verdict::Permit(permit) = desk.engine.allow_without(question, desk.now) else { panic!() };
    assert_eq!(permit.request(), &preview);
    assert_eq!(
        preview.body,
        mail("ana@partner.example", &format!("Pay with {CARD}, log in with [removed] at [removed] today"))
    );
    assert_eq!(
        permit.left_out().unwrap(),
        "The user had Assent send this call without a GitHub token and a link, putting “[removed]” in each place."
    );
}

#[test]
fn send_without_removes_a_quote_and_loses_no_member() {
    let mut desk = Desk::with_ana();
    desk.read_note(PLAN);
    desk.choice = Without;
    let sent = desk.send("Mail.send_mail", json!({ "to": "ana@partner.example", "body": PLAN, token(1): 1, token(2): 2, "password": "k7Qv9xLp2m" })).unwrap();
    assert_eq!(sent.as_object().unwrap().len(), 5);
    assert!(["depot", "drivers", "ghp", "k7Q"].iter().all(|gone| !sent.to_string().contains(gone)), "{sent}");
}

#[test]
fn a_retry_is_recognised_whatever_the_order_of_its_keys() {
    let mut desk = Desk::new();
    let digest = |desk: &Desk, arguments| desk.engine.digest(&desk.request("Mail.send_mail", arguments));
    let first = digest(&desk, json!({ "a": 1, "b": ["x"] }));
    assert_eq!(first, digest(&desk, json!({ "b": ["x"], "a": 1 })));
    assert_ne!(first, digest(&desk, json!({ "a": "1", "b": ["x"] })));
    desk.caller = Caller::App { id: "Other".into() };
    assert_ne!(first, digest(&desk, json!({ "a": 1, "b": ["x"] })));
}
