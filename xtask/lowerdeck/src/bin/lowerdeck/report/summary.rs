//! The lines that end a run.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::Write;

use lowerdeck::Verdict;

use super::console::style;
use super::results::TestResult;

const SLOWEST_SHOWN: usize = 20;

pub(super) fn slowest(results: &[TestResult<'_>]) -> String {
    let mut timed: Vec<_> = results
        .iter()
        .filter(|result| !result.verdict.is_skip())
        .collect();
    timed.sort_by_key(|result| Reverse(result.elapsed));
    let mut text = String::from("Slowest tests:\n");
    for TestResult { test, elapsed, .. } in timed.iter().take(SLOWEST_SHOWN) {
        _ = writeln!(text, "{:9.3} s  {test}", elapsed.as_secs_f64());
    }
    text
}

/// The skipped tests by reason, the unusual passes, and the name of each failure.
pub(super) fn details(results: &[TestResult<'_>]) -> String {
    let mut counts = BTreeMap::<_, usize>::new();
    for result in results {
        let group = match result.verdict {
            Verdict::ExpectedFailure => "failed as expected".into(),
            Verdict::FlakyPass => "passed after a retry".into(),
            verdict if verdict.is_skip() => {
                format!("skipped: {}", result.skip_reason())
            }
            _ => continue,
        };
        *counts.entry(group).or_default() += 1;
    }
    let mut text: String = counts
        .iter()
        .map(|(group, count)| format!("{count} {group}\n"))
        .collect();
    let mut failures = results
        .iter()
        .filter(|result| result.verdict.is_failure())
        .peekable();
    if failures.peek().is_some() {
        text += "Failed tests:\n";
    }
    for TestResult { test, verdict, .. } in failures {
        let style = style(*verdict);
        _ = writeln!(text, "  {style}{:10}{style:#} {test}", verdict.code());
    }
    text
}

pub(super) fn closing_line(results: &[TestResult<'_>]) -> String {
    let count = |is_counted: fn(Verdict) -> bool| {
        results
            .iter()
            .filter(|result| is_counted(result.verdict))
            .count()
    };
    let (failed, skipped) = (count(Verdict::is_failure), count(Verdict::is_skip));
    let style = style(if failed > 0 {
        Verdict::Fail
    } else {
        Verdict::Pass
    });
    format!(
        "{style}{} passed, {failed} failed, {skipped} skipped{style:#}\n",
        results.len() - failed - skipped
    )
}
