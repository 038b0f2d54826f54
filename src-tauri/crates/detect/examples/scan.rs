//! Runs the scanner without the rest of Assent.
//!
//! - `scan speed FILE…` prints the throughput on each file, and the fixed cost of a short string.
//! - `scan list FILE…` prints every finding with its line.
//! - `scan jsonl` does what `assent scan --jsonl` does.

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;
use std::{env, fs, io};

use assent_detect::{Class, Scanner};
use serde_json::{Value, json};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let scanner = Scanner::default();
    match arguments.split_first() {
        Some((mode, files)) if mode == "speed" => speed(&scanner, files),
        Some((mode, files)) if mode == "list" => list(&scanner, files),
        Some((mode, [])) if mode == "jsonl" => jsonl(&scanner),
        _ => Err("usage: scan speed FILE… | scan list FILE… | scan jsonl".into()),
    }
}

/// The seconds that `work` takes at best, which is the figure that a busy machine disturbs least.
fn fastest(rounds: usize, mut work: impl FnMut()) -> f64 {
    let time = |_| {
        let start = Instant::now();
        work();
        start.elapsed().as_secs_f64()
    };
    (0..rounds).map(time).fold(f64::MAX, f64::min)
}

fn speed(scanner: &Scanner, files: &[String]) -> Result<(), Box<dyn Error>> {
    let short = || drop(black_box(scanner.scan(black_box("Sort the open tickets by age"), Some("query"))));
    println!("{:8.2} ms    first scan", fastest(1, short) * 1e3);
    println!("{:8.2} µs    short string", fastest(50, || (0..1000).for_each(|_| short())) * 1e3);
    for file in files {
        let text = fs::read_to_string(file)?;
        let mut findings = 0;
        let seconds = fastest(7, || findings = scanner.scan(&text, None).len());
        println!("{:8.0} MB/s  {file} ({findings} findings)", text.len() as f64 / seconds / 1e6);
    }
    Ok(())
}

fn list(scanner: &Scanner, files: &[String]) -> Result<(), Box<dyn Error>> {
    for file in files {
        let text = fs::read_to_string(file)?;
        for finding in scanner.scan(&text, None) {
            let before =
                &text[text.floor_char_boundary(finding.span.start.saturating_sub(32))..finding.span.start];
            let value = &text
                [finding.span.start..text.floor_char_boundary(finding.span.end.min(finding.span.start + 72))];
            println!("{}\t{}\t{value:?}\t{before:?}\t{file}", finding.class, finding.kind);
        }
    }
    Ok(())
}

fn jsonl(scanner: &Scanner) -> Result<(), Box<dyn Error>> {
    for line in io::stdin().lines() {
        let document: Value = serde_json::from_str(&line?)?;
        let findings = scanner.scan(document["text"].as_str().ok_or("a line has no text")?, None);
        let mut classes: Vec<Class> =
            findings.into_iter().map(|f| f.class).filter(|c| *c != Class::Unreadable).collect();
        classes.sort();
        classes.dedup();
        println!("{}", json!({ "id": document["id"], "classes": classes }));
    }
    Ok(())
}
