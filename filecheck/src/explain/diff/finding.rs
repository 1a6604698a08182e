//! What one [walk](super::recovery::walk) over the directives finds, before it is laid out as rows.

use std::ops::Range;

use rustc_hash::FxHashMap;

/// A directive's pattern as the diff shows it.
pub(super) struct Expected {
    pub(super) directive: usize,
    pub(super) text: Vec<u8>,
    pub(super) marks: Vec<Range<usize>>,
    /// Where in the input it would start, if that is known.
    pub(super) starts_at: Option<usize>,
    pub(super) note: Option<String>,
}

/// A pattern without a line, a line without a pattern, or a pair of them that disagree.
pub(super) struct Mismatch {
    /// The line of the input or, without `actual`, the line before which the pattern is missed.
    pub(super) line: usize,
    pub(super) expected: Option<Expected>,
    /// The ranges of the input to mark.
    pub(super) actual: Option<Vec<Range<usize>>>,
}

/// A guess that one match or pairing was wrong, and has caused the mismatches after it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Hypothesis {
    /// This directive's own line is wrong or gone, and it matched a later one.
    Match(usize),
    /// This directive's line is gone, and it took its captures from another that looks like it.
    Pairing(usize),
}

#[derive(Default)]
pub(super) struct Findings {
    pub(super) mismatches: Vec<Mismatch>,
    /// The first directive that matched on each line.
    pub(super) matches: FxHashMap<usize, usize>,
    /// The lines of the labels that matched.
    pub(super) labels: Vec<usize>,
    /// The hypotheses about blocks with many mismatches, the likeliest of each block first.
    pub(super) hypotheses: Vec<Hypothesis>,
    /// Whether the walk gave up before the end.
    pub(super) truncated: bool,
}
