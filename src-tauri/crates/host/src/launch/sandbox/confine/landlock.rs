//! Confinement with Landlock, for systems that refuse user namespaces.

use std::os::fd::{AsRawFd, OwnedFd};
use std::path::Path;
use std::{fs, io};

use landlock::{
    ABI, Access as _, AccessFs, BitFlags, CompatLevel, Compatible, PathBeneath, PathFd, Ruleset, RulesetAttr,
    RulesetCreated, RulesetCreatedAttr, RulesetError, Scope,
};

use super::plan::{Access, Plan};
use super::private;
use super::sockets::{self, Allowed};
use crate::launch::Program;
use crate::launch::tree::Setup;

/// The first version that stops a server from truncating files.
const VERSION: ABI = ABI::V3;
const DEVICES: [&str; 5] = ["/dev/full", "/dev/null", "/dev/random", "/dev/urandom", "/dev/zero"];

pub(super) fn available() -> bool {
    ruleset().is_ok()
}

/// A ruleset that only puts abstract sockets made outside it out of reach. Needs Linux 6.12.
pub(super) fn abstract_socket_scope() -> Option<OwnedFd> {
    let strict = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    strict.scope(Scope::AbstractUnixSocket).ok()?.create().ok()?.into()
}

pub(super) fn wrap(plan: &Plan, mut program: Program) -> io::Result<(Program, Setup)> {
    private::move_home(plan, &mut program)?;
    let mut ruleset = ruleset().map_err(io::Error::other)?;
    for (path, access) in &plan.rules {
        allow_around_hidden(&mut ruleset, plan, path, *access)?;
    }
    // Landlock keeps other processes' memory, environment and descriptors in /proc closed.
    allow(&mut ruleset, Path::new("/proc"), rights(Access::Read))?;
    for path in DEVICES.map(Path::new).into_iter().chain([plan.private_home.as_path()]) {
        allow(&mut ruleset, path, rights(Access::Write))?;
    }
    let ruleset = Option::from(ruleset).ok_or_else(|| io::Error::other("Landlock is not enforced."))?;
    // Landlock does not stop a connection to a socket file, so there are no Unix sockets at all.
    let allowed = if plan.network { Allowed::Internet } else { Allowed::Nothing };
    let filter = sockets::filter(allowed).map_err(io::Error::other)?;
    let restrict = move || {
        enforce(&ruleset)?;
        seccompiler::apply_filter(&filter).map_err(|_| io::Error::last_os_error())
    };
    Ok((program, Setup { restrict: Some(Box::new(restrict)), ..Setup::default() }))
}

/// Binds this process to `ruleset`. Unlike the library's own way, it is safe between fork and exec.
#[allow(unsafe_code)]
pub(super) fn enforce(ruleset: &OwnedFd) -> io::Result<()> {
    nix::sys::prctl::set_no_new_privs()?;
    // SAFETY: the call takes a descriptor and flags, and touches no memory.
    let result = unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) };
    Ok(nix::errno::Errno::result(result).map(drop)?)
}

fn ruleset() -> Result<RulesetCreated, RulesetError> {
    let files = Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_all(VERSION))?;
    files.set_compatibility(CompatLevel::BestEffort).scope(Scope::Signal)?.create()
}

/// Landlock only adds rights. A folder that holds something hidden can be listed, and its other entries
/// are granted one by one.
fn allow_around_hidden(
    ruleset: &mut RulesetCreated,
    plan: &Plan,
    path: &Path,
    access: Access,
) -> io::Result<()> {
    if access == Access::None {
        return Ok(());
    }
    if plan.inside(path).all(|(_, inner)| *inner != Access::None) {
        return allow(ruleset, path, rights(access));
    }
    allow(ruleset, path, AccessFs::ReadDir.into())?;
    for entry in fs::read_dir(path)?.flatten().map(|entry| entry.path()) {
        if !entry.is_symlink() && !plan.rules.contains_key(&entry) {
            allow_around_hidden(ruleset, plan, &entry, access)?;
        }
    }
    Ok(())
}

fn allow(ruleset: &mut RulesetCreated, path: &Path, mut rights: BitFlags<AccessFs>) -> io::Result<()> {
    // What has vanished meanwhile needs no rule.
    let Ok(place) = PathFd::new(path) else { return Ok(()) };
    if !path.is_dir() {
        rights &= AccessFs::from_file(VERSION);
    }
    ruleset.add_rule(PathBeneath::new(place, rights)).map(drop).map_err(io::Error::other)
}

fn rights(access: Access) -> BitFlags<AccessFs> {
    match access {
        Access::Write => AccessFs::from_all(VERSION) & !(AccessFs::MakeBlock | AccessFs::MakeChar),
        Access::Read | Access::None => AccessFs::from_read(VERSION),
    }
}
