//! Opens the two ends of the socket, and lets only this user through.

use std::io;

use assent_store::Profile;
use interprocess::local_socket::traits::{Stream as _, StreamCommon};
use interprocess::local_socket::{GenericFilePath, ListenerOptions, Stream, ToFsName as _, tokio};

/// Listens in place of whatever an earlier run left behind.
pub fn bind(profile: &Profile) -> io::Result<tokio::Listener> {
    profile.create_dirs()?;
    let options = ListenerOptions::new().name(profile.socket().to_fs_name::<GenericFilePath>()?);
    #[cfg(windows)]
    let options = {
        use interprocess::os::windows::local_socket::ListenerOptionsExt as _;
        use interprocess::os::windows::security_descriptor::SecurityDescriptor;
        // All rights for the pipe's owner, and none for anyone else.
        options.security_descriptor(SecurityDescriptor::deserialize(widestring::u16cstr!("D:P(A;;GA;;;OW)"))?)
    };
    // Removing the name on the way out could remove the next run's.
    options.try_overwrite(true).reclaim_name(false).create_tokio()
}

/// Connects to this user's desktop process.
pub fn connect(profile: &Profile) -> io::Result<Stream> {
    let stream = Stream::connect(profile.socket().to_fs_name::<GenericFilePath>()?)?;
    check_peer(&stream)?;
    Ok(stream)
}

/// Fails unless the other end runs as this user.
#[cfg(unix)]
pub fn check_peer(stream: &impl StreamCommon) -> io::Result<()> {
    if stream.peer_creds()?.euid() == Some(nix::unistd::geteuid().as_raw()) {
        return Ok(());
    }
    Err(io::Error::new(io::ErrorKind::PermissionDenied, "the other end belongs to another user"))
}

/// The pipe's security descriptor turns other users away from the listener. A bridge does not check
/// who made the pipe.
#[cfg(windows)]
pub fn check_peer(_: &impl StreamCommon) -> io::Result<()> {
    Ok(())
}
