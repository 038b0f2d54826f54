//! Each server runs in a job object that kills its members when its last handle closes.
#![allow(unsafe_code)]

use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::path::Path;
use std::process::ExitStatus;
use std::{io, ptr};

use tokio::process::{Child, Command};
use windows_sys::Win32::Foundation::HANDLE;
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectExtendedLimitInformation, SetInformationJobObject,
};
use windows_sys::Win32::System::Threading::{CREATE_NO_WINDOW, CREATE_SUSPENDED};

#[link(name = "ntdll")]
unsafe extern "system" {
    fn NtResumeProcess(process: HANDLE) -> i32;
}

/// What a sandbox adds to a start. Windows has none.
#[derive(Default)]
pub struct Setup {}

#[derive(Debug)]
pub struct Tree {
    job: Option<OwnedHandle>,
}

impl Tree {
    /// A process without a console or window cannot be asked to terminate.
    pub fn terminate(&mut self, _: &Child) {
        self.end();
    }

    /// Kills every process of the tree.
    pub fn end(&mut self) {
        drop(self.job.take());
    }
}

/// The standard library runs a `.cmd` file through `cmd.exe`, with its arguments escaped.
pub fn command(program: &Path) -> Command {
    Command::new(program)
}

pub fn spawn(mut command: Command, _: Setup) -> io::Result<(Child, Tree)> {
    let job = create_job()?;
    // Suspended until it is in the job, so that it can start nothing outside it.
    let child = command.creation_flags(CREATE_NO_WINDOW | CREATE_SUSPENDED).kill_on_drop(true).spawn()?;
    let process = child.raw_handle().ok_or_else(|| io::Error::other("it exited at once"))?;
    // SAFETY: both handles are open.
    check(unsafe {
        AssignProcessToJobObject(job.as_raw_handle(), process) != 0 && NtResumeProcess(process) >= 0
    })?;
    Ok((child, Tree { job: Some(job) }))
}

fn create_job() -> io::Result<OwnedHandle> {
    // SAFETY: both arguments are optional.
    let job = unsafe { CreateJobObjectW(ptr::null(), ptr::null()) };
    check(!job.is_null())?;
    // SAFETY: the handle is new, so nothing else owns it.
    let job = unsafe { OwnedHandle::from_raw_handle(job) };
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    let (class, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
    // SAFETY: `limits` is the structure that `class` calls for, and `size` its size.
    check(
        unsafe { SetInformationJobObject(job.as_raw_handle(), class, (&raw const limits).cast(), size) } != 0,
    )?;
    Ok(job)
}

fn check(succeeded: bool) -> io::Result<()> {
    if succeeded { Ok(()) } else { Err(io::Error::last_os_error()) }
}

pub fn server_status(status: ExitStatus) -> ExitStatus {
    status
}
