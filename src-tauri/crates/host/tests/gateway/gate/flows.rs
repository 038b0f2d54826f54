//! Data on its way from one server to another.

use assent_host::CallError;
use assent_host::api::{Answer, ClassRule, GrantFilter, Part, Span};
use assent_store::activity::{Decision, Filter, Period};
use serde_json::json;

use super::{ALWAYS, DENY, Desk, ONCE};
use crate::rig::card;

const PLAN: &str =
    "We will buy the lighthouse company in spring, and nobody outside the board may hear of it before then.";

fn mail(to: &str, body: &str) -> serde_json::Value {
    json!({ "to": to, "body": body })
}

#[tokio::test]
async fn a_quote_names_its_source_and_a_grant_covers_only_its_destination() {
    let desk = Desk::new().await;
    let _server = desk.add("Notes", json!({ "read_note": { "returns": PLAN } })).await;
    let outbox = desk.add("Mail", json!({ "send_mail": {} })).await;
    desk.unasked(desk.call("Notes_read_note", json!({}))).await.unwrap();

    let to_ana = || desk.call("Mail_send_mail", mail("ana@partner.example", &PLAN.to_uppercase()));
    let (ask, sent) = desk.asked_to_send(ALWAYS, to_ana()).await;
    sent.unwrap();
    assert_eq!(ask.sentence, "Send text from Notes to ana@partner.example through Mail?");
    assert!(matches!(&ask.request.fields[1].value[..], [.., Part::Mark { .. }] | [.., Part::Mark { .. }, _]));
    desk.unasked(to_ana()).await.unwrap();

    let reworded = desk.call("Mail_send_mail", mail("bo@rival.example", "They are about to buy somebody."));
    let (_, sent) = desk.asked_to_send(DENY, reworded).await;
    assert!(matches!(sent, Err(CallError::Denied(_))));
    assert_eq!(outbox.received("send_mail").len(), 2);
}

#[tokio::test]
async fn a_grant_can_be_widened_to_a_domain() {
    let desk = Desk::new().await;
    let _server = desk.add("Mail", json!({ "send_mail": {} })).await;
    let answer = async {
        let assent_host::api::Ask::Send(ask) = desk.question().await.ask else { panic!() };
        let offers = ask.groups.iter().flat_map(|group| &group.needs).flat_map(|need| &need.wider);
        desk.answer(Answer::Allow {
            span: Span::Always,
            wider: offers.map(|offer| offer.key.clone()).collect(),
        })
        .await;
    };
    tokio::join!(desk.call("Mail_send_mail", mail("ana@partner.example", "Hello")), answer).0.unwrap();

    desk.unasked(desk.call("Mail_send_mail", mail("bo@partner.example", "Hello"))).await.unwrap();
    desk.asked(DENY, desk.call("Mail_send_mail", mail("bo@partner.example.net", "Hello")))
        .await
        .1
        .unwrap_err();
}

#[tokio::test]
async fn never_refuses_without_asking_and_a_note_reaches_the_caller() {
    let desk = Desk::new().await;
    let _server = desk.add("Mail", json!({ "send_mail": {} })).await;
    let send = || desk.call("Mail_send_mail", mail("bo@rival.example", "Hello"));
    let (_, denied) = desk.asked(Answer::Deny { note: Some("Use the shared inbox.".into()) }, send()).await;
    assert!(denied.unwrap_err().to_string().ends_with("The user adds: Use the shared inbox."));

    desk.asked(Answer::Never, send()).await.1.unwrap_err();
    assert!(desk.unasked(send()).await.unwrap_err().to_string().contains("never"));
    desk.asked(ONCE, desk.call("Mail_send_mail", mail("ana@partner.example", "Hello"))).await.1.unwrap();
}

#[tokio::test]
async fn a_hidden_value_goes_back_to_its_own_server_and_asks_for_any_other() {
    let desk = Desk::new().await;
    let bank = desk
        .add("Bank", json!({ "get_card": { "returns": format!("Card {}", card()) }, "get_limit": {} }))
        .await;
    let shop = desk.add("Shop", json!({ "get_price": {} })).await;
    desk.asked(Answer::Confirm, desk.host.set_contained(shop.id.clone(), true)).await.1.unwrap();

    let (ask, hidden) =
        desk.asked_to_send(Answer::Without { always: true }, desk.call("Bank_get_card", json!({}))).await;
    assert!(ask.is_result);
    let hidden = hidden.unwrap();
    assert!(!hidden.contains("4539"), "{hidden}");
    assert_eq!(desk.unasked(desk.call("Bank_get_card", json!({}))).await.unwrap(), hidden);

    let stand_in = hidden.lines().next().unwrap().strip_prefix("Card ").unwrap();
    desk.agreeing(desk.call("Bank_get_limit", json!({ "text": stand_in }))).await.unwrap();
    assert_eq!(bank.received("get_limit"), [json!({ "text": card() })]);
    desk.asked(DENY, desk.call("Shop_get_price", json!({ "text": stand_in }))).await.1.unwrap_err();
    assert!(shop.received("get_price").is_empty());
}

#[tokio::test]
async fn a_value_marked_harmless_settles_its_question_and_never_asks_again() {
    let desk = Desk::new().await;
    let echo = || desk.call("lab_echo", json!({ "text": card() }));
    let mark = async {
        let question = desk.question().await;
        let assent_host::api::Ask::Send(ask) = question.ask else { panic!() };
        let Part::Mark { harmless: Some(key), .. } = &ask.request.fields[0].value[0] else { panic!() };
        desk.popup.mark_harmless(question.id, key.clone()).await.unwrap();
    };
    tokio::join!(echo(), mark).0.unwrap();
    assert_eq!(desk.unasked(echo()).await.unwrap(), card());
}

#[tokio::test]
async fn the_log_shows_the_flow_and_its_grant_but_no_value() {
    let desk = Desk::new().await;
    let outbox = desk.add("Mail", json!({ "send_mail": {} })).await;
    let send = || desk.call("Mail_send_mail", mail("ana@partner.example", &card()));
    desk.asked(DENY, send()).await.1.unwrap_err();
    desk.asked(ALWAYS, send()).await.1.unwrap();
    desk.unasked(send()).await.unwrap();

    let rows = desk.host.activity(Filter::default(), None, 10).await.unwrap().rows;
    let decisions: Vec<_> = rows.iter().map(|row| row.record.decision).collect();
    assert_eq!(decisions, [Decision::Granted, Decision::Allowed, Decision::Denied]);
    let logged = json!(rows).to_string();
    assert!(!logged.contains("4539") && !logged.contains("ana@"), "{logged}");

    let flows = desk.host.flows(Period::default()).await.unwrap();
    let flow = flows.iter().find(|flow| flow.key.class.as_deref() == Some("financial")).unwrap();
    assert_eq!(
        (flow.key.destination.as_deref(), flow.sent, flow.stopped),
        (Some("a…@partner.example"), 2, 1)
    );
    let behind =
        GrantFilter { ids: Some(flow.grants.clone()), search: "financial".into(), ..GrantFilter::default() };
    assert!(
        desk.host.grants(behind, 0, 10).await.unwrap().grants.iter().any(|grant| grant.last_used.is_some())
    );

    let recipient = assent_consent::Recipient::Server { id: outbox.id.clone() };
    desk.unasked(desk.host.set_class_rule(recipient, "financial".parse().unwrap(), ClassRule::Asks))
        .await
        .unwrap();
    desk.asked(DENY, send()).await.1.unwrap_err();
}
