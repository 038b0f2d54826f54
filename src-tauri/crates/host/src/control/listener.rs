//! The desktop process's end of the socket.

use std::io;
use std::time::Duration;

use assent_store::servers::Transport;
use interprocess::local_socket::tokio::Stream;
use interprocess::local_socket::traits::tokio::Listener as _;
use serde::Serialize;
use tokio::io::{AsyncBufReadExt as _, AsyncReadExt as _, AsyncWriteExt as _, BufReader};

use super::{Health, Request, ServerHealth, socket};
use crate::api::{Keychain, ServerView, Standing};
use crate::client::Status;
use crate::gateway::{Apps, wire};
use crate::{Failure, Host, launch};

/// The most bytes in a request, which leaves room for thousands of servers.
const LONGEST_REQUEST: u64 = 16 << 20;

/// Opens the profile's socket and serves it in the background.
pub(crate) fn listen(apps: Apps) -> io::Result<()> {
    let listener = socket::bind(apps.host.profile())?;
    tokio::spawn(async move {
        loop {
            match listener.accept().await {
                Ok(stream) => drop(tokio::spawn(serve(apps.clone(), stream))),
                Err(error) => {
                    // Most likely the process is out of descriptors, which takes time to pass.
                    tracing::warn!(%error, "cannot accept a connection");
                    tokio::time::sleep(Duration::from_millis(200)).await;
                }
            }
        }
    });
    Ok(())
}

async fn serve(apps: Apps, stream: Stream) -> io::Result<()> {
    socket::check_peer(&stream)?;
    let (host, mut stream, mut line) = (&apps.host, BufReader::new(stream), Vec::new());
    (&mut stream).take(LONGEST_REQUEST).read_until(b'\n', &mut line).await?;
    let answer = match Request::from_line(&line) {
        Ok(Request::Mcp { token, resumed }) => {
            stream.write_all(&reply(Ok(()))).await?;
            apps.serve_bridge(&token, resumed, stream).await;
            return Ok(());
        }
        Ok(Request::Show) => {
            host.show_window();
            reply(Ok(()))
        }
        Ok(Request::Connect { name }) => tokio::select! {
            launcher = host.connect_app(name) => reply(launcher),
            // Nobody is left to take the token, so the question is withdrawn.
            _ = stream.read_u8() => return Ok(()),
        },
        Ok(Request::Import { proposals }) => reply(host.import(proposals).await),
        Ok(Request::Grants(filter)) => reply(host.grants(filter, 0, usize::MAX).await),
        Ok(Request::Revoke(filter)) => reply(host.revoke(filter).await),
        Ok(Request::VerifyLog) => reply(host.verify_activity().await),
        Ok(Request::Health) => reply(health(host).await),
        Err(failure) => reply(Err::<(), _>(failure)),
    };
    stream.write_all(&answer).await
}

fn reply(outcome: Result<impl Serialize, Failure>) -> Vec<u8> {
    wire::line(&outcome)
}

async fn health(host: &Host) -> Result<Health, Failure> {
    let overview = host.overview().await?;
    let (mut servers, mut apps) = (Vec::new(), Vec::new());
    if matches!(overview.keychain, Keychain::Ready | Keychain::Absent) {
        for server in host.servers().await? {
            let fault = fault(&server).await;
            let ServerView { name, standing, tools, withheld, .. } = server;
            servers.push(ServerHealth { name, standing, fault, tools, withheld });
        }
        apps.extend(host.apps().await?.into_iter().map(|app| (app.name, app.tools)));
    }
    let (version, keychain, paused) = (overview.version, overview.keychain, overview.paused);
    Ok(Health { version, keychain, paused, problems: overview.problems, servers, apps })
}

/// Why an approved server does not work, as far as that can be told without starting it.
async fn fault(server: &ServerView) -> Option<String> {
    match (&server.status, &server.transport) {
        _ if server.standing != Standing::Approved => None,
        (Status::NeedsSignIn, _) => Some("It needs a sign-in.".into()),
        (Status::Failed { reason }, _) => Some(match &server.fix {
            Some(fix) => format!("{reason} {}", fix.reason),
            None => reason.clone(),
        }),
        // With a folder or a PATH of its own, only a start would show where the command is.
        (Status::Stopped, Transport::Local(local))
            if local.cwd.is_none() && !local.env.contains_key("PATH") =>
        {
            launch::find(&local.command).await.err().map(|error| error.to_string())
        }
        _ => None,
    }
}
