//! The lines that end a run.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::Write;

use lowerdeck::{Test, Verdict};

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

/// How many tests were skipped for each reason, or passed in an unusual way.
pub(super) fn counts(results: &[TestResult<'_>]) -> String {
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
    String::from_iter(
        counts
            .iter()
            .map(|(group, count)| format!("{count} {group}\n")),
    )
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
        let style = style(*verdict);
        _ = writeln!(
            text,
            "  {style}{:10}{style:#} {}",
            verdict.code(),
            name(test)
        );
    }
    if text.is_empty() {
        text
    } else {
        format!("{heading}\n{text}")
    }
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
