//! The tables that are derived from the rows: terms to find records by, and running counts.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use rusqlite::{Connection, OptionalExtension, params};
use sha2::{Digest, Sha256};

use super::types::word;
use super::{Failure, Party, Record};

const HOUR: i64 = 3_600_000;
/// The lengths of time that flows are tallied over. Each is a multiple of the next.
pub(super) const SPANS: [i64; 4] = [64 * 24 * HOUR, 8 * 24 * HOUR, 24 * HOUR, HOUR];

/// A request's flows are the product of its sources, classes and destinations, so these bound the work.
const MOST_FLOW_SOURCES: usize = 16;
const MOST_FLOW_DESTINATIONS: usize = 256;

/// What a term is to its record. The numbers are stored.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Facet {
    Caller = 1,
    Recipient = 2,
    Tool = 3,
    Class = 4,
    Source = 5,
    Destination = 6,
    Decision = 7,
    Grant = 8,
    /// Names and reasons, which are only searched.
    Text = 9,
}

/// The value of the term that a record with no class, source or destination has in that facet.
pub(super) const NONE: &str = "";

/// Requests of one kind: how many, and when.
#[derive(Clone, Copy)]
pub(super) struct Tally {
    pub sent: i64,
    pub stopped: i64,
    pub first: i64,
    pub last: i64,
}

impl Default for Tally {
    fn default() -> Self {
        Self { sent: 0, stopped: 0, first: i64::MAX, last: i64::MIN }
    }
}

impl Tally {
    pub fn add(&mut self, other: Self) {
        self.sent += other.sent;
        self.stopped += other.stopped;
        self.first = self.first.min(other.first);
        self.last = self.last.max(other.last);
    }
}

/// Rows by shape and hour. Whether they were sent is not known yet, so all count as that.
#[derive(Default)]
pub(super) struct Sightings(BTreeMap<(i64, i64), Tally>);

impl Sightings {
    pub fn add(&mut self, shape: i64, time: i64) {
        let tally = Tally { sent: 1, stopped: 0, first: time, last: time };
        self.0.entry((shape, time.div_euclid(HOUR))).or_default().add(tally);
    }

    pub fn shapes(&self) -> impl Iterator<Item = i64> {
        self.0.keys().map(|(shape, _)| *shape)
    }
}

/// A record as the ids of its terms and flows.
pub(super) struct Shape {
    is_sent: bool,
    recipient: i64,
    terms: Vec<(Facet, i64)>,
    pub flows: Vec<i64>,
}

/// Works on the derived tables within one transaction.
pub(super) struct Index<'a> {
    db: &'a Connection,
    terms: HashMap<(Facet, String), i64>,
    routes: HashMap<[i64; 3], i64>,
    shapes: HashMap<i64, Rc<Shape>>,
}

impl<'a> Index<'a> {
    pub fn new(db: &'a Connection) -> Self {
        Self { db, terms: HashMap::new(), routes: HashMap::new(), shapes: HashMap::new() }
    }

    /// The id of the shape with this JSON, stored now if it is new; none if it is not a record.
    pub fn intern_shape(&mut self, json: &[u8]) -> Result<Option<i64>, Failure> {
        let (Ok(record), Ok(text)) = (serde_json::from_slice::<Record>(json), str::from_utf8(json)) else {
            return Ok(None);
        };
        let digest = Sha256::digest(json);
        let hash = i32::from_be_bytes(std::array::from_fn(|index| digest[index]));
        let mut find = self.db.prepare_cached("SELECT id FROM shapes WHERE hash = ? AND record = ?")?;
        let known = find.query_row(params![hash, text], |row| row.get(0)).optional()?;
        let shape = self.resolve(&record)?;
        let id = match known {
            Some(id) => id,
            None => {
                let id = self
                    .db
                    .prepare_cached("INSERT INTO shapes VALUES (NULL, ?, ?)")?
                    .insert(params![hash, text])?;
                let mut link = self.db.prepare_cached("INSERT OR IGNORE INTO shape_terms VALUES (?, ?)")?;
                shape.terms.iter().try_for_each(|(_, term)| link.execute([*term, id]).map(drop))?;
                id
            }
        };
        self.name(Facet::Caller, &record.caller)?;
        self.name(Facet::Recipient, &record.recipient)?;
        self.shapes.insert(id, Rc::new(shape));
        Ok(Some(id))
    }

    /// Removes a shape if no row has it any more.
    pub fn release_shape(&mut self, id: i64) -> Result<(), Failure> {
        if self.db.prepare_cached("SELECT 1 FROM rows WHERE shape = ?")?.exists([id])? {
            return Ok(());
        }
        let mut unlink = self.db.prepare_cached("DELETE FROM shape_terms WHERE term = ? AND shape = ?")?;
        for (_, term) in self.shape(id)?.iter().flat_map(|shape| &shape.terms) {
            unlink.execute([*term, id])?;
        }
        self.db.prepare_cached("DELETE FROM shapes WHERE id = ?")?.execute([id])?;
        Ok(())
    }

    /// Each sighted shape with its tally for one hour.
    pub fn expand(&mut self, sightings: &Sightings) -> Result<Vec<(Rc<Shape>, Tally)>, Failure> {
        let mut expanded = Vec::with_capacity(sightings.0.len());
        for (&(id, _), &seen) in &sightings.0 {
            if let Some(shape) = self.shape(id)? {
                let tally = if shape.is_sent { seen } else { Tally { sent: 0, stopped: seen.sent, ..seen } };
                expanded.push((shape, tally));
            }
        }
        Ok(expanded)
    }

    /// Adds rows to the running counts, or with a `sign` of -1 takes them out.
    pub fn count(&mut self, sightings: &Sightings, sign: i64) -> Result<(), Failure> {
        let mut totals: BTreeMap<[i64; 3], (Tally, Option<i64>)> = BTreeMap::new();
        let mut tallies: BTreeMap<[i64; 3], Tally> = BTreeMap::new();
        let mut grants: BTreeMap<[i64; 2], Tally> = BTreeMap::new();
        for (shape, tally) in self.expand(sightings)? {
            for &(facet, term) in &shape.terms {
                if !matches!(facet, Facet::Caller | Facet::Decision | Facet::Text) {
                    let (total, last_sent) = totals.entry([facet as i64, shape.recipient, term]).or_default();
                    total.add(tally);
                    *last_sent = shape.is_sent.then_some(tally.last).max(*last_sent);
                }
                if facet == Facet::Grant && sign > 0 {
                    shape.flows.iter().for_each(|flow| grants.entry([*flow, term]).or_default().add(tally));
                }
            }
            for span in SPANS {
                let start = tally.last.saturating_sub(tally.last.rem_euclid(span));
                shape
                    .flows
                    .iter()
                    .for_each(|flow| tallies.entry([span, start, *flow]).or_default().add(tally));
            }
        }

        let mut upsert = self.db.prepare_cached(
            "INSERT INTO totals VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT DO UPDATE SET sent = sent + ?4,
             stopped = stopped + ?5, last = max(last, ?6), last_sent = coalesce(max(last_sent, ?7), last_sent, ?7)",
        )?;
        for ([facet, recipient, term], (t, last_sent)) in totals {
            upsert.execute(params![
                facet,
                recipient,
                term,
                sign * t.sent,
                sign * t.stopped,
                t.last,
                last_sent
            ])?;
        }
        let mut upsert = self.db.prepare_cached(
            "INSERT INTO tallies VALUES (?1, ?2, ?3, ?4, ?5, ?6)
             ON CONFLICT DO UPDATE SET sent = sent + ?4, stopped = stopped + ?5, last = max(last, ?6)",
        )?;
        for ([span, start, flow], t) in tallies {
            upsert.execute([span, start, flow, sign * t.sent, sign * t.stopped, t.last])?;
        }
        let mut upsert = self.db.prepare_cached(
            "INSERT INTO flow_grants VALUES (?1, ?2, ?3, ?4)
             ON CONFLICT DO UPDATE SET first = min(first, ?3), last = max(last, ?4)",
        )?;
        for ([flow, term], t) in grants {
            upsert.execute([flow, term, t.first, t.last])?;
        }
        Ok(())
    }

    /// None if the stored record was damaged, which `verify` reports.
    fn shape(&mut self, id: i64) -> Result<Option<Rc<Shape>>, Failure> {
        if !self.shapes.contains_key(&id) {
            let mut find = self.db.prepare_cached("SELECT record FROM shapes WHERE id = ?")?;
            let json: Option<String> = find.query_row([id], |row| row.get(0)).optional()?;
            if let Some(record) = json.and_then(|json| serde_json::from_str(&json).ok()) {
                let shape = self.resolve(&record)?;
                self.shapes.insert(id, Rc::new(shape));
            }
        }
        Ok(self.shapes.get(&id).cloned())
    }

    fn resolve(&mut self, record: &Record) -> Result<Shape, Failure> {
        let mut terms = Vec::new();
        let mut add = |facet: Facet, values: &[&str]| -> Result<Vec<i64>, Failure> {
            let mut ids: Vec<i64> =
                values.iter().map(|value| self.term(facet, value)).collect::<Result<_, _>>()?;
            ids.sort_unstable();
            ids.dedup();
            terms.extend(ids.iter().map(|id| (facet, *id)));
            Ok(ids)
        };
        let recipient = add(Facet::Recipient, &[&record.recipient.id])?[0];
        add(Facet::Caller, &[&record.caller.id])?;
        add(Facet::Tool, record.tool.as_deref().as_slice())?;
        add(Facet::Decision, &[&word(record.decision)])?;
        add(Facet::Grant, &record.grants.iter().map(String::as_str).collect::<Vec<_>>())?;
        add(
            Facet::Text,
            &[&record.caller.name, &record.recipient.name, record.reason.as_deref().unwrap_or(NONE)],
        )?;
        let sources = add(Facet::Source, &or_none(&record.sources))?;
        let classes = add(Facet::Class, &or_none(&record.classes))?;
        let destinations = add(Facet::Destination, &or_none(&record.destinations))?;

        let mut flows = Vec::new();
        for &source in sources.iter().take(MOST_FLOW_SOURCES) {
            for &class in &classes {
                let route = self.route([source, class, recipient])?;
                flows.extend(destinations.iter().take(MOST_FLOW_DESTINATIONS).map(|term| route << 32 | term));
            }
        }
        Ok(Shape { is_sent: record.decision.is_sent(), recipient, terms, flows })
    }

    fn term(&mut self, facet: Facet, value: &str) -> Result<i64, Failure> {
        let key = (facet, value.to_owned());
        if let Some(id) = self.terms.get(&key) {
            return Ok(*id);
        }
        let mut find = self.db.prepare_cached("SELECT id FROM terms WHERE facet = ? AND value = ?")?;
        let id = match find.query_row(params![facet as i64, value], |row| row.get(0)).optional()? {
            Some(id) => id,
            None => {
                // A short word would match some random id.
                let is_id = matches!(facet, Facet::Caller | Facet::Recipient | Facet::Grant);
                let searched = (!is_id).then(|| value.to_lowercase());
                let mut insert = self.db.prepare_cached("INSERT INTO terms VALUES (NULL, ?, ?, ?, NULL)")?;
                insert.insert(params![facet as i64, value, searched])?
            }
        };
        self.terms.insert(key, id);
        Ok(id)
    }

    fn route(&mut self, parts: [i64; 3]) -> Result<i64, Failure> {
        if let Some(id) = self.routes.get(&parts) {
            return Ok(*id);
        }
        let mut find = self
            .db
            .prepare_cached("SELECT id FROM routes WHERE source = ? AND class = ? AND recipient = ?")?;
        let id = match find.query_row(parts, |row| row.get(0)).optional()? {
            Some(id) => id,
            None => self.db.prepare_cached("INSERT INTO routes VALUES (NULL, ?, ?, ?)")?.insert(parts)?,
        };
        self.routes.insert(parts, id);
        Ok(id)
    }

    fn name(&mut self, facet: Facet, party: &Party) -> Result<(), Failure> {
        let mut rename =
            self.db.prepare_cached("UPDATE terms SET party = ?1 WHERE id = ?2 AND party IS NOT ?1")?;
        rename.execute(params![serde_json::to_string(party)?, self.term(facet, &party.id)?])?;
        Ok(())
    }
}

fn or_none(values: &[String]) -> Vec<&str> {
    if values.is_empty() { vec![NONE] } else { values.iter().map(String::as_str).collect() }
}
