//! Finds model servers on this computer.

use std::time::Duration;

use assent_host::api::Endpoint;

use super::{Providers, Target};
use crate::api::LocalEndpoint;

pub const USUAL_PORTS: [(&str, u16); 3] = [("Ollama", 11434), ("LM Studio", 1234), ("llama.cpp", 8080)];
const ANSWER_WITHIN: Duration = Duration::from_secs(5);

/// Asks each of these loopback ports for its models, and sends nothing else.
pub async fn find_on(ports: &[(&str, u16)]) -> Vec<LocalEndpoint> {
    let providers = Providers::default();
    let asked: Vec<_> = ports.iter().map(|(name, port)| ask(&providers, name, *port)).collect();
    futures::future::join_all(asked).await.into_iter().flatten().collect()
}

async fn ask(providers: &Providers, name: &str, port: u16) -> Option<LocalEndpoint> {
    let url = format!("http://127.0.0.1:{port}/v1");
    let endpoint = Endpoint { format: "openai".into(), url: url.clone(), key: None };
    let target = Target::new(name.into(), name.into(), endpoint).ok()?;
    providers.client(true).await.ok()?;
    let models = tokio::time::timeout(ANSWER_WITHIN, providers.model_names(&target)).await.ok()?.ok()?;
    Some(LocalEndpoint { name: name.into(), url, models })
}
