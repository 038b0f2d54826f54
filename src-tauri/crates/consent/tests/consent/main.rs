//! Calls in, pop-ups out: the engine as the host drives it.

#![allow(clippy::unwrap_used, reason = "helpers of tests fail as tests do")]

mod answers;
mod desk;
mod explain;
mod needs;
mod policy;
mod properties;
mod sources;
mod stand_ins;
mod wording;
