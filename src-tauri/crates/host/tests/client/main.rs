//! The client against scripted servers and the real reference servers.
#![allow(clippy::unwrap_used, reason = "a test's helpers fail the test")]

mod calls;
mod eras;
mod lists;
mod oauth;
mod reference;
mod remote;
mod rig;
mod supervision;
mod user;
