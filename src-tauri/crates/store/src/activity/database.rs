//! The log's folder and its SQLite database.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rusqlite::{Connection, ErrorCode, Transaction, TransactionBehavior};

use super::{ActivityError, Failure};
use crate::Profile;
use crate::profile::create_private_dir;

const VERSION: i64 = 1;
const PATIENCE: Duration = Duration::from_secs(30);

pub(super) fn dir(profile: &Profile) -> PathBuf {
    profile.data_dir().join("activity")
}

/// Renames the log's folder, so that a new log can start, and says where it went. Close the log first.
pub fn set_aside(profile: &Profile) -> Result<PathBuf, ActivityError> {
    let dir = dir(profile);
    let aside = dir.with_file_name(format!("activity-damaged-{}", jiff::Timestamp::now().as_millisecond()));
    fs::rename(&dir, &aside).map_err(|error| Failure::Io(error).about(&dir))?;
    Ok(aside)
}

pub(super) fn open(dir: &Path) -> Result<Connection, Failure> {
    create_private_dir(dir)?;
    let mut db = Connection::open(dir.join("log.sqlite"))?;
    // SQLite's own handler backs off to a poll every 100 ms, and a busy writer could starve that.
    db.busy_handler(Some(|tries| {
        std::thread::sleep(Duration::from_millis(1));
        u128::from(tries.unsigned_abs()) < PATIENCE.as_millis()
    }))?;
    db.set_prepared_statement_cache_capacity(48);
    let version = |db: &Connection| db.pragma_query_value(None, "user_version", |row| row.get::<_, i64>(0));
    if version(&db)? > VERSION {
        return Err(Failure::Newer);
    }
    use_write_ahead_log(&db)?;
    // A journal is deleted once it is folded in, so that commit must reach the disk.
    db.execute_batch(
        "PRAGMA synchronous = FULL; PRAGMA secure_delete = FAST; PRAGMA journal_size_limit = 8000000",
    )?;
    if version(&db)? == 0 {
        let change = write(&mut db)?;
        if version(&change)? == 0 {
            change.execute_batch(include_str!("schema.sql"))?;
            change.pragma_update(None, "user_version", VERSION)?;
        }
        change.commit()?;
    }
    Ok(db)
}

/// Starts a transaction that keeps every other writer out, in this process and in others.
pub(super) fn write(db: &mut Connection) -> rusqlite::Result<Transaction<'_>> {
    db.transaction_with_behavior(TransactionBehavior::Immediate)
}

/// When two processes make the database at once, SQLite fails this step without calling the busy handler.
fn use_write_ahead_log(db: &Connection) -> rusqlite::Result<()> {
    let start = Instant::now();
    loop {
        match db.pragma_update(None, "journal_mode", "WAL") {
            Err(error)
                if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy)
                    && start.elapsed() < PATIENCE =>
            {
                std::thread::sleep(Duration::from_millis(1));
            }
            result => return result,
        }
    }
}
