//! `assent explain`: what recorded tool calls would need.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write as _};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context as _;
use assent_consent::explain::Trace;

const FORMATS: &str = r#"Each line of input is one task:
  {"contained": ["files"], "calls": [{"server", "tool", "description", "arguments", "result"}]}
Each line of output answers one:
  {"calls": [{"needs": ["…"], "every_time": false, "sentence": "…"}]}"#;

#[derive(clap::Args)]
#[command(after_help = FORMATS)]
pub struct Args {
    /// A file of traces, one JSON object a line [default: standard input]
    file: Option<PathBuf>,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let input: Box<dyn BufRead> = match &args.file {
        Some(path) => Box::new(BufReader::new(
            File::open(path).with_context(|| format!("Cannot read {}", path.display()))?,
        )),
        None => Box::new(io::stdin().lock()),
    };
    let mut output = io::stdout().lock();
    for (line, number) in input.lines().zip(1..) {
        let line = line.with_context(|| format!("Cannot read line {number}; traces are UTF-8 text"))?;
        let line = line.trim_start_matches('\u{feff}').trim();
        if !line.is_empty() {
            let trace = serde_json::from_str::<Trace>(line)
                // The parser's message would quote the line.
                .ok()
                .with_context(|| format!("Line {number} is not a trace; see --help"))?;
            writeln!(output, "{}", serde_json::to_string(&trace.explain()?)?)?;
        }
    }
    Ok(ExitCode::SUCCESS)
}
