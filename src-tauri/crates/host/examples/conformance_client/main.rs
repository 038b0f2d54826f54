//! The client that the official conformance suite runs: a real [`Host`] on a temporary profile, with
//! a program in place of the person and the browser. `scripts/conformance-client` drives it.
//!
//! It adds the server at the given URL, as the settings do, and then uses all that the server offers.
//! With `--deny`, the person approves the server and denies every request.

mod person;

use std::error::Error;

use assent_consent::Id;
use assent_host::api::{Run, ServerDraft};
use assent_host::client::Status;
use assent_host::{Host, Keys};
use assent_store::Profile;
use assent_store::servers::{OAuthClient, Remote, Transport};
use futures::future::join_all;
use serde_json::{Map, Value, json};

/// The address at which the suite expects a client to keep its metadata document.
const METADATA_URL: &str = "https://conformance-test.local/client-metadata.json";

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let url = std::env::args().skip(1).last().ok_or("usage: conformance_client [--deny] URL")?;
    let deny = std::env::args().any(|argument| argument == "--deny");
    // What a person would have been told beforehand: a registered client, or the calls to make.
    let context: Value = match std::env::var("MCP_CONFORMANCE_CONTEXT") {
        Ok(context) => serde_json::from_str(&context)?,
        Err(_) => Value::Null,
    };

    // The suite starts all its scenarios at once, and some of them measure time. They take turns here.
    let turn = std::fs::File::open(std::env::current_exe()?)?;
    turn.lock()?;

    let home = tempfile::tempdir()?;
    let (host, pop_up) = Host::open(Profile::at(home.path()), Keys::Memory);
    tokio::spawn(person::attend(host.events(), pop_up, deny));
    let outcome = use_server(&host, url, &context).await;
    host.shut_down().await;
    outcome
}

async fn use_server(host: &Host, url: String, context: &Value) -> Result<(), Box<dyn Error>> {
    let given = |key: &str| context[key].as_str().map(str::to_owned);
    let oauth = OAuthClient {
        client_id: given("client_id"),
        client_secret: given("client_secret"),
        scopes: Vec::new(),
        metadata_url: Some(METADATA_URL.into()),
    };
    let transport = Transport::Remote(Remote { url, oauth: Some(oauth), ..Remote::default() });
    let id = host
        .add_server(ServerDraft { name: "Suite".into(), transport, timeout_s: None, per_app: false })
        .await?;
    let detail = host.server(id.clone()).await?;
    if detail.server.status != Status::Running {
        return Err(format!("the server is not running: {:?}", detail.server.status).into());
    }

    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let tool = |name: String, arguments: &Value| Run::Tool { name, arguments: arguments.to_string() };
    let mut runs: Vec<Run> = match context["toolCalls"].as_array() {
        Some(calls) => calls.iter().map(|call| tool(text(&call["name"]), &call["arguments"])).collect(),
        None => detail.tools.into_iter().map(|view| tool(view.name, &example(&view.input_schema))).collect(),
    };
    runs.extend(
        detail
            .prompts
            .iter()
            .map(|prompt| Run::Prompt { name: text(&prompt["name"]), arguments: "{}".into() }),
    );
    let resources = host.server_resources(id.clone()).await?.resources;
    runs.extend(resources.iter().map(|resource| Run::Read { uri: text(&resource["uri"]) }));
    join_all(runs.into_iter().enumerate().map(|(ticket, run)| report(host, &id, ticket, run))).await;
    Ok(())
}

/// The suite judges a run by what reached its server, so a failed one is only reported.
async fn report(host: &Host, id: &Id, ticket: usize, run: Run) {
    match host.run(id.clone(), ticket.to_string(), run).await {
        Ok(result) => println!("result: {result}"),
        Err(failure) => println!("failure: {failure}"),
    }
}

/// What a person might fill in for `schema`: its defaults, and any value for what it requires.
fn example(schema: &Value) -> Value {
    if let Some(default) = schema.get("default") {
        return default.clone();
    }
    match schema["type"].as_str() {
        Some("string") => schema["enum"].get(0).cloned().unwrap_or_else(|| json!("example")),
        Some("number" | "integer") => json!(2),
        Some("boolean") => json!(true),
        Some("array") => json!([]),
        _ => {
            let required =
                |name: &str| schema["required"].as_array().is_some_and(|all| all.contains(&json!(name)));
            let properties = schema["properties"].as_object().into_iter().flatten();
            let filled =
                properties.filter(|(name, property)| required(name) || property.get("default").is_some());
            filled.map(|(name, property)| (name.clone(), example(property))).collect::<Map<_, _>>().into()
        }
    }
}
