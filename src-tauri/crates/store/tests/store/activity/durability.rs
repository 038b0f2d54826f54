use std::sync::mpsc;
use std::time::Duration;
use std::{env, fs};

use assent_store::Profile;
use assent_store::activity::{self, ActivityError, Filter, Log, Outcome, Reader};

use super::{database, record, rows};
use crate::{KEY, kill_at_work, profile, this_test};

#[test]
fn kills_lose_no_appended_row_and_repeat_none() {
    if let Some(home) = env::var_os("WORKER") {
        let profile = Profile::at(home);
        let (log, reader) = (Log::open(&profile, Some(KEY), None).unwrap(), Reader::open(&profile).unwrap());
        for time in rows(&profile).len() as i64 + 1..i64::MAX {
            log.finish(log.append(time, &record("send")).unwrap(), Outcome::Ok, Duration::ZERO);
            println!("done {time}");
            if time % 20 == 0 {
                reader.choices().unwrap();
            }
        }
    }
    let (dir, profile) = profile();
    for round in 0..20 {
        let confirmed =
            kill_at_work(this_test().env("WORKER", dir.path()), Duration::from_millis(round * 7 % 30));
        let rows = rows(&profile);
        assert!((confirmed..=confirmed + 1).contains(&(rows.len() as u64)), "{} of {confirmed}", rows.len());
        assert!(rows.iter().zip(1..).all(|(row, time)| row.time == time));
    }
    assert!(Reader::open(&profile).unwrap().verify(&KEY, None).unwrap().is_whole());
    assert_eq!(fs::read_dir(profile.data_dir().join("activity/journal")).unwrap().count(), 0);
}

#[test]
fn readers_see_each_row_at_once_while_two_logs_write() {
    let (_dir, profile) = profile();
    // Large enough to fill several segments.
    let tool = "x".repeat(20_000);
    std::thread::scope(|scope| {
        for (key, name) in [(Some(KEY), "first"), (None, "second")] {
            let (profile, mut record) = (&profile, record(&tool));
            scope.spawn(move || {
                let (log, reader) = (Log::open(profile, key, None).unwrap(), Reader::open(profile).unwrap());
                record.caller.id = name.into();
                for time in 0..120 {
                    let ticket = log.append(time, &record).unwrap();
                    let own = Filter { caller: Some(name.into()), ..Filter::default() };
                    assert_eq!(reader.page(&own, None, 1).unwrap().rows[0].time, time);
                    log.finish(
                        ticket,
                        if key.is_some() { Outcome::Ok } else { Outcome::Failed },
                        Duration::from_micros(1500),
                    );
                }
            });
        }
    });
    let rows = rows(&profile);
    assert_eq!(rows.len(), 240);
    assert!(rows.iter().all(|row| row.duration_ms == Some(1.5)
        && (row.outcome == Some(Outcome::Ok)) == (row.record.caller.id == "first")));
}

#[test]
fn a_listener_hears_of_rows_and_of_their_outcomes() {
    let (_dir, profile) = profile();
    let log = Log::open(&profile, None, None).unwrap();
    let (sender, changes) = mpsc::channel();
    log.on_change(move || sender.send(()).unwrap_or_default());
    let ticket = log.append(1, &record("send")).unwrap();
    changes.recv_timeout(Duration::from_secs(120)).unwrap();
    log.finish(ticket, Outcome::TimedOut, Duration::ZERO);
    changes.recv_timeout(Duration::from_secs(120)).unwrap();
    assert_eq!(rows(&profile)[0].outcome, Some(Outcome::TimedOut));
}

#[cfg(unix)]
#[test]
fn a_row_that_does_not_fit_on_disk_fails_and_leaves_no_trace() {
    if let Some(home) = env::var_os("WORKER") {
        let log = Log::open(&Profile::at(home), Some(KEY), None).unwrap();
        log.append(1, &record("before")).unwrap();
        assert!(matches!(log.append(2, &record(&"x".repeat(2 << 20))), Err(ActivityError::Io { .. })));
        log.append(3, &record("after")).unwrap();
        return;
    }
    let (dir, profile) = profile();
    let worker = this_test();
    let mut limited = std::process::Command::new("sh");
    limited
        .args(["-c", "trap '' XFSZ; ulimit -f 1000; exec \"$@\"", "sh"])
        .arg(worker.get_program())
        .args(worker.get_args());
    assert!(limited.env("WORKER", dir.path()).output().unwrap().status.success());
    assert_eq!(Vec::from_iter(rows(&profile).iter().map(|row| row.time)), [1, 3]);
    assert!(Reader::open(&profile).unwrap().verify(&KEY, None).unwrap().is_whole());
}

#[cfg(unix)]
#[test]
fn appending_fails_once_the_journal_is_gone() {
    let (_dir, profile) = profile();
    let log = Log::open(&profile, None, None).unwrap();
    log.append(1, &record("send")).unwrap();
    fs::remove_dir_all(profile.data_dir().join("activity/journal")).unwrap();
    log.checkpoint().unwrap();
    assert!(log.append(2, &record("send")).is_err());
}

#[test]
fn a_damaged_or_newer_database_is_reported_and_kept() {
    let (_dir, profile) = profile();
    drop(Log::open(&profile, None, None).unwrap());
    database(&profile).pragma_update(None, "user_version", 2).unwrap();
    assert!(matches!(Log::open(&profile, None, None), Err(ActivityError::Newer { .. })));

    let junk = "not a database ".repeat(100);
    fs::write(profile.data_dir().join("activity/log.sqlite"), &junk).unwrap();
    assert!(matches!(Log::open(&profile, None, None), Err(ActivityError::Damaged { .. })));
    assert!(matches!(Reader::open(&profile), Err(ActivityError::Damaged { .. })));
    let aside = activity::set_aside(&profile).unwrap();
    assert_eq!(fs::read_to_string(aside.join("log.sqlite")).unwrap(), junk);
    Log::open(&profile, None, None).unwrap().append(1, &record("send")).unwrap();
    assert_eq!(rows(&profile).len(), 1);
}
