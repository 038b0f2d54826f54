//! Real processes, started as Assent starts servers.
#![cfg(target_os = "linux")]
#![allow(clippy::unwrap_used)]

mod advice;
mod confinement;
mod desktop;
mod lifetime;
mod runtimes;
mod starting;
