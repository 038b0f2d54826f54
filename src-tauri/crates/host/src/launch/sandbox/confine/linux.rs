//! Chooses between bubblewrap and Landlock.

use std::path::PathBuf;

use super::plan::Plan;
use super::{bubblewrap, landlock, sockets};
use crate::launch::tree::Setup;
use crate::launch::{LaunchError, Program, Support};

pub(super) enum Backend {
    Bubblewrap(PathBuf),
    /// With the reason why bubblewrap is not used.
    Landlock(String),
}

impl Backend {
    pub fn probe() -> Result<Self, String> {
        sockets::filter(sockets::Allowed::Nothing)
            .map_err(|error| format!("System calls cannot be filtered: {error}."))?;
        match bubblewrap::probe() {
            Ok(bwrap) => Ok(Self::Bubblewrap(bwrap)),
            Err(why) if landlock::available() => Ok(Self::Landlock(why)),
            Err(why) => Err(format!(
                "There is no sandbox: {why}, and the kernel has no Landlock (Linux 6.2 or later)."
            )),
        }
    }

    pub fn support(&self) -> Support {
        let description = match self {
            Self::Bubblewrap(_) => "Confined servers run under bubblewrap.".into(),
            Self::Landlock(why) => format!(
                "Confined servers run under Landlock, since {why}. They cannot open other files, but can see \
                 which exist and which programs are running."
            ),
        };
        Support { available: true, cuts_network: true, description }
    }

    pub fn wrap(&self, plan: &Plan, program: Program) -> Result<(Program, Setup), LaunchError> {
        match self {
            Self::Bubblewrap(bwrap) => bubblewrap::wrap(bwrap, plan, program),
            Self::Landlock(_) => landlock::wrap(plan, program),
        }
        .map_err(|error| LaunchError::CannotConfine(error.to_string()))
    }
}
