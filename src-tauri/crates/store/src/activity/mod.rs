//! The activity log: a row for every decision.
//!
//! [`Log`] hands each decision to the system as one line of a journal. Journals are folded into SQLite in
//! batches, by the log's own thread and by every [`Reader`] before it answers, so no reader misses a row.

mod chain;
mod database;
mod export;
mod flows;
mod fold;
mod index;
mod journal;
mod log;
mod page;
mod reader;
mod retention;
mod types;
mod verify;

use std::io;
use std::path::PathBuf;

pub use self::chain::Checkpoint;
pub use self::database::set_aside;
pub use self::log::{Log, Ticket};
pub use self::reader::Reader;
pub use self::types::{
    Action, Choices, Count, Cursor, Decision, Fault, Filter, Flow, FlowKey, Format, Outcome, Page, Party,
    PartyKind, Period, Received, Record, Row, Verification,
};

/// Why the log could not be written or read. Its files are left as they were.
#[derive(Debug, thiserror::Error)]
pub enum ActivityError {
    /// The system refused, for want of space or permission for instance.
    #[error("The activity log in {dir} cannot be used: {cause}")]
    Io { dir: PathBuf, cause: io::Error },
    /// The database is not one that Assent wrote. See [`set_aside`].
    #[error("The activity log in {dir} is damaged: {problem}. Move that folder away to start a new log.")]
    Damaged { dir: PathBuf, problem: String },
    /// A later release wrote the log.
    #[error("The activity log in {dir} was written by a newer Assent. Update Assent to open it.")]
    Newer { dir: PathBuf },
    /// The target of an export refused.
    #[error("The export could not be written: {0}")]
    Export(io::Error),
}

/// An error on its way out, before it is told which log it is about.
#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Sql(#[from] rusqlite::Error),
    #[error("a row cannot be read")]
    Record(#[from] serde_json::Error),
    #[error("a newer format")]
    Newer,
    #[error(transparent)]
    Export(io::Error),
}

impl Failure {
    fn about(self, dir: &std::path::Path) -> ActivityError {
        use rusqlite::ErrorCode::{DatabaseCorrupt, NotADatabase, Unknown};
        let dir = dir.into();
        match self {
            Self::Io(cause) => ActivityError::Io { dir, cause },
            Self::Sql(rusqlite::Error::SqliteFailure(error, message))
                if !matches!(error.code, DatabaseCorrupt | NotADatabase | Unknown) =>
            {
                ActivityError::Io {
                    dir,
                    cause: io::Error::other(message.unwrap_or_else(|| error.to_string())),
                }
            }
            Self::Sql(_) | Self::Record(_) => ActivityError::Damaged { dir, problem: self.to_string() },
            Self::Newer => ActivityError::Newer { dir },
            Self::Export(cause) => ActivityError::Export(cause),
        }
    }
}
