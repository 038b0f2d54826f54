//! Starts local servers: finds the command, builds a minimal environment, confines the process and
//! ties its whole tree to Assent's life. Nothing else in Assent starts a server.

mod environment;
mod error;
mod login;
mod package;
mod process;
mod program;
mod sandbox;
mod tree;

use std::path::PathBuf;

use assent_store::Profile;
use assent_store::servers::Local;

#[cfg(unix)]
pub(crate) use environment::is_for_servers;
pub(crate) use environment::is_tool_path;
pub use error::LaunchError;
pub use package::unpinned_package;
pub use process::Process;
use program::Program;
pub use sandbox::{Sandbox, SandboxHint, Support, blame_sandbox, forget, propose, support};

/// Starts the server `id`, confined if `sandbox` is given. If it cannot be confined, it is not started.
///
/// The first start of a confined `npx` or `uvx` server may include the download of its package.
pub async fn spawn(
    profile: &Profile,
    id: &str,
    local: &Local,
    sandbox: Option<&Sandbox>,
) -> Result<Process, LaunchError> {
    let program = Program::resolve(local).await?;
    match sandbox {
        Some(sandbox) => sandbox::spawn(profile, id, local, program, sandbox).await,
        None => Process::start(&program, tree::Setup::default()),
    }
}

/// Where `command` is on the `PATH` that servers get.
pub async fn find(command: &str) -> Result<PathBuf, LaunchError> {
    Ok(Program::resolve(&Local { command: command.into(), ..Local::default() }).await?.path)
}
