//! The signals that stop a run.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::{fs, io};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Makes Ctrl-C, SIGTERM and SIGHUP stop every running test, and end its processes, in place of
/// ending this program. Tests run in process groups of their own, which those signals do not reach.
///
/// # Errors
///
/// The system refuses a signal handler.
pub fn catch_interrupts() -> io::Result<()> {
    let hang_up = (!is_under_nohup()).then_some(SIGHUP);
    [SIGINT, SIGTERM]
        .into_iter()
        .chain(hang_up)
        .try_for_each(|signal| signal_hook::flag::register(signal, INTERRUPTED.clone()).map(drop))
}

/// Whether one of the signals that [`catch_interrupts`] handles has arrived.
pub fn is_interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

/// Whether SIGHUP is ignored. Only Linux tells that without `unsafe`.
fn is_under_nohup() -> bool {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    status
        .lines()
        .find_map(|line| u128::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok())
        .is_some_and(|ignored| ignored >> (SIGHUP - 1) & 1 == 1)
}
