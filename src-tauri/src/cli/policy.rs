//! `assent policy`: checks a policy file.

use std::io::{self, Write as _};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context as _;
use assent_consent::Policy;
use assent_store::{Profile, file};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Say what a policy does, or name the line that is wrong
    Check {
        /// The policy [default: this computer's managed policy]
        file: Option<PathBuf>,
    },
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let Command::Check { file } = args.command;
    let mut output = io::stdout().lock();
    let path = match file {
        Some(path) => path,
        None => {
            let path = Profile::current()?.policy_file();
            if path.try_exists().is_ok_and(|exists| !exists) {
                writeln!(output, "This computer has no managed policy. It would be {}.", path.display())?;
                return Ok(ExitCode::SUCCESS);
            }
            path
        }
    };
    let policy = Policy::parse(&file::read_text(&path)?).with_context(|| path.display().to_string())?;
    writeln!(output, "{} is valid.", path.display())?;
    for sentence in policy.describe() {
        writeln!(output, "{sentence}")?;
    }
    Ok(ExitCode::SUCCESS)
}
