//! A running test's deadline and processes, shared with whoever may have to stop it.

use std::process::Child;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process_group};

use crate::shell::temp_dir::TempDir;
use crate::unix::signals::is_interrupted;

/// Why a test may not go on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    /// Its time has run out.
    TimedOut,
    /// It was cancelled, or the program interrupted.
    Cancelled,
}

/// Lets one thread stop a test that another runs. It can serve for one test after another.
#[derive(Debug, Default)]
pub struct Control {
    cancelled: AtomicBool,
    deadline: Mutex<Option<Instant>>,
    /// When [`overdue`](Self::overdue) first saw that the test should stop.
    stop_seen: Mutex<Option<Instant>>,
    /// Each leads a process group. None is reaped before its group is killed, so that the
    /// group's number cannot pass to a stranger.
    children: Mutex<Vec<Child>>,
    /// The temporary folder of the last test, if that left it empty.
    spare_temp_dir: Mutex<Option<TempDir>>,
}

/// A panic in one test must not spread to others through a lock.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Control {
    /// A `limit` of zero means none.
    pub(crate) fn start_clock(&self, limit: Duration) {
        *lock(&self.stop_seen) = None;
        *lock(&self.deadline) = Instant::now()
            .checked_add(limit)
            .filter(|_| !limit.is_zero());
    }

    /// Asks this and every later test to stop soon, as [`Verdict::Skipped`](crate::Verdict::Skipped).
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// Why the test should have stopped by now, if it should.
    pub fn stop(&self) -> Option<Stop> {
        if self.cancelled.load(Ordering::Relaxed) || is_interrupted() {
            return Some(Stop::Cancelled);
        }
        lock(&self.deadline)
            .is_some_and(|deadline| Instant::now() >= deadline)
            .then_some(Stop::TimedOut)
    }

    /// For how long the test has gone on although it should have stopped.
    pub(super) fn overdue(&self) -> Duration {
        let mut seen = lock(&self.stop_seen);
        *seen = self.stop().map(|_| seen.unwrap_or_else(Instant::now));
        seen.map_or(Duration::ZERO, |seen| seen.elapsed())
    }

    pub(crate) fn take_temp_dir(&self) -> TempDir {
        lock(&self.spare_temp_dir)
            .take()
            .unwrap_or_else(TempDir::new)
    }

    pub(crate) fn return_temp_dir(&self, temp_dir: TempDir) {
        *lock(&self.spare_temp_dir) = Some(temp_dir).filter(TempDir::is_untouched);
    }

    pub(crate) fn adopt(&self, child: Child) {
        lock(&self.children).push(child);
    }

    /// Kills the process groups that the test has started so far.
    pub fn end_processes(&self) {
        for mut child in lock(&self.children).drain(..) {
            _ = kill_process_group(Pid::from_child(&child), Signal::KILL);
            _ = child.kill();
            _ = child.wait();
        }
    }
}

impl Drop for Control {
    fn drop(&mut self) {
        self.end_processes();
    }
}
