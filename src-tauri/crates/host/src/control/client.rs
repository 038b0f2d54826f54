//! The `assent` program's end of the socket. It blocks, and needs no runtime.

use std::io::{self, BufRead as _, BufReader, Write as _};
use std::path::PathBuf;

use assent_store::Profile;
use interprocess::local_socket::Stream;
use serde::de::DeserializeOwned;

use super::{Request, socket};
use crate::Failure;

/// Why the desktop process did not do what was asked.
#[derive(Debug, thiserror::Error)]
pub enum ControlError {
    /// Nothing listens on the profile's socket.
    #[error("Assent is not running.")]
    NotRunning,
    /// The socket is there, and cannot be used.
    #[error("Assent's socket {0} cannot be opened: {1}.")]
    Unreachable(PathBuf, io::Error),
    /// The connection ended without a reply.
    #[error("Assent stopped before it answered.")]
    Stopped,
    /// The reply does not fit the request.
    #[error("The running Assent gave an answer that this command cannot read. Quit it and try again.")]
    Garbled,
    /// It answered with a failure.
    #[error(transparent)]
    Failure(#[from] Failure),
}

/// A connection to the desktop process, good for one request.
pub struct Connection(Stream);

impl Connection {
    /// Connects to the profile's desktop process, without starting it.
    pub fn open(profile: &Profile) -> Result<Self, ControlError> {
        socket::connect(profile).map(Self).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::ConnectionRefused => ControlError::NotRunning,
            _ => ControlError::Unreachable(profile.socket(), error),
        })
    }

    /// Sends the request and waits for its reply, however long the user takes.
    pub fn ask<T: DeserializeOwned>(&self, request: &Request) -> Result<T, ControlError> {
        let mut reply = Vec::new();
        // Nothing follows the reply until this end writes again, so the buffer swallows nothing.
        let sent = (&self.0).write_all(&request.to_line());
        let received = sent.and_then(|()| BufReader::new(&self.0).read_until(b'\n', &mut reply));
        if received.is_err() || !reply.ends_with(b"\n") {
            return Err(ControlError::Stopped);
        }
        let outcome = serde_json::from_slice(&reply).and_then(serde_json::from_value::<Result<T, Failure>>);
        Ok(outcome.map_err(|_| ControlError::Garbled)??)
    }

    /// Reads what has arrived, which is MCP after [`Request::Mcp`]. It waits for at least one byte.
    pub fn receive(&self, buffer: &mut [u8]) -> io::Result<usize> {
        // Linux wakes a blocked read each time the other end takes what this end wrote. It lets a poll sleep.
        #[cfg(unix)]
        {
            use std::os::fd::AsFd as _;

            use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
            let Stream::UdSocket(socket) = &self.0;
            let _ = poll(&mut [PollFd::new(socket.as_fd(), PollFlags::POLLIN)], PollTimeout::NONE);
        }
        io::Read::read(&mut &self.0, buffer)
    }

    /// Where to write MCP after [`Request::Mcp`].
    pub fn sender(&self) -> impl io::Write {
        &self.0
    }
}
