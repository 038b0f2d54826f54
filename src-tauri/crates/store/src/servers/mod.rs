//! The configured servers.
//!
//! The keychain holds each approved server's whole [`Transport`]; `servers.json` holds a masked copy.

mod entry;

pub use entry::{Entry, Local, OAuthClient, Remote, Transport};

/// What stands in for a secret in files and on screen.
pub const MASK: &str = "••••••••";
