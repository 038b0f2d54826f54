//! Finding rows. A filter first becomes a set of shapes, which are far fewer than rows.

use std::collections::BTreeSet;

use rusqlite::{Connection, Params, params};

use super::index::{Facet, NONE};
use super::types::word;
use super::{Cursor, Failure, Filter, Outcome, Page, Period, Row};

const LARGEST_PAGE: usize = 10_000;
/// Looking up one shape's newest rows costs about as much as passing over this many rows in order.
const ROWS_PER_LOOKUP: usize = 20;

/// The shapes that a filter admits, by id; all of them if it has no condition on records.
struct Shapes(Option<Vec<bool>>);

impl Shapes {
    fn matching(db: &Connection, filter: &Filter) -> Result<Self, Failure> {
        let decision = filter.decision.map(word);
        let mut terms = vec![
            (Facet::Caller, filter.caller.as_deref()),
            (Facet::Recipient, filter.recipient.as_deref()),
            (Facet::Class, filter.class.as_deref()),
            (Facet::Decision, decision.as_deref()),
            (Facet::Grant, filter.grant.as_deref()),
        ];
        if let Some(flow) = &filter.flow {
            let destination = flow.destination.as_deref().unwrap_or(NONE);
            terms.extend([
                (Facet::Source, Some(flow.source.as_deref().unwrap_or(NONE))),
                (Facet::Class, Some(flow.class.as_deref().unwrap_or(NONE))),
                (Facet::Recipient, Some(flow.recipient.id.as_str())),
                (Facet::Destination, (flow.other_destinations == 0).then_some(destination)),
            ]);
        }
        let mut shapes = Self(None);
        for (facet, value) in terms.into_iter().filter(|(_, value)| value.is_some()) {
            shapes.narrow(db, "facet = ? AND value = ?", params![facet as i64, value])?;
        }
        let text = filter.text.as_deref().unwrap_or_default().to_lowercase();
        for word in text.split_whitespace().collect::<BTreeSet<_>>() {
            shapes.narrow(db, "instr(searched, ?)", [word])?;
        }
        Ok(shapes)
    }

    /// Keeps the shapes that have a term which meets `condition`.
    fn narrow(&mut self, db: &Connection, condition: &str, values: impl Params) -> Result<(), Failure> {
        if self.0.as_ref().is_some_and(|admitted| !admitted.contains(&true)) {
            return Ok(());
        }
        let highest: Option<usize> = db.query_row("SELECT max(id) FROM shapes", [], |row| row.get(0))?;
        let mut admitted = vec![false; highest.map_or(0, |id| id + 1)];
        let sql =
            format!("SELECT shape FROM terms CROSS JOIN shape_terms ON term = terms.id WHERE {condition}");
        for shape in db.prepare_cached(&sql)?.query_map(values, |row| row.get::<_, usize>(0))? {
            let shape = shape?;
            if let Some(slot) = admitted.get_mut(shape) {
                *slot = self.admits(shape);
            }
        }
        self.0 = Some(admitted);
        Ok(())
    }

    fn admits(&self, shape: usize) -> bool {
        self.0.as_ref().is_none_or(|admitted| admitted.get(shape) == Some(&true))
    }

    fn ids(&self) -> impl Iterator<Item = usize> {
        self.0.iter().flatten().enumerate().filter_map(|(id, admitted)| admitted.then_some(id))
    }
}

/// Up to `limit` matching rows from before `cursor`, newest first.
pub(super) fn page(
    db: &Connection,
    filter: &Filter,
    cursor: Option<Cursor>,
    limit: usize,
) -> Result<Page, Failure> {
    let limit = limit.clamp(1, LARGEST_PAGE);
    let (from, to) = Period { from: filter.from, to: filter.to }.bounds();
    let end = Cursor { time: to, id: i64::MIN };
    let before = cursor.map_or(end, |cursor| cursor.min(end));
    let found = newest(db, &Shapes::matching(db, filter)?, from, before, limit + 1)?;
    let rows =
        found.iter().rev().take(limit).map(|place| row(db, place.id)).collect::<Result<Vec<_>, _>>()?;
    let next = rows.last().filter(|_| found.len() > limit).map(|row| Cursor { time: row.time, id: row.id });
    Ok(Page { rows, next })
}

/// Passing over rows in order finds common shapes quickly, and looking up each shape finds rare ones quickly.
/// This does the first until it has cost as much as the second would.
fn newest(
    db: &Connection,
    shapes: &Shapes,
    from: i64,
    mut before: Cursor,
    wanted: usize,
) -> Result<BTreeSet<Cursor>, Failure> {
    let budget = if shapes.0.is_some() { shapes.ids().count() * ROWS_PER_LOOKUP } else { usize::MAX };
    let mut found = BTreeSet::new();
    let mut in_order = db.prepare_cached(
        "SELECT time, id, shape FROM rows INDEXED BY rows_by_time
         WHERE time BETWEEN ?1 AND ?2 AND (time < ?2 OR id < ?3) ORDER BY time DESC, id DESC",
    )?;
    let mut rows = in_order.query([from, before.time, before.id])?;
    for _ in 0..budget {
        let Some(row) = rows.next()? else { return Ok(found) };
        before = Cursor { time: row.get(0)?, id: row.get(1)? };
        if shapes.admits(row.get(2)?) && found.insert(before) && found.len() == wanted {
            return Ok(found);
        }
    }

    let mut of_shape = db.prepare_cached(
        "SELECT time, id FROM rows INDEXED BY rows_by_shape
         WHERE shape = ?4 AND time BETWEEN ?1 AND ?2 AND (time < ?2 OR id < ?3) ORDER BY time DESC, id DESC",
    )?;
    for shape in shapes.ids() {
        let mut rows = of_shape.query(params![from, before.time, before.id, shape])?;
        while let Some(row) = rows.next()? {
            let place = Cursor { time: row.get(0)?, id: row.get(1)? };
            found.insert(place);
            if found.len() > wanted && found.pop_first() == Some(place) {
                break;
            }
        }
    }
    Ok(found)
}

/// Visits every matching row, oldest first, holding one at a time.
pub(super) fn each(
    db: &Connection,
    filter: &Filter,
    mut visit: impl FnMut(Row) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let shapes = Shapes::matching(db, filter)?;
    let mut in_order =
        db.prepare_cached("SELECT id, shape FROM rows WHERE time >= ? AND time < ? ORDER BY time, id")?;
    let mut rows = in_order.query(Period { from: filter.from, to: filter.to }.bounds())?;
    while let Some(found) = rows.next()? {
        if shapes.admits(found.get(1)?) {
            visit(row(db, found.get(0)?)?)?;
        }
    }
    Ok(())
}

fn row(db: &Connection, id: i64) -> Result<Row, Failure> {
    let sql =
        "SELECT time, record, outcome, micros FROM rows JOIN shapes ON shapes.id = shape WHERE rows.id = ?";
    let (time, record, outcome, micros): (i64, String, Option<i64>, Option<i64>) =
        db.prepare_cached(sql)?.query_row([id], |row| row.try_into())?;
    Ok(Row {
        id,
        time,
        record: serde_json::from_str(&record)?,
        outcome: outcome.and_then(Outcome::from_code),
        duration_ms: micros.map(|micros| micros as f64 / 1000.0),
    })
}
