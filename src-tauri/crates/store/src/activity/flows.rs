//! Where data went: flows over a period, and what one recipient received.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use rusqlite::{Connection, OptionalExtension, params};

use super::index::{Facet, Index, NONE, SPANS, Sightings, Tally};
use super::{Choices, Count, Failure, Flow, FlowKey, Party, Period, Received};

/// How many destinations of one source, class and recipient get a flow of their own.
const MOST_DESTINATIONS: usize = 12;
const MOST_GRANTS: usize = 50;
const MOST_COUNTS: usize = 100;

/// The flows of a period, busiest first. No source, class or recipient is left out, however rare.
pub(super) fn flows(db: &Connection, period: Period) -> Result<Vec<Flow>, Failure> {
    let (from, to) = period.bounds();
    let mut tallies = Vec::new();
    gather(db, from, to, &SPANS, &mut tallies)?;
    // The tallies come in sorted runs, which a stable sort merges quickly.
    tallies.sort_by_key(|(flow, _)| *flow);
    tallies.dedup_by(|(flow, tally), (kept, sum)| (flow == kept).then(|| sum.add(*tally)).is_some());

    let mut names = Names { db, values: HashMap::new(), parties: HashMap::new() };
    let mut flows = Vec::new();
    for route in tallies.chunk_by_mut(|(a, _), (b, _)| a >> 32 == b >> 32) {
        let key = names.route(route[0].0 >> 32)?;
        route.sort_unstable_by_key(|(flow, tally)| Reverse((tally.sent + tally.stopped, tally.last, *flow)));
        // One flow in place of one other would hide a name and save nothing.
        let (own, others) =
            route.split_at(if route.len() > MOST_DESTINATIONS + 1 { MOST_DESTINATIONS } else { route.len() });
        for &(flow, tally) in own {
            let key = FlowKey { destination: names.value(flow & 0xffff_ffff)?, ..key.clone() };
            flows.push(flow_of(key, tally, names.grants(flow, from, to)?));
        }
        if !others.is_empty() {
            let mut sum = Tally::default();
            others.iter().for_each(|(_, tally)| sum.add(*tally));
            flows.push(flow_of(FlowKey { other_destinations: others.len() as u64, ..key }, sum, Vec::new()));
        }
    }
    flows.sort_by_key(|flow| Reverse((flow.sent + flow.stopped, flow.last)));
    Ok(flows)
}

fn flow_of(key: FlowKey, tally: Tally, grants: Vec<String>) -> Flow {
    Flow {
        key,
        sent: tally.sent.unsigned_abs(),
        stopped: tally.stopped.unsigned_abs(),
        last: tally.last,
        grants,
    }
}

/// Covers the middle of a period with the longest span, its edges with shorter ones, and theirs with rows.
fn gather(
    db: &Connection,
    from: i64,
    to: i64,
    spans: &[i64],
    out: &mut Vec<(i64, Tally)>,
) -> Result<(), Failure> {
    if from >= to {
        return Ok(());
    }
    let Some((&span, shorter)) = spans.split_first() else { return gather_rows(db, from, to, out) };
    let start = from.saturating_add((span - from.rem_euclid(span)) % span);
    let end = to.saturating_sub(to.rem_euclid(span));
    if start >= end {
        return gather(db, from, to, shorter, out);
    }
    let mut whole = db.prepare_cached(
        "SELECT flow, sent, stopped, last FROM tallies WHERE span = ? AND start >= ? AND start < ? AND sent + stopped > 0",
    )?;
    let mut rows = whole.query([span, start, end])?;
    while let Some(row) = rows.next()? {
        out.push((
            row.get(0)?,
            Tally { sent: row.get(1)?, stopped: row.get(2)?, last: row.get(3)?, ..Tally::default() },
        ));
    }
    gather(db, from, start, shorter, out)?;
    gather(db, end, to, shorter, out)
}

fn gather_rows(db: &Connection, from: i64, to: i64, out: &mut Vec<(i64, Tally)>) -> Result<(), Failure> {
    let mut sightings = Sightings::default();
    let mut in_period = db.prepare_cached("SELECT shape, time FROM rows WHERE time >= ? AND time < ?")?;
    let mut rows = in_period.query([from, to])?;
    while let Some(row) = rows.next()? {
        sightings.add(row.get(0)?, row.get(1)?);
    }
    for (shape, tally) in Index::new(db).expand(&sightings)? {
        out.extend(shape.flows.iter().map(|flow| (*flow, tally)));
    }
    Ok(())
}

/// Turns the ids of terms back into words.
struct Names<'a> {
    db: &'a Connection,
    values: HashMap<i64, String>,
    parties: HashMap<i64, Party>,
}

impl Names<'_> {
    fn route(&mut self, id: i64) -> Result<FlowKey, Failure> {
        let mut find = self.db.prepare_cached("SELECT source, class, recipient FROM routes WHERE id = ?")?;
        let (source, class, recipient): (i64, i64, i64) = find.query_row([id], |row| row.try_into())?;
        if !self.parties.contains_key(&recipient) {
            let mut find = self.db.prepare_cached("SELECT party FROM terms WHERE id = ?")?;
            let json: String = find.query_row([recipient], |row| row.get(0))?;
            self.parties.insert(recipient, serde_json::from_str(&json)?);
        }
        let recipient = self.parties[&recipient].clone();
        Ok(FlowKey {
            source: self.value(source)?,
            class: self.value(class)?,
            recipient,
            destination: None,
            other_destinations: 0,
        })
    }

    fn value(&mut self, term: i64) -> Result<Option<String>, Failure> {
        if !self.values.contains_key(&term) {
            let mut find = self.db.prepare_cached("SELECT value FROM terms WHERE id = ?")?;
            self.values.insert(term, find.query_row([term], |row| row.get(0))?);
        }
        Ok(self.values.get(&term).filter(|value| *value != NONE).cloned())
    }

    fn grants(&mut self, flow: i64, from: i64, to: i64) -> Result<Vec<String>, Failure> {
        let sql = "SELECT last, term FROM flow_grants WHERE flow = ? AND last >= ? AND first < ?";
        let mut used: Vec<(i64, i64)> = self
            .db
            .prepare_cached(sql)?
            .query_map([flow, from, to], |row| row.try_into())?
            .collect::<Result<_, _>>()?;
        used.sort_unstable();
        used.iter().rev().take(MOST_GRANTS).filter_map(|(_, term)| self.value(*term).transpose()).collect()
    }
}

pub(super) fn received(db: &Connection, recipient: &str) -> Result<Received, Failure> {
    let sql = "SELECT id, sent, stopped, iif(sent > 0, last_sent, NULL) FROM terms JOIN totals
               ON totals.facet = ?1 AND recipient = id AND term = id WHERE terms.facet = ?1 AND value = ?2";
    let total =
        db.query_row(sql, params![Facet::Recipient as i64, recipient], |row| row.try_into()).optional()?;
    let Some((id, sent, stopped, last)): Option<(i64, u64, u64, Option<i64>)> = total else {
        return Ok(Received::default());
    };
    let counts = |facet: Facet| -> rusqlite::Result<Vec<Count>> {
        let sql = "SELECT value, sent, last_sent FROM totals CROSS JOIN terms ON terms.id = term
                   WHERE totals.facet = ? AND recipient = ? AND sent > 0 AND value <> ?
                   ORDER BY sent DESC, last_sent DESC LIMIT ?";
        let count =
            |row: &rusqlite::Row<'_>| Ok(Count { name: row.get(0)?, sent: row.get(1)?, last: row.get(2)? });
        db.prepare_cached(sql)?.query_map(params![facet as i64, id, NONE, MOST_COUNTS], count)?.collect()
    };
    Ok(Received {
        sent,
        stopped,
        last,
        tools: counts(Facet::Tool)?,
        classes: counts(Facet::Class)?,
        sources: counts(Facet::Source)?,
        destinations: counts(Facet::Destination)?,
    })
}

pub(super) fn last_uses(db: &Connection) -> Result<BTreeMap<String, i64>, Failure> {
    let sql = "SELECT value, max(last) FROM totals CROSS JOIN terms ON terms.id = term WHERE totals.facet = ? GROUP BY term";
    Ok(db
        .prepare_cached(sql)?
        .query_map([Facet::Grant as i64], |row| row.try_into())?
        .collect::<Result<_, _>>()?)
}

pub(super) fn choices(db: &Connection) -> Result<Choices, Failure> {
    let values = |facet: Facet| -> rusqlite::Result<Vec<String>> {
        let sql = "SELECT coalesce(party, value) FROM terms WHERE facet = ? AND coalesce(party, value) <> ?
                   AND EXISTS (SELECT 1 FROM shape_terms WHERE term = id) ORDER BY value";
        db.prepare_cached(sql)?.query_map(params![facet as i64, NONE], |row| row.get(0))?.collect()
    };
    let parties = |facet: Facet| -> Result<Vec<Party>, Failure> {
        let mut parties: Vec<Party> =
            values(facet)?.iter().map(|json| serde_json::from_str(json)).collect::<Result<_, _>>()?;
        parties.sort_by_cached_key(|party| party.name.to_lowercase());
        Ok(parties)
    };
    Ok(Choices {
        callers: parties(Facet::Caller)?,
        recipients: parties(Facet::Recipient)?,
        classes: values(Facet::Class)?,
    })
}
