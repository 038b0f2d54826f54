//! `assent grants` and `assent revoke`.

use std::io::{self, BufWriter, Write as _};
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use assent_host::api::{GrantFilter, GrantPage, GrantView};
use assent_host::control::Request;

use crate::desktop;
use crate::terminal::{self, local_time, visible};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("which").required(true).multiple(true).args(["ids", "all", "search", "to", "unused"])))]
pub struct RevokeArgs {
    /// The ids that `assent grants` shows
    ids: Vec<String>,
    /// Every grant
    #[arg(long, conflicts_with_all = ["ids", "search", "to", "unused"])]
    all: bool,
    #[command(flatten)]
    selection: Selection,
}

#[derive(clap::Args)]
struct Selection {
    /// Only grants whose sentence holds these words
    #[arg(long, value_name = "WORDS", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    search: Option<String>,
    /// Only grants of the server, app or model with this name or id
    #[arg(long, value_name = "NAME")]
    to: Option<String>,
    /// Only grants that were not used for 30 days
    #[arg(long)]
    unused: bool,
}

impl Selection {
    fn grants(self, ids: Option<Vec<String>>) -> Result<Vec<GrantView>> {
        let filter = GrantFilter {
            search: self.search.unwrap_or_default(),
            recipient: None,
            ids,
            unused: self.unused,
        };
        let mut grants = desktop::ask::<GrantPage>(&Request::Grants(filter))?.grants;
        if let Some(to) = &self.to {
            grants.retain(|grant| terminal::names(to, &grant.recipient_name, grant.recipient.id().as_str()));
        }
        Ok(grants)
    }
}

pub fn run(Args { selection, json }: Args) -> Result<ExitCode> {
    let grants = selection.grants(None)?;
    let mut out = BufWriter::new(io::stdout().lock());
    let mut recipient = None;
    for grant in &grants {
        if json {
            terminal::print_json(&mut out, grant)?;
            continue;
        }
        if recipient.replace(&grant.recipient) != Some(&grant.recipient) {
            writeln!(out, "{}", visible(&grant.recipient_name))?;
        }
        writeln!(out, "  {}  {} ({})", visible(&grant.id), visible(&grant.sentence), remarks(grant))?;
    }
    out.flush()?;
    if grants.is_empty() {
        terminal::hint("There are no such grants.");
    }
    Ok(ExitCode::SUCCESS)
}

pub fn revoke(RevokeArgs { ids, selection, .. }: RevokeArgs) -> Result<ExitCode> {
    let grants = selection.grants((!ids.is_empty()).then(|| ids.clone()))?;
    if let Some(unknown) = ids.iter().find(|id| !grants.iter().any(|grant| grant.id == **id)) {
        bail!("No grant has the id {unknown}, so nothing was revoked. `assent grants` shows the ids.");
    }
    let ids = Some(grants.iter().map(|grant| grant.id.clone()).collect());
    let count: usize = desktop::ask(&Request::Revoke(GrantFilter { ids, ..GrantFilter::default() }))?;
    writeln!(io::stdout(), "Revoked {}.", terminal::count(count, "grant"))?;
    ensure!(count >= grants.len(), "The rest stay, since lifting a rule needs a yes in Assent's pop-up.");
    Ok(ExitCode::SUCCESS)
}

fn remarks(grant: &GrantView) -> String {
    let used = grant.last_used.map_or("never used".into(), |time| format!("last used {}", local_time(time)));
    let until = grant.expires.map(|time| format!("until {}", local_time(time)));
    let flags = [(grant.for_chat, "for one chat"), (grant.suspended, "suspended")];
    let flags = flags.into_iter().filter(|(set, _)| *set).map(|(_, word)| word.into());
    [used].into_iter().chain(until).chain(flags).collect::<Vec<_>>().join(", ")
}
