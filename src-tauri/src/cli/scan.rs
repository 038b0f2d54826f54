//! `assent scan`: what a text holds, by the gate's own detectors.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, BufWriter, Read as _, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context as _, ensure};
use assent_detect::{Class, Finding, Scanner, plural};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::terminal;

/// The options of `assent scan`.
#[derive(clap::Args)]
pub struct Args {
    /// Text files to scan; with none, or with `-`, standard input
    files: Vec<PathBuf>,
    /// Print a JSON object for each finding
    #[arg(long)]
    json: bool,
    /// Read {"id", "text"} lines, and print {"id", "classes"} for each
    #[arg(long, conflicts_with = "json")]
    jsonl: bool,
}

#[derive(Deserialize)]
struct Document {
    id: Value,
    text: String,
}

/// Scans each input. One that cannot be read is reported, and the rest are still scanned.
pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let scanner = Scanner::default();
    let mut out = BufWriter::new(io::stdout().lock());
    let mut code = ExitCode::SUCCESS;
    let standard_input = [PathBuf::from("-")];
    for path in if args.files.is_empty() { &standard_input[..] } else { &args.files } {
        let name = if path == Path::new("-") { "stdin".into() } else { path.to_string_lossy() };
        match read(path).with_context(|| format!("cannot scan {name}")) {
            Ok(text) if args.jsonl => print_classes(&mut out, &scanner, &name, &text)?,
            Ok(text) => print_findings(&mut out, &name, &text, &scanner.scan(&text, None), args.json)?,
            Err(error) => {
                terminal::complain(&format!("{error:#}"));
                code = ExitCode::FAILURE;
            }
        }
        out.flush()?;
    }
    Ok(code)
}

fn read(path: &Path) -> anyhow::Result<String> {
    let mut bytes = Vec::new();
    if path == Path::new("-") {
        io::stdin().read_to_end(&mut bytes)?;
    } else {
        bytes = fs::read(path)?;
    }
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    // Scanning garbled text would report nothing, which would read as a clean result.
    ensure!(
        !is_malformed && !text.contains('\0'),
        "it is not UTF-8 text, nor UTF-16 with a byte order mark. Save it as UTF-8"
    );
    Ok(text.into_owned())
}

fn print_classes(out: &mut impl Write, scanner: &Scanner, name: &str, text: &str) -> anyhow::Result<()> {
    for (number, line) in (1_u64..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
        // The parser's own message could quote the line, which may be sensitive.
        let document: Document = serde_json::from_str(line).ok().with_context(|| {
            format!(r#"{name}, line {number}: expected a JSON object with an "id" and a "text" string"#)
        })?;
        let classes = scanner.scan(&document.text, None).into_iter().map(|finding| finding.class);
        let classes: BTreeSet<Class> = classes.filter(|class| *class != Class::Unreadable).collect();
        writeln!(out, "{}", json!({ "id": document.id, "classes": classes }))?;
    }
    Ok(())
}

fn print_findings(
    out: &mut impl Write,
    name: &str,
    text: &str,
    findings: &[Finding],
    as_json: bool,
) -> io::Result<()> {
    let shown_name = terminal::visible(name);
    let (mut line, mut column, mut counted) = (1_usize, 1_usize, 0);
    for finding in findings {
        for character in text[counted..finding.span.start].chars() {
            (line, column) = if character == '\n' { (line + 1, 1) } else { (line, column + 1) };
        }
        counted = finding.span.start;
        let Finding { class, kind, span, encoded, .. } = finding;
        let masked = masked(finding);
        if as_json {
            let row = json!({
                "file": name, "line": line, "column": column, "start": span.start, "end": span.end,
                "class": class, "kind": kind, "encoded": encoded, "masked": masked,
            });
            writeln!(out, "{row}")?;
        } else {
            let note = if *encoded { ", encoded" } else { "" };
            writeln!(
                out,
                "{shown_name}:{line}:{column}: {class} ({kind}{note}) {}",
                terminal::visible(&masked)
            )?;
        }
    }
    match findings.len() {
        _ if as_json => Ok(()),
        0 => writeln!(out, "{shown_name}: nothing found"),
        count => writeln!(out, "{shown_name}: {}", plural("finding", count)),
    }
}

/// Enough of a value to recognise it by: at most a quarter, and nothing of a short secret or any password.
fn masked(finding: &Finding) -> String {
    let length = finding.value.chars().count();
    let is_guessable = finding.class == Class::Secret
        && (length < 20 || matches!(finding.kind, "password" | "recovery phrase"));
    let shown = if is_guessable { 0 } else { (length / 4).min(4) };
    finding.value.chars().take(shown).chain("••••••".chars()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn findings_are_listed_with_their_place_and_without_their_value() {
        let text = "é\nné password=tr0ub4dor\r\nana.ruiz%40posteo.de";
        let mut out = Vec::new();
        print_findings(&mut out, "a.txt", text, &Scanner::default().scan(text, None), false).unwrap();
        let listing = "a.txt:2:13: secret (password) ••••••\na.txt:3:1: contact (e-mail address, encoded) ana.••••••\na.txt: 2 findings\n";
        assert_eq!(String::from_utf8(out).unwrap(), listing);
    }

    #[test]
    fn a_bad_line_is_named_by_its_number() {
        let mut out = Vec::new();
        let lines = "{\"id\":7,\"text\":\"ana@posteo.de\"}\n\n{\"id\":8}";
        let error = print_classes(&mut out, &Scanner::default(), "stdin", lines).unwrap_err();
        assert!(error.to_string().starts_with("stdin, line 3:"));
        assert_eq!(out, b"{\"id\":7,\"classes\":[\"contact\"]}\n");
    }

    #[test]
    fn utf_16_reads_like_utf_8_and_other_bytes_are_refused() {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, "\u{FEFF}né".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()).unwrap();
        assert_eq!(read(file.path()).unwrap(), "né");
        fs::write(&file, b"n\xE9").unwrap();
        assert!(read(file.path()).is_err());
    }
}
