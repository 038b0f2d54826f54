//! The two things that the conformance run replaces: the person at the pop-up, and their browser.

use assent_consent::Level;
use assent_host::api::{Answer, Ask, ItemKind, Span, ToolsReview};
use assent_host::{Event, PopUp};
use tokio::sync::broadcast::Receiver;
use tokio::sync::broadcast::error::RecvError;

/// Answers every question, and follows every link that Assent opens.
pub async fn attend(mut events: Receiver<Event>, pop_up: PopUp, deny: bool) {
    loop {
        match events.recv().await {
            Ok(Event::OpenUrl(url)) => drop(tokio::spawn(browse(url))),
            Err(RecvError::Closed) => return,
            _ => {}
        }
        while let Ok(Some(view)) = pop_up.current().await {
            if let Err(failure) = pop_up.answer(view.id, answer(view.ask, deny)).await {
                eprintln!("an answer was refused: {failure}");
                break;
            }
        }
    }
}

fn answer(ask: Ask, deny: bool) -> Answer {
    match ask {
        Ask::Servers { servers, .. } => Answer::Servers {
            approved: servers.into_iter().map(|server| (server.id.to_string(), None)).collect(),
        },
        // So that every call comes before the pop-up.
        Ask::Tools { servers } => {
            let levels = |review: ToolsReview| {
                let tools = review.items.into_iter().filter(|item| item.kind == ItemKind::Tool);
                (review.id.to_string(), tools.map(|tool| (tool.name, Level::AlwaysAsk)).collect())
            };
            Answer::Tools { levels: servers.into_iter().map(levels).collect() }
        }
        Ask::Send(ask) if deny => {
            println!("denied: {}", ask.sentence);
            Answer::Deny { note: None }
        }
        Ask::Send(_) => Answer::Allow { span: Span::Once, wider: Vec::new() },
        Ask::Form { schema, .. } => Answer::Form { content: crate::example(&schema) },
        Ask::Link { .. } | Ask::Confirm { .. } => Answer::Confirm,
        _ => Answer::Deny { note: None },
    }
}

/// The suite's authorization server signs anyone in and redirects straight back.
async fn browse(url: String) -> reqwest::Result<()> {
    reqwest::Client::builder().no_proxy().build()?.get(url).send().await.map(drop)
}
