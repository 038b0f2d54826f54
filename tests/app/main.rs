//! Black-box tests of the built programs, each on a desktop of its own. `scripts/setup test` installs their tools.

#![cfg(target_os = "linux")]
#![allow(clippy::unwrap_used)]

mod bad_input;
mod chat;
mod cli;
mod faults;
mod gate;
mod harness;
mod hold;
mod keychain;
mod reference_servers;
mod windows;
