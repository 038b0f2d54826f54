//! Talks to model endpoints, through `genai`.
//!
//! Left to itself, that library would guess a provider from a model's name, take keys from the
//! environment, follow redirects and log payloads. Here it gets an explicit address and key, a client
//! that follows no redirect, and no log.

mod local;
mod problem;
mod script;
mod stream;
mod target;

use std::time::Duration;

use assent_host::Failure;
use genai::adapter::AdapterKind;
use genai::chat::{ChatOptions, ReasoningEffort};
use genai::{Client, ModelIden, ServiceTarget};
use tokio::sync::OnceCell;
use tracing::Dispatch;
use tracing::instrument::{WithDispatch, WithSubscriber};

pub use self::local::{USUAL_PORTS, find_on};
pub use self::script::Script;
pub use self::stream::{Ending, Piece, Stream};
pub use self::target::Target;
use crate::api::{Problem, ProblemKind};
use crate::blocking;
use crate::clearance::Outgoing;

const CONNECT_WITHIN: Duration = Duration::from_secs(20);
const LIST_WITHIN: Duration = Duration::from_secs(15);
/// A model on a laptop may take minutes to load and to read a long chat.
const LONGEST_SILENCE: Duration = Duration::from_secs(15 * 60);

/// The connections to every endpoint.
#[derive(Default)]
pub struct Providers {
    /// For this computer, which a proxy must not come between.
    direct: OnceCell<Client>,
    remote: OnceCell<Client>,
}

impl Providers {
    /// Makes the clients ahead of their first use.
    pub async fn prepare(&self) {
        let _ = tokio::join!(self.client(true), self.client(false));
    }

    async fn client(&self, is_local: bool) -> Result<&Client, Failure> {
        let make = move || {
            let http = reqwest::Client::builder()
                .redirect(reqwest::redirect::Policy::none())
                .connect_timeout(CONNECT_WITHIN)
                .read_timeout(LONGEST_SILENCE);
            let http = if is_local { http.no_proxy() } else { http }.build().map_err(Failure::new)?;
            Client::builder().with_reqwest(http).build().map_err(Failure::new)
        };
        if is_local { &self.direct } else { &self.remote }.get_or_try_init(|| blocking(make)).await
    }

    /// The one function that sends a chat to a model.
    pub async fn send<'a>(&self, outgoing: Outgoing<'a>, model: &str) -> Result<Stream<'a>, Problem> {
        let (target, request) = outgoing.into_parts();
        let unusable = |message| Problem::new(ProblemKind::Setup, message);
        let client = self.client(target.is_local()).await.map_err(|failure| unusable(failure.to_string()))?;
        let options = ChatOptions::default().with_capture_reasoning_content(true);
        let (options, model) = match target.format {
            // This budget is not sent. It keeps the library from reading `qwen-max` as `qwen` at most effort.
            AdapterKind::OpenAI => (options.with_reasoning_effort(ReasoningEffort::Budget(0)), model),
            AdapterKind::Gemini => {
                (options.with_capture_tool_calls(true), model.trim_start_matches("models/"))
            }
            _ => (options.with_capture_tool_calls(true), model),
        };
        if target.format == AdapterKind::Gemini && model.contains(['/', '\\', '?', '#', '%']) {
            return Err(unusable("That is not the name of a Gemini model. Choose one from the list.".into()));
        }
        let (endpoint, auth) = target.access();
        let service = ServiceTarget { endpoint, auth, model: ModelIden::new(target.format, model) };
        let response = unlogged(client.exec_chat_stream(service, request, Some(&options))).await;
        Ok(Stream::new(target, response.map_err(|error| problem::explain(target, &error))?.stream))
    }

    pub async fn model_names(&self, target: &Target) -> Result<Vec<String>, Failure> {
        let names = self.client(target.is_local()).await?.all_model_names(target.format, target.access());
        let silent = |_| Failure::new(format!("{} did not answer in time.", target.name));
        let names = tokio::time::timeout(LIST_WITHIN, unlogged(names)).await.map_err(silent)?;
        names.map_err(|error| Failure::new(problem::explain(target, &error).message))
    }
}

fn unlogged<F: Future>(work: F) -> WithDispatch<F> {
    work.with_subscriber(Dispatch::none())
}
