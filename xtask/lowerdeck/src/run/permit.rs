//! Makes a test of a lit suite wait for what it shares with others.

use std::fs::{File, TryLockError};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use crate::run::control::Control;
use crate::suite::Test;

/// The right to run, until it is dropped.
#[derive(Debug, Default)]
pub(crate) struct Permit<'a> {
    free_slots: Option<&'a AtomicUsize>,
    _lock: Option<File>,
}

/// Waits for a slot in the test's parallelism group, and for any other run of the same test, which
/// would have the same `%t` if it `has_files`. Returns early if the test is cancelled.
pub(crate) fn wait<'a>(test: &'a Test, has_files: bool, control: &Control) -> Permit<'a> {
    let Some(lit) = &test.config.lit else {
        return Permit::default();
    };
    // Waiting is not the test's own time.
    control.start_clock(Duration::ZERO);
    let until = |is_ready: &dyn Fn() -> bool| loop {
        if is_ready() {
            return true;
        }
        if control.stop().is_some() {
            return false;
        }
        std::thread::sleep(Duration::from_millis(5));
    };
    let take_slot = |free: &AtomicUsize| {
        free.fetch_update(Ordering::AcqRel, Ordering::Acquire, |free| {
            free.checked_sub(1)
        })
        .is_ok()
    };
    let free_slots = lit
        .free_slots
        .as_deref()
        .filter(|free| until(&|| take_slot(free)));
    let file = has_files.then(|| File::open(test.path()).ok()).flatten();
    let lock =
        file.filter(|file| until(&|| !matches!(file.try_lock(), Err(TryLockError::WouldBlock))));
    Permit {
        free_slots,
        _lock: lock,
    }
}

impl Drop for Permit<'_> {
    fn drop(&mut self) {
        if let Some(free) = self.free_slots {
            free.fetch_add(1, Ordering::AcqRel);
        }
    }
}
