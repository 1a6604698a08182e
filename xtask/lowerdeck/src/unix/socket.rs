//! Connections to a child process that need no name in the file system.

use std::io::{self, IoSlice};
use std::mem::MaybeUninit;
use std::net::Shutdown;
use std::os::fd::{AsFd, OwnedFd};
use std::process::Stdio;

use rustix::net::{SendAncillaryBuffer, SendAncillaryMessage, SendFlags, sendmsg};

pub(crate) use std::os::unix::net::UnixStream as Connection;

/// Our end of a socket that carries new connections to a child.
#[derive(Debug)]
pub(crate) struct Connector(Connection);

impl Connector {
    /// Also returns the other end, for the child's stdin.
    pub(crate) fn new() -> io::Result<(Self, Stdio)> {
        let (ours, theirs) = Connection::pair()?;
        Ok((Self(ours), OwnedFd::from(theirs).into()))
    }

    /// Sends the child one end of a new connection, and returns the other.
    pub(crate) fn connect(&self) -> io::Result<Connection> {
        let (ours, theirs) = Connection::pair()?;
        let descriptors = [theirs.as_fd()];
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
        let mut message = SendAncillaryBuffer::new(&mut space);
        message.push(SendAncillaryMessage::ScmRights(&descriptors));
        // A descriptor travels only beside some data.
        let data = [IoSlice::new(&[0])];
        rustix::io::retry_on_intr(|| sendmsg(&self.0, &data, &mut message, SendFlags::empty()))?;
        Ok(ours)
    }

    pub(crate) fn close(&self) {
        _ = self.0.shutdown(Shutdown::Both);
    }
}
