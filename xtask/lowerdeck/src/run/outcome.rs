//! The result of running a test.

use std::path::PathBuf;
use std::time::Duration;

use super::annotation::Annotation;
use super::control::Stop;
use super::scheduler::Abort;
use crate::lint::Finding;
use crate::script::ScriptError;
use crate::script::Skip;
use crate::shell::Halt;
use crate::shell::record::{StageRecord, Transcript};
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
        // A compiler's error may name the test too, so look for FileCheck's wording.
        let is_mismatch =
            |text: &str| text.contains(" in input") || text.contains(" previous match");
        let mut errors = self
            .failed_stage()
            .into_iter()
            .flat_map(Annotation::of_stage);
        errors.any(|error| is_mismatch(&error.message) && test.is_at(&error.path))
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
        let line = self.transcript.lines.last().map(|last| last.line);
        let line = line.filter(|&line| line > 0);
        annotations.extend(message.map(|text| Annotation::error_at(&test.path, line, &text)));
        annotations.extend(self.problems(test));
        annotations
    }

    /// What is wrong with the test apart from its commands.
    pub(super) fn problems(&self, test: &Test) -> impl Iterator<Item = Annotation> {
        let error = self.error.iter();
        let error = error.map(|it| Annotation::error_at(&test.path, it.line, &it.message));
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
