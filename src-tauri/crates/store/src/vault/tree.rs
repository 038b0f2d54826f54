//! Loading and committing: copy-on-write pages under one root.
//!
//! A page that the stored root reaches is never written or deleted. A commit writes its new pages to free
//! slots, switches the root, and then deletes the pages that it replaced.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::keychain::Keychain;
use super::leaf::{self, Leaf};
use super::root::{PER_INDEX_PAGE, PER_ROOT, Reference, Root};
use super::{Records, VaultError};

const ROOT: &str = "vault";
const PROBE: &str = "probe";

/// The stored vault as this process last read or wrote it.
pub(super) struct Tree {
    keychain: Box<dyn Keychain>,
    root: Root,
    root_bytes: Vec<u8>,
    leaves: Vec<Leaf>,
    /// Every page that the root reaches, by its text.
    pages: HashMap<String, Reference>,
    /// A root whose write was reported as failed, and may have happened all the same.
    in_doubt: Option<Vec<u8>>,
    /// Whether an interrupted commit may have left pages behind.
    untidy: bool,
}

impl Tree {
    pub fn open(mut keychain: Box<dyn Keychain>) -> Result<(Self, Records), VaultError> {
        let root_bytes = match read_root(keychain.as_mut())? {
            Some(bytes) => bytes,
            None => create(keychain.as_mut())?,
        };
        let root = Root::parse(&root_bytes)?;
        let (leaves, pages) = (Vec::new(), HashMap::new());
        let mut tree = Self { keychain, root, root_bytes, leaves, pages, in_doubt: None, untidy: true };
        let mut pages = tree.read_pages(&tree.root.pages.clone())?;
        if tree.root.indexed {
            pages = tree.read_pages(&pages.concat())?;
        }
        let (leaves, records) = leaf::load(&pages)?;
        tree.leaves = leaves;
        Ok((tree, records))
    }

    /// Keeps the stored root under another name, leaves its pages alone, and starts a new series.
    pub fn set_aside(keychain: &mut dyn Keychain) -> Result<(), VaultError> {
        let series = current_series(keychain)?;
        let damaged =
            read_root(keychain)?.filter(|bytes| !bytes.is_empty()).unwrap_or_else(|| b"missing".into());
        keychain.set(&aside_name(series), &damaged)?;
        keychain.set(ROOT, &Root::empty(series + 1).to_bytes())
    }

    pub fn commit(&mut self, changes: BTreeMap<String, Option<String>>) -> Result<(), VaultError> {
        self.check_root()?;
        if self.untidy {
            self.sweep()?;
        }
        let leaves = leaf::apply(&self.leaves, changes)?;
        let mut draft = Draft::new(&self.pages);
        let mut references = draft.place(leaves.iter().flat_map(|leaf| leaf.pages.iter().cloned()))?;
        let indexed = references.len() > PER_ROOT;
        if indexed {
            references = draft.place(references.chunks(PER_INDEX_PAGE).map(Reference::join))?;
        }
        if references.len() > PER_ROOT {
            return Err(VaultError::Full);
        }
        let Draft { pages, unwritten, .. } = draft;
        let mut root = self.root.clone();
        root.generation += 1;
        root.slots = self.pages.values().chain(pages.values()).map(|page| page.slot + 1).max().unwrap_or(0);
        (root.indexed, root.pages) = (indexed, Reference::join(&references));
        if root.pages == self.root.pages {
            return Ok(());
        }

        self.untidy = true;
        for (slot, page) in unwritten {
            self.keychain.set(&root.page_name(slot), page.as_bytes())?;
        }
        let root_bytes = root.to_bytes();
        if let Err(error) = self.keychain.set(ROOT, &root_bytes) {
            self.in_doubt = Some(root_bytes);
            // If this fails too, the next commit tries again.
            let _ = self.check_root();
            return Err(error);
        }
        let replaced = std::mem::replace(&mut self.pages, pages);
        (self.root, self.root_bytes, self.leaves, self.in_doubt) = (root, root_bytes, leaves, None);

        let mut unused = replaced.iter().filter(|(text, _)| !self.pages.contains_key(*text));
        self.untidy = unused.any(|(_, page)| self.keychain.delete(&self.root.page_name(page.slot)).is_err());
        Ok(())
    }

    fn read_pages(&mut self, list: &str) -> Result<Vec<String>, VaultError> {
        let read = |reference: Reference| {
            let name = self.root.page_name(reference.slot);
            let Some(bytes) = self.keychain.get(&name)? else {
                // Some keychains answer "no such entry" once they have locked themselves.
                return Err(match self.keychain.get(ROOT)? {
                    Some(root) if root == self.root_bytes => {
                        VaultError::Damaged(format!("“{name}” is missing"))
                    }
                    Some(_) => VaultError::Changed,
                    None => VaultError::Locked,
                });
            };
            let page = String::from_utf8(bytes)
                .ok()
                .filter(|page| Reference::new(reference.slot, page) == reference);
            let page = page.ok_or_else(|| VaultError::Damaged(format!("“{name}” was altered")))?;
            self.pages.insert(page.clone(), reference);
            Ok(page)
        };
        Reference::parse_all(list)?.into_iter().map(read).collect()
    }

    /// Makes sure that the stored root is ours, taking back one that was reported as not written.
    fn check_root(&mut self) -> Result<(), VaultError> {
        match read_root(self.keychain.as_mut())? {
            Some(stored) if stored == self.root_bytes => Ok(()),
            stored @ Some(_) if stored == self.in_doubt => self.keychain.set(ROOT, &self.root_bytes),
            _ => Err(VaultError::Changed),
        }
    }

    /// Deletes the pages of interrupted commits. Free slots are filled from the lowest up, so past
    /// `root.slots` those pages are contiguous, and deleting from the top down keeps them so.
    fn sweep(&mut self) -> Result<(), VaultError> {
        let used: HashSet<u16> = self.pages.values().map(|page| page.slot).collect();
        let mut end = self.root.slots;
        while end < u16::MAX && self.keychain.get(&self.root.page_name(end))?.is_some() {
            end += 1;
        }
        for slot in (0..end).rev().filter(|slot| !used.contains(slot)) {
            self.keychain.delete(&self.root.page_name(slot))?;
        }
        self.untidy = false;
        Ok(())
    }
}

/// The pages of the next generation, and the slots they will take.
struct Draft<'a> {
    stored: &'a HashMap<String, Reference>,
    taken: HashSet<u16>,
    candidates: std::ops::Range<u16>,
    pages: HashMap<String, Reference>,
    unwritten: Vec<(u16, String)>,
}

impl<'a> Draft<'a> {
    fn new(stored: &'a HashMap<String, Reference>) -> Self {
        let taken = stored.values().map(|page| page.slot).collect();
        Self { stored, taken, candidates: 0..u16::MAX, pages: HashMap::new(), unwritten: Vec::new() }
    }

    fn place(&mut self, pages: impl Iterator<Item = String>) -> Result<Vec<Reference>, VaultError> {
        let place = |page: String| {
            let reference = match self.stored.get(&page).or(self.pages.get(&page)) {
                Some(reference) => *reference,
                None => {
                    let slot =
                        self.candidates.find(|slot| !self.taken.contains(slot)).ok_or(VaultError::Full)?;
                    self.unwritten.push((slot, page.clone()));
                    Reference::new(slot, &page)
                }
            };
            self.pages.insert(page, reference);
            Ok(reference)
        };
        pages.map(place).collect()
    }
}

/// The stored root. A keychain that is locked or has no collection can look empty, so "none" is believed only
/// after a write has worked.
fn read_root(keychain: &mut dyn Keychain) -> Result<Option<Vec<u8>>, VaultError> {
    if let Some(root) = keychain.get(ROOT)? {
        return Ok(Some(root));
    }
    keychain.set(PROBE, b"Assent checks that it can write here.")?;
    let root = keychain.get(ROOT)?;
    keychain.delete(PROBE)?;
    Ok(root)
}

/// Writes the first root, unless pages show that there was one before.
fn create(keychain: &mut dyn Keychain) -> Result<Vec<u8>, VaultError> {
    let root = Root::empty(current_series(keychain)?);
    for slot in 0..16 {
        if keychain.get(&root.page_name(slot))?.is_some() {
            return Err(VaultError::Damaged("the main entry is missing".into()));
        }
    }
    let bytes = root.to_bytes();
    keychain.set(ROOT, &bytes)?;
    Ok(bytes)
}

fn current_series(keychain: &mut dyn Keychain) -> Result<u32, VaultError> {
    let mut series = 0;
    while keychain.get(&aside_name(series))?.is_some() {
        series += 1;
    }
    Ok(series)
}

fn aside_name(series: u32) -> String {
    format!("damaged-vault-{series}")
}
