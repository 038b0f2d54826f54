//! The gateway, with a real host, a real server process, and a test at the pop-up.

#![cfg(unix)]
#![allow(clippy::unwrap_used)]

mod app;
mod channels;
mod control;
mod features;
mod gate;
mod http;
mod input;
mod rig;
