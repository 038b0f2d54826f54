//! A disk that fills up under the profile.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::os::unix::fs::symlink;
use std::path::Path;

use serde_json::json;

use super::mounts::with_private_mounts;
use crate::gate::with_notes;
use crate::harness::{Assent, Desktop, Key, Recorder, wait_for, wait_until};

fn fill(disk: &Path) {
    let mut filler = File::options().create(true).append(true).open(disk.join("filler")).unwrap();
    assert_eq!(io::copy(&mut io::repeat(1), &mut filler).unwrap_err().kind(), ErrorKind::StorageFull);
}

#[test]
fn on_a_full_disk_nothing_is_sent_unrecorded_and_nothing_stored_is_lost() {
    with_private_mounts(|mounts| {
        let (desktop, disk) = (Desktop::new(), &mounts.disk);
        fs::create_dir(disk.join("profile")).unwrap();
        symlink(disk.join("profile"), desktop.path("profile")).unwrap();
        let (assent, notes, app) = with_notes(Assent::start_on(desktop));
        assent.popup().answer(Key::Always, &app.save("notes", "before")).expect_success();
        let (list, grants) = (assent.profile().servers_file(), assent.list("grants").len());
        let listed = fs::read(&list).unwrap();

        // A few rows still fit into the journal's last block.
        let refusal = wait_for("a refusal", || {
            fill(disk);
            Some(app.save("notes", "last").outcome().text()).filter(|text| text != "Done.")
        });
        assert!(refusal.contains("sent nothing") && refusal.contains("space"), "{refusal}");
        app.save("notes", "refused").outcome().expect_failure();
        let import = assent.import(json!({"more": Recorder::new(&assent.desktop, "more").entry(&[])}));
        assert!(!import.wait().success() && import.stderr().contains("space"), "{}", import.stderr());
        assert_eq!(fs::read(&list).unwrap(), listed);
        fs::remove_file(disk.join("filler")).unwrap();
        app.save("notes", "freed").outcome().expect_success();

        let desktop = assent.kill();
        fill(disk);
        let assent = Assent::start_on(desktop);
        assert_eq!(assent.list("grants").len(), grants);
        app.save("notes", "refused").outcome().expect_failure();
        fs::remove_file(disk.join("filler")).unwrap();
        wait_until("the log to open", || app.save("notes", "restarted").outcome().text() == "Done.");

        let texts = notes.texts();
        assert_eq!(
            texts.iter().filter(|text| *text != "last").collect::<Vec<_>>(),
            ["before", "freed", "restarted"]
        );
        let is_sent = |row: &&serde_json::Value| row["decision"] == "granted" || row["decision"] == "allowed";
        assert_eq!(assent.list("log").iter().filter(is_sent).count(), texts.len());
        assent.cli(&["log", "verify"]).expect_success();
    });
}
