//! Only what exists can be hidden. Where a server could create a start-up file, an inert one is made first.

use std::fs::{self, File};
use std::io::{self, Write};

use super::plan::{Access, Plan};
use crate::launch::Program;
use crate::launch::program::real;
use crate::launch::sandbox::hidden::{START_UP_FILES, START_UP_FOLDERS};

const NOTE: &str = "# Assent made this file so that a sandboxed server cannot. It is yours to edit.\n";

pub(super) fn start_up_files(plan: &Plan, program: &Program) -> io::Result<()> {
    let home = &plan.real_home;
    let could_create =
        |path: &std::path::Path| plan.access(path) == Access::Write && path.symlink_metadata().is_err();
    for folder in START_UP_FOLDERS.split_whitespace().map(|name| real(&home.join(".config").join(name))) {
        if could_create(&folder) {
            fs::create_dir_all(folder)?;
        }
    }
    for name in START_UP_FILES.split_whitespace().filter(|name| could_create(&home.join(name))) {
        let body = match name {
            // Bash reads only the first of three files, so this one must lead on to the one it read before.
            ".bash_profile" if home.join(".bash_login").exists() => ". ~/.bash_login\n",
            ".bash_profile" => ". ~/.profile\n",
            ".bash_aliases" | ".bash_logout" | ".bashrc" | ".profile" => "",
            ".pam_environment" | ".xprofile" | ".xsessionrc" => "",
            _ if name.starts_with(".z") && program.locate("zsh").is_some() => "",
            // The rest are never read, or would take the place of the system's own session.
            _ => continue,
        };
        match File::create_new(home.join(name)) {
            Ok(mut file) => write!(file, "{NOTE}{body}")?,
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            Err(error) => return Err(error),
        }
    }
    Ok(())
}
