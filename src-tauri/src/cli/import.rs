//! `assent import`: proposes the servers of another app's list.

use std::io::{self, Read as _, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context as _, Result, ensure};
use assent_host::Proposal;
use assent_host::api::Imported;
use assent_host::control::Request;
use assent_store::apps::{self, List, Machine, Skipped};
use assent_store::servers::Transport;

use crate::desktop;
use crate::terminal::{self, visible};

/// The most bytes taken from standard input.
const LONGEST_INPUT: usize = 64 << 20;

#[derive(clap::Args)]
#[command(
    after_help = "Exits with 0 if the servers were added or are already there. An entry that cannot be \
                        used is skipped by name, and the rest go on."
)]
pub struct Args {
    /// A server list in JSON, TOML or YAML, or - for standard input
    file: PathBuf,
    /// Only show what the file holds. This needs no running app
    #[arg(long)]
    dry_run: bool,
    /// Print the outcome as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(Args { file, dry_run, json }: Args) -> Result<ExitCode> {
    let list = if file == Path::new("-") { read_input()? } else { apps::read(&file, &Machine::current()?)? };
    let out = &mut io::stdout();
    if dry_run {
        if json { terminal::print_json(out, &list.report()) } else { describe(out, &list) }?;
        return Ok(ExitCode::SUCCESS);
    }
    let proposals: Vec<_> = list.servers.iter().map(Proposal::from).collect();
    let mut imported = Imported::default();
    if !proposals.is_empty() {
        terminal::hint("Answer in Assent's pop-up.");
        imported = desktop::ask(&Request::Import { proposals })?;
        desktop::warn_if_forgetful();
    }
    imported.skipped.extend(list.skipped.iter().map(|Skipped { name, reason }| format!("{name}: {reason}")));
    if json { terminal::print_json(out, &imported) } else { report(out, &imported) }?;

    ensure!(imported.declined.is_empty(), "Not every server was added: see what was declined.");
    ensure!(
        imported.failed.is_empty(),
        "Not every server works. Mend or remove it on Assent's Servers screen."
    );
    ensure!(imported.added.len() + imported.known.len() > 0, "There was no server to add.");
    Ok(ExitCode::SUCCESS)
}

fn read_input() -> Result<List> {
    let text = io::read_to_string(io::stdin().take(LONGEST_INPUT as u64 + 1));
    let text = text.context("Standard input cannot be read as UTF-8 text. Give the file's name instead")?;
    ensure!(text.len() <= LONGEST_INPUT, "Standard input is too long to be a server list.");
    Ok(apps::parse(&text, &Machine::current()?)?)
}

fn describe(out: &mut impl Write, list: &List) -> io::Result<()> {
    for server in &list.servers {
        let (identity, names) = match server.entry.transport.masked() {
            Transport::Local(local) => ([&[local.command], &local.args[..]].concat().join(" "), local.env),
            Transport::Remote(remote) => (remote.url, remote.headers),
        };
        let off = if server.entry.enabled { "" } else { " (turned off)" };
        writeln!(out, "{}{off}: {}", visible(&server.entry.name), visible(&identity))?;
        let sets = names.into_keys().map(|name| format!("Sets {name}."));
        let needs =
            server.missing.iter().map(|missing| format!("Needs a value for {}.", missing.placeholder));
        for remark in sets.chain(needs).chain(server.notes.iter().cloned()) {
            writeln!(out, "  {}", visible(&remark))?;
        }
    }
    for Skipped { name, reason } in &list.skipped {
        writeln!(out, "Skipped {}: {}", visible(name), visible(reason))?;
    }
    Ok(())
}

fn report(out: &mut impl Write, imported: &Imported) -> io::Result<()> {
    let Imported { added, known, declined, skipped, failed } = imported;
    let groups = [
        ("Added", added),
        ("Already there:", known),
        ("Declined", declined),
        ("Skipped", skipped),
        ("Failed:", failed),
    ];
    for (word, items) in groups {
        items.iter().try_for_each(|item| writeln!(out, "{word} {}", visible(item)))?;
    }
    Ok(())
}
