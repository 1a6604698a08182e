//! What happened when a script ran.

use std::fmt;
use std::path::{Path, PathBuf};

use lowerdeck_filecheck::{Diagnostic, Diff, Failure, command};

use crate::run::control::Stop;

/// How a command ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Status {
    Exit(i32),
    Signal(i32),
    /// It was still running when the test was stopped.
    Unfinished,
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Exit(code) => write!(f, "exit status {code}"),
            Self::Unfinished => f.write_str("still running"),
            Self::Signal(number) => match signal_name(number) {
                Some(name) => write!(f, "killed by signal {number} ({name})"),
                None => write!(f, "killed by signal {number}"),
            },
        }
    }
}

fn signal_name(number: i32) -> Option<&'static str> {
    use rustix::process::Signal;
    Some(match Signal::from_named_raw(number)? {
        Signal::ABORT => "SIGABRT",
        Signal::BUS => "SIGBUS",
        Signal::FPE => "SIGFPE",
        Signal::ILL => "SIGILL",
        Signal::INT => "SIGINT",
        Signal::KILL => "SIGKILL",
        Signal::PIPE => "SIGPIPE",
        Signal::SEGV => "SIGSEGV",
        Signal::TERM => "SIGTERM",
        Signal::TRAP => "SIGTRAP",
        _ => return None,
    })
}

/// A failure of FileCheck.
#[derive(Debug, Clone)]
pub(crate) struct Mismatch {
    pub(crate) check_file: PathBuf,
    pub(crate) errors: Vec<Diagnostic>,
    pub(crate) diff: Option<Diff>,
    pub(crate) hints: Vec<Diagnostic>,
}

impl Mismatch {
    /// For a FileCheck that ran in `folder` with `args`.
    pub(super) fn new(failure: &Failure, args: &[String], folder: &Path) -> Option<Self> {
        Some(Self {
            check_file: folder.join(command::parse(args).ok()?.check_file?),
            errors: failure.errors(),
            diff: failure.diff(),
            hints: failure.hints(),
        })
    }
}

#[derive(Debug, Clone)]
pub(crate) struct StageRecord {
    pub(crate) command: String,
    pub(crate) status: Status,
    /// The status after any `not`.
    pub(crate) succeeded: bool,
    /// What no other command read.
    pub(crate) stdout: String,
    pub(crate) stderr: String,
    /// Whether the next stage got no input from it.
    pub(crate) piped_nothing: bool,
    /// Whether the command is FileCheck, built in or not.
    pub(crate) is_check: bool,
    pub(crate) mismatch: Option<Mismatch>,
}

/// One RUN line that was started.
#[derive(Debug, Clone)]
pub(crate) struct LineRecord {
    /// 0 for a preamble command.
    pub(crate) line: usize,
    pub(crate) text: String,
    /// The stages of each pipeline that ran.
    pub(crate) pipelines: Vec<Vec<StageRecord>>,
}

/// Why a script did not reach its end. It concerns the last line that was started.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Halt {
    /// The line's status was a failure.
    #[error("a command failed")]
    Failed,
    /// The shell could not do as asked. Neither `not` nor `||` rescues that.
    #[error("{0}")]
    Error(String),
    /// Such an error, where a program is missing or a command misused. To lit it is a failure like
    /// any other, which `XFAIL` expects.
    #[error("{0}")]
    BadCommand(String),
    #[error("the test was stopped")]
    Stopped(Stop),
}

impl From<String> for Halt {
    fn from(message: String) -> Self {
        Self::Error(message)
    }
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Transcript {
    pub(crate) lines: Vec<LineRecord>,
    pub(crate) halt: Option<Halt>,
}
