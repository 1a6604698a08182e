//! The largest texts that the updater takes. `docs/limits.md` states them for users.

const MAX_BYTES: usize = 256 << 20;
const MAX_LINES: usize = 5_000_000;

/// The limit that a test or an output is over. It displays as the end of a sentence about that.
#[derive(Debug, thiserror::Error)]
pub enum Excess {
    /// Its size.
    #[error("is over the updater's limit of {} MiB", MAX_BYTES >> 20)]
    Bytes,
    /// Its number of lines.
    #[error("is over the updater's limit of {MAX_LINES} lines")]
    Lines,
}

pub(crate) fn check(text: &[u8]) -> Result<(), Excess> {
    if text.len() > MAX_BYTES {
        Err(Excess::Bytes)
    } else if memchr::memchr_iter(b'\n', text).count() > MAX_LINES {
        Err(Excess::Lines)
    } else {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_may_reach_each_limit_but_not_pass_it() {
        let lines = vec![b'\n'; MAX_LINES + 1];
        assert!(matches!(check(&lines), Err(Excess::Lines)));
        assert!(check(&lines[1..]).is_ok());
        let bytes = vec![0; MAX_BYTES + 1];
        assert!(matches!(check(&bytes), Err(Excess::Bytes)));
        assert!(check(&bytes[1..]).is_ok());
    }
}
