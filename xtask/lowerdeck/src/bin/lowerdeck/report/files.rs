//! The reports that go to files.

use std::time::Duration;

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use chrono::{DateTime, SecondsFormat, Utc};
use lowerdeck::Verdict;
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};
use serde_json::{Value, json};

use super::results::TestResult;

/// The text for the results of a run that took some time.
pub(super) type Format = fn(&[TestResult<'_>], Duration) -> Result<String>;

pub(super) fn json(results: &[TestResult<'_>], elapsed: Duration) -> Result<String> {
    let entry = |result: &TestResult<'_>| {
        json!({
            "code": result.verdict.code(),
            "elapsed": result.elapsed.as_secs_f64(),
            "name": result.test.name(),
            "output": if result.verdict.is_skip() { result.skip_reason() } else { result.details.clone() },
        })
    };
    Ok(json_report(results, elapsed, entry))
}

fn json_report(
    results: &[TestResult<'_>],
    elapsed: Duration,
    entry: impl Fn(&TestResult<'_>) -> Value,
) -> String {
    let finished = results.iter().filter(|it| it.verdict != Verdict::Skipped);
    let report = json!({
        // The version of lit whose format this is.
        "__version__": [22, 1, 0],
        "elapsed": elapsed.as_secs_f64(),
        "tests": Vec::from_iter(finished.map(entry)),
    });
    format!("{report:#}\n")
}

pub(super) fn junit(results: &[TestResult<'_>], elapsed: Duration) -> Result<String> {
    let mut report = quick_junit::Report::new("lowerdeck");
    report.set_time(elapsed);
    for results in results.chunk_by(|a, b| a.test.suite_name() == b.test.suite_name()) {
        let name = results[0].test.suite_name().replace('.', "-");
        let mut suite = TestSuite::new(&name);
        suite.set_time(results.iter().map(|result| result.elapsed).sum());
        suite.add_test_cases(results.iter().map(|result| junit_case(result, &name)));
        // quick-junit counts these as `disabled`.
        let skipped = suite.disabled.to_string();
        suite.extra.insert("skipped".into(), skipped.into());
        report.add_test_suite(suite);
    }
    // quick-junit removes control characters, but not these two, which XML forbids as well.
    let text = report.to_string()?;
    Ok(text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}"))
}

/// Named as lit names it, so that a CI service keeps the test's history.
fn junit_case(result: &TestResult<'_>, suite: &str) -> TestCase {
    let mut status = TestCaseStatus::success();
    if result.verdict.is_failure() {
        status = TestCaseStatus::non_success(NonSuccessKind::Failure);
        status
            .set_message(result.verdict.code())
            .set_description(&result.details);
    } else if result.verdict.is_skip() {
        status = TestCaseStatus::skipped();
        status.set_message(result.skip_reason());
    }
    let path = result.test.relative_path();
    let folder = path.parent().unwrap_or(path).to_string_lossy();
    let folder = folder.replace('.', "_");
    let class = if folder.is_empty() { suite } else { &folder };
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let mut case = TestCase::new(&*name, status);
    case.set_classname(format!("{suite}.{class}"));
    case.set_time(result.elapsed);
    case
}

/// For LUCI's ResultDB.
pub(super) fn result_db(results: &[TestResult<'_>], elapsed: Duration) -> Result<String> {
    const ARTIFACT: &str = "artifact-content-in-request";
    let entry = |result: &TestResult<'_>| {
        let status = match result.verdict {
            Verdict::Pass | Verdict::FlakyPass | Verdict::UnexpectedPass => "PASS",
            Verdict::Fail | Verdict::ExpectedFailure => "FAIL",
            Verdict::Unsupported | Verdict::Skipped => "SKIP",
            Verdict::Timeout | Verdict::Unresolved => "ABORT",
        };
        json!({
            "testId": result.test.name(),
            "status": status,
            "expected": !result.verdict.is_failure(),
            "start_time": DateTime::<Utc>::from(result.started).to_rfc3339_opts(SecondsFormat::Micros, true),
            "duration": format!("{:.9}s", result.elapsed.as_secs_f64()),
            "summary_html": format!(r#"<p><text-artifact artifact-id="{ARTIFACT}"></p>"#),
            "artifacts": { ARTIFACT: { "contents": BASE64_STANDARD.encode(&result.details) } },
        })
    };
    Ok(json_report(results, elapsed, entry))
}

/// For Chrome's and Perfetto's trace viewers. Tests that overlap get different rows.
pub(super) fn time_trace(results: &[TestResult<'_>], _: Duration) -> Result<String> {
    let mut run = Vec::from_iter(results.iter().filter(|result| !result.verdict.is_skip()));
    run.sort_by_key(|result| result.started);
    let (mut events, mut row_ends) = (Vec::new(), Vec::new());
    for result in &run {
        let start = result.started.duration_since(run[0].started)?;
        let free = row_ends.iter().position(|&end| end <= start);
        let row = free.unwrap_or(row_ends.len());
        row_ends.resize(row_ends.len().max(row + 1), start);
        row_ends[row] = start + result.elapsed;
        events.push(json!({
            "name": result.test.name(),
            "ph": "X",
            "pid": row,
            "tid": 1,
            "ts": start.as_micros() as u64,
            "dur": result.elapsed.as_micros() as u64,
        }));
    }
    Ok(format!("{:#}\n", json!({ "traceEvents": events })))
}
