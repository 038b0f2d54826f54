use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::Mutex;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use sha2::{Digest, Sha256};

use super::keychain::Keychain;
use super::tree::Tree;
use super::{LARGEST_ENTRY, Records, VaultError};

/// A keychain that can fail, and that holds every entry to the limits of Windows and KDE.
#[derive(Clone, Default)]
struct Mock(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    entries: BTreeMap<String, Vec<u8>>,
    writes: usize,
    /// How many operations work, and how many fail after that.
    outage: Option<(usize, usize)>,
    /// Whether the first failed operation takes effect all the same.
    lands: bool,
    /// Locked in the way that makes it look empty until a write asks the user.
    hidden: bool,
    user_unlocks: bool,
}

impl Mock {
    fn run<T>(
        &self,
        is_write: bool,
        action: impl FnOnce(&mut BTreeMap<String, Vec<u8>>) -> T,
    ) -> Result<T, VaultError> {
        let state = &mut *self.0.lock();
        match &mut state.outage {
            Some((0, failures @ 1..)) => {
                *failures -= 1;
                if std::mem::take(&mut state.lands) {
                    action(&mut state.entries);
                }
                return Err(VaultError::Failed("injected".into()));
            }
            Some((working @ 1.., _)) => *working -= 1,
            _ => {}
        }
        state.hidden &= !(is_write && state.user_unlocks);
        state.writes += usize::from(is_write);
        match (state.hidden, is_write) {
            (true, true) => Err(VaultError::Locked),
            (true, false) => Ok(action(&mut BTreeMap::new())),
            _ => Ok(action(&mut state.entries)),
        }
    }

    fn open(&self) -> Result<(Tree, Records), VaultError> {
        Tree::open(Box::new(self.clone()))
    }

    fn entries(&self) -> BTreeMap<String, Vec<u8>> {
        self.0.lock().entries.clone()
    }

    fn holding(records: &Records) -> Self {
        let mock = Self::default();
        mock.open()
            .unwrap()
            .0
            .commit(records.iter().map(|(key, value)| (key.clone(), Some(value.clone()))).collect())
            .unwrap();
        mock
    }
}

impl Keychain for Mock {
    fn get(&mut self, name: &str) -> Result<Option<Vec<u8>>, VaultError> {
        self.run(false, |entries| entries.get(name).cloned())
    }

    fn set(&mut self, name: &str, secret: &[u8]) -> Result<(), VaultError> {
        assert!(secret.len() <= LARGEST_ENTRY && secret.is_ascii() && !secret.is_empty(), "{name}");
        self.run(true, |entries| drop(entries.insert(name.into(), secret.into())))
    }

    fn delete(&mut self, name: &str) -> Result<(), VaultError> {
        self.run(true, |entries| drop(entries.remove(name)))
    }
}

/// Text that compresses as little as ids and hashes do.
fn noise(seed: usize, length: usize) -> String {
    let blocks = (0..).map(|block: usize| hex::encode(Sha256::digest(format!("{seed} {block}"))));
    blocks.take(length / 64 + 1).collect::<String>()[..length].into()
}

fn records(count: usize, length: usize) -> Records {
    (0..count).map(|n| (format!("grant/{}", noise(n, 8)), noise(n + count, length))).collect()
}

fn one(key: &str, value: Option<&str>) -> BTreeMap<String, Option<String>> {
    BTreeMap::from([(key.into(), value.map(String::from))])
}

#[test]
fn a_commit_to_a_large_vault_touches_few_entries() {
    let mut expected = records(700, 900);
    let mock = Mock::holding(&expected);
    assert!(mock.entries().len() > 170, "the vault should need index pages");
    let (mut tree, _) = mock.open().unwrap();
    tree.commit(one("first", Some("sweeps"))).unwrap();
    expected.insert("first".into(), "sweeps".into());
    for n in 0..10 {
        let (key, value) = (format!("grant/{}", noise(n + 5000, 8)), noise(n, 900));
        mock.0.lock().writes = 0;
        tree.commit(one(&key, Some(&value))).unwrap();
        assert!(mock.0.lock().writes <= 10, "{} writes and deletions", mock.0.lock().writes);
        expected.insert(key, value);
    }
    assert_eq!(mock.open().unwrap().1, expected);
}

#[test]
fn records_may_be_large_empty_or_in_any_script() {
    let mut expected = records(3, 30_000);
    expected.extend([(String::new(), String::new()), ("鍵\n\"".into(), "ü\0&".into())]);
    assert_eq!(Mock::holding(&expected).open().unwrap().1, expected);
}

#[test]
fn removing_records_gives_their_entries_back() {
    let all = records(300, 100);
    let mock = Mock::holding(&all);
    let (mut tree, _) = mock.open().unwrap();
    tree.commit(
        all.keys().enumerate().filter(|(n, _)| n % 30 != 0).map(|(_, key)| (key.clone(), None)).collect(),
    )
    .unwrap();
    assert_eq!(mock.entries().len(), 2);
    tree.commit(all.into_keys().map(|key| (key, None)).collect()).unwrap();
    assert_eq!(Vec::from_iter(mock.entries().into_keys()), ["vault"]);
}

#[test]
fn a_locked_keychain_that_looks_empty_is_not_taken_for_a_new_one() {
    let expected = records(5, 50);
    let mock = Mock::holding(&expected);
    let (mut tree, _) = mock.open().unwrap();
    let before = mock.entries();
    mock.0.lock().hidden = true;
    assert_eq!(mock.open().err(), Some(VaultError::Locked));
    assert_eq!(tree.commit(one("a", Some("b"))), Err(VaultError::Locked));
    mock.0.lock().user_unlocks = true;
    assert_eq!(mock.open().unwrap().1, expected);
    assert_eq!(mock.entries(), before);
}

#[test]
fn a_damaged_vault_is_reported_and_kept_when_set_aside() {
    let damages: [(&str, Option<&str>); 4] =
        [("vault", Some("{\"vers")), ("vault", None), ("page-0-1", Some("AAAA")), ("page-0-1", None)];
    for (name, text) in damages {
        let mut mock = Mock::holding(&records(100, 100));
        text.map_or_else(|| mock.clone().delete(name), |text| mock.clone().set(name, text.as_bytes()))
            .unwrap();
        let mut damaged = mock.entries();
        assert!(matches!(mock.open(), Err(VaultError::Damaged(_))), "{name} {text:?}");
        assert_eq!(mock.entries(), damaged);

        Tree::set_aside(&mut mock).unwrap();
        let (mut tree, records) = mock.open().unwrap();
        assert!(records.is_empty());
        tree.commit(one("a", Some("b"))).unwrap();
        damaged.remove("vault").map(|root| damaged.insert("damaged-vault-0".into(), root));
        assert!(damaged.iter().all(|(name, bytes)| mock.entries().get(name) == Some(bytes)));
    }
}

#[test]
fn a_newer_vault_is_left_alone() {
    let mut mock = Mock::default();
    mock.set("vault", br#"{"version":2,"anything":[]}"#).unwrap();
    let before = mock.entries();
    assert_eq!(mock.open().err(), Some(VaultError::Newer));
    assert_eq!(mock.entries(), before);
}

#[test]
fn a_vault_that_another_process_changed_is_not_overwritten() {
    let mock = Mock::default();
    let (mut first, mut second) = (mock.open().unwrap().0, mock.open().unwrap().0);
    first.commit(one("a", Some("1"))).unwrap();
    assert_eq!(second.commit(one("b", Some("2"))), Err(VaultError::Changed));
    assert_eq!(Vec::from_iter(mock.open().unwrap().1.into_keys()), ["a"]);
}

#[test]
fn the_first_format_still_opens() {
    let sample = std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/formats/vault-1.json")).unwrap();
    let entries: BTreeMap<String, String> = serde_json::from_slice(&sample).unwrap();
    let mock = Mock::default();
    mock.0.lock().entries = entries.into_iter().map(|(name, text)| (name, text.into())).collect();
    let expected =
        Records::from([("grant/a".into(), "{\"to\":\"Zoë\"}".into()), ("large".into(), noise(1, 4000))]);
    assert_eq!(mock.open().unwrap().1, expected);
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn commits_are_atomic_through_failures_and_crashes(
        steps in prop::collection::vec((
            prop::collection::btree_map(0..25_usize, prop::option::weighted(0.7, prop_oneof![0..900_usize, 0..6000_usize]), 1..6),
            prop::option::of((0..12_usize, prop_oneof![Just(1), Just(usize::MAX)])),
            any::<(bool, bool)>(),
        ), 1..12),
    ) {
        let mock = Mock::default();
        let (mut tree, mut model) = mock.open().unwrap();
        // What a commit that was reported as failed may have stored, until another one works.
        let mut possible = Vec::new();
        for (step, (changes, outage, (lands, crashes))) in steps.into_iter().enumerate() {
            let changes: BTreeMap<_, _> =
                changes.into_iter().map(|(key, length)| (format!("{key:02}"), length.map(|length| noise(step * 100 + key, length)))).collect();
            let mut next = model.clone();
            next.retain(|key, _| !changes.contains_key(key));
            next.extend(changes.clone().into_iter().filter_map(|(key, value)| Some((key, value?))));
            mock.0.lock().outage = outage;
            mock.0.lock().lands = lands;
            match tree.commit(changes) {
                Ok(()) => (model, possible) = (next, Vec::new()),
                Err(error) => {
                    prop_assert!(outage.is_some(), "{error}");
                    possible.push(next);
                }
            }
            mock.0.lock().outage = None;
            let (reopened, stored) = mock.open().unwrap();
            prop_assert!(stored == model || possible.contains(&stored));
            if crashes {
                (tree, model, possible) = (reopened, stored, Vec::new());
            }
        }
        model.insert("last".into(), String::new());
        tree.commit(model.into_keys().map(|key| (key, None)).collect()).unwrap();
        prop_assert_eq!(Vec::from_iter(mock.entries().into_keys()), ["vault"], "no orphan is left");
    }
}
