//! The limit on open files, which the workers of one process share.

use rustix::process::{Resource, getrlimit, setrlimit};

/// A program of a pipeline takes three descriptors, and a few more while it starts.
const FILES_PER_WORKER: u64 = 32;

/// Raises the limit for `wanted` workers, and returns how many it then allows. Tests inherit the
/// limit, so it is raised no further than needed.
pub(crate) fn workers_within_file_limit(wanted: usize) -> usize {
    let mut limit = getrlimit(Resource::Nofile);
    // One more share for the rest of the process.
    let needed = (wanted as u64 + 1).saturating_mul(FILES_PER_WORKER);
    if limit.current.is_some_and(|current| current < needed) {
        limit.current = Some(needed.min(limit.maximum.unwrap_or(needed)));
        _ = setrlimit(Resource::Nofile, limit);
    }
    let files = getrlimit(Resource::Nofile).current.unwrap_or(needed);
    wanted.min((files / FILES_PER_WORKER).saturating_sub(1).max(1) as usize)
}
