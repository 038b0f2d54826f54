//! Which sources each caller has read recently.

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};

use crate::{Caller, Id, Source};

/// How long an app or the person is taken to remember a read. A chat remembers for good.
const RECENT: i64 = 2 * 60 * 60 * 1000;
/// A read is noted again only after this long, so that the state seldom needs saving.
const GRAIN: i64 = 60 * 1000;
/// Past this many sources a caller counts as having read anything.
const MOST_SOURCES: usize = 256;
const VERSION: u32 = 1;

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Reader {
    App(Id),
    Chat(Id),
    Person,
}

impl Reader {
    fn of(caller: &Caller) -> Self {
        match caller {
            Caller::App { id } => Self::App(id.clone()),
            Caller::Chat { chat, .. } => Self::Chat(chat.clone()),
            Caller::Person => Self::Person,
        }
    }

    fn remembers(&self, read: i64, now: i64) -> bool {
        matches!(self, Self::Chat(_)) || now.saturating_sub(read) < RECENT + GRAIN
    }
}

/// A source and when it was read. No source stands for those that did not fit.
pub(crate) type Read = (Option<Source>, i64);

/// The recent reads of all callers, for keeping across a restart. It names folders, repositories and
/// channels, and holds none of their text.
#[derive(Clone, Serialize, Deserialize)]
pub struct SavedReads {
    version: u32,
    readers: Vec<(Reader, Vec<Read>)>,
}

#[derive(Default)]
pub(crate) struct Reads {
    by_reader: HashMap<Reader, BTreeMap<Option<Source>, i64>>,
    pub(crate) revision: u64,
}

impl Reads {
    pub(crate) fn note(&mut self, caller: &Caller, source: Source, now: i64) {
        self.insert(Reader::of(caller), Some(source), now);
    }

    pub(crate) fn note_anything(&mut self, caller: &Caller, now: i64) {
        self.insert(Reader::of(caller), None, now);
    }

    fn insert(&mut self, reader: Reader, mut source: Option<Source>, now: i64) {
        let reads = self.by_reader.entry(reader.clone()).or_default();
        if !reads.contains_key(&source) {
            reads.retain(|_, read| reader.remembers(*read, now));
            source = source.filter(|_| reads.len() < MOST_SOURCES);
        }
        if reads.get(&source).is_none_or(|read| now.saturating_sub(*read) >= GRAIN) {
            reads.insert(source, now);
            self.revision += 1;
        }
    }

    pub(crate) fn recent(&self, caller: &Caller, now: i64) -> Vec<Read> {
        let reader = Reader::of(caller);
        let reads = self.by_reader.get(&reader).into_iter().flatten();
        reads
            .filter(|(_, read)| reader.remembers(**read, now))
            .map(|(source, read)| (source.clone(), *read))
            .collect()
    }

    pub(crate) fn forget(&mut self, chat: &Id) {
        self.revision += u64::from(self.by_reader.remove(&Reader::Chat(chat.clone())).is_some());
    }

    pub(crate) fn save(&self) -> SavedReads {
        let readers = self
            .by_reader
            .iter()
            .map(|(reader, reads)| (reader.clone(), reads.clone().into_iter().collect()));
        SavedReads { version: VERSION, readers: readers.collect() }
    }

    pub(crate) fn load(&mut self, saved: SavedReads) {
        for (reader, reads) in saved.readers {
            reads.into_iter().for_each(|(source, read)| self.insert(reader.clone(), source, read));
        }
    }
}
