//! Messages up to the limits and past them, with the desktop process's memory capped.

use std::fs;
use std::iter::repeat_n;
use std::time::Instant;

use serde_json::json;

use super::wire::{Wire, text};
use crate::cli::lab;
use crate::harness::Assent;

/// How much the desktop process may grow.
const ROOM: usize = 512 << 20;

/// A figure of the desktop process's memory, in bytes.
fn memory(assent: &Assent, name: &str) -> usize {
    let status = fs::read_to_string(format!("/proc/{}/status", assent.process.id())).unwrap();
    let figure = status.lines().find_map(|line| line.strip_prefix(name)?.strip_suffix(" kB")).unwrap();
    figure.trim().parse::<usize>().unwrap() << 10
}

#[test]
fn past_a_limit_comes_a_refusal_and_below_it_50_mb_are_delivered() {
    let assent = Assent::start();
    assent.import(json!({"lab": lab(&assent.desktop.path("home/lab"))})).expect_success();
    let mut app = Wire::open(&assent.profile(), &assent.connect("Editor").launcher).unwrap();
    let cap = format!("--data={}", memory(&assent, "VmData:") + ROOM);
    assent.desktop.output("prlimit", &["--pid", &assent.process.id().to_string(), &cap]).unwrap();
    let resting = memory(&assent, "VmRSS:");
    let expect_refusal = |app: &mut Wire, start: Instant, cause: &str| {
        let refusal = app.response().unwrap();
        assert!(text(&refusal).contains(cause), "{:.300}", text(&refusal));
        println!("{:.1?}: {}", start.elapsed(), text(&refusal));
        app.call("lab_echo", json!({"text": "next"})).unwrap();
        assert_eq!(text(&app.response().unwrap()), "next");
    };

    let [letters, zeros] = ["ab", "0,"].map(|piece| piece.repeat(1 << 19));
    let (opening, closing) = ("[".repeat(1 << 20), "]".repeat(1 << 20));
    let around = |start, piece, count, end| [start].into_iter().chain(repeat_n(piece, count)).chain([end]);
    for (value, cause) in [
        (around("\"", letters.as_str(), 2 * (ROOM >> 20), "\""), "longer than 64 MB"),
        (around("[", zeros.as_str(), 20, "0]"), "values"),
        (around(opening.as_str(), "", 0, closing.as_str()), "nested deeper"),
    ] {
        let (start, head) = (Instant::now(), r#"{"name": "lab_echo", "arguments": {"text": "#);
        app.send("tools/call", [head].into_iter().chain(value).chain(["}}"])).unwrap();
        expect_refusal(&mut app, start, cause);
    }
    app.call("lab_get_long", json!({"bytes": 70_000_000})).unwrap();
    expect_refusal(&mut app, Instant::now(), "larger than 64 MB");

    app.call("lab_get_long", json!({"bytes": 50_000_000})).unwrap();
    let result = app.response().unwrap();
    assert!(text(&result) == "word ".repeat(10_000_000), "{:.300}", text(&result));
    println!("Memory: {} MB at rest, {} MB at most", resting >> 20, memory(&assent, "VmHWM:") >> 20);
}
