//! `assent mcp`: the gateway on standard input and output.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use crate::{bridge, unattended};

#[derive(clap::Args)]
#[command(after_help = "An app is known by the token in ASSENT_TOKEN, which `assent connect` issues.")]
pub struct Args {
    /// Run the gate in this process, with no window or keychain, and deny what the policy does not allow
    #[arg(long, requires_all = ["servers", "policy"])]
    unattended: bool,
    /// The servers of an unattended run, in any form that `assent import` reads
    #[arg(long, value_name = "FILE", requires = "unattended")]
    servers: Option<PathBuf>,
    /// The policy of an unattended run
    #[arg(long, value_name = "FILE", requires = "unattended")]
    policy: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<ExitCode> {
    match args.servers.zip(args.policy) {
        Some((servers, policy)) => unattended::run(&servers, &policy),
        None => bridge::run(),
    }
}
