//! A running test's deadline and processes, shared with whoever may have to stop it.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::unix::child::Group;
use crate::unix::signals::is_interrupted;

/// Why a test may not go on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    /// Its time has run out.
    TimedOut,
    /// It was cancelled, or the program interrupted.
    Cancelled,
}

/// Lets one thread stop a test that another runs. Dropping it kills the test's processes.
#[derive(Debug, Default)]
pub struct Control(Mutex<State>);

#[derive(Debug, Default)]
struct State {
    is_cancelled: bool,
    deadline: Option<Instant>,
    /// When [`Control::overdue`] first saw that the test should stop.
    stop_seen: Option<Instant>,
    groups: Vec<Group>,
}

/// A panic in one test must not spread to others through a lock.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Control {
    /// A `limit` of zero means none.
    pub(crate) fn start_clock(&self, limit: Duration) {
        let deadline = Instant::now().checked_add(limit);
        lock(&self.0).deadline = deadline.filter(|_| !limit.is_zero());
    }

    /// Asks the test to stop soon, as [`Verdict::Skipped`](crate::Verdict::Skipped).
    pub fn cancel(&self) {
        lock(&self.0).is_cancelled = true;
    }

    /// Why the test should have stopped by now, if it should.
    pub fn stop(&self) -> Option<Stop> {
        let state = lock(&self.0);
        if state.is_cancelled || is_interrupted() {
            return Some(Stop::Cancelled);
        }
        (Instant::now() >= state.deadline?).then_some(Stop::TimedOut)
    }

    /// For how long the test has gone on although it should have stopped.
    pub(super) fn overdue(&self) -> Duration {
        let stop = self.stop();
        let seen = &mut lock(&self.0).stop_seen;
        *seen = stop.map(|_| seen.unwrap_or_else(Instant::now));
        seen.map_or(Duration::ZERO, |seen| seen.elapsed())
    }

    pub(crate) fn adopt(&self, group: Group) {
        lock(&self.0).groups.push(group);
    }

    /// Kills the process groups that the test has started so far.
    pub fn end_processes(&self) {
        lock(&self.0).groups.clear();
    }
}
