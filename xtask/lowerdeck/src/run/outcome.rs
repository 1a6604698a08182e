//! What running a test comes to.

use std::path::PathBuf;
use std::time::Duration;

use super::scheduler::Abort;
use crate::script::Skip;
use crate::script::directives::ScriptError;
use crate::shell::record::{Halt, Mismatch, StageRecord, Transcript};
use crate::suite::Test;

/// A test's result, with lit's meanings.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// Every RUN line succeeded.
    Pass,
    /// It passed after a retry.
    FlakyPass,
    /// It failed, as `XFAIL` says it would.
    ExpectedFailure,
    /// It does not apply here.
    Unsupported,
    /// The run was stopped before this test had a result.
    Skipped,
    /// A RUN line failed, or lint found that the test checks less than it seems to.
    Fail,
    /// It passed in spite of `XFAIL`.
    UnexpectedPass,
    /// Its time ran out.
    Timeout,
    /// It cannot be read or understood.
    Unresolved,
}

impl Verdict {
    pub(crate) const ALL: [Self; 9] = [
        Self::Pass,
        Self::FlakyPass,
        Self::ExpectedFailure,
        Self::Unsupported,
        Self::Skipped,
        Self::Fail,
        Self::UnexpectedPass,
        Self::Timeout,
        Self::Unresolved,
    ];

    /// lit's name for it, such as `XFAIL`.
    pub fn code(self) -> &'static str {
        match self {
            Self::Pass => "PASS",
            Self::FlakyPass => "FLAKYPASS",
            Self::ExpectedFailure => "XFAIL",
            Self::Unsupported => "UNSUPPORTED",
            Self::Skipped => "SKIPPED",
            Self::Fail => "FAIL",
            Self::UnexpectedPass => "XPASS",
            Self::Timeout => "TIMEOUT",
            Self::Unresolved => "UNRESOLVED",
        }
    }

    /// Whether it fails the run.
    pub fn is_failure(self) -> bool {
        matches!(
            self,
            Self::Fail | Self::UnexpectedPass | Self::Timeout | Self::Unresolved
        )
    }

    /// Whether the test neither passed nor failed.
    pub fn is_skip(self) -> bool {
        matches!(self, Self::Unsupported | Self::Skipped)
    }
}

/// A message about a place in a file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Annotation {
    /// The test, or the file that holds its checks.
    pub path: PathBuf,
    /// Counted from 1.
    pub line: Option<usize>,
    /// One line of plain text.
    pub message: String,
    /// Whether it failed the test.
    pub is_error: bool,
}

impl Annotation {
    pub(crate) fn in_test(test: &Test, problem: &ScriptError, is_error: bool) -> Self {
        Self {
            path: test.path.clone(),
            line: problem.line,
            message: problem.message.clone(),
            is_error,
        }
    }

    /// The first `/file:line:column: error: message` in `stderr`, as an external FileCheck and
    /// compilers write it.
    fn of_message(stderr: &str) -> Option<Self> {
        stderr
            .lines()
            .filter(|line| line.starts_with('/'))
            .find_map(|line| {
                let (place, message) = line.split_once(": error: ")?;
                let (path, line) = place.rsplit_once(':')?.0.rsplit_once(':')?;
                Some(Self {
                    path: path.into(),
                    line: Some(line.parse().ok()?),
                    message: message.into(),
                    is_error: true,
                })
            })
    }

    pub(crate) fn of_mismatch(mismatch: &Mismatch) -> impl Iterator<Item = Self> {
        mismatch.errors.iter().map(|error| Self {
            path: mismatch.check_file.clone(),
            line: error.line,
            message: error.message.clone(),
            is_error: true,
        })
    }
}

/// A verdict, and the reasons for it. [`Outcome::render`] puts them into words.
#[derive(Debug, Clone)]
pub struct Outcome {
    /// The result.
    pub verdict: Verdict,
    /// How long the test took.
    pub elapsed: Duration,
    /// Why it is [`Verdict::Unsupported`].
    pub skip: Option<Skip>,
    /// Why it could not be run, or did not end.
    pub(crate) error: Option<ScriptError>,
    pub(crate) lints: Vec<ScriptError>,
    /// Of the last attempt.
    pub(crate) transcript: Transcript,
    /// What lit had to say, if it ran the test.
    pub(crate) lit_output: String,
    /// Whether generated checks failed, which an update would refresh.
    pub(crate) is_stale: bool,
    /// Where a failed test's temporary files are.
    pub(crate) kept_folder: Option<PathBuf>,
}

impl From<Abort> for Outcome {
    fn from(abort: Abort) -> Self {
        match abort {
            Abort::Cancelled => Self::new(Verdict::Skipped),
            Abort::TimedOut(elapsed) => Self {
                elapsed,
                ..Self::with_message(Verdict::Timeout, abort.to_string())
            },
            Abort::Panicked(_) => Self::with_message(Verdict::Unresolved, abort.to_string()),
        }
    }
}

impl Outcome {
    /// A verdict with nothing to add.
    pub fn new(verdict: Verdict) -> Self {
        Self {
            verdict,
            elapsed: Duration::ZERO,
            skip: None,
            error: None,
            lints: Vec::new(),
            transcript: Transcript::default(),
            lit_output: String::new(),
            is_stale: false,
            kept_folder: None,
        }
    }

    /// A verdict that `message` explains.
    pub fn with_message(verdict: Verdict, message: impl Into<String>) -> Self {
        Self {
            error: Some(ScriptError::new(message)),
            ..Self::new(verdict)
        }
    }

    /// Whether checks in the test's own file did not match, and nothing else failed.
    pub(crate) fn fails_own_checks(&self, test: &Test) -> bool {
        let reads_test = |stage: &StageRecord| match &stage.mismatch {
            Some(mismatch) => {
                mismatch.check_file.canonicalize().ok() == test.path.canonicalize().ok()
            }
            None => Annotation::of_message(&stage.stderr).is_some_and(|error| {
                error.path == test.path
                    && [" in input", " previous match"]
                        .iter()
                        .any(|words| error.message.contains(words))
            }),
        };
        self.verdict == Verdict::Fail
            && self.failed_stage().is_some_and(reads_test)
            && !self.misses_stderr()
    }

    /// Whether FileCheck failed for want of input, while the stage before it wrote to stderr.
    pub(crate) fn misses_stderr(&self) -> bool {
        let stages = self
            .transcript
            .lines
            .last()
            .and_then(|line| line.pipelines.last());
        let mut neighbours = stages.into_iter().flat_map(|stages| stages.array_windows());
        self.verdict == Verdict::Fail
            && neighbours.any(|[tool, check]| {
                tool.succeeded
                    && tool.piped_nothing
                    && !tool.stderr.is_empty()
                    && check.is_check
                    && !check.succeeded
            })
    }

    /// The places to point at: the failing CHECK or RUN line, and what lint found.
    pub fn annotations(&self, test: &Test) -> Vec<Annotation> {
        let mut annotations: Vec<_> = self
            .lints
            .iter()
            .map(|lint| Annotation::in_test(test, lint, test.config.lint_is_fatal))
            .collect();
        if !self.verdict.is_failure() {
            return annotations;
        }
        let stage = self.failed_stage();
        let located: Vec<_> = match stage.and_then(|stage| stage.mismatch.as_ref()) {
            Some(mismatch) => Annotation::of_mismatch(mismatch).collect(),
            None => stage
                .and_then(|stage| Annotation::of_message(&stage.stderr))
                .into_iter()
                .collect(),
        };
        let message = match &self.transcript.halt {
            Some(Halt::Error(message) | Halt::BadCommand(message)) => Some(message.clone()),
            Some(Halt::Stopped(_)) => Some("the test timed out".into()),
            _ if located.iter().any(|error| error.path == test.path) => None,
            _ if !self.lit_output.is_empty() => {
                Some(format!("lit's verdict is {}", self.verdict.code()))
            }
            _ => stage.map(|stage| format!("{}: {}", stage.command, stage.status)),
        };
        let line = self
            .transcript
            .lines
            .last()
            .map(|last| last.line)
            .filter(|&line| line > 0);
        let problem = self
            .error
            .clone()
            .or(message.map(|message| ScriptError { line, message }));
        annotations.extend(located);
        annotations.extend(problem.map(|problem| Annotation::in_test(test, &problem, true)));
        annotations
    }

    /// The first stage that failed, in the pipeline that failed the test.
    fn failed_stage(&self) -> Option<&StageRecord> {
        let pipeline = self.transcript.lines.last()?.pipelines.last()?;
        pipeline
            .iter()
            .find(|stage| !stage.succeeded)
            .filter(|_| self.transcript.halt == Some(Halt::Failed))
    }
}
