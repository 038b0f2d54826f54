//! Times the release build through the gateway, the pop-up and the CLI. Run it with `scripts/bench`.

#![allow(clippy::unwrap_used)]

#[cfg(target_os = "linux")]
#[allow(dead_code, unused_imports)]
#[path = "../app/harness/mod.rs"]
mod harness;

#[cfg(target_os = "linux")]
mod parts;

fn main() {
    #[cfg(target_os = "linux")]
    parts::run(&std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect::<Vec<_>>());
}
