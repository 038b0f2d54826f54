//! Why a server did not start.

use std::io;
use std::path::PathBuf;

/// Why a server did not start, in words for its user. Arguments and environment values never appear.
#[derive(Debug, thiserror::Error)]
pub enum LaunchError {
    #[error("The command “{0}” was not found on your PATH. Install it, or give its full path.")]
    NotOnPath(String),
    #[error(
        "The command was not found, and it holds spaces. Give only the program as the command, and the rest as arguments."
    )]
    ArgumentsInCommand,
    #[error("The command {0} was not found. Check the path.")]
    NoSuchFile(PathBuf),
    #[error("{0} is not executable. Make it so with chmod +x, or start it through its interpreter.")]
    NotExecutable(PathBuf),
    #[error("{script} needs “{interpreter}”, which was not found. Install it.")]
    NoInterpreter { script: PathBuf, interpreter: String },
    #[error("The folder {0} does not exist. Create it, or change the server's settings.")]
    NoSuchFolder(PathBuf),
    #[error(
        "{0} is reached through a link that the server could change. In its sandbox, grant the place it leads to instead."
    )]
    LinkInGrantedFolder(PathBuf),
    #[error("Assent cannot find your home folder. Set HOME.")]
    NoHome,
    #[error("The server was not started, because it cannot be confined. {0}")]
    CannotConfine(String),
    #[error("The server's package could not be installed. {0}")]
    Install(String),
    #[error("The server could not be started: {0}")]
    Io(#[from] io::Error),
}
