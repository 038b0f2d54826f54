//! What earlier releases stored. These samples never change; a new version of a format adds one.

use std::fs;
use std::path::{Path, PathBuf};

use assent_store::activity::{Outcome, Period, Reader};
use assent_store::servers::{self, MASK, Transport};
use assent_store::{apps, file};

use crate::activity::{database, record, rows};
use crate::{KEY, profile};

fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats").join(name)
}

fn copy(name: &str, to: &Path) {
    fs::create_dir_all(to.parent().unwrap()).unwrap();
    fs::copy(sample(name), to).unwrap();
}

#[test]
fn the_first_server_list_still_opens() {
    let (_dir, profile) = profile();
    copy("servers-1.json", &profile.servers_file());
    let [notes, wiki] = servers::load(&profile).unwrap().try_into().unwrap();
    assert_eq!(
        (notes.id.as_str(), notes.enabled, notes.timeout_s, notes.per_app),
        ("5d1c0e7a9b3f2468", true, Some(30), true)
    );
    assert!(
        matches!(notes.transport, Transport::Local(local) if local.env["NOTES_TOKEN"] == MASK && local.args.len() == 2)
    );
    assert!(!wiki.enabled);
    assert!(
        matches!(wiki.transport, Transport::Remote(remote) if remote.oauth.as_ref().unwrap().scopes == ["read"])
    );
}

#[test]
fn the_first_database_and_journal_still_open_and_verify() {
    let (_dir, profile) = profile();
    copy("journal-1.log", &profile.data_dir().join("activity/journal/run/0000000001.log"));
    database(&profile).execute_batch(&fs::read_to_string(sample("activity-1.sql")).unwrap()).unwrap();
    let rows = rows(&profile);
    let expected = [
        (2000, record("kept"), Some(Outcome::Error)),
        (3000, record("journalled"), Some(Outcome::Withheld)),
        (4000, record("open"), None),
    ];
    assert_eq!(Vec::from_iter(rows.into_iter().map(|row| (row.time, row.record, row.outcome))), expected);
    let reader = Reader::open(&profile).unwrap();
    let checkpoint = fs::read_to_string(sample("checkpoint-1.txt")).unwrap().trim().parse().unwrap();
    let report = reader.verify(&KEY, Some(checkpoint)).unwrap();
    assert_eq!((report.intact, report.fault_count), (3, 0));
    assert_eq!(reader.flows(Period::default()).unwrap()[0].sent, 3);
}

#[test]
fn the_first_sealed_file_and_backup_still_open() {
    assert_eq!(
        file::read_sealed::<Vec<String>>(&sample("words-1.sealed"), &KEY, 1).unwrap().unwrap(),
        ["Zoë"]
    );
    let (_dir, profile) = profile();
    copy("backup-1.sealed", &profile.data_dir().join("backups/01.sealed"));
    let [backup] = apps::backups(&profile, &KEY).try_into().unwrap();
    assert_eq!((backup.app, backup.paths), (apps::App::Cursor, vec!["/home/sam/.cursor/mcp.json".into()]));
}
