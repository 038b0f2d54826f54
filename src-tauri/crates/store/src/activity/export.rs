//! The log as JSON Lines and as CSV.

use std::io::{self, BufWriter, Write};

use rusqlite::Connection;

use super::types::word;
use super::{Failure, Filter, Format, Row, page};

const COLUMNS: [&str; 17] = [
    "id",
    "time",
    "caller",
    "caller kind",
    "recipient",
    "recipient kind",
    "recipient id",
    "action",
    "tool",
    "classes",
    "sources",
    "destinations",
    "decision",
    "grants",
    "reason",
    "outcome",
    "duration ms",
];

pub(super) fn export(
    db: &Connection,
    filter: &Filter,
    format: Format,
    out: impl Write,
) -> Result<u64, Failure> {
    let mut out = BufWriter::new(out);
    let mut count = 0;
    let mut each = |write: &mut dyn FnMut(&Row) -> io::Result<()>| {
        page::each(db, filter, |row| {
            count += 1;
            write(&row).map_err(Failure::Export)
        })
    };
    match format {
        Format::Jsonl => each(&mut |row| {
            serde_json::to_writer(&mut out, row)?;
            out.write_all(b"\n")
        })?,
        Format::Csv => {
            // Excel takes a file for UTF-8 only if it has this mark.
            out.write_all("\u{feff}".as_bytes()).map_err(Failure::Export)?;
            let mut csv = csv::WriterBuilder::new()
                .quote_style(csv::QuoteStyle::Always)
                .terminator(csv::Terminator::CRLF)
                .from_writer(&mut out);
            csv.write_record(COLUMNS).map_err(|error| Failure::Export(io_error(error)))?;
            each(&mut |row| csv.write_record(cells(row).map(inert)).map_err(io_error))?;
            csv.flush().map_err(Failure::Export)?;
        }
    }
    out.flush().map_err(Failure::Export)?;
    Ok(count)
}

/// Keeps the kind of the error, by which a command tells a closed pipe from a failure.
fn io_error(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
        _ => error.into(),
    }
}

fn cells(row: &Row) -> [String; COLUMNS.len()] {
    let record = &row.record;
    [
        row.id.to_string(),
        jiff::Timestamp::from_millisecond(row.time).map(|time| format!("{time:.3}")).unwrap_or_default(),
        record.caller.name.clone(),
        word(record.caller.kind),
        record.recipient.name.clone(),
        word(record.recipient.kind),
        record.recipient.id.clone(),
        word(record.action),
        record.tool.clone().unwrap_or_default(),
        record.classes.join(", "),
        record.sources.join(", "),
        record.destinations.join(", "),
        word(record.decision),
        record.grants.join(", "),
        record.reason.clone().unwrap_or_default(),
        word(row.outcome),
        row.duration_ms.map(|duration| duration.to_string()).unwrap_or_default(),
    ]
}

/// Puts an apostrophe before whatever could start a formula. A spreadsheet that splits on semicolons or tabs
/// starts new cells within ours, so the text after each of those counts as a start too.
fn inert(cell: String) -> String {
    let mut safe = String::with_capacity(cell.len() + 1);
    let mut at_start = true;
    for character in cell.chars() {
        if at_start && "=+-@＝＋－＠".contains(character) {
            safe.push('\'');
        }
        let is_skipped = character.is_whitespace() || character.is_control() || character == '"';
        at_start = ";\t\r\n".contains(character) || (at_start && is_skipped);
        safe.push(character);
    }
    safe
}
