//! Moving journals into the database. Any process may do it, at any time, and each line counts once.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use rusqlite::{Connection, OptionalExtension, params};

use super::index::{Index, Sightings};
use super::journal::{Ending, HEADER, Line, MAGIC, Mark, Run};
use super::{Failure, database};

/// Folds in every line that was written before this call.
pub(super) fn fold(db: &mut Connection, dir: &Path) -> Result<(), Failure> {
    for run in Run::all(dir)? {
        // Under the lock, because a run that is just starting has not locked its folder yet. Asked before the
        // segments are listed, so that a run which has ended has no others.
        let ended = database::write(db).map(|_held| run.has_ended())??;
        let segments = run.segments()?;
        for (position, &segment) in segments.iter().enumerate() {
            fold_segment(db, &run, segment)?;
            if position + 1 < segments.len() {
                // One that stays is skipped and removed the next time.
                let _ = fs::remove_file(run.segment(segment));
            }
        }
        if ended {
            let change = database::write(db)?;
            if fs::remove_dir_all(&run.dir).is_ok() {
                // Kept while a power cut could still bring the folder back.
                let _ = File::open(dir.join("journal")).and_then(|journal| journal.sync_all());
                change.execute("DELETE FROM runs WHERE name = ?", [&run.name])?;
            }
            change.commit()?;
        }
    }
    Ok(())
}

fn fold_segment(db: &mut Connection, run: &Run, segment: i64) -> Result<(), Failure> {
    let change = database::write(db)?;
    let progress: Option<(i64, u64)> = change
        .prepare_cached("SELECT segment, offset FROM runs WHERE name = ?")?
        .query_row([&run.name], |row| row.try_into())
        .optional()?;
    let offset = match progress {
        Some((done, _)) if done > segment => return Ok(()),
        Some((current, offset)) if current == segment => offset,
        _ => 0,
    };
    let lines = whole_lines(&run.segment(segment), offset)?;
    if lines.is_empty() {
        return Ok(());
    }
    if offset == 0 && lines.starts_with(MAGIC.as_bytes()) && !lines.starts_with(HEADER.as_bytes()) {
        return Err(Failure::Newer);
    }
    insert(&change, &lines)?;
    change.prepare_cached("REPLACE INTO runs VALUES (?, ?, ?)")?.execute(params![
        run.name,
        segment,
        offset + lines.len() as u64
    ])?;
    Ok(change.commit()?)
}

/// What a segment holds from `offset` to its last line break; nothing if another process has removed it.
fn whole_lines(path: &Path, offset: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    match File::open(path) {
        Ok(mut file) => file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_to_end(&mut bytes))?,
        Err(error) if error.kind() == io::ErrorKind::NotFound => 0,
        Err(error) => return Err(error),
    };
    bytes.truncate(bytes.iter().rposition(|byte| *byte == b'\n').map_or(0, |last| last + 1));
    Ok(bytes)
}

/// Lines that do not parse were torn by a failed write, and their requests were not sent. Were one damaged
/// later, the chain would show the gap.
fn insert(db: &Connection, lines: &[u8]) -> Result<(), Failure> {
    let mut rows = Vec::new();
    let mut endings: HashMap<Mark, Ending> = HashMap::new();
    for line in lines.split_inclusive(|byte| *byte == b'\n').filter_map(Line::parse) {
        match line {
            Line::Row { mark, tag, record } => rows.push((mark, tag, record)),
            Line::Finish { mark, ending } => drop(endings.insert(mark, ending)),
        }
    }

    let mut index = Index::new(db);
    let mut shapes: HashMap<&[u8], Option<i64>> = HashMap::new();
    let mut sightings = Sightings::default();
    let mut insert = db.prepare_cached("INSERT INTO rows VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)")?;
    for (mark, tag, record) in rows {
        let shape = match shapes.get(record) {
            Some(known) => *known,
            None => *shapes.entry(record).or_insert(index.intern_shape(record)?),
        };
        let Some(shape) = shape else { continue };
        let ending = endings.remove(&mark);
        let (outcome, micros, seal) =
            (ending.map(|e| e.outcome), ending.map(|e| e.micros), ending.map(|e| e.seal));
        insert.execute(params![mark.time, shape, mark.chain, mark.link, tag, outcome, micros, seal])?;
        sightings.add(shape, mark.time);
    }
    index.count(&sightings, 1)?;

    let mut finish = db.prepare_cached(
        "UPDATE rows SET outcome = ?, micros = ?, seal = ? WHERE time = ? AND chain = ? AND link = ?",
    )?;
    for (mark, ending) in endings {
        finish.execute(params![
            ending.outcome,
            ending.micros,
            ending.seal,
            mark.time,
            mark.chain,
            mark.link
        ])?;
    }
    Ok(())
}
