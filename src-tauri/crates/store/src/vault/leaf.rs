//! Records packed into pages: sorted, cut into runs that fit an entry, compressed and written as ASCII.

use std::collections::BTreeMap;
use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use flate2::Compression;
use flate2::bufread::{DeflateDecoder, DeflateEncoder};

use super::{LARGEST_ENTRY, VaultError};

/// Ends a page whose leaf goes on in the next one. Only a single large record needs that.
const CONTINUED: char = '&';

type Record = (String, String);

/// The records from key `first` up to the next leaf's first key.
#[derive(Clone)]
pub(super) struct Leaf {
    first: String,
    pub pages: Vec<String>,
}

/// Groups stored pages into leaves, and reads all their records.
pub(super) fn load(pages: &[String]) -> Result<(Vec<Leaf>, BTreeMap<String, String>), VaultError> {
    let (mut leaves, mut all) = (Vec::new(), Vec::new());
    for pages in pages.split_inclusive(|page| !page.ends_with(CONTINUED)) {
        let records = unpack(pages)?;
        if let Some((first, _)) = records.first() {
            leaves.push(Leaf { first: first.clone(), pages: pages.to_vec() });
        }
        all.extend(records);
    }
    Ok((leaves, all.into_iter().collect()))
}

/// The leaves after `changes`. Those that no change falls in are carried over as they are.
pub(super) fn apply(
    leaves: &[Leaf],
    mut changes: BTreeMap<String, Option<String>>,
) -> Result<Vec<Leaf>, VaultError> {
    let mut result = Vec::with_capacity(leaves.len() + 1);
    // The records of neighbouring leaves that are being rewritten together.
    let mut run: BTreeMap<String, String> = BTreeMap::new();
    for (index, leaf) in leaves.iter().enumerate() {
        let later = leaves.get(index + 1).map(|next| changes.split_off(&next.first)).unwrap_or_default();
        let own = std::mem::replace(&mut changes, later);
        if own.is_empty() {
            result.extend(pack(std::mem::take(&mut run)));
            push_merging(&mut result, leaf)?;
        } else {
            run.extend(unpack(&leaf.pages)?);
            change(&mut run, own);
        }
    }
    change(&mut run, changes);
    result.extend(pack(run));
    Ok(result)
}

fn change(records: &mut BTreeMap<String, String>, changes: BTreeMap<String, Option<String>>) {
    for (key, value) in changes {
        match value {
            Some(value) => records.insert(key, value),
            None => records.remove(&key),
        };
    }
}

/// Joins neighbours that fit one page with room to spare, so that removals give entries back.
fn push_merging(leaves: &mut Vec<Leaf>, leaf: &Leaf) -> Result<(), VaultError> {
    let size = |leaf: &Leaf| leaf.pages.iter().map(String::len).sum::<usize>();
    match leaves.pop_if(|last| size(last) + size(leaf) < LARGEST_ENTRY * 7 / 8) {
        Some(last) => leaves.extend(pack(unpack(&last.pages)?.into_iter().chain(unpack(&leaf.pages)?))),
        None => leaves.push(leaf.clone()),
    }
    Ok(())
}

fn pack(records: impl IntoIterator<Item = Record>) -> Vec<Leaf> {
    let records: Vec<Record> = records.into_iter().collect();
    let (mut rest, mut leaves) = (records.as_slice(), Vec::new());
    while !rest.is_empty() {
        let mut count = longest_fit(rest);
        // The last two leaves share evenly, or the next insertion would split the full one again.
        if count < rest.len() && rest.len() < 2 * count {
            count = rest.len().div_ceil(2);
        }
        let (taken, left) = rest.split_at(count);
        leaves.push(Leaf { first: taken[0].0.clone(), pages: paginate(encode(taken)) });
        rest = left;
    }
    leaves
}

/// How many leading records fit one page; at least one, which may then take several.
fn longest_fit(records: &[Record]) -> usize {
    let (mut fits, mut too_many) = (1, records.len() + 1);
    while too_many - fits > 1 {
        let count = if too_many > records.len() {
            (fits * 2).max(64).min(records.len())
        } else {
            fits.midpoint(too_many)
        };
        if encode(&records[..count]).len() <= LARGEST_ENTRY {
            fits = count;
        } else {
            too_many = count;
        }
    }
    fits
}

fn paginate(mut text: String) -> Vec<String> {
    let mut pages = Vec::new();
    let mut start = 0;
    while text.len() - start > LARGEST_ENTRY {
        pages.push(format!("{}{CONTINUED}", &text[start..start + LARGEST_ENTRY - 1]));
        start += LARGEST_ENTRY - 1;
    }
    pages.push(text.split_off(start));
    pages
}

fn encode(records: &[Record]) -> String {
    let json = serde_json::to_vec(records).expect("strings serialise");
    let mut packed = Vec::new();
    DeflateEncoder::new(json.as_slice(), Compression::best())
        .read_to_end(&mut packed)
        .expect("memory is readable");
    BASE64.encode(packed)
}

fn unpack(pages: &[String]) -> Result<Vec<Record>, VaultError> {
    let text: String = pages.iter().map(|page| page.trim_end_matches(CONTINUED)).collect();
    let decode = || {
        let mut json = Vec::new();
        DeflateDecoder::new(BASE64.decode(&text).ok()?.as_slice()).read_to_end(&mut json).ok()?;
        serde_json::from_slice(&json).ok()
    };
    decode().ok_or_else(|| VaultError::Damaged("a page cannot be decoded".into()))
}
