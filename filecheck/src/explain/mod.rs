//! Explains a failed check: a diff of the checks against the input, and likely causes.

pub(crate) mod diff;
pub(crate) mod hints;
