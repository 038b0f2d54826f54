//! Ties a process and all its descendants to a handle in Assent, which the system closes even after `kill -9`.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub(super) use unix::{Setup, Tree, command, server_status, spawn};
#[cfg(windows)]
pub(super) use windows::{Setup, Tree, command, server_status, spawn};
