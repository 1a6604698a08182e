//! What is kept of each test until the end of the run.

use std::time::{Duration, SystemTime};

use lowerdeck::{Skip, Test, Verdict};

pub(super) struct TestResult<'a> {
    pub(super) test: &'a Test,
    pub(super) verdict: Verdict,
    pub(super) started: SystemTime,
    pub(super) elapsed: Duration,
    pub(super) skip: Option<Skip>,
    /// The reasons as plain text, if a report file will need them.
    pub(super) details: String,
}

impl<'a> TestResult<'a> {
    pub(super) fn not_run(test: &'a Test) -> Self {
        Self {
            test,
            verdict: Verdict::Skipped,
            started: SystemTime::UNIX_EPOCH,
            elapsed: Duration::ZERO,
            skip: None,
            details: String::new(),
        }
    }

    /// Why the test neither passed nor failed.
    pub(super) fn skip_reason(&self) -> String {
        self.skip
            .as_ref()
            .map_or_else(|| "the run was stopped".into(), Skip::to_string)
    }
}
