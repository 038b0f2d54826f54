//! Remembers texts as keyed fingerprints, never the text, and recognises quotes of them.
//!
//! Memory is two generations of at most 18 MiB each. When the newer is full the older is dropped.

mod prints;
mod short;
mod table;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::hash::Hash;
use std::ops::Range;

use parking_lot::RwLock;

pub use prints::Key;
use prints::{Density, WINDOW};
use table::Table;

/// The start of a text is remembered closely enough to find one quoted sentence. Beyond this,
/// fewer fingerprints are kept, so that one huge result does not push out all the others.
const DENSE_BYTES: usize = 64 * 1024;
/// Hits that end this close together belong to one quote.
const GAP: usize = 3 * WINDOW;

/// A stretch of text that was seen before.
#[derive(Debug)]
pub struct Quote<T> {
    /// Where it lies.
    pub span: Range<usize>,
    /// Every tag that it was remembered under, with the time when that tag was last used.
    pub seen: Vec<(T, i64)>,
}

/// The fingerprints of what a caller sent, which a result only echoes.
#[derive(Default)]
pub struct Echo(HashSet<u64, foldhash::fast::RandomState>);

/// What was seen, and under which tag. Locks are held for one batch at a time, so a huge text
/// delays no small one.
pub struct Memory<T> {
    key: Key,
    /// The older generation, then the newer.
    tables: RwLock<[Table<T>; 2]>,
    openings: short::Openings,
}

impl<T: Clone + Eq + Hash> Memory<T> {
    /// An empty memory.
    pub fn new(key: Key) -> Self {
        Self { key, tables: RwLock::default(), openings: short::Openings::default() }
    }

    /// Adds `text` to what [`Memory::remember`] should leave out.
    pub fn echo(&self, echo: &mut Echo, text: &str) {
        self.key.prints(text, Density::Dense, |prints| echo.0.extend(prints.iter().map(|print| print.hash)));
    }

    /// Remembers `text`, which follows `before` bytes of the same result.
    pub fn remember(&self, text: &str, before: usize, echo: &Echo, tag: &T, now: i64) {
        let split = text.floor_char_boundary(DENSE_BYTES.saturating_sub(before));
        let overlap = text.floor_char_boundary(split.saturating_sub(2 * WINDOW));
        let rest = if split < text.len() { &text[overlap..] } else { "" };
        let mut hashes = Vec::new();
        for (part, density) in [(&text[..split], Density::Dense), (rest, Density::Sparse)] {
            self.key.prints(part, density, |prints| {
                hashes.extend(prints.iter().map(|print| print.hash).filter(|hash| !echo.0.contains(hash)));
                if hashes.len() >= 256 {
                    self.add(&hashes, tag, now);
                    hashes.clear();
                }
            });
        }
        self.add(&hashes, tag, now);
    }

    /// Remembers a value that is recognised only when it comes again whole and unchanged.
    pub fn remember_exact(&self, value: &str, tag: &T, now: i64) {
        self.add(&[self.key.exact(value.as_bytes())], tag, now);
    }

    /// The tags that [`Memory::remember_exact`] has for `value`.
    pub fn find_exact(&self, value: &str) -> Vec<(T, i64)> {
        self.tags(self.key.exact(value.as_bytes()))
    }

    /// The quotes in `text`: first the passages, then the short values.
    pub fn find(&self, text: &str) -> Vec<Quote<T>> {
        let mut quotes: Vec<Quote<T>> = Vec::new();
        if text.len() >= WINDOW && !self.tables.read().iter().all(Table::is_empty) {
            self.key.prints(text, Density::Dense, |prints| {
                let tables = self.tables.read();
                let [older, newer] = &*tables;
                let mut seen: Vec<&(T, i64)> = Vec::new();
                for print in
                    prints.iter().filter(|print| older.may_hold(print.hash) | newer.may_hold(print.hash))
                {
                    tables.iter().for_each(|table| table.find(print.hash, |tag| seen.push(tag)));
                    if !seen.is_empty() {
                        extend(&mut quotes, print.end, &seen);
                        seen.clear();
                    }
                }
            });
        }
        quotes.iter_mut().for_each(|quote| quote.span = prints::covered(text, quote.span.clone()));
        self.find_short(text, &mut quotes);
        quotes
    }

    fn tags(&self, hash: u64) -> Vec<(T, i64)> {
        let mut tags = Vec::new();
        self.tables.read().iter().for_each(|table| table.find(hash, |tag| tags.push(tag.clone())));
        tags
    }

    fn add(&self, hashes: &[u64], tag: &T, now: i64) {
        if hashes.is_empty() {
            return;
        }
        let mut tables = self.tables.write();
        if tables[1].is_full(hashes.len()) {
            tables[0] = std::mem::take(&mut tables[1]);
        }
        tables[1].add(hashes, tag, now);
    }
}

/// Adds a hit to the quote that it continues, or starts one. Spans hold only the ends of windows here.
fn extend<T: Clone + Eq>(quotes: &mut Vec<Quote<T>>, end: usize, seen: &[&(T, i64)]) {
    let continues = |quote: &&mut Quote<T>| {
        end - quote.span.end <= GAP
            && seen.iter().all(|(tag, _)| quote.seen.iter().any(|(known, _)| known == tag))
            && quote.seen.iter().all(|(known, _)| seen.iter().any(|(tag, _)| known == tag))
    };
    // Where a sparsely kept text overlaps a densely kept one, their hits alternate.
    match quotes.iter_mut().rev().take(3).find(continues) {
        Some(quote) => quote.span.end = end,
        None => quotes.push(Quote { span: end..end, seen: seen.iter().map(|tag| (*tag).clone()).collect() }),
    }
}
