//! A log that somebody has changed.

use serde_json::json;

use crate::gate::with_notes;
use crate::harness::Assent;

#[test]
fn log_verify_finds_an_edited_a_removed_and_a_cut_off_row() {
    let (assent, _notes, app) = with_notes(Assent::start());
    for _ in 0..6 {
        app.call("notes_get_time", json!({})).outcome().expect_success();
    }
    assert_eq!(assent.cli(&["log", "verify"]).expect_success(), "6 rows intact, 0 faults.\n");

    let database = assent.profile().data_dir().join("activity/log.sqlite");
    let desktop = assent.quit();
    let run = "import sqlite3, sys; sqlite3.connect(sys.argv[1]).executescript(sys.argv[2])";
    let sql = "UPDATE rows SET time = time - 1 WHERE id = 1; DELETE FROM rows WHERE id IN (3, 6);";
    desktop.output("python3", &["-c", run, database.to_str().unwrap(), sql]).unwrap();

    let assent = Assent::start_on(desktop);
    let verify = assent.cli(&["log", "verify"]);
    assert_eq!(verify.wait().code(), Some(1));
    for fault in ["Row 1 was edited.", "1 row was removed before row 4.", "1 row was removed from the end."] {
        assert!(verify.stdout().contains(fault), "{}", verify.stdout());
    }
}
