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

/// Waits for a slot in the test's parallelism group. If the test `has_files`, also waits for any
/// other run of it to end, since both would use the same `%t`. Returns early if it is cancelled.
pub(crate) fn wait<'a>(test: &'a Test, has_files: bool, control: &Control) -> Permit<'a> {
    let Some(lit) = &test.config.lit else {
        return Permit::default();
    };
    // Waiting does not count against the time limit.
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
        let taken = free.fetch_update(Ordering::AcqRel, Ordering::Acquire, |it| it.checked_sub(1));
        taken.is_ok()
    };
    let take_lock = |file: &File| !matches!(file.try_lock(), Err(TryLockError::WouldBlock));
    let (slots, file) = (lit.free_slots.as_deref(), has_files.then_some(test.path()));
    let free_slots = slots.filter(|free| until(&|| take_slot(free)));
    let file = file.and_then(|path| File::open(path).ok());
    let lock = file.filter(|file| until(&|| take_lock(file)));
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
