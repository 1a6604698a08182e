//! What running a test comes to.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::control::Stop;
use super::scheduler::Abort;
use crate::lint::Finding;
use crate::script::ScriptError;
use crate::script::Skip;
use crate::shell::Halt;
use crate::shell::record::{Mismatch, StageRecord, Transcript};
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

impl From<Stop> for Verdict {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::TimedOut => Self::Timeout,
            Stop::Cancelled => Self::Skipped,
        }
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
    pub(crate) fn in_test(test: &Test, problem: &ScriptError) -> Self {
        Self {
            path: test.path.clone(),
            line: problem.line,
            message: problem.message.clone(),
            is_error: true,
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

    fn of_stage(stage: &StageRecord) -> Vec<Self> {
        match &stage.mismatch {
            Some(mismatch) => Self::of_mismatch(mismatch).collect(),
            None => Vec::from_iter(Self::of_message(&stage.stderr)),
        }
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
    pub(crate) lints: Vec<Finding>,
    /// Of the last attempt.
    pub(crate) transcript: Transcript,
    /// What lit had to say, if it ran the test.
    pub(crate) lit_output: String,
    /// Whether generated checks failed, which an update would refresh.
    pub(crate) is_stale: bool,
    /// Where a failed test's temporary files are.
    pub(crate) kept_folder: Option<PathBuf>,
}

impl From<ScriptError> for Outcome {
    fn from(error: ScriptError) -> Self {
        Self {
            error: Some(error),
            ..Self::new(Verdict::Unresolved)
        }
    }
}

impl From<Abort> for Outcome {
    fn from(abort: Abort) -> Self {
        match abort {
            Abort::Cancelled => Self::new(Verdict::Skipped),
            Abort::TimedOut(elapsed) => Self {
                elapsed,
                verdict: Verdict::Timeout,
                ..ScriptError::new(abort).into()
            },
            Abort::Panicked(_) => ScriptError::new(abort).into(),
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

    /// Whether checks in the test's own file did not match, and nothing else failed.
    pub(crate) fn fails_own_checks(&self, test: &Test) -> bool {
        let real = |path: &Path| path.canonicalize().ok();
        // A compiler's error may name the test too.
        let is_mismatch = |error: &Annotation| {
            [" in input", " previous match"]
                .iter()
                .any(|words| error.message.contains(words))
        };
        let errors = self.failed_stage().map(Annotation::of_stage);
        let mut errors = errors.iter().flatten().filter(|error| is_mismatch(error));
        errors.any(|error| real(&error.path) == real(&test.path))
    }

    /// Whether FileCheck failed for want of input, while the stage before it wrote to stderr.
    pub(crate) fn misses_stderr(&self) -> bool {
        let mut neighbours = self.failed_pipeline().array_windows();
        neighbours.any(|[tool, check]| {
            let only_complained = tool.succeeded && tool.piped_nothing && !tool.stderr.is_empty();
            only_complained && check.is_check && !check.succeeded
        })
    }

    /// The places to point at: the failing CHECK or RUN line, and what lint found.
    pub fn annotations(&self, test: &Test) -> Vec<Annotation> {
        let stage = self.failed_stage();
        let mut annotations = stage.map(Annotation::of_stage).unwrap_or_default();
        let message = match &self.transcript.halt {
            _ if !self.verdict.is_failure() || self.error.is_some() => None,
            _ if annotations.iter().any(|error| error.path == test.path) => None,
            Some(Halt::Failed) => stage.map(|stage| format!("{}: {}", stage.command, stage.status)),
            Some(Halt::Stopped(_)) => Some("the test timed out".into()),
            Some(halt) => Some(halt.to_string()),
            None => (!self.lit_output.is_empty())
                .then(|| format!("lit's verdict is {}", self.verdict.code())),
        };
        let line = self.transcript.lines.last().map_or(0, |last| last.line);
        let problem = message.map(|message| ScriptError::at(line, message));
        annotations.extend(problem.map(|problem| Annotation::in_test(test, &problem)));
        annotations.extend(self.problems(test));
        annotations
    }

    /// What is wrong with the test apart from its commands.
    pub(super) fn problems(&self, test: &Test) -> impl Iterator<Item = Annotation> {
        let error = self
            .error
            .iter()
            .map(|error| Annotation::in_test(test, error));
        let annotate = |lint: &Finding| Annotation {
            is_error: test.config.lint_is_fatal,
            ..lint.annotation(test)
        };
        error.chain(self.lints.iter().map(annotate))
    }

    fn failed_pipeline(&self) -> &[StageRecord] {
        match self.verdict {
            Verdict::Fail => self.transcript.failed_pipeline(),
            _ => &[],
        }
    }

    pub(super) fn failed_stage(&self) -> Option<&StageRecord> {
        self.failed_pipeline().iter().find(|stage| !stage.succeeded)
    }
}
