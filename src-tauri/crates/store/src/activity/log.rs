//! Writing the log.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use parking_lot::{Condvar, Mutex};
use rusqlite::{Connection, OptionalExtension};

use super::chain::{Chain, Checkpoint, NO_CHAIN};
use super::journal::{Ending, HEADER, Line, Mark, Run, TORN};
use super::{ActivityError, Failure, Outcome, Record, Verification, database, fold, retention, verify};
use crate::Profile;

/// How long rows gather before they are folded in together.
const BATCH_TIME: Duration = Duration::from_millis(200);
const SEGMENT_SIZE: usize = 1 << 20;

type Listener = Arc<dyn Fn() + Send + Sync>;

/// The writing end of the log. Several may be open on one profile, but only one with a key.
pub struct Log {
    shared: Arc<Shared>,
    folder: Option<JoinHandle<()>>,
}

/// Names an appended row to [`Log::finish`].
#[derive(Clone, Copy, Debug)]
pub struct Ticket {
    time: i64,
    place: Checkpoint,
}

struct Shared {
    dir: PathBuf,
    run: Run,
    chain: Option<Chain>,
    writer: Mutex<Writer>,
    wake: Condvar,
    db: Mutex<Connection>,
    listener: Mutex<Option<Listener>>,
}

struct Writer {
    /// Held while the run lives.
    lock: Option<File>,
    file: Option<File>,
    segment: i64,
    written: usize,
    head: Checkpoint,
    /// What goes out with the next write: outcomes, or the end of a torn line.
    unwritten: Vec<u8>,
    record: Vec<u8>,
    has_work: bool,
    closing: bool,
}

impl Log {
    /// Opens the log and folds in what earlier runs left. Rows are chained if there is a `key`; `checkpoint` is
    /// the last one that was stored with that key.
    pub fn open(
        profile: &Profile,
        key: Option<[u8; 32]>,
        checkpoint: Option<Checkpoint>,
    ) -> Result<Self, ActivityError> {
        let dir = database::dir(profile);
        let open = || -> Result<Self, Failure> {
            let shared = Arc::new(Shared::open(dir.clone(), key.as_ref().map(Chain::new), checkpoint)?);
            let folding = shared.clone();
            let folder =
                thread::Builder::new().name("activity".into()).spawn(move || folding.keep_folding())?;
            Ok(Self { shared, folder: Some(folder) })
        };
        open().map_err(|failure| failure.about(&dir))
    }

    /// Hands a decision to the system, so that it survives the death of this process. If this fails, the request
    /// must not be sent. It makes one system call and is quick enough for an async task.
    pub fn append(&self, time: i64, record: &Record) -> Result<Ticket, ActivityError> {
        let shared = &*self.shared;
        let writer = &mut *shared.writer.lock();
        writer.record.clear();
        serde_json::to_writer(&mut writer.record, record).map_err(|error| shared.error(error))?;
        let place = match &shared.chain {
            Some(chain) => chain.next(writer.head, time, &writer.record),
            None => Checkpoint { link: writer.head.link + 1, ..writer.head },
        };
        let ticket = Ticket { time, place };
        let waiting = writer.unwritten.len();
        Line::Row { mark: shared.mark(ticket), tag: place.tag, record: &writer.record }
            .write(&mut writer.unwritten);
        writer.write(&shared.run, waiting).map_err(|error| shared.error(error))?;
        writer.head = place;
        shared.announce_work(writer);
        Ok(ticket)
    }

    /// Notes how a request ended. This is written with the next row, or within a moment.
    pub fn finish(&self, ticket: Ticket, outcome: Outcome, duration: Duration) {
        let shared = &*self.shared;
        let (outcome, micros) = (outcome.code(), i64::try_from(duration.as_micros()).unwrap_or(i64::MAX));
        let seal =
            shared.chain.as_ref().map(|chain| chain.seal(ticket.place, outcome, micros)).unwrap_or_default();
        let writer = &mut *shared.writer.lock();
        Line::Finish { mark: shared.mark(ticket), ending: Ending { outcome, micros, seal } }
            .write(&mut writer.unwritten);
        shared.announce_work(writer);
    }

    /// Calls `listener` on the log's thread after each batch of rows and outcomes, a few times a second at most.
    pub fn on_change(&self, listener: impl Fn() + Send + Sync + 'static) {
        *self.shared.listener.lock() = Some(Arc::new(listener));
    }

    /// Puts all rows and outcomes so far safely on disk, and gives the checkpoint that covers them. There is none
    /// without a key.
    pub fn checkpoint(&self) -> Result<Option<Checkpoint>, ActivityError> {
        let head = self.shared.settle().map_err(|failure| self.shared.error(failure))?;
        Ok(self.shared.chain.as_ref().map(|_| head))
    }

    /// Checks every row against the chain, up to the last one that this log wrote or was opened with.
    pub fn verify(&self) -> Result<Verification, ActivityError> {
        let shared = &*self.shared;
        let check = || {
            let head = shared.settle()?;
            verify::verify(&mut database::open(&shared.dir)?, shared.chain.as_ref(), head)
        };
        check().map_err(|failure| shared.error(failure))
    }

    /// Removes the rows from before the time `cutoff`, and says how many there were. Without a key, chained rows
    /// stay, since nothing could vouch for their removal.
    pub fn prune(&self, cutoff: i64) -> Result<u64, ActivityError> {
        let shared = &*self.shared;
        let prune = || {
            shared.settle()?;
            retention::prune(&mut database::open(&shared.dir)?, shared.chain.as_ref(), cutoff)
        };
        let removed = prune().map_err(|failure| shared.error(failure))?;
        if removed > 0 {
            shared.announce_work(&mut shared.writer.lock());
        }
        Ok(removed)
    }
}

impl Drop for Log {
    fn drop(&mut self) {
        self.shared.writer.lock().closing = true;
        self.shared.wake.notify_one();
        // A listener may have held the last reference to the log.
        if let Some(folder) =
            self.folder.take().filter(|folder| folder.thread().id() != thread::current().id())
        {
            let _ = folder.join();
        }
    }
}

impl Shared {
    fn open(dir: PathBuf, chain: Option<Chain>, checkpoint: Option<Checkpoint>) -> Result<Self, Failure> {
        let mut db = database::open(&dir)?;
        fold::fold(&mut db, &dir)?;
        let change = database::write(&mut db)?;
        let (run, lock) = Run::start(&dir)?;
        let head = match &chain {
            // Going on from the checkpoint keeps a gap at the end in sight.
            Some(chain) => [last_row(&change, chain)?, Some(retention::anchor(&change, chain)?), checkpoint]
                .into_iter()
                .flatten()
                .max_by_key(|place| place.link)
                .unwrap_or_default(),
            // Here links only have to differ from those of other runs.
            None => {
                Checkpoint { link: i64::from_be_bytes(crate::random_bytes()) >> 8, ..Checkpoint::default() }
            }
        };
        change.commit()?;
        let writer = Writer {
            lock: Some(lock),
            file: None,
            segment: 0,
            written: 0,
            head,
            unwritten: Vec::new(),
            record: Vec::new(),
            has_work: false,
            closing: false,
        };
        let (writer, db) = (Mutex::new(writer), Mutex::new(db));
        Ok(Self { dir, run, chain, writer, wake: Condvar::new(), db, listener: Mutex::default() })
    }

    fn mark(&self, ticket: Ticket) -> Mark {
        Mark {
            time: ticket.time,
            chain: self.chain.as_ref().map_or(NO_CHAIN, |chain| chain.id),
            link: ticket.place.link,
        }
    }

    fn error(&self, failure: impl Into<Failure>) -> ActivityError {
        failure.into().about(&self.dir)
    }

    fn announce_work(&self, writer: &mut Writer) {
        if !std::mem::replace(&mut writer.has_work, true) {
            self.wake.notify_one();
        }
    }

    fn keep_folding(&self) {
        loop {
            let mut writer = self.writer.lock();
            self.wake.wait_while(&mut writer, |writer| !writer.has_work && !writer.closing);
            self.wake.wait_while_for(&mut writer, |writer| !writer.closing, BATCH_TIME);
            writer.has_work = false;
            let closing = writer.closing;
            if closing {
                let _ = writer.flush(&self.run);
                (writer.file, writer.lock) = (None, None);
            }
            drop(writer);
            if let Err(failure) = self.settle() {
                tracing::warn!(error = %self.error(failure), "rows stay in the journal for now");
            }
            if closing {
                return;
            }
            let listener = self.listener.lock().clone();
            listener.inspect(|listener| listener());
        }
    }

    /// Folds in everything up to the place that it returns.
    fn settle(&self) -> Result<Checkpoint, Failure> {
        let mut writer = self.writer.lock();
        if writer.file.is_some() && !self.run.segment(writer.segment).exists() {
            // Rows written to a deleted file would be lost unnoticed; opening the next segment fails instead.
            writer.file = None;
        }
        let (flushed, head) = (writer.flush(&self.run), writer.head);
        drop(writer);
        fold::fold(&mut self.db.lock(), &self.dir)?;
        Ok(flushed.map(|()| head)?)
    }
}

impl Writer {
    fn flush(&mut self, run: &Run) -> io::Result<()> {
        if self.unwritten.is_empty() || self.lock.is_none() {
            Ok(())
        } else {
            self.write(run, self.unwritten.len())
        }
    }

    /// Writes out `unwritten`. If that fails, its first `keep` bytes wait for the next try.
    fn write(&mut self, run: &Run, keep: usize) -> io::Result<()> {
        let result = self.try_write(run);
        self.unwritten.truncate(if result.is_ok() { 0 } else { keep });
        if result.is_err() && !self.unwritten.starts_with(TORN) {
            self.unwritten.splice(..0, TORN.iter().copied());
        }
        result
    }

    fn try_write(&mut self, run: &Run) -> io::Result<()> {
        let file = match &mut self.file {
            Some(file) if self.written < SEGMENT_SIZE => file,
            slot => {
                *slot = None;
                (self.segment, self.written) = (self.segment + 1, 0);
                let mut file = run.create_segment(self.segment)?;
                // On a full disk, each try would otherwise leave an empty file.
                file.write_all(HEADER.as_bytes())
                    .inspect_err(|_| drop(fs::remove_file(run.segment(self.segment))))?;
                slot.insert(file)
            }
        };
        self.written += self.unwritten.len();
        file.write_all(&self.unwritten)
    }
}

fn last_row(db: &Connection, chain: &Chain) -> rusqlite::Result<Option<Checkpoint>> {
    let sql = "SELECT link, tag FROM rows WHERE chain = ? ORDER BY id DESC LIMIT 1";
    db.query_row(sql, [chain.id], |row| Ok(verify::place(row, 0))).optional()
}
