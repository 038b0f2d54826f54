//! The gate, the server clients and the gateway for apps.
//!
//! A call enters at [`Host::request`], in `gate`. The windows' commands are listed in [`api`], and each
//! is a method of [`Host`] in the module of its subject.

// Proving `Send` walks from the host through every client into the HTTP stack.
#![recursion_limit = "256"]

mod activity;
pub mod api;
mod apps;
mod asks;
mod call;
pub mod client;
pub mod control;
mod core;
mod event;
mod failure;
mod gate;
pub mod gateway;
mod grants;
mod host;
pub mod launch;
mod models;
mod runner;
pub mod sample;
mod servers;
mod settings;
mod tour;
mod trust;
mod unattended;

pub use asks::PopUp;
pub use call::{Call, CallError, Context, Questions, Relay, Reply, Resume};
pub use event::{Event, Topic};
pub use failure::Failure;
pub use gate::{Account, Answered, Delivery, Offer};
pub use host::{Host, Keys};
pub use servers::Proposal;

/// The time in Unix milliseconds.
pub fn now() -> i64 {
    jiff::Timestamp::now().as_millisecond()
}
