//! Every limit on size, nesting and work. `docs/limits.md` states them for users.

/// Bytes in a check file: positions in it are 32 bits wide.
pub(crate) const CHECK_FILE_BYTES: usize = 1 << 30;
/// Bytes in an input, so that an endless producer ends in a message.
pub(crate) const INPUT_BYTES: usize = u32::MAX as usize;
/// Depth of parentheses and calls, in a regex or a numeric expression.
pub(crate) const NESTING: usize = 250;
/// Instructions in one regex once its bounded repeats are written out.
pub(crate) const REGEX_INSTRUCTIONS: usize = 100_000;
/// Bytes that one search may hold to remember where it has been.
pub(crate) const SEARCH_BYTES: usize = 256 << 20;
/// Steps that a search with back-references may take, beside those it gets for each byte.
pub(crate) const BACKREFERENCE_STEPS: usize = 100_000_000;
/// Steps that a search with back-references gets for each byte of its range.
pub(crate) const BACKREFERENCE_STEPS_PER_BYTE: usize = 32;
/// Digits in a number, be it written, captured or computed.
pub(crate) const DIGITS: usize = 100_000;
/// Repeats of a `CHECK-COUNT` after which an empty match stands for all that are left.
pub(crate) const EMPTY_REPEATS: u32 = 1000;
/// Response files read for one command line.
pub(crate) const RESPONSE_FILES: usize = 1000;

/// A limit that was passed while matching.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Exceeded {
    #[error("the search needs more than the limit of {} MiB", SEARCH_BYTES >> 20)]
    SearchMemory,
    #[error(
        "the search passes the limit of {BACKREFERENCE_STEPS} steps for a line that reuses its own capture"
    )]
    BackreferenceSteps,
    #[error("the number passes the limit of {DIGITS} digits")]
    Digits,
}
