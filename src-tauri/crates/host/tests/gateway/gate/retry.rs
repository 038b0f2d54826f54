//! Calls that outlast their hold, and floods of questions.

use assent_consent::{Level, Recipient};
use assent_host::api::{Answer, AppSettings, ClassRule, GrantFilter};
use assent_host::{Call, CallError, Context, Questions, Reply, Resume};
use serde_json::{Value, json};

use super::{ALWAYS, DENY, Desk, ONCE};
use crate::rig::{card, until};

async fn hold(desk: &Desk, hold_s: u32) {
    let app = desk.host.apps().await.unwrap().remove(0);
    desk.host.edit_app(app.id, app.name, AppSettings { hold_s, ..app.settings }).await.unwrap();
}

#[tokio::test]
async fn a_result_that_waits_is_kept_for_the_retry_and_not_run_again() {
    let desk = Desk::new().await;
    let bank = desk.add("bank", json!({ "get_card": { "returns": card() } })).await;
    hold(&desk, 1).await;
    let call = || desk.call("bank_get_card", json!({}));
    assert!(matches!(call().await, Err(CallError::Pending(_))));
    assert!(matches!(call().await, Err(CallError::Pending(_))));
    assert_eq!(desk.host.waiting(), 1);

    desk.answer(ONCE).await;
    assert_eq!(desk.unasked(call()).await.unwrap(), card());
    assert_eq!(bank.received("get_card").len(), 1);
}

#[tokio::test]
async fn a_withheld_result_says_that_the_call_ran() {
    let desk = Desk::new().await;
    let denial = desk.asked(DENY, desk.call("lab_get_card", json!({}))).await.1.unwrap_err().to_string();
    assert!(
        denial.contains("ran") && denial.contains("Do not repeat") && !denial.contains("4539"),
        "{denial}"
    );
}

#[tokio::test]
async fn an_approval_serves_neither_another_app_nor_a_retry_after_a_revocation() {
    let mut desk = Desk::new().await;
    let notes = desk.add("notes", json!({ "save_note": {} })).await;
    let other = desk.host.caller_for(&desk.connect("Other").await).await.unwrap();
    hold(&desk, 1).await;
    assert!(matches!(desk.call("notes_save_note", json!({})).await, Err(CallError::Pending(_))));
    desk.answer(ONCE).await;
    let own = std::mem::replace(&mut desk.caller, other);
    desk.asked(DENY, desk.call("notes_save_note", json!({}))).await.1.unwrap_err();

    desk.caller = own;
    assert!(matches!(desk.call("notes_save_note", json!({ "n": 2 })).await, Err(CallError::Pending(_))));
    desk.answer(ALWAYS).await;
    assert_eq!(desk.host.revoke(GrantFilter::default()).await.unwrap(), 1);
    assert!(matches!(desk.call("notes_save_note", json!({ "n": 2 })).await, Err(CallError::Pending(_))));
    assert!(notes.received("save_note").is_empty());
}

#[tokio::test]
async fn a_flood_is_refused_past_the_limit_and_leaves_the_first_question_in_place() {
    let desk = Desk::new().await;
    let notes = desk.add("notes", json!({ "save_note": {} })).await;
    let calls = futures::future::join_all((0..100).map(|n| desk.call("notes_save_note", json!({ "n": n }))));
    let answer = async {
        let first = desk.question().await;
        until("a full queue", async || (desk.host.waiting() == 64).then_some(())).await;
        desk.popup.answer(first.id, ALWAYS).await.unwrap();
    };
    let (results, ()) = tokio::join!(calls, answer);
    assert!(results[..64].iter().all(Result::is_ok));
    assert!(
        results[64..]
            .iter()
            .all(|result| matches!(result, Err(CallError::Failed(text)) if text.contains("64")))
    );
    assert_eq!(notes.received("save_note").len(), 64);
    desk.unasked(desk.call("notes_save_note", json!({}))).await.unwrap();
}

#[tokio::test]
async fn pausing_stops_a_call_that_was_already_waiting() {
    let desk = Desk::new().await;
    let notes = desk.add("notes", json!({ "save_note": {} })).await;
    let pause_then_allow = async {
        desk.question().await;
        desk.host.set_paused(true).await.unwrap();
        desk.answer(ONCE).await;
    };
    let (result, ()) = tokio::join!(desk.call("notes_save_note", json!({})), pause_then_allow);
    assert!(result.unwrap_err().to_string().contains("paused"));
    assert!(notes.received("save_note").is_empty());
}

#[tokio::test]
async fn neither_a_cancelled_nor_a_parallel_retry_lets_a_call_run_twice() {
    let desk = Desk::new().await;
    let bank = desk.add("bank", json!({ "get_card": { "returns": card() } })).await;
    hold(&desk, 1).await;
    assert!(matches!(desk.call("bank_get_card", json!({})).await, Err(CallError::Pending(_))));
    hold(&desk, 600).await;

    let context = Context::default();
    let call = Call::Tool { name: "bank_get_card".into(), arguments: json!({}), resume: Default::default() };
    let second = async {
        let second = desk.call("bank_get_card", json!({})).await;
        context.cancel.cancel();
        second
    };
    let (first, second) = tokio::join!(biased; desk.host.request(&desk.caller, call, &context), second);
    assert!(matches!((first, second), (Err(CallError::Cancelled), Err(CallError::Pending(_)))));
    assert_eq!(desk.asked(ONCE, desk.call("bank_get_card", json!({}))).await.1.unwrap(), card());
    assert_eq!(bank.received("get_card").len(), 1);
}

#[tokio::test]
async fn a_grant_that_is_revoked_while_the_server_starts_sends_nothing() {
    let desk = Desk::new().await;
    let notes = desk.add("notes", json!({ "save_note": {} })).await;
    desk.asked(ALWAYS, desk.call("notes_save_note", json!({}))).await.1.unwrap();
    notes.stop(&desk).await;
    let recipient = Recipient::Server { id: notes.id.clone() };
    let forbid = desk.host.set_class_rule(recipient, "financial".parse().unwrap(), ClassRule::Never);
    let allow_then_forbid = async {
        desk.answer(ONCE).await;
        tokio::task::yield_now().await;
        forbid.await.unwrap();
    };
    let (result, ()) =
        tokio::join!(biased; desk.call("notes_save_note", json!({ "text": card() })), allow_then_forbid);
    assert!(result.unwrap_err().to_string().contains("took back"));
    assert_eq!(notes.received("save_note").len(), 1);
}

#[tokio::test]
async fn a_continuation_asks_only_about_its_answers_and_its_token_serves_once() {
    let desk = Desk::new().await;
    let lab = desk.host.servers().await.unwrap().remove(0).id;
    desk.host.set_level(lab, "get_answer".into(), Level::AlwaysAsk).await.unwrap();
    let call = |resume| continuable(&desk, json!({ "text": card() }), resume);
    let without = Answer::Without { always: false };
    let question = desk.asked(without, call(Default::default())).await.1.unwrap();
    let resume = |word: &str| answering(&question, word);

    desk.asked(DENY, call(resume(&card()))).await.1.unwrap_err();
    assert_eq!(desk.unasked(call(resume("plum"))).await.unwrap()["content"][0]["text"], "accept 4");
    assert!(matches!(call(resume("plum")).await, Err(CallError::Invalid(_))));
    assert!(!desk.transcript().contains("4539"));
}

#[tokio::test]
async fn a_continued_call_s_result_is_kept_for_a_retry_of_the_first_call() {
    let desk = Desk::new().await;
    hold(&desk, 1).await;
    let call = |resume| continuable(&desk, json!({ "leak": true }), resume);
    let question = call(Resume::default()).await.unwrap();
    assert!(matches!(call(answering(&question, "plum")).await, Err(CallError::Pending(_))));
    desk.answer(ONCE).await;
    assert_eq!(call(Resume::default()).await.unwrap()["content"][0]["text"], card());
    assert_eq!(desk.received("tools/call").len(), 2);
}

/// Calls the tool that asks back, as an app that answers for itself.
async fn continuable(desk: &Desk, arguments: Value, resume: Resume) -> Result<Value, CallError> {
    let context = Context { questions: Questions::Returned { capability: json!({}) }, ..Context::default() };
    let call = Call::Tool { name: "lab_get_answer".into(), arguments, resume };
    desk.host.request(&desk.caller, call, &context).await.map(Reply::into_body)
}

fn answering(question: &Value, word: &str) -> Resume {
    Resume {
        input_responses: Some(json!({ "word": { "action": "accept", "content": { "word": word } } })),
        request_state: question["requestState"].as_str().map(Into::into),
    }
}
