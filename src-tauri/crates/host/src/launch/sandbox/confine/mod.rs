//! Confinement on Unix: makes a [`Plan`] of what a server may see, and has this system's backend enforce it.

#[cfg(target_os = "linux")]
mod bubblewrap;
mod install;
#[cfg(target_os = "linux")]
mod landlock;
#[cfg(target_os = "linux")]
mod linux;
mod plan;
mod private;
mod reserve;
mod runtime;
#[cfg(any(test, not(target_os = "linux")))]
mod seatbelt;
mod settings;
#[cfg(target_os = "linux")]
mod sockets;

use std::io;
use std::path::PathBuf;
use std::sync::LazyLock;

use assent_store::Profile;
use assent_store::servers::Local;
#[cfg(target_os = "linux")]
use linux::Backend;
use plan::{Access, Plan};
use private::Folders;
#[cfg(not(target_os = "linux"))]
use seatbelt::Backend;
use settings::Settings;

use super::hidden::Hidden;
use super::{Sandbox, Support};
use crate::launch::program::{self, absolute};
use crate::launch::{LaunchError, Process, Program};

static BACKEND: LazyLock<Result<Backend, String>> = LazyLock::new(Backend::probe);

/// What confinement this computer has. The first call tries it out, which takes some milliseconds.
pub fn support() -> Support {
    BACKEND.as_ref().map_or_else(|why| Support::none(why.clone()), Backend::support)
}

/// Deletes the private home and cache of a server that was removed.
pub fn forget(profile: &Profile, id: &str) -> io::Result<()> {
    Folders::of(profile, id).remove()
}

pub(in crate::launch) async fn spawn(
    profile: &Profile,
    id: &str,
    local: &Local,
    mut program: Program,
    sandbox: &Sandbox,
) -> Result<Process, LaunchError> {
    profile.create_dirs()?;
    let folders = Folders::of(profile, id);
    let settings = Settings::read(&program::home()?);
    let installer = install::Step::of(local, &program);
    let needs_login = settings.withhold_logins(&mut program.env, local);
    let cache = match installer.filter(|_| needs_login || !sandbox.network) {
        Some(step) => {
            let cache = step.run_once(profile, &folders, &settings).await?;
            install::stay_offline(&mut program.env);
            cache
        }
        None => folders.cache(),
    };
    let (profile, sandbox, copies) = (profile.clone(), sandbox.clone(), settings.without_logins());
    start(
        Cell { profile, sandbox, home: folders.home(), cache, copies, extra: settings.named_paths() },
        program,
    )
    .await
}

/// All that one confined process gets.
struct Cell {
    profile: Profile,
    sandbox: Sandbox,
    home: PathBuf,
    cache: PathBuf,
    /// Files to put in the private home, by their path within it.
    copies: Vec<(&'static str, String)>,
    /// Readable like the runtime.
    extra: Vec<PathBuf>,
}

async fn start(cell: Cell, mut program: Program) -> Result<Process, LaunchError> {
    // Planning walks folders, which may lie on a slow disk.
    let prepare = move || {
        let backend = BACKEND.as_ref().map_err(|why| LaunchError::CannotConfine(why.clone()))?;
        let plan = cell.plan(&program)?;
        private::furnish(&plan, &cell.copies)?;
        private::point_to(&plan, &cell.cache, &mut program.env);
        backend.wrap(&plan, program)
    };
    let (program, setup) = tokio::task::spawn_blocking(prepare).await.map_err(io::Error::other)??;
    Process::start(&program, setup)
}

impl Cell {
    fn plan(&self, program: &Program) -> Result<Plan, LaunchError> {
        let home = program::home()?;
        std::fs::create_dir_all(&self.home)?;
        std::fs::create_dir_all(&self.cache)?;
        let mut plan =
            Plan::new(&home, &self.home, self.sandbox.network, Hidden::new(Some(&self.profile), &home));
        let folders = self.sandbox.folders.iter().map(|folder| (absolute(folder, &home), Access::Write));
        let files = self.sandbox.files.iter().map(|file| (absolute(file, &home), Access::Read));
        let grants: Vec<(PathBuf, Access)> = folders.chain(files).collect();
        for (path, access) in &grants {
            // Otherwise the server would make it afresh in its private space, and the user's data would land there.
            if *access == Access::Write && !path.exists() {
                return Err(LaunchError::NoSuchFolder(path.clone()));
            }
            plan.grant(path, *access);
        }
        for (path, _) in &grants {
            if plan.server_could_redirect(path) {
                return Err(LaunchError::LinkInGrantedFolder(path.clone()));
            }
        }
        for path in runtime::discover(program, &plan).iter().chain(&self.extra) {
            plan.add_runtime(path);
        }
        for path in runtime::SYSTEM.split_whitespace().map(PathBuf::from).chain(runtime::versioned()) {
            plan.grant(&path, Access::Read);
        }
        plan.note_links(&program.cwd);
        reserve::start_up_files(&plan, program)?;
        plan.finish(&self.cache);
        Ok(plan)
    }
}
