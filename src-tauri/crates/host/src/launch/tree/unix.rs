//! Each server runs under `keeper.sh`, in a session of its own. `PR_SET_PDEATHSIG` would not do: it
//! follows the spawning thread and reaches no grandchild.

use std::io::{self, PipeWriter};
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd, RawFd};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::ExitStatus;
use std::sync::LazyLock;

use nix::fcntl::{FcntlArg, fcntl};
use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;
use tokio::process::{Child, Command};

const LIFELINE: RawFd = 3;
/// Above every descriptor that is set up in the child, so that none is overwritten before it is moved.
const PARKED: RawFd = 10;

/// Without its comments, so that it does not fill `ps`.
static KEEPER: LazyLock<String> = LazyLock::new(|| {
    let lines = include_str!("keeper.sh").lines().map(str::trim);
    lines.filter(|line| !line.is_empty() && !line.starts_with('#')).collect::<Vec<_>>().join("\n")
});

/// What a sandbox adds to a start.
#[derive(Default)]
pub struct Setup {
    /// Open in the program as descriptors 4 and 5.
    pub descriptors: Vec<OwnedFd>,
    /// Runs between fork and exec, so it must not allocate or lock.
    pub restrict: Option<Box<dyn FnMut() -> io::Result<()> + Send + Sync>>,
    /// The program is a wrapper that runs the server in a session of its own.
    pub wrapper: bool,
}

#[derive(Debug)]
pub struct Tree {
    lifeline: Option<PipeWriter>,
    wrapper: bool,
}

impl Tree {
    /// Sends the server and its process group `SIGTERM`.
    pub fn terminate(&self, keeper: &Child) {
        // A child that has an id has not been reaped, so the id is still its own.
        let Some(keeper) = keeper.id().map(|id| Pid::from_raw(id.cast_signed())) else { return };
        let groups = if self.wrapper {
            children(keeper).into_iter().flat_map(children).collect()
        } else {
            vec![keeper]
        };
        for group in groups {
            let _ = killpg(group, Signal::SIGTERM);
        }
    }

    /// Kills every process of the tree.
    pub fn end(&mut self) {
        self.lifeline = None;
    }
}

fn children(parent: Pid) -> Vec<Pid> {
    let list = std::fs::read_to_string(format!("/proc/{parent}/task/{parent}/children")).unwrap_or_default();
    list.split_whitespace().filter_map(|id| id.parse().ok()).map(Pid::from_raw).collect()
}

/// A command that runs `program` under the keeper.
pub fn command(program: &Path) -> Command {
    // Unlike dash, bash passes on variables with names like `app.port`. With -p it runs no file that they name.
    let bash = Path::new("/bin/bash").exists();
    let mut command = Command::new(if bash { "/bin/bash" } else { "/bin/sh" });
    command.args(bash.then_some("-p")).args(["-c", &KEEPER, "assent-keeper"]).arg(program);
    command
}

#[allow(unsafe_code)]
pub fn spawn(mut command: Command, setup: Setup) -> io::Result<(Child, Tree)> {
    let Setup { descriptors, mut restrict, wrapper } = setup;
    let (watched, lifeline) = io::pipe()?;
    let mut parked = Vec::new();
    for descriptor in std::iter::once(watched.into()).chain(descriptors) {
        let copy = fcntl(&descriptor, FcntlArg::F_DUPFD_CLOEXEC(PARKED))?;
        // SAFETY: the descriptor is new, so nothing else owns it.
        parked.push(unsafe { OwnedFd::from_raw_fd(copy) });
    }
    let prepare = move || {
        nix::unistd::setsid()?;
        #[cfg(target_os = "linux")]
        nix::sys::prctl::set_child_subreaper(true)?;
        restrict.as_mut().map_or(Ok(()), |restrict| restrict())?;
        close_all_on_exec();
        for (number, descriptor) in (LIFELINE..).zip(&parked) {
            // SAFETY: whatever had this number was about to be closed.
            nix::errno::Errno::result(unsafe { libc::dup2(descriptor.as_raw_fd(), number) })?;
        }
        Ok(())
    };
    // SAFETY: `prepare` makes system calls only.
    let child = unsafe { command.pre_exec(prepare) }.spawn()?;
    Ok((child, Tree { lifeline: Some(lifeline), wrapper }))
}

/// C libraries in the process, and whoever started it, may have left descriptors inheritable.
#[allow(unsafe_code)]
fn close_all_on_exec() {
    // SAFETY: these calls only set a flag on descriptors, and fail on those that are not open.
    unsafe {
        #[cfg(target_os = "linux")]
        if libc::syscall(libc::SYS_close_range, LIFELINE, u32::MAX, libc::CLOSE_RANGE_CLOEXEC) == 0 {
            return;
        }
        for descriptor in LIFELINE..libc::getdtablesize().min(1 << 16) {
            libc::fcntl(descriptor, libc::F_SETFD, libc::FD_CLOEXEC);
        }
    }
}

/// A shell reports death by signal N as the exit code 128 + N.
pub fn server_status(keeper: ExitStatus) -> ExitStatus {
    match keeper.code() {
        Some(code @ 129..=159) => ExitStatus::from_raw(code - 128),
        _ => keeper,
    }
}
