//! The parts of the benchmark, and what they share.

mod gateway;
mod inputs;
mod peer;
mod popup;
mod scale;

use std::path::PathBuf;
use std::time::Instant;
use std::{env, fs};

use serde_json::{Value, json};

use self::peer::Peer;
use crate::harness::{Assent, Key, node};

const PARTS: [(&str, fn()); 5] = [
    ("gateway", gateway::run),
    ("inputs", inputs::run),
    ("popup", popup::run),
    ("scale", scale::run),
    ("million", inputs::million_calls),
];

/// Runs the named parts, or else all of them.
pub fn run(names: &[String]) {
    for name in names {
        assert!(PARTS.iter().any(|(part, _)| part == name), "there is no part called {name}");
    }
    let is_wanted = |part: &str| names.is_empty() || names.iter().any(|name| name == part);
    for (name, part) in PARTS.into_iter().filter(|(part, _)| is_wanted(part)) {
        println!("\n## {name}\n");
        part();
    }
}

/// The benchmark's server and client, which every gateway is measured with.
fn mcp_bench() -> PathBuf {
    fs::canonicalize(env::var_os("MCP_BENCH").expect("MCP_BENCH names mcp-bench.mjs")).unwrap()
}

/// What starts the benchmark's server.
fn server() -> Value {
    json!({ "command": node(), "args": [mcp_bench(), "server"] })
}

/// Adds the benchmark's server with every default, and gives what a connected app launches.
fn set_up(assent: &Assent) -> Value {
    assent.import(json!({ "bench": server() })).expect_success();
    let launcher = assent.connect("Bench").launcher;
    let mut app = Peer::start(&assent.desktop, &launcher);
    for tool in ["bench_echo", "bench_sink"] {
        allow(assent, &mut app, tool, &json!({ "text": "The first call asks, and is answered always." }));
    }
    launcher
}

/// Makes a call, and answers "always" to whatever it asks.
fn allow(assent: &Assent, app: &mut Peer, tool: &str, arguments: &Value) {
    std::thread::scope(|scope| {
        let call = scope.spawn(|| app.call(tool, arguments));
        assent.popup().press_until(Key::Always, || call.is_finished());
    });
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn milliseconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e3
}

/// A figure of `/proc/PID/FILE`, in MiB.
fn memory(process: u32, file: &str, field: &str) -> f64 {
    let text = fs::read_to_string(format!("/proc/{process}/{file}")).unwrap_or_default();
    let kib = text
        .lines()
        .find_map(|line| line.strip_prefix(field)?.split_whitespace().next()?.parse::<f64>().ok());
    kib.unwrap_or_default() / 1024.0
}

/// The proportional set size of a process and its webviews, in MiB. Servers are left out.
fn pss(process: u32) -> f64 {
    let tasks = fs::read_dir(format!("/proc/{process}/task")).unwrap().flatten();
    let children: String =
        tasks.filter_map(|task| fs::read_to_string(task.path().join("children")).ok()).collect();
    let is_webview = |child: &u32| {
        fs::read_to_string(format!("/proc/{child}/comm")).is_ok_and(|name| name.starts_with("WebKit"))
    };
    let webviews = children.split_whitespace().map(|child| child.parse().unwrap()).filter(is_webview);
    webviews.chain([process]).map(|process| memory(process, "smaps_rollup", "Pss:")).sum()
}
