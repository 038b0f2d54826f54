//! Other apps' server lists: finding and reading them, and pointing an app at Assent.
//!
//! [`find`] or [`read`] gives lists and [`merge`] joins them. Once the user has approved servers, a [`Plan`] puts
//! Assent in their place, and [`undo`] takes that back.

mod app_file;
mod backup;
mod document;
mod entry;
mod known;
mod list;
mod read;
mod switch;
mod variables;

use std::path::PathBuf;

pub use self::backup::{Backup, backups, undo};
pub use self::known::{App, Machine};
pub use self::list::{Imported, List, Missing, Skipped, merge};
pub use self::read::{Found, find, parse, read};
pub use self::switch::{Launch, Plan, Preview, disconnect};
use crate::SyntaxError;
use crate::file::FileError;

/// The most servers that one list may have.
pub const MOST_SERVERS: usize = 1000;

/// Why a list could not be read or changed. The app's files are left as they were.
#[derive(Debug, thiserror::Error)]
pub enum AppsError {
    /// It could not be read or written as a whole.
    #[error(transparent)]
    File(#[from] FileError),
    /// It is not valid JSON, TOML or YAML. `name` is its path, or says that it was pasted.
    #[error("{name}, {error}")]
    Syntax { name: String, error: SyntaxError },
    /// It is valid, but about something else.
    #[error(
        "{name} holds no list of MCP servers. Assent looks for keys such as “mcpServers”, or for a server's “command” or “url”."
    )]
    NoList { name: String },
    /// It is past [`MOST_SERVERS`].
    #[error("{name} lists more than {MOST_SERVERS} servers, which is the most that Assent imports at once.")]
    TooMany { name: String },
    /// The file is no longer what the preview was made from.
    #[error("{path} changed after the preview was made. Close the app that writes it and try again.")]
    Changed { path: PathBuf },
    /// An edit would have changed more than it should.
    #[error("Assent cannot edit {path} without disturbing its other settings. Edit it by hand.")]
    CannotEdit { path: PathBuf },
    /// There is nothing to undo under that id.
    #[error("That backup no longer exists.")]
    NoBackup,
}
