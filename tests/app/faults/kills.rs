//! `kill -9` at random moments. `ASSENT_KILLS` sets how often.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hasher};
use std::time::{Duration, Instant};
use std::{env, io, thread};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::{Value, json};

use super::headless::{Headless, Next};
use super::wire::{Wire, text};
use crate::harness::Desktop;

const ADDRESSES: u64 = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Step {
    Start,
    Grant,
    Revoke,
    Call,
    ChangeCommand,
    ChangeTimeout,
}

/// The arguments after the first two, and the time-out, of the server that is edited.
type Edit = (Vec<Value>, Value);

/// What the user has been told, and so what must be true after any kill.
#[derive(Default)]
struct Told {
    granted: BTreeSet<String>,
    /// An address whose grant or revocation was under way. Either state is right.
    in_doubt: Option<String>,
    edit: Edit,
    edit_in_doubt: Option<Edit>,
    /// The calls that had a result.
    answered: Vec<String>,
    /// The calls that were denied.
    denied: Vec<String>,
}

#[derive(Default)]
struct User {
    told: Told,
    launcher: Value,
    dice: DefaultHasher,
    round: usize,
    calls: usize,
    /// How many rows of sent calls the log had before each round.
    rows: BTreeMap<usize, u64>,
    took: BTreeMap<Step, Duration>,
    done: BTreeMap<Step, usize>,
    interrupted: BTreeMap<Step, usize>,
}

#[test]
fn kills_lose_nothing_that_was_confirmed_and_repeat_nothing() {
    Headless::serve_if_asked();
    let kills = env::var("ASSENT_KILLS").map_or(10, |count| count.parse().unwrap());
    let desktop = Desktop::new();
    let host = Headless::start(&desktop, &[]);
    let (notes, _spare) = (host.add_recorder("notes"), host.add_recorder("spare"));
    let launcher = host.command("connect_app", json!({"name": "Editor"})).unwrap();
    let mut user = User { launcher, ..User::default() };
    // A rehearsal, to learn how long each step takes.
    let mut app = None;
    for step in [Step::Start, Step::Grant, Step::Call, Step::Revoke, Step::ChangeCommand, Step::ChangeTimeout]
    {
        user.take(step, &host, &mut app).unwrap();
    }
    drop(host);

    for round in 1..=kills {
        user.round = round;
        user.work_until_killed(&Headless::start(&desktop, &[]));
    }
    user.round += 1;
    user.check(&Headless::start(&desktop, &[])).unwrap();

    let received = notes.texts();
    let distinct: BTreeSet<_> = received.iter().collect();
    assert_eq!(distinct.len(), received.len(), "a call was sent twice");
    assert!(user.told.answered.iter().all(|call| distinct.contains(call)));
    assert!(user.told.denied.iter().all(|call| !distinct.contains(call)));
    for ((round, before), after) in user.rows.iter().zip(user.rows.values().skip(1)) {
        let sent = received.iter().filter(|call| call.starts_with(&format!("r{round}c"))).count() as u64;
        // A kill can come between a row and its call, but never the other way round.
        assert!(
            (sent..=sent + 1).contains(&(after - before)),
            "round {round}: {sent} calls, rows {before}..{after}"
        );
    }
    println!("{kills} kills, during {:?}", user.interrupted);
    println!("{} calls reached the server. Steps completed: {:?}", received.len(), user.done);
}

impl User {
    fn roll(&mut self, sides: u64) -> u64 {
        self.dice.write_u8(0);
        self.dice.finish() % sides
    }

    /// Takes random steps. The kill is aimed at a random moment of one of them.
    fn work_until_killed(&mut self, host: &Headless) {
        use Step::*;
        let (doomed, pid) = (self.roll(8), Pid::from_raw(host.process.id() as i32));
        let mut app = None;
        thread::scope(|scope| {
            for count in 0.. {
                let steps = [Grant, Grant, Grant, Revoke, Revoke, Call, Call, ChangeCommand, ChangeTimeout];
                let step = if count == 0 { Start } else { steps[self.roll(steps.len() as u64) as usize] };
                if count == doomed {
                    let delay = self.took[&step] * self.roll(1000) as u32 / 1000;
                    scope.spawn(move || {
                        thread::sleep(delay);
                        kill(pid, Signal::SIGKILL).unwrap();
                    });
                }
                if let Err(error) = self.take(step, host, &mut app) {
                    assert!(count >= doomed, "the host ended by itself during {step:?}: {error}");
                    *self.interrupted.entry(step).or_default() += 1;
                    return;
                }
            }
        });
        assert_eq!(host.process.wait().code(), None, "the host ended by itself");
    }

    fn take(&mut self, step: Step, host: &Headless, app: &mut Option<Wire>) -> io::Result<()> {
        let start = Instant::now();
        let pick = self.roll(ADDRESSES) as usize;
        let address = |number: usize| format!("reader{number:02}@partner.example");
        let all = (pick..pick + ADDRESSES as usize).map(|number| address(number % ADDRESSES as usize));
        let (granted, other): (Vec<_>, Vec<_>) = all.partition(|address| self.told.granted.contains(address));
        let [granted, other] = [granted, other].map(|some| some.into_iter().next().unwrap_or(address(pick)));
        match (step, app.as_mut()) {
            (Step::Start, _) | (_, None) => {
                self.check(host)?;
                *app = Some(host.app(&self.launcher)?);
            }
            (Step::Grant, Some(app)) => self.call(host, app, other, Some("always"))?,
            (Step::Call, Some(app)) => {
                (0..5).try_for_each(|_| self.call(host, app, granted.clone(), None))?;
                self.call(host, app, other, None)?;
            }
            (Step::Revoke, _) => {
                self.told.in_doubt = Some(granted.clone());
                host.command("revoke", json!({"filter": {"search": granted, "unused": false}}))?;
                self.told.granted.remove(&self.told.in_doubt.take().unwrap());
            }
            (Step::ChangeCommand | Step::ChangeTimeout, _) => self.edit(host, step)?,
        }
        self.took.insert(step, start.elapsed());
        *self.done.entry(step).or_default() += 1;
        Ok(())
    }

    /// A call must ask exactly if its address has no grant.
    fn call(&mut self, host: &Headless, app: &mut Wire, to: String, span: Option<&str>) -> io::Result<()> {
        self.calls += 1;
        let (name, is_granted) = (format!("r{}c{}", self.round, self.calls), self.told.granted.contains(&to));
        app.call("notes_save", json!({"to": to, "text": name}))?;
        let response = match host.follow(app)? {
            Next::Response(response) => {
                assert!(is_granted, "{to} has no grant, and nothing was asked: {response}");
                response
            }
            Next::Question(question) => {
                assert!(!is_granted, "{to} has a grant, and was asked about: {question}");
                if span.is_none() {
                    self.told.denied.push(name);
                    host.answer(&question, None)?;
                    return app.response().map(drop);
                }
                self.told.in_doubt = Some(to);
                host.answer(&question, span)?;
                self.told.granted.extend(self.told.in_doubt.take());
                app.response()?
            }
        };
        assert_eq!(text(&response), "Done.");
        self.told.answered.push(name);
        Ok(())
    }

    fn edit(&mut self, host: &Headless, step: Step) -> io::Result<()> {
        let mut draft = host.command("servers", json!({}))?[1].take();
        let number = 30 + self.roll(500);
        if step == Step::ChangeTimeout {
            draft["timeoutS"] = json!(number);
        } else {
            let args = draft["transport"]["args"].as_array_mut().unwrap();
            args.splice(2.., [json!(format!("--revision={number}"))]);
        }
        self.told.edit_in_doubt = Some(edit_of(&draft));
        host.command("edit_server", json!({"id": draft["id"], "draft": draft}))?;
        self.told.edit = self.told.edit_in_doubt.take().unwrap();
        Ok(())
    }

    /// Compares a host that has just started with what the user was told.
    fn check(&mut self, host: &Headless) -> io::Result<()> {
        let (told, round) = (&mut self.told, self.round);
        let every = json!({"filter": {"search": "", "unused": false}, "offset": 0, "limit": 10_000});
        let grants = host.command("grants", every)?;
        let overview = host.command("overview", json!({}))?;
        assert_eq!((&overview["keychain"]["type"], &overview["problems"]), (&json!("ready"), &json!([])));

        let sentences =
            grants["grants"].as_array().unwrap().iter().map(|grant| grant["sentence"].as_str().unwrap());
        let words = sentences.flat_map(str::split_whitespace);
        let stored: BTreeSet<_> = words.filter(|word| word.contains('@')).map(String::from).collect();
        let mut changed = stored.symmetric_difference(&told.granted);
        assert!(
            changed.all(|to| Some(to) == told.in_doubt.as_ref()),
            "round {round}: {stored:?}, not {:?}",
            told.granted
        );
        (told.granted, told.in_doubt) = (stored, None);

        let servers = host.command("servers", json!({}))?;
        let (notes, spare) = (&servers[0], &servers[1]);
        assert_eq!(notes["standing"]["type"], "approved");
        assert!(
            edit_of(spare) == told.edit || Some(edit_of(spare)) == told.edit_in_doubt,
            "round {round}: {spare}"
        );
        if spare["standing"]["type"] != "approved" {
            // The keychain has the edit and the list has not, so the server waits for the user.
            assert!(told.edit_in_doubt.is_some() && spare["standing"]["type"] == "changed", "{spare}");
            host.command("review_server", json!({"id": spare["id"]}))?;
        }
        (told.edit, told.edit_in_doubt) = (edit_of(spare), None);

        let log = host.command("verify_activity", json!({}))?;
        assert_eq!((&log["faults"], &log["unchained"]), (&json!([]), &json!(0)), "round {round}");
        let received = host.command("received", json!({"id": notes["id"]}))?;
        self.rows.insert(round, received["sent"].as_u64().unwrap());
        Ok(())
    }
}

fn edit_of(server: &Value) -> Edit {
    (server["transport"]["args"].as_array().unwrap()[2..].into(), server["timeoutS"].clone())
}
