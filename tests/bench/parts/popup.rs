//! How soon the pop-up is on screen, and what the windows cost in memory.

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::thread::sleep;
use std::time::Duration;

use serde_json::{Value, json};

use super::peer::{self, Peer};
use super::{median, milliseconds, pss, set_up};
use crate::harness::{Assent, Key, card_number, wait_until};

/// Longer than the app keeps an unused webview.
const COOLING: Duration = Duration::from_secs(40);

/// From writing a request that asks, until the window manager lists a window.
fn time_to_screen(assent: &Assent, launcher: &Value) -> f64 {
    let mut app = Peer::start(&assent.desktop, launcher);
    app.time("tools/list", json!({}));
    let mut spy = assent.desktop.command("xprop");
    let mut spy = spy.args(["-root", "-spy", "_NET_CLIENT_LIST"]).stdout(Stdio::piped()).spawn().unwrap();
    let mut changes = BufReader::new(spy.stdout.take().unwrap()).lines();
    changes.next();
    let request =
        peer::request("tools/call", json!({ "name": "bench_echo", "arguments": { "text": card_number() } }));
    let took = milliseconds(|| {
        app.send(&request);
        changes.next();
    });
    spy.kill().unwrap();
    spy.wait().unwrap();
    assent.popup().dismiss(Key::Deny);
    took
}

pub fn run() {
    let mut assent = Assent::start();
    let launcher = set_up(&assent);
    let (mut cold, mut tray) = (Vec::new(), Vec::new());
    for _ in 0..5 {
        assent = Assent::start_on(assent.quit());
        sleep(Duration::from_secs(3));
        tray.push(pss(assent.process.id()));
        cold.push(time_to_screen(&assent, &launcher));
    }
    let warm = (0..9).map(|_| time_to_screen(&assent, &launcher)).collect();
    println!("Request to pop-up: {:.0} ms warm, {:.0} ms from the tray", median(warm), median(cold));
    println!("Started in the tray: {:.0} MiB", median(tray));

    assent.desktop.output(env!("CARGO_BIN_EXE_assent-desktop"), &[]);
    wait_until("the main window", || assent.desktop.window("^Assent$").is_some());
    sleep(Duration::from_secs(5));
    println!("With the main window open: {:.0} MiB", pss(assent.process.id()));
    assent.desktop.press("alt+F4");
    sleep(COOLING);
    println!("After the windows closed: {:.0} MiB", pss(assent.process.id()));
}
