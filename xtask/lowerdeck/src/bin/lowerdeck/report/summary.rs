//! The lines that end a run.

use std::cmp::Reverse;
use std::fmt::Write;

use itertools::Itertools;
use lowerdeck::{Test, Verdict};

use super::console::style;
use super::results::TestResult;

const SLOWEST_SHOWN: usize = 20;

pub(super) fn slowest(results: &[TestResult<'_>]) -> String {
    let timed = results.iter().filter(|result| !result.verdict.is_skip());
    let slowest = timed.sorted_by_key(|result| Reverse(result.elapsed));
    let mut text = String::from("Slowest tests:\n");
    for TestResult { test, elapsed, .. } in slowest.take(SLOWEST_SHOWN) {
        _ = writeln!(text, "{:9.3} s  {test}", elapsed.as_secs_f64());
    }
    text
}

/// How many tests were skipped for each reason, or passed in an unusual way.
pub(super) fn counts(results: &[TestResult<'_>]) -> String {
    let group = |result: &TestResult<'_>| match result.verdict {
        Verdict::ExpectedFailure => Some("failed as expected".into()),
        Verdict::FlakyPass => Some("passed after a retry".into()),
        verdict if verdict.is_skip() => Some(format!("skipped: {}", result.skip_reason())),
        _ => None,
    };
    let counts = results.iter().filter_map(group).sorted().dedup_with_count();
    String::from_iter(counts.map(|(count, group)| format!("{count} {group}\n")))
}

/// Names the tests whose verdict `is_listed`, if there are any.
pub(super) fn list(
    heading: &str,
    results: &[TestResult<'_>],
    is_listed: impl Fn(Verdict) -> bool,
    name: impl Fn(&Test) -> String,
) -> String {
    let mut text = String::new();
    for TestResult { test, verdict, .. } in results.iter().filter(|it| is_listed(it.verdict)) {
        let (style, code) = (style(*verdict), verdict.code());
        _ = writeln!(text, "  {style}{code:10}{style:#} {}", name(test));
    }
    if text.is_empty() {
        text
    } else {
        format!("{heading}\n{text}")
    }
}

pub(super) fn closing_line(results: &[TestResult<'_>]) -> String {
    let failed = results.iter().filter(|it| it.verdict.is_failure()).count();
    let skipped = results.iter().filter(|it| it.verdict.is_skip()).count();
    let passed = results.len() - failed - skipped;
    let style = style(if failed > 0 {
        Verdict::Fail
    } else {
        Verdict::Pass
    });
    format!("{style}{passed} passed, {failed} failed, {skipped} skipped{style:#}\n")
}
