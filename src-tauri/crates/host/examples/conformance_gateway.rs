//! The gateway's HTTP endpoint for the conformance suite, with one server behind the real gate.
//!
//! Usage: `conformance_gateway PROFILE_DIR COMMAND [ARGUMENT]...`. It prints its URL, and serves until
//! its standard input ends. Two things are replaced: the person, who agrees to whatever is proposed,
//! and the app's token, which is added here because the suite cannot send one.

use std::error::Error;
use std::net::Ipv4Addr;

use assent_host::api::Answer;
use assent_host::gateway::{Apps, http};
use assent_host::{Host, Keys, PopUp};
use assent_store::Profile;
use assent_store::servers::{Entry, Local, Transport};
use axum::extract::Request;
use axum::http::{HeaderValue, header};
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let mut args = std::env::args().skip(1);
    let (dir, command) = args.next().zip(args.next()).ok_or("give a folder and a command")?;
    let server = Local { command, args: args.collect(), ..Local::default() };
    let (host, popup) = Host::open(Profile::at(dir), Keys::Memory);
    let (mut input, mut nowhere) = (tokio::io::stdin(), tokio::io::sink());
    tokio::select! {
        outcome = agree(&host, &popup) => outcome?,
        outcome = serve(&host, server) => outcome?,
        _ = tokio::io::copy(&mut input, &mut nowhere) => {}
    }
    host.shut_down().await;
    Ok(())
}

async fn agree(host: &Host, popup: &PopUp) -> Result<()> {
    let mut events = host.events();
    loop {
        while let Some(question) = popup.current().await? {
            popup.answer(question.id, Answer::proposed(&question.ask)).await?;
        }
        let _ = events.recv().await;
    }
}

async fn serve(host: &Host, server: Local) -> Result<()> {
    let imported = host.import(vec![Entry::new("test", Transport::Local(server)).into()]).await?;
    if imported.added.is_empty() || !imported.failed.is_empty() {
        return Err(format!("the server was not added: {imported:?}").into());
    }
    let launcher = host.connect_app("Conformance suite".into()).await?;
    let bearer = HeaderValue::try_from(format!("Bearer {}", launcher.env["ASSENT_TOKEN"]))?;
    let add_token = axum::middleware::map_request(move |mut request: Request| {
        request.headers_mut().insert(header::AUTHORIZATION, bearer.clone());
        std::future::ready(request)
    });
    let endpoint = http::router(Apps::new(host.clone()), CancellationToken::new()).layer(add_token);
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
    println!("http://{}/mcp", listener.local_addr()?);
    Ok(axum::serve(listener, endpoint).await?)
}
