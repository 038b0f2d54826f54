//! The direct connection, a peer and Assent, interleaved, as `mcp-bench.mjs` measures them.

use std::{env, fs};

use serde_json::{Value, json};

use super::{mcp_bench, median, peer, server, set_up};
use crate::harness::{Assent, node};

const PEER: &str = "vellaveto-proxy";
const ROUNDS: usize = 5;
const FIGURES: [(&str, &str); 6] = [
    ("100 B, ms", "/echo100B/p50Ms"),
    ("10 KB, ms", "/echo10KB/p50Ms"),
    ("1 MB, ms", "/echo1MB/p50Ms"),
    ("1 MB one way, ms", "/sink1MB/p50Ms"),
    ("Calls a second, 32 in flight", "/echo100Bx32/perSecond"),
    ("Start to first tool list, ms", "/firstToolsListMs"),
];

/// Allows every call and inspects for secrets only, which is the peer at its fastest while it inspects.
const PEER_SETTINGS: &str = r#"
[[policies]]
name = "all"
tool_pattern = "*"
function_pattern = "*"
priority = 1
id = "*:*:allow"
policy_type = "Allow"

[injection]
enabled = false

[dlp]
enabled = true
"#;

pub fn run() {
    let assent = Assent::start();
    let mut paths = vec![("Direct", server()), ("Assent", set_up(&assent))];
    if let Some(program) = env::var_os("BENCH_PEER") {
        let settings = assent.desktop.path("peer.toml");
        fs::write(&settings, PEER_SETTINGS).unwrap();
        // In a network namespace of its own, since a peer may report telemetry.
        let words =
            json!(["-rn", program.to_str(), "--config", settings, "--", node(), mcp_bench(), "server"]);
        paths.push((PEER, json!({ "command": "unshare", "args": words })));
    }

    let mut reports = vec![Vec::new(); paths.len()];
    for _ in 0..ROUNDS {
        for ((name, launcher), reports) in paths.iter().zip(&mut reports) {
            let mut command = assent.desktop.command(node());
            peer::launch(command.arg(mcp_bench()).args(["run", "--seconds", "2", "--"]), launcher);
            let output = command.output().unwrap();
            // A phase in which the peer fails counts for nothing. Assent must pass them all.
            let passed = output.status.success() || *name == PEER;
            assert!(passed, "{name}: {}", String::from_utf8_lossy(&output.stdout));
            reports.push(serde_json::from_slice::<Value>(&output.stdout).unwrap());
        }
    }

    let figure = |reports: &[Value], at| {
        let values: Vec<_> = reports.iter().filter_map(|report| report.pointer(at)?.as_f64()).collect();
        if values.is_empty() { f64::NAN } else { median(values) }
    };
    println!("| | {} |", paths.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(" | "));
    for (label, at) in FIGURES {
        let direct = figure(&reports[0], at);
        let cells = reports
            .iter()
            .map(|reports| figure(reports, at))
            .map(|value| format!("{value} ({:.2})", value / direct));
        println!("| {label} | {} |", cells.collect::<Vec<_>>().join(" | "));
    }
    for (moment, at) in [("idle", "/pssIdle/totalMiB"), ("after the calls", "/pssAfter/totalMiB")] {
        println!("The bridge, {moment}: {} MiB", figure(&reports[1], at));
    }
}
