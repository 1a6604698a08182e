//! The JSON and JUnit reports.

use std::time::Duration;

use anyhow::Result;
use lowerdeck::Verdict;
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};
use serde_json::json;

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
    let finished = results
        .iter()
        .filter(|result| result.verdict != Verdict::Skipped);
    let report = json!({
        // The version of lit whose format this is.
        "__version__": [22, 1, 0],
        "elapsed": elapsed.as_secs_f64(),
        "tests": Vec::from_iter(finished.map(entry)),
    });
    Ok(format!("{report:#}\n"))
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
        suite
            .extra
            .insert("skipped".into(), suite.disabled.to_string().into());
        report.add_test_suite(suite);
    }
    // quick-junit removes control characters, but not these two, which XML forbids as well.
    Ok(report
        .to_string()?
        .replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}"))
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
    let folder = path
        .parent()
        .unwrap_or(path)
        .to_string_lossy()
        .replace('.', "_");
    let mut case = TestCase::new(
        &*path.file_name().unwrap_or_default().to_string_lossy(),
        status,
    );
    case.set_classname(format!(
        "{suite}.{}",
        if folder.is_empty() { suite } else { &folder }
    ))
    .set_time(result.elapsed);
    case
}
