//! `assent log`: the activity log. Reading it needs no running app; checking its chain does.

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use anyhow::{Context as _, Result, anyhow, bail};
use assent_host::control::Request;
use assent_store::Profile;
use assent_store::activity::{ActivityError, Decision, Filter, Party, Reader, Row, Verification};
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp, Zoned};
use serde::Serialize;

use crate::desktop;
use crate::terminal::{self, local_time, visible};

const DECISIONS: [&str; 7] =
    ["granted", "allowed", "sentWithout", "denied", "refused", "pending", "cancelled"];

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    /// Only the newest N rows
    #[arg(short = 'n', long, value_name = "N")]
    limit: Option<usize>,
    /// From this long ago (90m, 2h, 7d) or from this local date or time (2027-01-31, 2027-01-31T09:00)
    #[arg(long, value_name = "WHEN", value_parser = moment)]
    since: Option<i64>,
    /// Before this moment, written as for --since
    #[arg(long, value_name = "WHEN", value_parser = moment)]
    until: Option<i64>,
    /// Only requests of the caller with this name or id
    #[arg(long, value_name = "NAME")]
    from: Option<String>,
    /// Only requests to the server, app or model with this name or id
    #[arg(long, value_name = "NAME")]
    to: Option<String>,
    /// Only requests that held this class, such as financial
    #[arg(long)]
    class: Option<String>,
    /// Only requests with this decision
    #[arg(long, value_parser = DECISIONS)]
    decision: Option<String>,
    /// Only rows that hold these words
    #[arg(long, value_name = "WORDS")]
    search: Option<String>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Check that no row was edited or removed
    Verify,
}

pub fn run(args: Args) -> Result<ExitCode> {
    if let Some(Command::Verify) = args.command {
        return verify();
    }
    let reader = Reader::open(&Profile::current()?)?;
    let filter = Filter {
        from: args.since,
        to: args.until,
        caller: args.from.map(|name| id_of(&name, &reader.choices()?.callers)).transpose()?,
        recipient: args.to.map(|name| id_of(&name, &reader.choices()?.recipients)).transpose()?,
        class: args.class,
        decision: args.decision.map(|word| serde_json::from_value::<Decision>(word.into())).transpose()?,
        text: args.search,
        ..Filter::default()
    };
    let mut out = BufWriter::new(io::stdout().lock());
    let mut print =
        |row: Row| if args.json { terminal::print_json(&mut out, &row) } else { print_row(&mut out, &row) };
    match args.limit {
        Some(limit) => reader.page(&filter, None, limit)?.rows.into_iter().rev().try_for_each(print)?,
        None => reader.each(&filter, &mut print).map_err(|error| match error {
            ActivityError::Export(cause) => anyhow!(cause),
            error => anyhow!(error),
        })?,
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}

fn print_row(out: &mut impl Write, row: &Row) -> io::Result<()> {
    let record = &row.record;
    let what = record.tool.clone().unwrap_or_else(|| word(record.action));
    let mut line =
        format!("{:<11}  {} → {}: {what}", word(record.decision), record.caller.name, record.recipient.name);
    for (label, items) in [("with", &record.classes), ("from", &record.sources), ("to", &record.destinations)]
    {
        if !items.is_empty() {
            line += &format!(" {label} {}", items.join(", "));
        }
    }
    let duration = row.duration_ms.map(|duration| format!("{duration:.0} ms"));
    let ending: Vec<_> =
        [row.outcome.map(word), duration, record.reason.clone()].into_iter().flatten().collect();
    if !ending.is_empty() {
        line += &format!(" ({})", ending.join(", "));
    }
    writeln!(out, "{}  {}", local_time(row.time), visible(&line))
}

/// A variant's name as `--json` gives it.
fn word(variant: impl Serialize) -> String {
    serde_json::json!(variant).as_str().unwrap_or_default().into()
}

fn id_of(wanted: &str, parties: &[Party]) -> Result<String> {
    let mut ids: Vec<_> = parties
        .iter()
        .filter(|party| terminal::names(wanted, &party.name, &party.id))
        .map(|party| &*party.id)
        .collect();
    ids.sort_unstable();
    ids.dedup();
    match ids[..] {
        [id] => Ok(id.into()),
        [] => bail!("Nothing called \"{wanted}\" occurs in the log."),
        _ => bail!("Several are called \"{wanted}\". Give one of their ids: {}.", ids.join(", ")),
    }
}

fn moment(text: &str) -> Result<i64> {
    let ago = || Zoned::now().checked_sub(text.parse::<Span>()?.abs());
    let local = |_| text.parse::<DateTime>()?.to_zoned(TimeZone::system());
    let time = text.parse::<Timestamp>().or_else(|_| ago().or_else(local).map(|time| time.timestamp()));
    Ok(time
        .ok()
        .context("give a length of time such as 2h or 7d, or a date such as 2027-01-31")?
        .as_millisecond())
}

fn verify() -> Result<ExitCode> {
    let found: Verification = desktop::ask(&Request::VerifyLog)?;
    let mut out = io::stdout().lock();
    for fault in &found.faults {
        writeln!(out, "{fault}")?;
    }
    write!(
        out,
        "{} intact, {}.",
        terminal::count(found.intact, "row"),
        terminal::count(found.fault_count, "fault")
    )?;
    if found.unchained > 0 {
        let rows = terminal::count(found.unchained, "row");
        write!(out, " {rows} written without a keychain, or under an earlier key, cannot be checked.")?;
    }
    writeln!(out)?;
    Ok(if found.fault_count == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
