//! `assent`: the stdio gateway and the commands. It links no webview and never opens the keychain.

mod bridge;
mod connect;
mod desktop;
mod doctor;
mod explain;
mod grants;
mod import;
mod log;
mod mcp;
mod policy;
mod scan;
mod terminal;
mod unattended;

use std::io::{self, Write as _};
use std::process::ExitCode;

use assent_host::sample::{self, Sample};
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
    /// Serve the gateway on standard input and output. This is what an app launches
    Mcp(mcp::Args),
    /// Connect an app, and print what it launches
    Connect(connect::Args),
    /// Propose the servers in another app's list
    Import(import::Args),
    /// List the grants and the "never" rules
    Grants(grants::Args),
    /// Take grants back, from the next request on
    Revoke(grants::RevokeArgs),
    /// Show the activity log, or check it
    Log(log::Args),
    /// Check the keychain, servers, apps, PATH, sandbox and policy, and say how to mend each
    Doctor,
    /// Say what sensitive data a text holds
    Scan(scan::Args),
    /// Say what recorded tool calls would need
    Explain(explain::Args),
    /// Check a policy file
    Policy(policy::Args),
    /// Print completions for a shell
    Completions { shell: clap_complete::Shell },
    /// Serve one of the tour's sample servers
    #[command(hide = true)]
    Sample {
        #[arg(value_parser = ["notes", "outbox"])]
        name: String,
    },
    /// Start the desktop process in the tray, and wait until it listens
    #[command(hide = true)]
    Start,
}

fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Mcp(args) => mcp::run(args),
        Command::Connect(args) => connect::run(args),
        Command::Import(args) => import::run(args),
        Command::Grants(args) => grants::run(args),
        Command::Revoke(args) => grants::revoke(args),
        Command::Log(args) => log::run(args),
        Command::Doctor => doctor::run(),
        Command::Scan(args) => scan::run(args),
        Command::Explain(args) => explain::run(args),
        Command::Policy(args) => policy::run(args),
        Command::Completions { shell } => completions(shell),
        Command::Sample { name } => serve_sample(&name),
        Command::Start => desktop::start(),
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

fn serve_sample(name: &str) -> anyhow::Result<ExitCode> {
    sample::serve(if name == "notes" { Sample::Notes } else { Sample::Outbox })?;
    Ok(ExitCode::SUCCESS)
}
