//! The store, through its public API and with real files, processes and keychains.

#![allow(clippy::unwrap_used)]

mod activity;
mod apps;
mod files;
mod formats;
#[cfg(target_os = "linux")]
mod keychain;
mod masking;
mod server_list;

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Duration;

use assent_store::Profile;
use proptest::test_runner::{Config, RngSeed};
use tempfile::TempDir;

const KEY: [u8; 32] = [7; 32];

fn profile() -> (TempDir, Profile) {
    let dir = tempfile::tempdir().unwrap();
    let profile = Profile::at(dir.path());
    (dir, profile)
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Runs the current test again in a process of its own.
fn this_test() -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--exact", std::thread::current().name().unwrap(), "--nocapture"]);
    command
}

/// Kills a worker `delay` after it first prints "done N", and gives the last N that it printed.
fn kill_at_work(worker: &mut Command, delay: Duration) -> u64 {
    let mut child = worker.stdout(Stdio::piped()).spawn().unwrap();
    let lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut done = lines.filter_map(|line| line.split_once("done ")?.1.parse().ok());
    let first = done.next();
    std::thread::sleep(delay);
    child.kill().unwrap();
    child.wait().unwrap();
    done.last().or(first).expect("the worker failed")
}
