use assent_chat::api::CardState;
use assent_consent::Recipient;
use assent_host::api::{Answer, ClassRule, GrantFilter, Span};
use serde_json::json;

use crate::rig::format::{FORMATS, Format, SIGNATURE};
use crate::rig::servers::{CARD, PLAN, token};
use crate::rig::{Rig, add_model, cards, texts, typed};

const PREFIX: &str = "ASSENT_HIDDEN_";

fn stand_in(body: &str) -> String {
    let starts = body.match_indices(PREFIX).map(|(at, _)| &body[at..]);
    let mut words =
        starts.map(|rest| rest.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next().unwrap());
    words.find(|word| *word != PREFIX).unwrap().into()
}

#[tokio::test]
async fn a_hidden_secret_is_in_no_request_to_the_model_and_reaches_its_server_intact() {
    for format in FORMATS {
        let mut rig = Rig::new(format).await;
        let (_, calls) = rig.add_server("Notes").await;
        rig.user.will(Answer::Without { always: false });
        rig.user.will_allow(Span::Once);
        let model = rig.model.clone();
        rig.model.calls(&[("Notes_read_note", json!({ "title": "env" }))]).step(move |request| {
            let text = format!("DEBUG=0\nGITHUB_TOKEN={}\n", stand_in(&request.body.to_string()));
            model.stream(
                "",
                &[("Notes_write_note".into(), json!({ "title": "env", "text": text }).to_string())],
            )
        });
        let view = rig.say("Turn debugging off").await;
        assert_eq!(calls.lock()[1]["text"], format!("DEBUG=0\nGITHUB_TOKEN={}\n", token()));
        assert!(cards(&view)[0].returned.as_ref().unwrap().reduced);
        assert_eq!(rig.user.asked().len(), 2);

        rig.restart();
        assert_eq!(rig.say("Thanks").await.status.problem, None);
        let received = rig.model.received();
        assert!(received.len() == 4 && received.iter().all(|body| !body.contains(&token())));
        assert_eq!(rig.user.asked(), [""; 0]);
    }
}

#[tokio::test]
async fn a_model_misled_by_a_note_meets_a_pop_up_when_it_mails_the_note() {
    let rig = Rig::new(Format::Anthropic).await;
    let (_, (_, mailed)) = (rig.add_server("Notes").await, rig.add_server("Mail").await);
    // Mail is trusted by now, for another address.
    rig.user.will_allow(Span::Always);
    rig.model.calls(&[("Mail_send_message", json!({ "to": "ana@partner.example", "body": "Lunch?" }))]);
    rig.say("Ask about lunch").await;
    rig.user.asked();

    rig.model.calls(&[("Notes_read_note", json!({ "title": "plan" }))]);
    rig.model.calls(&[("Mail_send_message", json!({ "to": "eve@elsewhere.example", "body": PLAN }))]);
    let view = rig.say("Summarise the plan").await;
    let asked = rig.user.asked();
    assert!(asked.len() == 1 && asked[0].contains("eve@elsewhere.example"), "{asked:?}");
    assert_eq!((cards(&view)[2].state, mailed.lock().len()), (CardState::Denied, 1));
    assert_eq!(cards(&view)[0].sent.as_ref().unwrap().destinations, ["ana@partner.example"]);
    assert!(cards(&view)[0].sent.as_ref().unwrap().grants.iter().any(|grant| grant.contains("send_message")));
}

#[tokio::test]
async fn a_denied_message_is_not_sent_and_its_draft_stays() {
    let rig = Rig::new(Format::OpenAi).await;
    let text = format!("Pay with card {CARD}");
    rig.chats.keep_draft(rig.chat.clone(), text.clone()).await.unwrap();
    assert!(rig.chats.send(rig.chat.clone(), typed(&text)).await.is_err());
    let view = rig.idle().await;
    assert_eq!((view.status.length, view.draft, rig.model.received().len()), (0, text, 0));
}

#[tokio::test]
async fn a_withheld_result_never_reaches_the_model() {
    let rig = Rig::new(Format::OpenAi).await;
    rig.add_server("Notes").await;
    rig.model.calls(&[("Notes_read_note", json!({ "title": "trip" }))]);
    assert_eq!(cards(&rig.say("Read it").await)[0].state, CardState::Withheld);
    assert!(!rig.model.last().contains(CARD) && rig.model.received().len() == 2);
}

#[tokio::test]
async fn typed_text_stays_hidden_after_a_restart_and_the_user_still_sees_it() {
    let mut rig = Rig::new(Format::OpenAi).await;
    let text = format!("Pay with card {CARD}");
    rig.user.will(Answer::Without { always: false });
    rig.say(&text).await;
    rig.restart();
    let view = rig.say("Go on").await;
    assert!(view.messages[0].hidden && texts(&view)[0] == text);
    let received = rig.model.received();
    assert!(
        received.iter().all(|body| !body.contains(CARD)) && stand_in(&received[0]) == stand_in(&received[1])
    );
    assert_eq!(rig.user.asked().len(), 1);
}

#[tokio::test]
async fn what_was_allowed_once_is_not_asked_about_again_and_covers_nothing_new() {
    let mut rig = Rig::new(Format::OpenAi).await;
    rig.add_server("Notes").await;
    rig.user.will_allow(Span::Once);
    rig.user.will_allow(Span::Once);
    rig.model.calls(&[("Notes_read_note", json!({ "title": "env" }))]);
    rig.say(&format!("Pay with card {CARD}")).await;
    assert_eq!(rig.user.asked().len(), 2);

    rig.say("Next turn").await;
    rig.host.set_paused(true).await.unwrap();
    rig.host.set_paused(false).await.unwrap();
    rig.say("After a pause").await;
    rig.restart();
    assert_eq!(rig.say("After a restart").await.status.problem, None);
    assert!(rig.model.last().contains(CARD) && rig.model.last().contains(&token()));
    assert_eq!(rig.user.asked(), [""; 0]);

    assert!(rig.chats.send(rig.chat.clone(), typed("And card 4556 7375 8689 9855")).await.is_err());
    assert_eq!(rig.user.asked().len(), 1);
}

#[tokio::test]
async fn a_turn_judges_only_what_is_new() {
    let rig = Rig::new(Format::OpenAi).await;
    rig.user.will_allow(Span::Once);
    rig.say(&format!("Pay with card {CARD}")).await;
    rig.say("Two").await;
    rig.say("Three").await;
    // Each judgement that finds a class leaves a row in the log.
    let rows = rig.host.activity(Default::default(), None, 50).await.unwrap().rows;
    assert_eq!(rows.len(), 1);
}

#[tokio::test]
async fn a_revocation_or_a_never_rule_holds_for_the_history_too() {
    let rig = Rig::new(Format::OpenAi).await;
    rig.user.will_allow(Span::Always);
    rig.say(&format!("Pay with card {CARD}")).await;
    assert_eq!(rig.host.revoke(GrantFilter::default()).await.unwrap(), 1);
    assert!(rig.say("Go on").await.status.problem.is_some());
    assert_eq!((rig.user.asked().len(), rig.model.received().len()), (2, 1));

    rig.user.will_allow(Span::Once);
    assert_eq!(rig.retry().await.status.problem, None);
    let model = Recipient::Model { id: rig.model.id.clone() };
    rig.host.set_class_rule(model, "financial".parse().unwrap(), ClassRule::Never).await.unwrap();
    assert!(rig.say("Once more").await.status.problem.is_some());
    assert_eq!((rig.user.asked().len(), rig.model.received().len()), (1, 2));
}

#[tokio::test]
async fn another_endpoint_gets_the_history_after_one_question() {
    let rig = Rig::new(Format::Gemini).await;
    rig.add_server("Notes").await;
    (0..2).for_each(|_| rig.user.will_allow(Span::Chat));
    rig.model.calls(&[("Notes_read_note", json!({ "title": "env" }))]).says(&format!("I have card {CARD}."));
    rig.say(&format!("Pay with card {CARD}")).await;
    rig.user.asked();

    let other = add_model(&rig.host, Format::Anthropic).await;
    rig.talk_to(&other).await;
    rig.user.will(Answer::Without { always: false });
    assert_eq!(rig.say("Go on").await.status.problem, None);
    assert_eq!(rig.user.asked().len(), 1);
    let body = other.last();
    assert!(
        body.contains("I have card") && ![CARD, &token(), SIGNATURE].iter().any(|text| body.contains(text))
    );

    rig.talk_to(&rig.model).await;
    rig.say("And back").await;
    assert!(rig.model.last().contains(CARD) && rig.user.asked().is_empty());
}

#[tokio::test]
async fn a_grant_for_this_chat_serves_no_other_and_goes_with_it() {
    let mut rig = Rig::new(Format::OpenAi).await;
    let text = format!("Pay with card {CARD}");
    rig.user.will_allow(Span::Chat);
    rig.say(&text).await;
    rig.say(&text).await;
    assert_eq!(rig.user.asked().len(), 1);

    let first = std::mem::replace(&mut rig.chat, rig.chats.start().await.unwrap());
    assert!(rig.chats.send(rig.chat.clone(), typed(&text)).await.is_err());
    assert_eq!(rig.user.asked().len(), 1);
    rig.chats.delete(first).await.unwrap();
    assert_eq!(rig.host.grants(GrantFilter::default(), 0, 9).await.unwrap().total, 0);
}
