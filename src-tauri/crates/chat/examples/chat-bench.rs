//! Times what Assent adds before the first token, and opening a long chat.
#![allow(clippy::unwrap_used, dead_code)]

#[path = "../tests/chat/rig/mod.rs"]
mod rig;

use std::time::{Duration, Instant};

use assent_chat::api::ChatChange;

use self::rig::Rig;
use self::rig::format::Format;
use self::rig::http::Response;

const RUNS: usize = 21;
const WORDS: &str = "Please go through the open points of the planning meeting once more, say which of them \
    depend on each other, and suggest an order in which a small team could work through them this month.";

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let mut rig = Rig::new(Format::OpenAi).await;
    rig.add_server("Notes").await;
    rig.add_server("Mail").await;
    for length in [0, 200, 2000] {
        while rig.idle().await.status.length < length {
            turn(&rig).await;
        }
        let mut times = Vec::new();
        for _ in 0..RUNS {
            times.push(turn(&rig).await);
        }
        report(&format!("added before the first token, from {length} messages"), times);
    }
    let (mut opens, mut firsts) = (Vec::new(), Vec::new());
    for _ in 0..5 {
        rig.restart();
        let started = Instant::now();
        serde_json::to_string(&rig.chats.open(rig.chat.clone()).await.unwrap()).unwrap();
        opens.push(started.elapsed());
        // The connections are made ready while the user types.
        rig.chats.model_names(rig.model.id.clone()).await.unwrap();
        firsts.push(turn(&rig).await);
    }
    report("opening the long chat from disk", opens);
    report("its first turn, which judges all of it again", firsts);
}

/// From the send to the first text for the screen, less the endpoint's own time to read the request.
async fn turn(rig: &Rig) -> Duration {
    let (answered, at) = tokio::sync::oneshot::channel();
    let response = Response::events(Format::OpenAi.events(WORDS, &[]).concat());
    rig.model.step(move |request| {
        answered.send(request.arrived.elapsed()).unwrap();
        response
    });
    let mut events = rig.chats.events();
    let started = Instant::now();
    let first = async {
        while !matches!(events.recv().await.unwrap().change, ChatChange::Text { .. }) {}
        started.elapsed()
    };
    let (elapsed, ()) = tokio::join!(first, rig.send(WORDS));
    rig.idle().await;
    rig.model.requests.lock().clear();
    elapsed - at.await.unwrap()
}

fn report(what: &str, mut times: Vec<Duration>) {
    times.sort();
    println!("{what}: median {:.1?}, least {:.1?}", times[times.len() / 2], times[0]);
}
