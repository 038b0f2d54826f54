//! The chat, against a real host, scripted model endpoints and scripted servers on loopback.
#![allow(clippy::unwrap_used)]

mod consent;
mod llama;
mod providers;
mod rig;
mod storage;
mod turns;
