//! The largest texts that the updater takes. `docs/limits.md` states them for users.

pub(crate) const MOST_BYTES: usize = 256 << 20;
const MOST_LINES: usize = 5_000_000;

/// Refuses a test or an output that is too large, with the end of a sentence about it.
pub(crate) fn check(text: &[u8]) -> Result<(), String> {
    if text.len() > MOST_BYTES {
        Err(format!(
            "is over the updater's limit of {} MiB",
            MOST_BYTES >> 20
        ))
    } else if memchr::memchr_iter(b'\n', text).count() > MOST_LINES {
        Err(format!("is over the updater's limit of {MOST_LINES} lines"))
    } else {
        Ok(())
    }
}
