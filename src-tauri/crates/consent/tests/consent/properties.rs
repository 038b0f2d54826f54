use std::collections::HashSet;

use assent_consent::{Choice, Need, Policy, Verdict};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::desk::{CARD, Desk, PLAN, mail, names, token};

fn sensitive() -> Vec<String> {
    vec![
        CARD.into(),
        token(1),
        token(2),
        "bo.lind@supplier.example".into(),
        PLAN.into(),
        "https://new.example/a?b=c".into(),
    ]
}

fn missing(desk: &Desk, tool: &str, arguments: Value) -> HashSet<Need> {
    match desk.verdict(tool, arguments) {
        Verdict::Ask(question) => question.missing().iter().cloned().collect(),
        Verdict::Permit(_) => HashSet::new(),
        Verdict::Refuse(refusal) => panic!("{refusal}"),
    }
}

/// A server, a destination and something sensitive.
fn flow() -> impl Strategy<Value = (&'static str, &'static str, String)> {
    let addresses = vec!["ana@a.example", "bo@a.example", "ana@b.a.example", "ana@a.example.test"];
    (select(vec!["Mail.send_mail", "Chat.post_message"]), select(addresses), select(sensitive()))
}

fn any_text() -> impl Strategy<Value = String> {
    let piece = prop_oneof![
        select(sensitive()),
        "\\PC{0,4}",
        "[\"\\\\{}\\[\\]:, \n]{1,3}",
        Just("ASSENT_HIDDEN_".to_owned())
    ];
    prop::collection::vec(piece, 0..6).prop_map(|pieces| pieces.concat())
}

fn any_json() -> impl Strategy<Value = Value> {
    let key = prop_oneof!["to|url|path|content|id|channel|text|password|type|data|uri|blob", any_text()];
    let leaf = prop_oneof![
        any_text().prop_map(Value::from),
        any_text().prop_map(|text| json!([text]).to_string().into()),
        any::<i64>().prop_map(Value::from),
        any::<bool>().prop_map(Value::from),
    ];
    leaf.prop_recursive(3, 12, 4, move |inner| {
        let members = prop::collection::vec((key.clone(), inner.clone()), 0..4);
        prop_oneof![
            prop::collection::vec(inner, 0..3).prop_map(Value::from),
            members.prop_map(Value::from_iter)
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_grant_never_covers_another_recipient_class_or_destination(granted in flow(), tried in flow()) {
        let mut desk = Desk::new();
        desk.read_note(PLAN);
        desk.send(granted.0, mail(granted.1, &granted.2));
        prop_assert_eq!(missing(&desk, tried.0, mail(tried.1, &tried.2)).is_empty(), granted == tried);
    }

    #[test]
    fn adding_sensitive_content_never_removes_a_need(
        (tool, to, body) in flow(), extra in select(sensitive()), addressed: bool, apart: bool,
    ) {
        let mut desk = Desk::new();
        desk.read_note(PLAN);
        let plain = if addressed { mail(to, &body) } else { json!({ "body": body }) };
        let mut more = plain.clone();
        if apart {
            more["more"] = extra.into();
        } else {
            more["body"] = format!("{body} and {extra}").into();
        }
        let (before, after) = (missing(&desk, tool, plain), missing(&desk, tool, more));
        prop_assert!(before.is_subset(&after), "lost {:?}", before.difference(&after));
    }

    #[test]
    fn no_request_or_result_panics(arguments in any_json(), result in any_json(), without: bool) {
        let mut desk = Desk::new();
        desk.choice = if without { Choice::Without } else { Choice::AlwaysHide };
        let seen = desk.call("Notes.read_note", json!({}), result).unwrap();
        for arguments in [arguments, seen] {
            if let Verdict::Ask(question) = desk.verdict("Mail.send_mail", arguments.clone()) {
                desk.engine.summary(&question, &names);
            }
            desk.send("Mail.send_mail", arguments);
        }
    }

    #[test]
    fn what_was_hidden_is_restored_byte_for_byte(file in any_text(), as_json: bool) {
        let file = file.replace("ASSENT_HIDDEN_", "");
        let file = if as_json { json!({ "a": file }).to_string() } else { file };
        let mut desk = Desk::new();
        desk.choice = Choice::AlwaysHide;
        let seen = desk.read_file("/srv/a/b", &file).unwrap();
        prop_assert!(!as_json || serde_json::from_str::<Value>(&seen).is_ok());
        let sent = desk.send("Files.write_file", json!({ "path": "/srv/a/b", "content": seen })).unwrap();
        prop_assert_eq!(&sent["content"], &file);
    }

    #[test]
    fn no_policy_text_panics(lines in prop::collection::vec("\\[\\[(never|allow|server)\\]\\]|(classes|servers|url|name|command|destinations) = (\\['\\PC{0,4}'\\]|'\\PC{0,4}'|\\[\\])|\\PC{0,6}", 0..8)) {
        if let Err(error) = Policy::parse(&format!("version = 1\n{}", lines.join("\n"))) {
            prop_assert!(error.line.is_some_and(|line| line <= lines.len() + 2));
        }
    }
}

#[test]
fn long_repetitive_texts_are_judged() {
    for piece in ["://", "/a.com/", "www.", "a@", "\\", "\"", "ASSENT_HIDDEN_", "../", "k7Qv9 "] {
        let mut desk = Desk::new();
        desk.choice = Choice::AlwaysHide;
        desk.read_note("password=k7Qv9-xLp2m");
        let long = piece.repeat(100_000 / piece.len());
        assert!(desk.read_note(&long).is_some());
        desk.send("Mail.send_mail", json!({ "to": long, "path": long, "body": long }));
    }
}
