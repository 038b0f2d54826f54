use assent_chat::api::{CardState, ProblemKind, Setup};
use assent_host::api::Endpoint;

use crate::rig::format::Format;
use crate::rig::{Rig, cards, texts};

#[tokio::test]
#[ignore = "needs a running llama-server: see docs/chat.md"]
async fn the_loop_runs_against_real_llama_cpp() {
    let url = std::env::var("ASSENT_TEST_LLAMA").expect("ASSENT_TEST_LLAMA holds the server's address");
    let rig = Rig::new(Format::OpenAi).await;
    let (_, calls) = rig.add_server("Notes").await;
    let endpoint = Endpoint { format: "openai".into(), url, key: None };
    let endpoint = rig.host.save_model(None, "llama.cpp".into(), endpoint).await.unwrap();
    let model = rig.chats.model_names(endpoint.clone()).await.unwrap().remove(0);
    rig.chats
        .set_up(rig.chat.clone(), Setup { endpoint: Some(endpoint), model, servers: None })
        .await
        .unwrap();

    let view = rig.say("Read the note titled groceries.").await;
    println!("{:#?}\n{:?}", texts(&view), view.status.problem);
    assert_eq!(
        (calls.lock()[0]["title"].as_str(), cards(&view)[0].state),
        (Some("groceries"), CardState::Done)
    );
    assert!(view.status.problem.is_none() && !texts(&view).pop().unwrap().is_empty());

    let problem = rig.say(&"far too many words ".repeat(60_000)).await.status.problem;
    assert_eq!(problem.unwrap().kind, ProblemKind::Overflow);
}
