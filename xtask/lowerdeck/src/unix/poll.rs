//! Waits for any of several pipes at once.

use std::io;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, poll};

pub(crate) use std::os::fd::AsFd as Readable;

/// The keys of those `sources` that can be read, once any can or the time is up.
pub(crate) fn ready<K: Copy>(
    sources: &[(K, &dyn Readable)],
    timeout: Duration,
) -> io::Result<Vec<K>> {
    let mut watched = Vec::from_iter(
        sources
            .iter()
            .map(|(_, source)| PollFd::new(source, PollFlags::IN)),
    );
    let timeout = timeout.try_into().map_err(io::Error::other)?;
    rustix::io::retry_on_intr(|| poll(&mut watched, Some(&timeout)))?;
    let ready = sources
        .iter()
        .zip(watched)
        .filter(|(_, source)| !source.revents().is_empty());
    Ok(ready.map(|((key, _), _)| *key).collect())
}
