//! Journals: the files that take a decision with one `write`.
//!
//! Each open [`super::Log`] is a run with a folder of its own, holding numbered segments and a lock that the
//! system releases when the process dies. A segment is a header and then lines of fields split by tabs:
//!
//! ```text
//! R time chain link tag record-as-JSON
//! F time chain link seal outcome microseconds .
//! ```

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::chain::Tag;
use crate::profile::create_private_dir;

pub(super) const MAGIC: &str = "assent-journal ";
pub(super) const HEADER: &str = "assent-journal 1\n";
/// Ends a line that was written in part, in a way that no whole line ends.
pub(super) const TORN: &[u8] = b"!\n";

/// What tells a row from all others before it has an id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Mark {
    pub time: i64,
    pub chain: i64,
    pub link: i64,
}

/// How a request ended.
#[derive(Clone, Copy)]
pub(super) struct Ending {
    pub outcome: i64,
    pub micros: i64,
    pub seal: Tag,
}

pub(super) enum Line<'a> {
    Row { mark: Mark, tag: Tag, record: &'a [u8] },
    Finish { mark: Mark, ending: Ending },
}

impl<'a> Line<'a> {
    pub fn write(&self, out: &mut Vec<u8>) {
        let (kind, mark, tag) = match self {
            Self::Row { mark, tag, .. } => ('R', mark, tag),
            Self::Finish { mark, ending } => ('F', mark, &ending.seal),
        };
        // Writing to memory cannot fail.
        let _ = write!(
            out,
            "{kind}\t{}\t{}\t{}\t{:x}\t",
            mark.time,
            mark.chain,
            mark.link,
            u128::from_be_bytes(*tag)
        );
        let _ = match self {
            Self::Row { record, .. } => out.write_all(record),
            Self::Finish { ending, .. } => write!(out, "{}\t{}\t.", ending.outcome, ending.micros),
        };
        out.push(b'\n');
    }

    pub fn parse(line: &'a [u8]) -> Option<Self> {
        let mut fields = str::from_utf8(line).ok()?.strip_suffix('\n')?.splitn(6, '\t');
        let kind = fields.next()?;
        let mut number = || fields.next()?.parse().ok();
        let mark = Mark { time: number()?, chain: number()?, link: number()? };
        let tag = u128::from_str_radix(fields.next()?, 16).ok()?.to_be_bytes();
        let rest = fields.next()?;
        match kind {
            "R" => Some(Self::Row { mark, tag, record: rest.as_bytes() }),
            "F" => {
                let (outcome, micros) = rest.strip_suffix("\t.")?.split_once('\t')?;
                let ending =
                    Ending { outcome: outcome.parse().ok()?, micros: micros.parse().ok()?, seal: tag };
                Some(Self::Finish { mark, ending })
            }
            _ => None,
        }
    }
}

/// The folder of one run.
pub(super) struct Run {
    pub name: String,
    pub dir: PathBuf,
}

impl Run {
    /// Makes a run that lives as long as the returned lock. Call it with the database's write lock held, so that
    /// no one sees the folder before it is locked.
    pub fn start(log_dir: &Path) -> io::Result<(Self, File)> {
        let name = format!("{:015}-{}", jiff::Timestamp::now().as_millisecond(), crate::random_id());
        let run = Self { dir: log_dir.join("journal").join(&name), name };
        create_private_dir(&run.dir)?;
        let lock = File::create(run.dir.join("lock"))?;
        lock.lock()?;
        Ok((run, lock))
    }

    /// Every run, oldest first.
    pub fn all(log_dir: &Path) -> io::Result<Vec<Self>> {
        let dir = log_dir.join("journal");
        let runs = names_in(&dir)?.into_iter().map(|name| Self { dir: dir.join(&name), name });
        Ok(runs.filter(|run| run.dir.is_dir()).collect())
    }

    /// Whether its writer is gone for good.
    pub fn has_ended(&self) -> io::Result<bool> {
        match File::open(self.dir.join("lock")).map(|lock| lock.try_lock_shared()) {
            Ok(Ok(())) => Ok(true),
            Ok(Err(TryLockError::WouldBlock)) => Ok(false),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(true),
            Err(error) | Ok(Err(TryLockError::Error(error))) => Err(error),
        }
    }

    /// The numbers of its segments, in order.
    pub fn segments(&self) -> io::Result<Vec<i64>> {
        Ok(names_in(&self.dir)?.iter().filter_map(|name| name.strip_suffix(".log")?.parse().ok()).collect())
    }

    pub fn segment(&self, number: i64) -> PathBuf {
        self.dir.join(format!("{number:010}.log"))
    }

    /// Starts a segment. Once it exists, readers take the one before it to be complete.
    pub fn create_segment(&self, number: i64) -> io::Result<File> {
        File::options().append(true).create_new(true).open(self.segment(number))
    }
}

fn names_in(dir: &Path) -> io::Result<Vec<String>> {
    let entries = match fs::read_dir(dir) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries?.collect::<io::Result<Vec<_>>>()?,
    };
    let mut names: Vec<String> =
        entries.iter().filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.sort();
    Ok(names)
}
