//! Checking the rows against their chain.

use rusqlite::Connection;
use rusqlite::types::ValueRef;

use super::chain::{Chain, Checkpoint, Tag};
use super::{Failure, Fault, Verification, retention};

const MOST_FAULTS: usize = 100;

/// Every row with all that the chain covers. A row whose shape is gone comes with no record.
pub(super) const ROWS: &str = "SELECT rows.id, chain, link, tag, time, record, outcome, micros, seal, shape
    FROM rows LEFT JOIN shapes ON shapes.id = shape";

pub(super) fn verify(
    db: &mut Connection,
    chain: Option<&Chain>,
    end: Checkpoint,
) -> Result<Verification, Failure> {
    let db = db.transaction()?;
    let mut report = Verification::default();
    let Some(chain) = chain else {
        report.unchained = db.query_row("SELECT count(*) FROM rows", [], |row| row.get(0))?;
        return Ok(report);
    };
    let mut previous = retention::anchor(&db, chain)?;
    // An edited tag would also make the next row look edited, so that row may follow either.
    let mut expected = previous;
    let mut all = db.prepare(&format!("{ROWS} ORDER BY rows.id"))?;
    let mut rows = all.query([])?;
    while let Some(row) = rows.next()? {
        if row.get(1).ok() != Some(chain.id) {
            report.unchained += 1;
            continue;
        }
        let (id, found) = (row.get(0)?, place(row, 2));
        if found.link <= previous.link {
            report.add(Fault::Edited { row: id });
            continue;
        }
        let missing = found.link.abs_diff(previous.link) - 1;
        let next = follow(chain, previous, row);
        let is_chained = found == next || found == follow(chain, expected, row);
        if missing > 0 {
            report.add(Fault::Removed { count: missing, before: id });
        } else if is_chained && is_sealed(chain, found, row) && (found.link != end.link || found == end) {
            report.intact += 1;
        } else {
            report.add(Fault::Edited { row: id });
        }
        (previous, expected) = (found, next);
    }
    if end.link > previous.link {
        report.add(Fault::Truncated { count: end.link.abs_diff(previous.link) });
    }
    Ok(report)
}

/// The link and tag in two columns from `first`. Values of the wrong kind give a place that no chain has.
pub(super) fn place(row: &rusqlite::Row<'_>, first: usize) -> Checkpoint {
    Checkpoint { link: row.get(first).unwrap_or_default(), tag: row.get(first + 1).unwrap_or_default() }
}

/// The place that a row of [`ROWS`] must have if it comes after `previous`.
pub(super) fn follow(chain: &Chain, previous: Checkpoint, row: &rusqlite::Row<'_>) -> Checkpoint {
    let record = row.get_ref(5).ok().and_then(|record| record.as_bytes().ok()).unwrap_or_default();
    chain.next(previous, row.get(4).unwrap_or(i64::MIN), record)
}

fn is_sealed(chain: &Chain, place: Checkpoint, row: &rusqlite::Row<'_>) -> bool {
    match (row.get(6), row.get(7), row.get::<_, Tag>(8)) {
        (Ok(outcome), Ok(micros), Ok(seal)) => chain.seal(place, outcome, micros) == seal,
        _ => (6..=8).all(|column| row.get_ref(column) == Ok(ValueRef::Null)),
    }
}

impl Verification {
    /// Whether no fault was found.
    pub fn is_whole(&self) -> bool {
        self.fault_count == 0
    }

    fn add(&mut self, fault: Fault) {
        self.fault_count += 1;
        if self.faults.len() < MOST_FAULTS {
            self.faults.push(fault);
        }
    }
}
