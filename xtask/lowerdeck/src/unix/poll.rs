//! Waits for any of several pipes at once.

use std::io;
use std::time::Duration;

use itertools::Itertools;
use rustix::event::{PollFd, PollFlags, poll};

pub(crate) use std::os::fd::AsFd as Readable;

/// The keys of those `sources` that can be read, once any can or the time is up.
pub(crate) fn ready<'a, K: Copy>(
    sources: &'a [(K, &dyn Readable)],
    timeout: Duration,
) -> io::Result<Vec<K>> {
    let watch = |(_, source): &'a (K, &dyn Readable)| PollFd::new(source, PollFlags::IN);
    let mut watched = Vec::from_iter(sources.iter().map(watch));
    let timeout = timeout.try_into().map_err(io::Error::other)?;
    rustix::io::retry_on_intr(|| poll(&mut watched, Some(&timeout)))?;
    let ready = watched.iter().positions(|it| !it.revents().is_empty());
    Ok(ready.map(|index| sources[index].0).collect())
}
