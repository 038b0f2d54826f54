//! The person's own calls, from the main window. They pass the same gate as any other.

use std::collections::HashMap;
use std::time::Instant;

use assent_consent::{Action, Caller, Id};
use parking_lot::Mutex;
use serde_json::Value;
use tokio_util::sync::CancellationToken;

use crate::api::{ItemKind, Run};
use crate::gate::Routed;
use crate::{Context, Failure, Host, Reply};

/// The runs under way, by ticket.
#[derive(Default)]
pub(crate) struct Runs(Mutex<HashMap<String, CancellationToken>>);

impl Host {
    /// Runs a tool, prompt or read by hand and gives its MCP result.
    pub async fn run(&self, id: Id, ticket: String, run: Run) -> Result<Value, Failure> {
        let (core, server) = self.find(&id).await?;
        server.clients()?;
        let parse = |text: &str| match serde_json::from_str(text) {
            Ok(arguments @ Value::Object(_)) => Ok(arguments),
            Ok(_) => Err(Failure::new("The arguments must be a JSON object.")),
            Err(error) => Err(Failure::new(format!("The arguments are not valid JSON: {error}."))),
        };
        let routed = match run {
            Run::Tool { name, arguments } => Routed::item(server, ItemKind::Tool, name, parse(&arguments)?)?,
            Run::Prompt { name, arguments } => {
                Routed::item(server, ItemKind::Prompt, name, parse(&arguments)?)?
            }
            Run::Read { uri } => Routed::new(server, None, Action::Read, uri.into()),
        };

        let context = Context::default();
        self.0.runs.0.lock().insert(ticket.clone(), context.cancel.clone());
        let reply = core.pass(&Caller::Person, routed, &context, Instant::now()).await;
        self.0.runs.0.lock().remove(&ticket);
        match reply? {
            Reply::Error(error) => {
                let error = &error.request().body;
                Err(Failure::new(format!(
                    "The server answered with an error: {}",
                    error["message"].as_str().unwrap_or_default()
                )))
            }
            result => Ok(result.into_body()),
        }
    }

    /// The same as JSON text, because a webview would round the large numbers in a value.
    pub async fn run_as_text(&self, id: Id, ticket: String, run: Run) -> Result<String, Failure> {
        Ok(self.run(id, ticket, run).await?.to_string())
    }

    /// Cancels a run.
    pub async fn cancel_run(&self, ticket: String) -> Result<(), Failure> {
        self.0.runs.0.lock().get(&ticket).inspect(|cancel| cancel.cancel());
        Ok(())
    }
}
