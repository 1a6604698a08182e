//! The CHECK lines, with their variables filled in, against the input.
//!
//! A check stops at the first error of a block. The diff walks the directives again and finds its
//! way back after each error, so that it can show them all.

mod align;
mod finding;
mod layout;
mod recorder;
mod rows;
mod walk;
mod words;

pub use rows::{Diff, Hunk, Row, RowKind};

use crate::report::Report;

/// The diff of a failed check, unless no line of the input is to blame.
pub(crate) fn diff(report: &Report) -> Option<Diff> {
    if report.record.passed_a_limit() {
        return None;
    }
    let findings = walk::walk(&report.checks, &report.input);
    (!findings.mismatches.is_empty()).then(|| layout::lay_out(report, findings))
}
