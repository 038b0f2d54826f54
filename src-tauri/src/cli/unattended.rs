//! `assent mcp --unattended`: the same gate in this process, with a policy in place of the person.

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, bail};
use assent_consent::Caller;
use assent_host::client::Status;
use assent_host::{Host, gateway};
use assent_store::apps::{self, Machine};
use assent_store::servers::Entry;
use assent_store::{Profile, file};

use crate::terminal;

/// Serves until the input has ended and all of it is answered.
pub fn run(servers: &Path, policy: &Path) -> Result<ExitCode> {
    let entries = entries(servers)?;
    let (profile, policy) = (Profile::current()?, file::read_text(policy)?);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let outcome = runtime.block_on(async {
        let (host, caller) = Host::unattended(profile, entries, &policy).await?;
        for server in host.servers().await? {
            if let Status::Failed { reason } = server.status {
                terminal::complain(&format!("The server \"{}\" is left out. {reason}", server.name));
            }
        }
        serve(&host, caller).await?;
        host.shut_down().await;
        Ok(ExitCode::SUCCESS)
    });
    // A read of a terminal cannot be interrupted, so nothing waits for it.
    runtime.shutdown_background();
    outcome
}

/// All of a file's servers. Nobody is there to fill in a value, or to notice that one was skipped.
fn entries(file: &Path) -> Result<Vec<Entry>> {
    let list = apps::read(file, &Machine::current()?)?;
    if let Some(skipped) = list.skipped.first() {
        bail!("The server \"{}\" in {} cannot be used: {}", skipped.name, file.display(), skipped.reason);
    }
    let entries = list.servers.into_iter().map(|server| match server.missing.first() {
        Some(missing) if server.entry.enabled => {
            bail!("The server \"{}\" needs a value for {}.", server.entry.name, missing.placeholder)
        }
        _ => Ok(server.entry),
    });
    entries.collect()
}

async fn serve(host: &Host, caller: Caller) -> Result<()> {
    // Tokio's own standard streams cost a change of thread for each read and write.
    #[cfg(unix)]
    if let (Some(input), Some(output)) = (pipe(std::io::stdin()), pipe(std::io::stdout())) {
        use nix::fcntl::{FcntlArg, OFlag, fcntl};
        use tokio::net::unix::pipe::{Receiver, Sender};
        for pipe in [&input, &output] {
            fcntl(pipe, FcntlArg::F_SETFL(OFlag::O_NONBLOCK))?;
        }
        let (mut input, mut output) =
            (Receiver::from_owned_fd_unchecked(input)?, Sender::from_owned_fd_unchecked(output)?);
        gateway::serve_caller(host.clone(), caller, &mut input, &mut output).await;
        // A shell may hand the same pipes to its next command.
        input.into_blocking_fd().and(output.into_blocking_fd())?;
        return Ok(());
    }
    gateway::serve_caller(host.clone(), caller, tokio::io::stdin(), tokio::io::stdout()).await;
    Ok(())
}

/// A copy of `stream`, if it is a pipe or a socket.
#[cfg(unix)]
fn pipe(stream: impl std::os::fd::AsFd) -> Option<std::os::fd::OwnedFd> {
    use std::os::unix::fs::FileTypeExt as _;
    let file = std::fs::File::from(stream.as_fd().try_clone_to_owned().ok()?);
    let kind = file.metadata().ok()?.file_type();
    (kind.is_fifo() || kind.is_socket()).then(|| file.into())
}
