//! The configured servers.
//!
//! The keychain holds each approved server's whole [`Transport`]; `servers.json` holds a masked copy.

mod check;
mod difference;
mod entry;
mod list;
mod mask;
pub(crate) mod secrets;
mod stored;

pub use check::{Invalid, LONGEST_NAME};
pub use difference::Difference;
pub use entry::{Entry, Local, OAuthClient, Remote, Transport};
pub use list::{ListError, load, put, remove, save};
pub use mask::UnknownSecret;

/// What stands in for a secret in files and on screen.
pub const MASK: &str = "••••••••";
