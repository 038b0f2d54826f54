//! Confinement with bubblewrap: the server gets a file system that holds only what the plan names.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Seek, Write};
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use nix::sys::memfd::{MFdFlags, memfd_create};

use super::plan::{Access, Plan};
use super::sockets::{self, Allowed};
use super::{landlock, private};
use crate::launch::Program;
use crate::launch::environment::Environment;
use crate::launch::program::real;
use crate::launch::tree::Setup;

const ISOLATION: [&str; 6] =
    ["--unshare-all", "--unshare-user", "--cap-drop", "ALL", "--new-session", "--die-with-parent"];
const OWN_VIEWS: [&str; 4] = ["--proc", "/proc", "--dev", "/dev"];

/// Finds bubblewrap and tries it. The error completes a sentence.
pub(super) fn probe() -> Result<PathBuf, String> {
    // The system's copy first: a server may be able to write to a folder on the PATH.
    let bwrap = which::which("/usr/bin/bwrap").or_else(|_| which::which("bwrap"));
    let bwrap = bwrap.map_err(|_| "the package bubblewrap is not installed")?;
    let mut trial = Command::new(&bwrap);
    trial.args(ISOLATION).args(["--ro-bind", "/", "/"]).args(OWN_VIEWS).args(["/bin/sh", "-c", ":"]);
    let output =
        trial.env_clear().stdin(Stdio::null()).output().map_err(|it| format!("bubblewrap failed ({it})"))?;
    if !output.status.success() {
        let said = String::from_utf8_lossy(&output.stderr);
        return Err(format!("this system refuses bubblewrap its namespaces ({})", said.trim()));
    }
    Ok(bwrap)
}

pub(super) fn wrap(bwrap: &Path, plan: &Plan, program: Program) -> io::Result<(Program, Setup)> {
    let mut options = Options(Vec::new());
    options.add(ISOLATION)?;
    options.add(plan.network.then_some("--share-net"))?;
    mount(&mut options, plan, &real(&program.cwd))?;
    // Not in bubblewrap's own environment, where LD_PRELOAD would run code outside the sandbox.
    for (name, value) in &program.env {
        options.add([OsStr::new("--setenv"), name.as_ref(), value])?;
    }
    options.add(["--seccomp", "5"])?;

    let scope = plan.network.then(landlock::abstract_socket_scope).flatten();
    let allowed = match (plan.network, &scope) {
        (false, _) => Allowed::NoConnections,
        (true, None) => Allowed::Internet,
        (true, Some(_)) => Allowed::InternetAndUnix,
    };
    // The options go through a file in memory, as anyone can read a command line.
    let descriptors = vec![in_memory(&options.0)?, in_memory(&sockets::compiled(allowed)?)?];
    let restrict = Box::new(move || scope.as_ref().map_or(Ok(()), landlock::enforce));
    let setup = Setup { descriptors, restrict: Some(restrict), wrapper: true };
    let args =
        ["--args".into(), "4".into(), "--".into(), program.path.into()].into_iter().chain(program.args);
    Ok((
        Program { path: bwrap.into(), args: args.collect(), cwd: "/".into(), env: Environment::new() },
        setup,
    ))
}

fn in_memory(bytes: &[u8]) -> io::Result<OwnedFd> {
    let mut file = File::from(memfd_create("sandbox", MFdFlags::MFD_CLOEXEC)?);
    file.write_all(bytes)?;
    file.rewind()?;
    Ok(file.into())
}

enum Mount<'a> {
    Real(Access),
    PrivateHome,
    Scratch,
    Link(&'a Path),
    /// A working folder that was not granted.
    Empty,
}

fn mounts<'a>(plan: &'a Plan, cwd: &'a Path) -> BTreeMap<&'a Path, Mount<'a>> {
    let mut mounts = BTreeMap::new();
    let unseen = |path: &Path| plan.access(path) == Access::None;
    let stand_ins =
        [(cwd, Mount::Empty), (Path::new("/tmp"), Mount::Scratch), (&plan.real_home, Mount::PrivateHome)];
    mounts.extend(stand_ins.into_iter().filter(|(path, _)| unseen(path)));
    for (link, target) in plan.links.iter().filter(|(link, _)| unseen(link)) {
        mounts.insert(link.as_path(), Mount::Link(target));
    }
    for (path, access) in &plan.rules {
        if *access != path.parent().map_or(Access::None, |parent| plan.access(parent)) {
            mounts.insert(path, Mount::Real(*access));
            // A mount point cannot be renamed. Otherwise the server could move a folder that holds
            // something hidden, and find that uncovered at its next start.
            let movable = path.ancestors().skip(1).filter(|holder| plan.access(holder) == Access::Write);
            mounts.extend(movable.map(|holder| (holder, Mount::Real(Access::Write))));
        }
    }
    mounts
}

fn mount(options: &mut Options, plan: &Plan, cwd: &Path) -> io::Result<()> {
    let mounts = mounts(plan, cwd);
    let private_home = matches!(mounts.get(plan.real_home.as_path()), Some(Mount::PrivateHome));
    // Sealed, so that writing where nothing is granted fails rather than vanishes with the sandbox.
    let mut sealed = Vec::from_iter((!mounts.contains_key(Path::new("/"))).then_some(Path::new("/")));
    for (path, mount) in mounts {
        if private_home
            && let Ok(name) = path.strip_prefix(&plan.real_home)
            && !path.ancestors().skip(1).any(|holder| plan.rules.contains_key(holder))
        {
            let place = private::clear_way(&plan.private_home, name)?;
            if let Mount::Link(target) = mount {
                private::tolerate_existing(std::os::unix::fs::symlink(target, place))?;
                continue;
            }
        }
        match mount {
            Mount::Real(Access::Write) => options.add(["--bind".as_ref(), path, path]),
            Mount::Real(Access::Read) => options.add(["--ro-bind".as_ref(), path, path]),
            Mount::Real(Access::None) if path.is_dir() => {
                sealed.push(path);
                options.add(["--tmpfs".as_ref(), path])
            }
            // Bound without devices, so opening it is refused.
            Mount::Real(Access::None) => options.add(["--ro-bind".as_ref(), "/dev/null".as_ref(), path]),
            Mount::PrivateHome => options.add(["--bind".as_ref(), plan.private_home.as_path(), path]),
            Mount::Scratch => options.add(["--tmpfs".as_ref(), path]),
            Mount::Link(target) => options.add(["--symlink".as_ref(), target, path]),
            Mount::Empty => options.add(["--dir".as_ref(), path]),
        }?;
    }
    options.add(OWN_VIEWS)?;
    options.add(sealed.into_iter().flat_map(|path| ["--remount-ro".as_ref(), path]))?;
    options.add(["--chdir".as_ref(), cwd])
}

/// Options as `--args` reads them: each ends in a zero byte.
struct Options(Vec<u8>);

impl Options {
    fn add(&mut self, words: impl IntoIterator<Item = impl AsRef<OsStr>>) -> io::Result<()> {
        for word in words {
            let bytes = word.as_ref().as_encoded_bytes();
            // What followed the zero would be read as an option.
            if bytes.contains(&0) {
                return Err(io::Error::other("A path or variable holds a zero byte. Remove it."));
            }
            self.0.extend(bytes);
            self.0.push(0);
        }
        Ok(())
    }
}
