//! The CHECK lines, with their variables filled in, against the input.
//!
//! A check stops at the first error of a block, and says only that a pattern was not found. The
//! diff has to guess which line each failing pattern was meant for, and to go on from there:
//!
//! ```text
//! CHECK:      [[A:%.*]] = add i32      %x = sub i32      changed: `add` against `sub`
//!                                      call void @f()    extra
//! CHECK-NEXT: ret i32 [[A]]            ret i32 %x        matches, with A taken from line 1
//! ```
//!
//! `recovery` matches all directives again and makes those guesses, `words` finds what differs
//! within a line, and `layout` turns the findings into hunks of `rows`.

mod align;
mod finding;
mod layout;
mod recorder;
mod recovery;
mod rows;
mod words;

pub use rows::{Diff, Hunk, Row, RowKind};

use crate::check::report::Report;
use finding::Findings;

/// How many more walks may look for a shorter diff, and over how many bytes in all.
const MAX_RETRIES: usize = 24;
const MAX_RETRY_BYTES: usize = 16 << 20;

/// The diff of a failed check, unless no line of the input is to blame.
pub(crate) fn diff(report: &Report) -> Option<Diff> {
    if report.record.passed_a_limit() {
        return None;
    }
    let findings = shortest(report);
    (!findings.mismatches.is_empty()).then(|| layout::lay_out(report, findings))
}

/// When a directive's own line is gone, it may match a later one, and all directives in between
/// then fail. So the walk is repeated without each such match, and the shortest diff is kept.
fn shortest(report: &Report) -> Findings {
    let Report { checks, input, .. } = report;
    let mut best = recovery::walk(checks, input, &[]);
    let size = checks.sources.bytes().len() + input.bytes().len();
    let mut hypotheses = std::mem::take(&mut best.hypotheses);
    if best.truncated {
        return best;
    }
    hypotheses.truncate(MAX_RETRIES.min(MAX_RETRY_BYTES / size));
    let mut accepted = Vec::new();
    for hypothesis in hypotheses {
        accepted.push(hypothesis);
        let findings = recovery::walk(checks, input, &accepted);
        if findings.mismatches.len() < best.mismatches.len() {
            best = findings;
        } else {
            accepted.pop();
        }
    }
    best
}
