use assent_chat::api::{CardState, ChatChange, ProblemKind, Setup};
use assent_host::api::{Endpoint, Span};
use serde_json::json;

use crate::rig::format::{FORMATS, Format, SIGNATURE};
use crate::rig::http::{self, End, Response};
use crate::rig::model::{KEY, MODEL, Model};
use crate::rig::{Rig, cards, texts};

#[tokio::test]
async fn a_reply_in_split_chunks_arrives_whole_and_in_order() {
    for format in FORMATS {
        let rig = Rig::new(format).await;
        let (reply, mut events) = ("Grüße aus 東京 🎉,\nand a second line.", rig.chats.events());
        rig.model.says(reply);
        let view = rig.say("Hello").await;
        assert_eq!((texts(&view), &view.status.problem), (vec!["Hello", reply], &None), "{format:?}");
        let events: Vec<_> = std::iter::from_fn(|| events.try_recv().ok()).collect();
        assert!(events.windows(2).all(|pair| pair[1].revision == pair[0].revision + 1));
        let text = |change| if let ChatChange::Text { text } = change { text } else { String::new() };
        assert_eq!(events.into_iter().map(|event| text(event.change)).collect::<String>(), reply);
        assert!(rig.model.last().contains("Hello"));
        assert_eq!(rig.chats.model_names(rig.model.id.clone()).await.unwrap(), [MODEL]);
    }
}

#[tokio::test]
async fn parallel_calls_run_at_once_and_go_back_with_their_signature() {
    for format in FORMATS {
        let rig = Rig::new(format).await;
        let (_, calls) = rig.add_server("Notes").await;
        let call = |n: u8| ("Notes_read_note", json!({ "title": "together", "n": n }));
        rig.model.calls(&[call(1), call(2)]).says("Oats.");
        let view = rig.say("What do I need?").await;
        assert_eq!(cards(&view).iter().map(|card| card.state).collect::<Vec<_>>(), [CardState::Done; 2]);
        assert!(calls.lock().contains(&call(1).1) && calls.lock().contains(&call(2).1));
        assert_eq!(rig.model.last().matches("lemons").count(), 2);
        assert_eq!(rig.model.last().matches(SIGNATURE).count(), usize::from(format != Format::OpenAi));
        assert_eq!(rig.user.asked(), [""; 0]);
    }
}

#[tokio::test]
async fn malformed_arguments_reach_no_server_and_the_chat_goes_on() {
    for format in FORMATS {
        let rig = Rig::new(format).await;
        let (_, calls) = rig.add_server("Notes").await;
        rig.model.answers(rig.model.stream("", &[("Notes_read_note".into(), "{\"title\": \"gro".into())]));
        let mut view = rig.say("Read it").await;
        if format == Format::Gemini {
            assert!(view.status.problem.unwrap().message.contains("not valid"));
            view = rig.retry().await;
        } else {
            assert!(rig.model.last().contains("not a valid JSON object"), "{format:?}");
        }
        assert_eq!((texts(&view).pop(), calls.lock().len()), (Some("Done."), 0));
    }
}

#[tokio::test]
async fn a_call_with_a_wild_index_runs_once() {
    let rig = Rig::new(Format::OpenAi).await;
    let (_, calls) = rig.add_server("Notes").await;
    let events = Format::OpenAi.events("", &[("Notes_read_note".into(), "{\"title\":\"groceries\"}".into())]);
    let wild =
        events.concat().replace("\"tool_calls\":[{\"index\":0", "\"tool_calls\":[{\"index\":4000000000");
    rig.model.answers(Response::events(wild));
    rig.say("Read it").await;
    assert_eq!(*calls.lock(), [json!({ "title": "groceries" })]);
}

#[tokio::test]
async fn a_rate_limit_says_when_to_try_again_and_loses_nothing() {
    for format in FORMATS {
        let rig = Rig::new(format).await;
        rig.model.answers(format.rate_limit());
        let problem = rig.say("Hello").await.status.problem.unwrap();
        assert_eq!(
            problem.message,
            format!("{format:?} is limiting how much you can ask. Try again in 17 s.")
        );
        assert_eq!(problem.detail.as_deref(), Some("Slow down."));
        let view = rig.retry().await;
        assert_eq!((texts(&view), &view.status.problem), (vec!["Hello", "Done."], &None));
    }
}

#[tokio::test]
async fn a_dropped_stream_keeps_what_came_and_says_so() {
    for (format, end) in FORMATS.into_iter().flat_map(|format| [(format, End::Dropped), (format, End::Whole)])
    {
        let rig = Rig::new(format).await;
        rig.model.breaks_off("Half an answer", end);
        let view = rig.say("Hello").await;
        assert_eq!(texts(&view), ["Hello", "Half an answer"]);
        assert!(view.status.problem.unwrap().message.contains("before the reply was complete"), "{format:?}");
        assert_eq!(texts(&rig.retry().await), ["Hello", "Done."]);
    }
}

#[tokio::test]
async fn an_overflow_is_mended_by_leaving_out_the_older_half() {
    for format in FORMATS {
        let rig = Rig::new(format).await;
        rig.say("first words").await;
        rig.say("second words").await;
        rig.model.answers(format.overflow());
        assert_eq!(rig.say("third words").await.status.problem.unwrap().kind, ProblemKind::Overflow);
        rig.chats.shorten(rig.chat.clone()).await.unwrap();
        let view = rig.idle().await;
        assert_eq!((view.status.length, view.status.first, view.status.problem), (6, 2, None));
        assert!(!rig.model.last().contains("first words") && rig.model.last().contains("second words"));
    }
}

#[tokio::test]
async fn an_error_in_the_stream_is_explained_without_the_key_and_is_not_logged() {
    /// Counts what the provider library tries to log.
    struct Lines(std::sync::atomic::AtomicUsize);
    impl tracing::Subscriber for Lines {
        fn enabled(&self, about: &tracing::Metadata<'_>) -> bool {
            about.is_event() && about.target().starts_with("genai")
        }
        fn event(&self, _: &tracing::Event<'_>) {
            self.0.fetch_add(1, std::sync::atomic::Ordering::SeqCst);
        }
        fn new_span(&self, _: &tracing::span::Attributes<'_>) -> tracing::Id {
            tracing::Id::from_u64(1)
        }
        fn record(&self, _: &tracing::Id, _: &tracing::span::Record<'_>) {}
        fn record_follows_from(&self, _: &tracing::Id, _: &tracing::Id) {}
        fn enter(&self, _: &tracing::Id) {}
        fn exit(&self, _: &tracing::Id) {}
    }
    let lines = std::sync::Arc::new(Lines(0.into()));
    tracing::subscriber::set_global_default(lines.clone()).unwrap();

    let rig = Rig::new(Format::Anthropic).await;
    let error = json!({ "type": "error", "error": { "type": "overloaded_error", "message": format!("No room for {KEY}") } });
    rig.model.answers(Response::events(format!("event: error\ndata: {error}\n\n")));
    let problem = rig.say("Hello").await.status.problem.unwrap();
    assert!(problem.message.contains("too busy"));
    assert!(problem.detail.is_some_and(|detail| detail.starts_with("No room for") && !detail.contains(KEY)));
    assert_eq!(lines.0.load(std::sync::atomic::Ordering::SeqCst), 0);
}

#[tokio::test]
async fn a_redirect_is_not_followed() {
    let (rig, other) = (Rig::new(Format::OpenAi).await, Model::start(Format::OpenAi).await);
    let elsewhere = format!("http://127.0.0.1:{}/v1/chat/completions", other.port);
    rig.model.answers(Response::json(307, &json!({})).with("location", &elsewhere));
    assert!(rig.say("Hello").await.status.problem.unwrap().message.contains("another address"));
    assert!(other.requests.lock().is_empty());
}

#[tokio::test]
async fn an_address_works_as_people_paste_it() {
    let rig = Rig::new(Format::OpenAi).await;
    for path in ["/", "/v1", "/v1/", "/v1/chat/completions"] {
        let url = format!(" http://127.0.0.1:{}{path}\n", rig.model.port);
        let endpoint = Endpoint { format: "openai".into(), url, key: Some(KEY.into()) };
        rig.host.save_model(Some(rig.model.id.clone()), "OpenAi".into(), endpoint).await.unwrap();
        assert_eq!(rig.say("Hello").await.status.problem, None);
    }
    assert_eq!(rig.model.received().len(), 4);
}

#[tokio::test]
async fn a_model_that_cannot_see_gets_the_chat_without_its_pictures() {
    let rig = Rig::new(Format::OpenAi).await;
    rig.add_server("Notes").await;
    rig.user.will_allow(Span::Once);
    rig.model.calls(&[("Notes_read_note", json!({ "title": "photo" }))]);
    rig.model.answers(Format::OpenAi.bad_request("image input is not supported"));
    assert_eq!(rig.say("Look").await.status.problem, None);
    let shown: Vec<_> = rig.model.received().iter().map(|body| body.contains("data:image/png")).collect();
    assert_eq!(shown, [false, true, false]);
}

#[tokio::test]
async fn only_a_port_that_lists_models_is_found() {
    let model = Model::start(Format::OpenAi).await;
    let web = http::serve(|_| Box::pin(async { Response::events("<html>".into()) })).await;
    let found = assent_chat::find_on(&[("Web", web), ("Ollama", model.port)]).await;
    let found: Vec<_> = found.into_iter().map(|found| (found.name, found.url, found.models)).collect();
    assert_eq!(
        found,
        [("Ollama".into(), format!("http://127.0.0.1:{}/v1", model.port), vec![MODEL.to_owned()])]
    );
}

#[tokio::test]
async fn a_model_whose_name_ends_like_a_level_of_effort_keeps_its_name() {
    let rig = Rig::new(Format::OpenAi).await;
    let setup = Setup { endpoint: Some(rig.model.id.clone()), model: " qwen-max ".into(), servers: None };
    rig.chats.set_up(rig.chat.clone(), setup).await.unwrap();
    rig.say("Hello").await;
    Format::OpenAi.check(&rig.model.requests.lock()[0], "qwen-max", KEY);
}
