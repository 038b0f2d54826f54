//! One desktop process for each profile.

use std::fs::{File, TryLockError};
use std::time::{Duration, Instant};
use std::{io, thread};

use assent_store::Profile;

use super::{Connection, Request};

/// How long the holder of the lock may take to open its socket, or to finish quitting.
const PATIENCE: Duration = Duration::from_secs(30);

/// The right to serve a profile. The system takes it back when the process ends, however it ends.
pub struct Instance {
    _lock: File,
}

/// Claims the profile for this process. If another has it, that one is told to `show` its window
/// and this gives `None`.
pub fn claim(profile: &Profile, show: bool) -> io::Result<Option<Instance>> {
    profile.create_dirs()?;
    let lock = File::create(profile.run_dir().join("desktop.lock"))?;
    let deadline = Instant::now() + PATIENCE;
    while Instant::now() < deadline {
        match lock.try_lock() {
            Ok(()) => return Ok(Some(Instance { _lock: lock })),
            Err(TryLockError::WouldBlock) => {}
            Err(TryLockError::Error(error)) => return Err(error),
        }
        if Connection::open(profile).is_ok_and(|running| !show || running.ask::<()>(&Request::Show).is_ok()) {
            return Ok(None);
        }
        thread::sleep(Duration::from_millis(50));
    }
    Err(io::Error::other(
        "Assent is already running but does not answer. End that process and start it again.",
    ))
}
