use std::time::Duration;

use assent_store::Profile;
use assent_store::activity::{Checkpoint, Fault, Log, Outcome, Reader, Verification};

use super::{database, record, rows};
use crate::{KEY, profile};

/// One run that logs a row at each of `times`.
fn run(
    profile: &Profile,
    key: Option<[u8; 32]>,
    from: Option<Checkpoint>,
    times: std::ops::RangeInclusive<i64>,
) -> Option<Checkpoint> {
    let log = Log::open(profile, key, from).unwrap();
    for time in times {
        log.finish(
            log.append(time, &record(&format!("tool{time}"))).unwrap(),
            Outcome::Ok,
            Duration::from_millis(3),
        );
    }
    log.checkpoint().unwrap().map(|checkpoint| checkpoint.to_string().parse().unwrap())
}

fn verify(profile: &Profile, checkpoint: Option<Checkpoint>) -> Verification {
    Reader::open(profile).unwrap().verify(&KEY, checkpoint).unwrap()
}

#[test]
fn each_kind_of_tampering_is_found_and_placed() {
    let edited = [Fault::Edited { row: 3 }];
    let cases: [(&str, &[Fault]); 12] = [
        ("", &[]),
        (
            "UPDATE shapes SET record = replace(record, 'granted', 'denied') WHERE record LIKE '%tool3%'",
            &edited,
        ),
        ("UPDATE rows SET time = 99 WHERE id = 3", &edited),
        ("UPDATE rows SET shape = 1 WHERE id = 3", &edited),
        ("UPDATE rows SET outcome = 1 WHERE id = 3", &edited),
        ("UPDATE rows SET tag = 'junk' WHERE id = 3", &edited),
        ("DELETE FROM shapes WHERE id = 3", &edited),
        ("DELETE FROM rows WHERE id IN (2, 3)", &[Fault::Removed { count: 2, before: 4 }]),
        ("UPDATE rows SET chain = 0 WHERE id = 3", &[Fault::Removed { count: 1, before: 4 }]),
        ("DELETE FROM rows WHERE id > 3", &[Fault::Truncated { count: 2 }]),
        (
            "INSERT INTO rows SELECT 6, time, shape, chain, link, tag, outcome, micros, seal FROM rows WHERE id = 2",
            &[Fault::Edited { row: 6 }],
        ),
        (
            "INSERT INTO anchors SELECT chain, link, tag, tag FROM rows WHERE id = 1; DELETE FROM rows WHERE id = 1",
            &[Fault::Removed { count: 1, before: 2 }],
        ),
    ];
    for (sql, faults) in cases {
        let (_dir, profile) = profile();
        let checkpoint = run(&profile, Some(KEY), None, 1..=5);
        database(&profile).execute_batch(sql).unwrap();
        assert_eq!(verify(&profile, checkpoint).faults, faults, "{sql}");
    }
}

#[test]
fn later_rows_do_not_cover_up_a_cut_tail() {
    let (_dir, profile) = profile();
    let checkpoint = run(&profile, Some(KEY), None, 1..=5);
    database(&profile).execute_batch("DELETE FROM rows WHERE id > 3").unwrap();
    let checkpoint = run(&profile, Some(KEY), checkpoint, 6..=9);
    assert_eq!(verify(&profile, checkpoint).faults, [Fault::Removed { count: 2, before: 6 }]);
}

#[test]
fn runs_without_the_key_leave_the_chain_whole() {
    let (_dir, profile) = profile();
    run(&profile, Some([9; 32]), None, 1..=2);
    let stale = run(&profile, Some(KEY), None, 3..=4);
    assert_eq!(run(&profile, None, None, 5..=7), None);
    run(&profile, Some(KEY), stale, 8..=8);
    run(&profile, Some(KEY), stale, 9..=9);
    assert_eq!(verify(&profile, stale), Verification { intact: 4, unchained: 5, ..Verification::default() });
}

#[test]
fn retention_is_not_tampering_and_leaves_no_names_behind() {
    let (_dir, profile) = profile();
    let checkpoint = run(&profile, Some(KEY), None, 1..=1200);
    run(&profile, None, None, 1..=2);
    assert_eq!(Log::open(&profile, None, None).unwrap().prune(1100).unwrap(), 2);
    let log = Log::open(&profile, Some(KEY), checkpoint).unwrap();
    assert_eq!(log.prune(1100).unwrap(), 1099);
    assert_eq!(log.verify().unwrap(), Verification { intact: 101, ..Verification::default() });
    assert_eq!(log.prune(5000).unwrap(), 101);
    assert!(log.verify().unwrap().is_whole());
    drop(log);
    let left: String =
        database(&profile).query_row("SELECT group_concat(value) FROM terms", [], |row| row.get(0)).unwrap();
    assert_eq!(left, "g1");
    let checkpoint = run(&profile, Some(KEY), None, 6000..=6000);
    assert_eq!(verify(&profile, checkpoint), Verification { intact: 1, ..Verification::default() });
}

#[test]
fn backdating_rows_does_not_get_them_removed_unnoticed() {
    let (_dir, profile) = profile();
    let checkpoint = run(&profile, Some(KEY), None, 101..=105);
    database(&profile).execute_batch("UPDATE rows SET time = 1 WHERE id < 3").unwrap();
    let log = Log::open(&profile, Some(KEY), checkpoint).unwrap();
    log.prune(100).unwrap();
    assert!(!log.verify().unwrap().is_whole());
}

#[test]
fn a_clock_that_jumped_back_costs_no_recent_row() {
    let (_dir, profile) = profile();
    let year = 365 * 86_400_000;
    for times in [50 * year..=50 * year + 2, 1..=2] {
        run(&profile, Some(KEY), None, times);
    }
    let log = Log::open(&profile, Some(KEY), None).unwrap();
    log.append(50 * year + 9, &record("now")).unwrap();
    log.prune(49 * year).unwrap();
    assert_eq!(rows(&profile).iter().filter(|row| row.time > year).count(), 4);
    assert!(log.verify().unwrap().is_whole());
}
