//! Kinds and sizes of input that ordinary text does not show.

use std::fs;

use serde_json::{Value, json};

use super::peer::{self, Peer};
use super::{allow, median, memory, milliseconds, pss, server, set_up};
use crate::harness::{Assent, card_number};

/// Makes arguments of about the given size.
type Input = fn(usize) -> Value;

const INPUTS: [(&str, Input); 5] = [
    ("Source code", source),
    ("Full of findings", findings),
    ("Base64", base64),
    ("Chinese", chinese),
    ("Deep JSON", deep),
];

/// A fixed sequence of numbers with no pattern that matters here.
fn scatter(index: usize) -> usize {
    let mixed = (index as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    ((mixed ^ (mixed >> 29)).wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 33) as usize
}

fn text(bytes: usize, piece: impl Fn(usize) -> String) -> Value {
    let mut text = String::new();
    (0..).map(piece).find(|piece| (text.push_str(piece), text.len() >= bytes).1);
    json!({ "text": text })
}

fn source(bytes: usize) -> Value {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/src-tauri/crates/host/src/gate");
    let files: String =
        fs::read_dir(folder).unwrap().filter_map(|file| fs::read_to_string(file.ok()?.path()).ok()).collect();
    let lines: Vec<_> = files.split_inclusive('\n').collect();
    text(bytes, |index| lines[scatter(index) % lines.len()].into())
}

fn findings(bytes: usize) -> Value {
    text(bytes, |index| {
        let number = scatter(index);
        format!(
            "{index},buyer{number}@shop{}.de,+49 30 {},{}\n",
            number % 50,
            2_000_000 + number % 7_000_000,
            card_number()
        )
    })
}

fn base64(bytes: usize) -> Value {
    let digits = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    text(bytes, |index| {
        (0..4).map(|place| char::from(digits[(scatter(index) >> (6 * place)) % 64])).collect()
    })
}

fn chinese(bytes: usize) -> Value {
    let sign = |index| {
        if index % 19 == 18 { '。' } else { char::from_u32(0x4E00 + scatter(index) as u32 % 3_000).unwrap() }
    };
    text(bytes, |index| sign(index).into())
}

fn deep(bytes: usize) -> Value {
    let branch = |index| {
        (0..20).fold(json!(index), |inner, depth| json!({ "depth": depth, "kind": "node", "inner": inner }))
    };
    json!({ "text": "A tree.", "tree": (0..bytes / 700).map(branch).collect::<Vec<_>>() })
}

pub fn run() {
    let assent = Assent::start();
    let launcher = set_up(&assent);
    let (mut direct, mut app) =
        (Peer::start(&assent.desktop, &server()), Peer::start(&assent.desktop, &launcher));
    println!("| Echo, ms | Size | Direct | Assent | `assent scan` |");
    for (name, input) in INPUTS {
        allow(&assent, &mut app, "bench_echo", &input(100_000));
        for (size, bytes, calls) in [("10 KB", 10_000, 101), ("1 MB", 1_000_000, 9), ("10 MB", 10_000_000, 3)]
        {
            let arguments = input(bytes);
            let time =
                |peer: &mut Peer, tool| median((0..calls).map(|_| peer.call(tool, &arguments)).collect());
            let (direct, through) = (time(&mut direct, "echo"), time(&mut app, "bench_echo"));
            let file = assent.desktop.path("input");
            fs::write(
                &file,
                arguments
                    .get("tree")
                    .map_or_else(|| arguments["text"].as_str().unwrap().into(), Value::to_string),
            )
            .unwrap();
            let scan = milliseconds(|| {
                _ = assent.desktop.command(env!("CARGO_BIN_EXE_assent")).arg("scan").arg(&file).output()
            });
            println!("| {name} | {size} | {direct:.2} | {through:.2} | {scan:.0} |");
        }
    }
    println!("\nThe app's peak so far: {:.0} MiB resident", memory(assent.process.id(), "status", "VmHWM:"));

    let (large, small) = (source(50_000_000), json!({ "text": "A small call." }));
    let mut other = Peer::start(&assent.desktop, &launcher);
    assent.import(json!({ "second": { "command": server()["command"], "args": server()["args"], "env": { "N": "2" } } }));
    allow(&assent, &mut other, "second_echo", &small);
    std::thread::scope(|scope| {
        let call = scope.spawn(|| app.call("bench_echo", &large));
        let times: Vec<_> =
            std::iter::from_fn(|| (!call.is_finished()).then(|| other.call("second_echo", &small))).collect();
        let slowest = times.iter().copied().fold(0.0, f64::max);
        println!(
            "A 50 MB echo: {:.0} ms. Small calls meanwhile: median {:.2} ms, slowest {slowest:.0} ms",
            call.join().unwrap(),
            median(times)
        );
    });
}

pub fn million_calls() {
    let assent = Assent::start();
    let mut app = Peer::start(&assent.desktop, &set_up(&assent));
    println!("| Calls | Calls a second | The app without webviews, MiB | The bridge, MiB |");
    for tenth in 0..10 {
        let took = milliseconds(|| {
            for batch in 0..4_000 {
                let call = |id| {
                    let arguments =
                        json!({ "text": format!("This is call {id} of batch {batch} in part {tenth}.") });
                    let request =
                        peer::request("tools/call", json!({ "name": "bench_echo", "arguments": arguments }));
                    request.replacen("\"id\":1", &format!("\"id\":{id}"), 1)
                };
                app.send(&(0..25).map(call).collect::<String>());
                (0..25).for_each(|_| {
                    assert!(String::from_utf8(app.receive()).unwrap().contains("This is call"))
                });
            }
        });
        let own = memory(assent.process.id(), "status", "RssAnon:");
        println!("| {} | {:.0} | {own:.1} | {:.1} |", (tenth + 1) * 100_000, 1e8 / took, pss(app.id()));
    }
}
