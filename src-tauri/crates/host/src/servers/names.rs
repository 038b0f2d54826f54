//! The names under which callers see tools and prompts: `<server>_<tool>`.

use std::collections::HashSet;

use sha2::{Digest, Sha256};

/// Apps put a prefix of their own in front, and model providers stop at 64.
const LONGEST: usize = 48;
const LONGEST_CUT_SERVER: usize = 16;
const SUFFIX_BYTES: usize = 3;

/// Picks a name within `[a-zA-Z0-9_]{1,48}` that is not yet `taken`, and takes it.
///
/// It is stored with the pin, so a server that comes later can never take over an earlier one's name.
pub(crate) fn claim(taken: &mut HashSet<String>, server: &str, item: &str) -> String {
    let words: Vec<_> =
        server.split(|c: char| !c.is_ascii_alphanumeric()).filter(|w| !w.is_empty()).collect();
    let mut prefix = if words.is_empty() { "server".into() } else { words.join("_") };
    let tail = item.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    let mut name = format!("{prefix}_{tail}");

    prefix.truncate(LONGEST_CUT_SERVER);
    let mut attempt = 0;
    while name.len() > LONGEST || taken.contains(&name) {
        let digest = Sha256::digest(format!("{server}\0{item}\0{attempt}"));
        name = format!("{prefix}_{tail}");
        name.truncate(LONGEST - 1 - 2 * SUFFIX_BYTES);
        name = format!("{name}_{}", hex::encode(&digest[..SUFFIX_BYTES]));
        attempt += 1;
    }
    taken.insert(name.clone());
    name
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn ordinary_names_are_joined() {
        let mut taken = HashSet::new();
        assert_eq!(claim(&mut taken, "git", "git_status"), "git_git_status");
        assert_eq!(claim(&mut taken, "Tracker (work)", "get-issue"), "Tracker_work_get_issue");
        assert_eq!(claim(&mut taken, "メモ", "read"), "server_read");
    }

    #[test]
    fn a_later_server_cannot_take_an_earlier_name() {
        let mut taken = HashSet::new();
        assert_eq!(claim(&mut taken, "mail_work", "send"), "mail_work_send");
        let later = claim(&mut taken, "mail", "work_send");
        assert!(later.starts_with("mail_work_send_"), "{later}");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn names_are_valid_and_distinct(pairs in prop::collection::vec(("[a_ é]{0,30}", "[a_.語]{0,60}"), 1..20)) {
            let mut taken = HashSet::new();
            for (server, item) in &pairs {
                let name = claim(&mut taken, server, item);
                prop_assert!((1..=LONGEST).contains(&name.len()));
                prop_assert!(name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'));
            }
            prop_assert_eq!(taken.len(), pairs.len());
        }
    }
}
