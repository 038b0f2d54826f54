//! Systems on which Assent has no sandbox.

use std::io;

use assent_store::Profile;
use assent_store::servers::Local;

use super::{Sandbox, Support};
use crate::launch::{LaunchError, Process, Program};

/// What confinement this computer has.
pub fn support() -> Support {
    Support::none("Assent has no sandbox on Windows: a local server can do whatever you can.".into())
}

/// Deletes the private folders of a server that was removed. Only confined servers have any.
pub fn forget(_: &Profile, _: &str) -> io::Result<()> {
    Ok(())
}

pub(in crate::launch) async fn spawn(
    _: &Profile,
    _: &str,
    _: &Local,
    _: Program,
    _: &Sandbox,
) -> Result<Process, LaunchError> {
    Err(LaunchError::CannotConfine(support().description))
}
