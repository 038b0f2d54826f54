//! A large profile: 30 servers, 1,000 tools, 10,000 grants and 1,000,000 rows of activity.

use std::fs;

use assent_store::activity::{Action, Decision, Log, Party, PartyKind, Reader, Record};
use serde_json::{Map, Value, json};

use super::peer::Peer;
use super::{allow, median, milliseconds};
use crate::harness::{Assent, Desktop, node};

const CLASSES: [&str; 4] = ["contact", "name", "financial", "health"];

/// Servers and grants are added as a user adds them. The rows are written with the app stopped.
fn large_profile() -> (Desktop, Value) {
    let assent = Assent::start();
    let server = |number| {
        let folder = assent.desktop.path(&format!("home/server{number}"));
        let description =
            "Sends a message to the people that it is given, with a subject and a body. ".repeat(4);
        let schema = json!({ "type": "object", "properties": { "to": { "type": "array" }, "body": { "type": "string" } } });
        let tool =
            |tool| (format!("send_kind{tool}"), json!({ "description": description, "inputSchema": schema }));
        fs::create_dir(&folder).unwrap();
        fs::write(folder.join("tools.json"), Value::from_iter((0..33).map(tool)).to_string()).unwrap();
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/puppet.mjs");
        (format!("server{number}"), json!({ "command": node(), "args": [script, folder] }))
    };
    assent.import((0..30).map(server).collect::<Map<_, _>>().into()).expect_success();
    let launcher = assent.connect("Bench").launcher;
    let mut app = Peer::start(&assent.desktop, &launcher);
    for number in 0..25 {
        let to: Vec<_> =
            (0..400).map(|person| format!("person{person}@firm{}.example", person % 40)).collect();
        allow(&assent, &mut app, &format!("server{number}_send_kind0"), &json!({ "to": to }));
    }

    let profile = assent.profile();
    let desktop = assent.quit();
    let real = Reader::open(&profile).unwrap().page(&Default::default(), None, 25).unwrap().rows;
    let (log, now) = (Log::open(&profile, None, None).unwrap(), assent_host::now());
    for index in 0..1_000_000 {
        let like = &real[index % real.len()].record;
        let record = Record {
            caller: Party { kind: PartyKind::App, ..like.caller.clone() },
            recipient: like.recipient.clone(),
            action: Action::Tool,
            tool: Some(format!("send_kind{}", index % 33)),
            classes: CLASSES.get(index % 11).map(|class| (*class).into()).into_iter().collect(),
            sources: (index % 7 == 0).then(|| format!("server{}", index % 30)).into_iter().collect(),
            destinations: (index % 3 == 0)
                .then(|| format!("p…@firm{}.example", index % 40))
                .into_iter()
                .collect(),
            decision: if index % 97 == 0 { Decision::Denied } else { Decision::Granted },
            grants: Vec::new(),
            reason: None,
        };
        log.append(now - (1_000_000 - index as i64) * 5_000, &record).unwrap();
    }
    log.checkpoint().unwrap();
    (desktop, launcher)
}

pub fn run() {
    let (desktop, launcher) = large_profile();
    let first_list = |desktop: &Desktop| {
        let mut tools = 0;
        let took = milliseconds(|| {
            tools = Peer::start(desktop, &launcher).time("tools/list", json!({})).1["tools"]
                .as_array()
                .unwrap()
                .len()
        });
        assert!(tools >= 1_000);
        took
    };
    let mut started = None;
    let start = milliseconds(|| _ = first_list(&started.insert(Assent::start_on(desktop)).desktop));
    let assent = started.unwrap();
    println!("The app's start to its first tool list: {start:.0} ms");
    println!(
        "`assent mcp` start to 1,000 tools, parsed: {:.0} ms",
        median((0..9).map(|_| first_list(&assent.desktop)).collect())
    );

    let mut app = Peer::start(&assent.desktop, &launcher);
    let granted = json!({ "to": ["person7@firm7.example"] });
    println!(
        "A granted call: {:.2} ms",
        median((0..501).map(|_| app.call("server3_send_kind0", &granted)).collect())
    );
    for words in [&["grants", "--json"][..], &["log"], &["log", "--json"], &["log", "verify"], &["doctor"]] {
        let mut lines = 0;
        let took = milliseconds(|| {
            let output = assent.desktop.command(env!("CARGO_BIN_EXE_assent")).args(words).output().unwrap();
            lines = output.stdout.iter().filter(|byte| **byte == b'\n').count();
        });
        println!("`assent {}`: {took:.0} ms for {lines} lines", words.join(" "));
    }
}
