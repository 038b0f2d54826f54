//! One generation of fingerprints: a flat table that only grows, up to a fixed size.

use std::collections::HashMap;
use std::hash::Hash;

/// 16 MiB of slots.
const MOST_SLOTS: usize = 1 << 21;
/// A slot keeps a fingerprint's upper 48 bits and the number of its tag, counted from one.
const TAG_BITS: u64 = 0xffff;
/// Tags cost more than slots, so a generation holds few enough to stay within a few megabytes.
const MOST_TAGS: usize = 8192;
/// Text that more origins than this returned is common, and the first few say enough about it.
const MOST_TAGS_A_PRINT: usize = 8;

pub(super) struct Table<T> {
    slots: Vec<u64>,
    /// Three bits for each fingerprint. It is an eighth of the size of the slots, so it stays in the
    /// cache and answers nearly every look-up.
    filter: Vec<u64>,
    used: usize,
    /// Each tag, and when text with it was last added.
    tags: Vec<(T, i64)>,
    numbers: HashMap<T, u64>,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { slots: Vec::new(), filter: vec![0], used: 0, tags: Vec::new(), numbers: HashMap::new() }
    }
}

impl<T: Clone + Eq + Hash> Table<T> {
    pub(super) fn is_empty(&self) -> bool {
        self.used == 0
    }

    #[cfg(test)]
    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.slots[..]) + size_of_val(&self.filter[..])
    }

    /// Whether another batch might not fit.
    pub(super) fn is_full(&self, batch: usize) -> bool {
        (self.used + batch) * 2 > MOST_SLOTS || self.tags.len() >= MOST_TAGS
    }

    pub(super) fn add(&mut self, hashes: &[u64], tag: &T, now: i64) {
        while (self.used + hashes.len()) * 2 > self.slots.len() {
            let larger = vec![0; (self.slots.len() * 4).max(1 << 11)];
            self.filter = vec![0; larger.len() / 8];
            self.used = 0;
            let old = std::mem::replace(&mut self.slots, larger);
            old.into_iter().filter(|slot| *slot != 0).for_each(|slot| self.put(slot));
        }
        let number = self.numbers.get(tag).copied().unwrap_or_else(|| {
            self.tags.push((tag.clone(), now));
            self.numbers.insert(tag.clone(), self.tags.len() as u64);
            self.tags.len() as u64
        });
        self.tags[number as usize - 1].1 = now;
        // Reading each slot first, with nothing depending on it, lets the cache misses overlap.
        std::hint::black_box(hashes.iter().fold(0, |all, hash| all ^ self.slots[self.home(*hash)]));
        hashes.iter().for_each(|hash| self.put(hash & !TAG_BITS | number));
    }

    /// False for nearly every hash that was not added.
    #[inline]
    pub(super) fn may_hold(&self, hash: u64) -> bool {
        let (word, bits) = self.filter_bits(hash);
        self.filter[word] & bits == bits
    }

    fn filter_bits(&self, hash: u64) -> (usize, u64) {
        let bit = |shift: u32| 1 << (hash >> shift & 63);
        ((hash >> 16) as usize & (self.filter.len() - 1), bit(58) | bit(52) | bit(46))
    }

    fn home(&self, hash: u64) -> usize {
        (hash >> 16) as usize & self.slots.len().wrapping_sub(1)
    }

    fn put(&mut self, entry: u64) {
        let (mut at, mut same) = (self.home(entry), 0);
        while self.slots[at] != 0 {
            same += usize::from(self.slots[at] ^ entry <= TAG_BITS);
            if self.slots[at] == entry || same == MOST_TAGS_A_PRINT {
                return;
            }
            at = (at + 1) & (self.slots.len() - 1);
        }
        self.slots[at] = entry;
        self.used += 1;
        let (word, bits) = self.filter_bits(entry);
        self.filter[word] |= bits;
    }

    /// Calls `found` with each tag that `hash` was added under, and its time.
    #[inline]
    pub(super) fn find<'t>(&'t self, hash: u64, mut found: impl FnMut(&'t (T, i64))) {
        let mut at = self.home(hash);
        while let Some(slot) = self.slots.get(at).filter(|slot| **slot != 0) {
            if slot ^ hash <= TAG_BITS {
                found(&self.tags[(slot & TAG_BITS) as usize - 1]);
            }
            at = (at + 1) & (self.slots.len() - 1);
        }
    }
}
