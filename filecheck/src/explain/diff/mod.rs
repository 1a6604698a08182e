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

use crate::check::report::Report;
use finding::Findings;

/// How many more walks may look for a shorter diff, and over how many bytes in all.
const RETRIES: usize = 24;
const RETRY_BYTES: usize = 16 << 20;

/// The diff of a failed check, unless no line of the input is to blame.
pub(crate) fn diff(report: &Report) -> Option<Diff> {
    if report.record.passed_a_limit() {
        return None;
    }
    let findings = shortest(report);
    (!findings.mismatches.is_empty()).then(|| layout::lay_out(report, findings))
}

/// A directive that matches the wrong line sends all after it astray, and the check then blames
/// them. So each doubt gets a walk of its own, and is kept if it explains more than it costs.
fn shortest(report: &Report) -> Findings {
    let Report { checks, input, .. } = report;
    let mut best = walk::walk(checks, input, &[]);
    let size = checks.sources.bytes().len() + input.bytes().len();
    let retries = if best.truncated {
        0
    } else {
        RETRIES.min(RETRY_BYTES / size)
    };
    let mut accepted = Vec::new();
    for doubt in std::mem::take(&mut best.doubts).into_iter().take(retries) {
        accepted.push(doubt);
        let findings = walk::walk(checks, input, &accepted);
        if findings.mismatches.len() < best.mismatches.len() {
            best = findings;
        } else {
            accepted.pop();
        }
    }
    best
}
