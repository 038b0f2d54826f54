//! The keyed chain that ties each row to the one before it.

use std::fmt;
use std::str::FromStr;

use hmac::{Hmac, Mac};
use serde::{Deserialize, Serialize};
use sha2::Sha256;

/// The chain of rows that were written without a key.
pub(super) const NO_CHAIN: i64 = 0;

/// The first half of an HMAC-SHA-256.
pub(super) type Tag = [u8; 16];

/// A place in the chain. Kept in the keychain, it shows when rows up to it are cut off the end of the log.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Checkpoint {
    /// How many rows the chain had.
    pub(super) link: i64,
    pub(super) tag: Tag,
}

impl fmt::Display for Checkpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "1:{}:{}", self.link, hex::encode(self.tag))
    }
}

impl FromStr for Checkpoint {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = || {
            let (link, tag) = text.strip_prefix("1:")?.split_once(':')?;
            Some(Self { link: link.parse().ok()?, tag: hex::FromHex::from_hex(tag).ok()? })
        };
        parse().ok_or("this is not a checkpoint of the activity log")
    }
}

impl From<Checkpoint> for String {
    fn from(checkpoint: Checkpoint) -> Self {
        checkpoint.to_string()
    }
}

impl TryFrom<String> for Checkpoint {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

/// Makes the tags of one key.
pub(super) struct Chain {
    /// Tells this key's rows from those of an earlier key.
    pub id: i64,
    keyed: Hmac<Sha256>,
}

impl Chain {
    pub fn new(key: &[u8; 32]) -> Self {
        let keyed = Hmac::new_from_slice(key).expect("HMAC takes a key of any length");
        let mut chain = Self { id: NO_CHAIN, keyed };
        let [a, b, c, d, ..] = chain.tag(b'C', Checkpoint::default(), &[]);
        chain.id = i64::from(i32::from_be_bytes([a, b, c, d]) | 1);
        chain
    }

    /// The place of the row that follows `previous`.
    pub fn next(&self, previous: Checkpoint, time: i64, record: &[u8]) -> Checkpoint {
        Checkpoint {
            link: previous.link.saturating_add(1),
            tag: self.tag(b'R', previous, &[&time.to_be_bytes(), record]),
        }
    }

    /// Vouches for the outcome of the row at `row`, which is known only after later rows were chained.
    pub fn seal(&self, row: Checkpoint, outcome: i64, micros: i64) -> Tag {
        self.tag(b'F', row, &[&outcome.to_be_bytes(), &micros.to_be_bytes()])
    }

    /// Vouches that the rows up to `last` were removed because they had expired.
    pub fn anchor(&self, last: Checkpoint) -> Tag {
        self.tag(b'A', last, &[])
    }

    fn tag(&self, purpose: u8, place: Checkpoint, parts: &[&[u8]]) -> Tag {
        let mut mac = self.keyed.clone().chain_update([purpose]).chain_update(place.link.to_be_bytes());
        mac.update(&place.tag);
        parts.iter().for_each(|part| mac.update(part));
        let full = mac.finalize().into_bytes();
        std::array::from_fn(|index| full[index])
    }
}
