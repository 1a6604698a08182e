//! What happened when a script ran.

use std::path::PathBuf;

use lowerdeck_filecheck::{Diagnostic, Diff};

use super::halt::Halt;
use crate::script::RunLine;
use crate::unix::child::Status;

/// A failure of FileCheck.
#[derive(Debug, Clone)]
pub(crate) struct Mismatch {
    pub(crate) check_file: PathBuf,
    pub(crate) errors: Vec<Diagnostic>,
    pub(crate) diff: Option<Diff>,
    pub(crate) hints: Vec<Diagnostic>,
}

#[derive(Debug, Clone)]
pub(crate) struct StageRecord {
    pub(crate) command: String,
    /// The program, without its folder.
    pub(crate) name: String,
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

impl From<&RunLine> for LineRecord {
    fn from(line: &RunLine) -> Self {
        Self {
            line: line.line,
            text: line.text.clone(),
            pipelines: Vec::new(),
        }
    }
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Transcript {
    pub(crate) lines: Vec<LineRecord>,
    pub(crate) halt: Option<Halt>,
}

impl Transcript {
    /// The stages of the pipeline that failed the script, if one did.
    pub(crate) fn failed_pipeline(&self) -> &[StageRecord] {
        match (&self.halt, self.lines.last()) {
            (Some(Halt::Failed), Some(line)) => line.pipelines.last().map_or(&[], Vec::as_slice),
            _ => &[],
        }
    }
}
