//! `assent`: the stdio gateway and the commands. It links no webview and never opens the keychain.

mod terminal;

use std::io::{self, Write as _};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

const AFTER_HELP: &str = "\
Exit codes: 0 done, 1 failed or declined, 2 wrong usage.
ASSENT_HOME=DIR selects a separate profile.";

/// A desktop MCP host that asks before a request shares something new.
#[derive(Parser)]
#[command(name = "assent", version, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

// Each command is a module with `Args` and `run(Args) -> anyhow::Result<ExitCode>`.
#[derive(Subcommand)]
enum Command {
    /// Print completions for a shell
    Completions { shell: clap_complete::Shell },
}

fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Completions { shell } => completions(shell),
    };
    outcome.unwrap_or_else(|error| {
        if terminal::reader_left(&error) {
            return ExitCode::SUCCESS;
        }
        terminal::complain(&format!("{error:#}"));
        ExitCode::FAILURE
    })
}

fn completions(shell: clap_complete::Shell) -> anyhow::Result<ExitCode> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "assent", &mut script);
    io::stdout().write_all(&script)?;
    Ok(ExitCode::SUCCESS)
}
