//! Removing expired rows in a way that `verify` can tell from tampering.

use std::time::Duration;

use rusqlite::{Connection, OptionalExtension, params};

use super::chain::{Chain, Checkpoint, NO_CHAIN, Tag};
use super::index::{Facet, Index, Sightings};
use super::{Failure, database, verify};

/// Readers wait while rows are removed, so it is done in steps of this many.
const STEP: usize = 1000;

/// The last place that retention removed, if the key vouches for it; else the start of the chain.
pub(super) fn anchor(db: &Connection, chain: &Chain) -> rusqlite::Result<Checkpoint> {
    let sql = "SELECT link, tag, proof FROM anchors WHERE chain = ?";
    let stored = db
        .query_row(sql, [chain.id], |row| Ok((verify::place(row, 0), row.get::<_, Tag>(2).ok())))
        .optional()?;
    Ok(stored
        .filter(|(place, proof)| *proof == Some(chain.anchor(*place)))
        .map(|(place, _)| place)
        .unwrap_or_default())
}

/// Removes rows from the start of the log, up to the last one that is older than `cutoff` and has no kept row of
/// the same chain before it.
pub(super) fn prune(db: &mut Connection, chain: Option<&Chain>, cutoff: i64) -> Result<u64, Failure> {
    let sql = "SELECT max(id) FROM rows INDEXED BY rows_by_time WHERE time < ?";
    let Some(last) = db.query_row(sql, [cutoff], |row| row.get(0))? else { return Ok(0) };
    let previous = chain.map(|chain| anchor(db, chain)).transpose()?.unwrap_or_default();
    let mut pass = Pass { chain, cutoff, last, after: i64::MIN, previous, chain_is_kept: false, removed: 0 };
    while pass.step(db)? {
        // Lets a waiting reader take the lock.
        std::thread::sleep(Duration::from_millis(2));
    }
    if pass.removed > 0 {
        forget_unused(db, cutoff)?;
    }
    Ok(pass.removed)
}

struct Pass<'a> {
    chain: Option<&'a Chain>,
    cutoff: i64,
    /// The ids of the last expired row and of the last row seen.
    last: i64,
    after: i64,
    previous: Checkpoint,
    /// Whether a row of our chain has been kept, which keeps all after it.
    chain_is_kept: bool,
    removed: u64,
}

impl Pass<'_> {
    /// Says whether there is more to do.
    fn step(&mut self, db: &mut Connection) -> Result<bool, Failure> {
        let change = database::write(db)?;
        // Rows from a clock that ran far ahead would otherwise hold back all that came after them.
        let newest: i64 = change
            .query_row("SELECT time FROM rows ORDER BY id DESC LIMIT 1", [], |row| row.get(0))
            .optional()?
            .unwrap_or(i64::MAX);
        let far_ahead = newest.max(self.cutoff).saturating_add(30 * 86_400_000);
        let (mut expired, mut sightings, mut anchor, mut seen) =
            (Vec::<i64>::new(), Sightings::default(), None, 0);
        let mut oldest = change.prepare(&format!(
            "{} WHERE rows.id > ? AND rows.id <= ? ORDER BY rows.id LIMIT ?",
            verify::ROWS
        ))?;
        let mut rows = oldest.query(params![self.after, self.last, STEP])?;
        while let Some(row) = rows.next()? {
            (self.after, seen) = (row.get(0)?, seen + 1);
            let (its_chain, time): (i64, i64) = (row.get(1)?, row.get(4)?);
            match self.chain {
                Some(chain) if its_chain == chain.id => {
                    self.chain_is_kept |= (self.cutoff..far_ahead).contains(&time);
                    if self.chain_is_kept {
                        continue;
                    }
                    // Only a row that really is old moves the anchor, or backdating one would hide its removal.
                    let place = verify::place(row, 2);
                    if verify::follow(chain, self.previous, row) == place {
                        anchor = Some((chain.id, place, chain.anchor(place)));
                    }
                    self.previous = place;
                }
                None if its_chain != NO_CHAIN => continue,
                _ if time >= self.cutoff => continue,
                _ => {}
            }
            expired.push(self.after);
            sightings.add(row.get(9)?, time);
        }
        drop(rows);
        drop(oldest);

        for id in &expired {
            change.prepare_cached("DELETE FROM rows WHERE id = ?")?.execute([id])?;
        }
        if let Some((chain, place, proof)) = anchor {
            change.execute(
                "REPLACE INTO anchors VALUES (?, ?, ?, ?)",
                params![chain, place.link, place.tag, proof],
            )?;
        }
        let mut index = Index::new(&change);
        index.count(&sightings, -1)?;
        sightings.shapes().try_for_each(|shape| index.release_shape(shape))?;
        change.commit()?;
        self.removed += expired.len() as u64;
        Ok(seen == STEP)
    }
}

/// Drops the names and counts that no row needs any more. Only the last use of each grant stays.
fn forget_unused(db: &mut Connection, cutoff: i64) -> Result<(), Failure> {
    let change = database::write(db)?;
    let grant = Facet::Grant as i64;
    change.execute("DELETE FROM tallies WHERE sent + stopped <= 0", [])?;
    change.execute("DELETE FROM totals WHERE sent + stopped <= 0 AND facet <> ?", [grant])?;
    change.execute("DELETE FROM flow_grants WHERE last < ?", [cutoff])?;
    change.execute(
        "DELETE FROM terms WHERE facet <> ? AND NOT EXISTS (SELECT 1 FROM shape_terms WHERE term = id)",
        [grant],
    )?;
    change.execute(
        "DELETE FROM routes WHERE source NOT IN (SELECT id FROM terms)
         OR class NOT IN (SELECT id FROM terms) OR recipient NOT IN (SELECT id FROM terms)",
        [],
    )?;
    Ok(change.commit()?)
}
