//! What makes two failures the same: the tool, how it ended, and its first complaint.

use std::fmt;

use crate::run::render::printable;
use crate::shell::record::StageRecord;
use crate::unix::child::Status;

/// A line of stderr with one of these says what went wrong.
const MARKS: [&str; 6] = [
    "Assertion",
    "UNREACHABLE",
    "ERROR:",
    "error:",
    "Error:",
    "panicked",
];

#[derive(Debug)]
pub(super) struct Failure {
    tool: String,
    status: Status,
    message: String,
}

impl Failure {
    /// `None` for a FileCheck, and for a command that should have failed and did not.
    pub(super) fn of(stage: &StageRecord) -> Option<Self> {
        let mut lines = stage.stderr.lines();
        // What stands before the mark names a file and a line, which a reduction changes.
        let marked = lines.clone().find_map(|line| {
            let start = MARKS.iter().filter_map(|mark| line.find(mark)).min()?;
            Some(&line[start..])
        });
        let message = marked.or(lines.next()).unwrap_or_default().to_owned();
        let (tool, status) = (stage.name.clone(), stage.status);
        (!stage.is_check && status != Status::Exit(0)).then_some(Self {
            tool,
            status,
            message,
        })
    }

    /// The message's words without paths and the names of values, which a reduction changes too.
    fn words(&self) -> impl Iterator<Item = &str> {
        self.message
            .split_whitespace()
            .filter(|word| !word.contains(['%', '@', '!', '/']))
    }
}

impl PartialEq for Failure {
    fn eq(&self, other: &Self) -> bool {
        self.tool == other.tool && self.status == other.status && self.words().eq(other.words())
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = format!("{}: {}: {}", self.tool, self.status, self.message);
        f.write_str(&printable(text.trim_end_matches([':', ' '])))
    }
}
