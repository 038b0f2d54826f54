//! The root entry, and the references by which it names pages.

use std::fmt;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{LARGEST_ENTRY, VaultError};

const VERSION: u32 = 1;
const REFERENCE_LENGTH: usize = 16;

/// How many references fit an index page.
pub(super) const PER_INDEX_PAGE: usize = LARGEST_ENTRY / REFERENCE_LENGTH;
/// How many references fit the root beside its other fields.
pub(super) const PER_ROOT: usize = PER_INDEX_PAGE - 10;

/// The one entry that is overwritten in place. Writing it is what commits.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Root {
    version: u32,
    /// Part of every page's name. It moves on when a damaged vault is set aside.
    pub series: u32,
    /// Counts commits, so that no two roots are alike.
    pub generation: u64,
    /// Every page of this generation and the one before lies in a slot below this.
    pub slots: u16,
    /// Whether `pages` names index pages, which in turn name the pages of records.
    pub indexed: bool,
    pub pages: String,
}

impl Root {
    pub fn empty(series: u32) -> Self {
        Self { version: VERSION, series, generation: 0, slots: 0, indexed: false, pages: String::new() }
    }

    pub fn parse(bytes: &[u8]) -> Result<Self, VaultError> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        if serde_json::from_slice(bytes).is_ok_and(|Versioned { version }| version > VERSION) {
            return Err(VaultError::Newer);
        }
        serde_json::from_slice(bytes).map_err(|_| VaultError::Damaged("the main entry cannot be read".into()))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        serde_json::to_vec(self).expect("a root serialises")
    }

    pub fn page_name(&self, slot: u16) -> String {
        format!("page-{}-{slot}", self.series)
    }
}

/// Where a page lies and what it must hold: four hexadecimal digits of slot, twelve of SHA-256.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Reference {
    pub slot: u16,
    digest: [u8; 6],
}

impl Reference {
    pub fn new(slot: u16, page: &str) -> Self {
        let hash = Sha256::digest(page);
        Self { slot, digest: std::array::from_fn(|index| hash[index]) }
    }

    pub fn parse_all(list: &str) -> Result<Vec<Self>, VaultError> {
        let parse = |digits: &[u8]| {
            let [high, low, digest @ ..]: [u8; 8] = hex::FromHex::from_hex(digits).ok()?;
            Some(Self { slot: u16::from_be_bytes([high, low]), digest })
        };
        let all: Option<_> = list.as_bytes().chunks(REFERENCE_LENGTH).map(parse).collect();
        all.ok_or_else(|| VaultError::Damaged("the list of pages cannot be read".into()))
    }

    pub fn join(references: &[Self]) -> String {
        references.iter().map(Self::to_string).collect()
    }
}

impl fmt::Display for Reference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:04x}{}", self.slot, hex::encode(self.digest))
    }
}
