//! What holds when the process is killed, or the disk, the keychain or the clock fails. `scripts/proof` runs these.

mod audit;
mod clock;
mod disk;
mod headless;
mod keychain;
mod kills;
mod limits;
mod mounts;
mod policy;
mod restart;
mod wire;

use std::ffi::OsString;
use std::path::Path;
use std::{env, fs, thread};

/// The command line that runs the current test again, alone, in a process of its own.
fn this_test() -> [OsString; 4] {
    let name = thread::current().name().unwrap().into();
    [env::current_exe().unwrap().into(), name, "--exact".into(), "--nocapture".into()]
}

/// Replaces a file in one step, so that no reader sees it empty.
fn replace(path: &Path, text: &str) {
    let next = path.with_extension("next");
    fs::write(&next, text).unwrap();
    fs::rename(next, path).unwrap();
}
