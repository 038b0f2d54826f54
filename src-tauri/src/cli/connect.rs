//! `assent connect`: asks the user to connect an app, and prints what that app launches.

use std::io::{self, Write as _};
use std::process::ExitCode;

use anyhow::Result;
use assent_host::api::Launcher;
use assent_host::control::Request;
use serde_json::json;

use crate::{desktop, terminal};

#[derive(clap::Args)]
pub struct Args {
    /// What to call the app in pop-ups and in the log, such as "Cursor"
    name: String,
    /// Print only {"command", "args", "env"}, on one line
    #[arg(long)]
    print: bool,
}

pub fn run(Args { name, print }: Args) -> Result<ExitCode> {
    terminal::hint("Answer in Assent's pop-up.");
    let launcher: Launcher = desktop::ask(&Request::Connect { name: name.clone() })?;
    desktop::warn_if_forgetful();
    if print {
        terminal::print_json(&mut io::stdout(), &launcher)?;
    } else {
        terminal::hint(&format!(
            "Add this to the server list of {name}. It holds the app's token, which is shown once."
        ));
        writeln!(io::stdout(), "{:#}", json!({ "mcpServers": { "assent": launcher } }))?;
    }
    Ok(ExitCode::SUCCESS)
}
