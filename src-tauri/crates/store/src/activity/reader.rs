//! Reading the log.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;

use parking_lot::Mutex;
use rusqlite::Connection;

use super::chain::Chain;
use super::{
    ActivityError, Checkpoint, Choices, Cursor, Failure, Filter, Flow, Format, Page, Period, Received, Row,
    Verification, database, export, flows, fold, page, verify,
};
use crate::Profile;

/// The reading end of the log. It needs neither the keychain nor a running app, and every answer covers all rows
/// that any process appended before the question.
pub struct Reader {
    dir: PathBuf,
    db: Mutex<Connection>,
}

impl Reader {
    /// Opens the profile's log, which is empty if nothing was logged yet.
    pub fn open(profile: &Profile) -> Result<Self, ActivityError> {
        let dir = database::dir(profile);
        let db = database::open(&dir).map_err(|failure| failure.about(&dir))?;
        Ok(Self { dir, db: Mutex::new(db) })
    }

    /// Up to `limit` matching rows, newest first. `cursor` is the `next` of the page before.
    pub fn page(&self, filter: &Filter, cursor: Option<Cursor>, limit: usize) -> Result<Page, ActivityError> {
        self.ask(|db| page::page(db, filter, cursor, limit))
    }

    /// The flows of a period, busiest first.
    pub fn flows(&self, period: Period) -> Result<Vec<Flow>, ActivityError> {
        self.ask(|db| flows::flows(db, period))
    }

    /// What the recipient with this id was sent.
    pub fn received(&self, recipient: &str) -> Result<Received, ActivityError> {
        self.ask(|db| flows::received(db, recipient))
    }

    /// When each grant last decided a request, by its id. This outlasts the rows themselves.
    pub fn last_uses(&self) -> Result<BTreeMap<String, i64>, ActivityError> {
        self.ask(flows::last_uses)
    }

    /// The callers, recipients and classes that occur in the log.
    pub fn choices(&self) -> Result<Choices, ActivityError> {
        self.ask(flows::choices)
    }

    /// Visits every matching row, oldest first. An error from `visit` comes back as [`ActivityError::Export`].
    pub fn each(
        &self,
        filter: &Filter,
        mut visit: impl FnMut(Row) -> io::Result<()>,
    ) -> Result<(), ActivityError> {
        self.ask_slowly(|db| {
            page::each(&*db.transaction()?, filter, |row| visit(row).map_err(Failure::Export))
        })
    }

    /// Writes every matching row to `out`, oldest first, and says how many there were.
    pub fn export(&self, filter: &Filter, format: Format, out: impl Write) -> Result<u64, ActivityError> {
        self.ask_slowly(|db| export::export(&*db.transaction()?, filter, format, out))
    }

    /// Checks every row against the chain of `key`, and that none up to `checkpoint` is missing.
    pub fn verify(
        &self,
        key: &[u8; 32],
        checkpoint: Option<Checkpoint>,
    ) -> Result<Verification, ActivityError> {
        self.ask_slowly(|db| verify::verify(db, Some(&Chain::new(key)), checkpoint.unwrap_or_default()))
    }

    fn ask<T>(&self, question: impl FnOnce(&Connection) -> Result<T, Failure>) -> Result<T, ActivityError> {
        let db = &mut *self.db.lock();
        let answer = fold::fold(db, &self.dir).and_then(|()| question(&*db.transaction()?));
        answer.map_err(|failure| failure.about(&self.dir))
    }

    /// On a connection of its own, so that a pass over the whole log holds up no other question.
    fn ask_slowly<T>(
        &self,
        question: impl FnOnce(&mut Connection) -> Result<T, Failure>,
    ) -> Result<T, ActivityError> {
        let answer = || {
            let mut db = database::open(&self.dir)?;
            fold::fold(&mut db, &self.dir)?;
            question(&mut db)
        };
        answer().map_err(|failure| failure.about(&self.dir))
    }
}
