use assent_chat::api::{Attachment, CardKind, CardState, Draft, ProblemKind, PromptUse, Setup};
use assent_consent::Basis;
use assent_host::api::Span;
use serde_json::json;

use crate::rig::format::Format;
use crate::rig::http::End;
use crate::rig::model::MODEL;
use crate::rig::{Rig, cards, texts, typed};

#[tokio::test]
async fn stopping_keeps_the_words_so_far_and_frees_the_chat() {
    let rig = Rig::new(Format::OpenAi).await;
    rig.model.breaks_off("Once upon a time", End::Stalled);
    rig.send("Tell a story").await;
    rig.until(|view| texts(view).contains(&"Once upon a time")).await;
    let refusal = rig.chats.send(rig.chat.clone(), typed("Hurry")).await.unwrap_err();
    assert!(refusal.to_string().contains("still answering"));
    rig.chats.stop(rig.chat.clone()).await.unwrap();
    assert_eq!(rig.idle().await.status.problem, None);
    assert_eq!(texts(&rig.say("Shorter").await), ["Tell a story", "Once upon a time", "Shorter", "Done."]);
}

#[tokio::test]
async fn a_stopped_call_is_not_sent_again() {
    let rig = Rig::new(Format::Anthropic).await;
    let (_, calls) = rig.add_server("Notes").await;
    rig.model.calls(&[("Notes_read_note", json!({ "title": "together" }))]);
    rig.send("Read it").await;
    rig.until(|_| calls.lock().len() == 1).await;
    rig.chats.stop(rig.chat.clone()).await.unwrap();
    assert_eq!(cards(&rig.idle().await)[0].state, CardState::Stopped);
    assert_eq!(rig.model.received().len(), 1);
    rig.retry().await;
    assert!(rig.model.last().contains("It may have run"));
    assert_eq!(calls.lock().len(), 1);
}

#[tokio::test]
async fn a_retry_that_fails_keeps_the_old_reply() {
    let rig = Rig::new(Format::OpenAi).await;
    rig.model.says("First try.").answers(Format::OpenAi.rate_limit()).says("Second try.");
    rig.say("Hello").await;
    assert_eq!(texts(&rig.retry().await), ["Hello", "First try."]);
    assert_eq!(texts(&rig.retry().await), ["Hello", "Second try."]);
    assert!(!rig.model.last().contains("First try."));
}

#[tokio::test]
async fn a_model_that_keeps_calling_is_paused_and_can_go_on() {
    let rig = Rig::new(Format::Gemini).await;
    let (_, calls) = rig.add_server("Notes").await;
    for _ in 0..26 {
        rig.model.calls(&[("Notes_read_note", json!({ "title": "groceries" }))]);
    }
    assert_eq!(rig.say("Loop").await.status.problem.unwrap().kind, ProblemKind::Steps);
    assert_eq!(calls.lock().len(), 25);
    assert_eq!(texts(&rig.retry().await).pop(), Some("Done."));
    assert_eq!(calls.lock().len(), 26);
}

#[tokio::test]
async fn a_server_that_the_chat_left_out_is_neither_offered_nor_called() {
    let rig = Rig::new(Format::OpenAi).await;
    let ((mail, _), (_, calls)) = (rig.add_server("Mail").await, rig.add_server("Notes").await);
    let setup =
        Setup { endpoint: Some(rig.model.id.clone()), model: MODEL.into(), servers: Some(vec![mail]) };
    rig.chats.set_up(rig.chat.clone(), setup).await.unwrap();
    rig.model.calls(&[("Notes_read_note", json!({ "title": "groceries" }))]);
    assert_eq!(cards(&rig.say("Read it").await)[0].state, CardState::Failed);
    let first = &rig.model.received()[0];
    assert!(first.contains("Mail_send_message") && first.contains("Advice of Mail"));
    assert!(!first.contains("Notes_read_note") && !first.contains("Advice of Notes"));
    assert!(calls.lock().is_empty() && rig.chats.prompts(rig.chat.clone()).await.unwrap().is_empty());
}

#[tokio::test]
async fn a_card_says_what_went_where_and_why() {
    let rig = Rig::new(Format::OpenAi).await;
    rig.add_server("Notes").await;
    rig.user.will_allow(Span::Once);
    rig.model.calls(&[("Notes_read_note", json!({ "title": "trip" }))]);
    let view = rig.say("Read it").await;
    let card = cards(&view)[0];
    let (sent, returned) = (card.sent.as_ref().unwrap(), card.returned.as_ref().unwrap());
    assert_eq!(
        (card.name.as_str(), sent.to.as_str(), returned.to.as_str()),
        ("read_note", "Notes", "OpenAi")
    );
    assert_eq!((sent.basis, returned.basis), (Basis::NothingNew, Basis::Answer));
    assert_eq!(returned.classes, ["financial"]);
    assert_eq!(returned.sources, ["Notes"]);
}

#[tokio::test]
async fn an_attachment_and_a_prompt_reach_the_model() {
    let rig = Rig::new(Format::OpenAi).await;
    let (server, _) = rig.add_server("Notes").await;
    let offered = rig.chats.prompts(rig.chat.clone()).await.unwrap().remove(0);
    assert!(offered.arguments[0].required);
    let attach =
        |uri: &str| vec![Attachment { server: server.clone(), uri: uri.into(), name: "List".into() }];
    let prompt = Some(PromptUse { name: offered.name, arguments: [("topic".into(), "bees".into())].into() });

    let missing = Draft { attachments: attach("note://nowhere"), ..typed("Here") };
    let failure = rig.chats.send(rig.chat.clone(), missing).await.unwrap_err();
    assert_eq!(failure.to_string(), "The server did not give List: No such thing");
    assert_eq!(rig.idle().await.status.length, 0);

    let draft = Draft { text: String::new(), attachments: attach("note://groceries"), prompt };
    rig.chats.send(rig.chat.clone(), draft).await.unwrap();
    let view = rig.idle().await;
    assert_eq!(
        cards(&view).iter().map(|card| card.kind).collect::<Vec<_>>(),
        [CardKind::Resource, CardKind::Prompt]
    );
    assert!(rig.model.last().contains("lemons") && rig.model.last().contains("Outline a talk on bees."));
}

#[tokio::test]
async fn a_command_runs_from_its_json_in_a_task_of_its_own() {
    let rig = Rig::new(Format::OpenAi).await;
    let draft = json!({ "text": "Hello", "attachments": [], "prompt": null });
    let command = json!({ "name": "send", "args": { "id": rig.chat, "draft": draft } });
    let (command, chats): (assent_chat::api::ChatCommand, _) =
        (serde_json::from_value(command).unwrap(), rig.chats.clone());
    tokio::spawn(async move { command.run(&chats).await }).await.unwrap().unwrap();
    assert_eq!(texts(&rig.idle().await), ["Hello", "Done."]);
}
