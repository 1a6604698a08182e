//! What makes two failures the same: the tool, how it ended, its first complaint, and the pass.

use std::fmt;

use crate::shell::record::StageRecord;
use crate::text::printable;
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

/// A word with one of these is a place in the tool's own source.
const SOURCE_PLACES: [&str; 3] = [".rs:", ".cpp:", ".h:"];

#[derive(Debug)]
pub(super) struct Failure {
    tool: String,
    status: Status,
    message: String,
    /// The innermost pass in LLVM's report of a crash, whose first line is the same for all crashes.
    pass: Option<String>,
}

impl Failure {
    /// `None` for a FileCheck, and for a command that should have failed and did not.
    pub(super) fn of(stage: &StageRecord) -> Option<Self> {
        let mut lines = stage.stderr.lines();
        let pass = lines.clone().rev().find_map(running_pass);
        // What stands before the mark names a file and a line, which a reduction changes.
        let marked = lines.clone().find_map(|line| {
            let start = MARKS.iter().filter_map(|mark| line.find(mark)).min()?;
            Some(&line[start..])
        });
        let first = lines.next().filter(|_| pass.is_none());
        let message = marked.or(first).unwrap_or_default().to_owned();
        let (tool, status) = (stage.name.clone(), stage.status);
        (!stage.is_check && status != Status::Exit(0)).then_some(Self {
            tool,
            status,
            message,
            pass,
        })
    }

    /// The message's words without paths and the names of values, which a reduction changes too.
    fn words(&self) -> impl Iterator<Item = &str> {
        self.message.split_whitespace().filter(|word| {
            !word.contains(['%', '@', '!', '/']) || SOURCE_PLACES.iter().any(|it| word.contains(it))
        })
    }
}

/// `'A'`, from a line such as `2. Running pass 'A' on function '@f'`.
fn running_pass(line: &str) -> Option<String> {
    let (_, rest) = line.split_once("Running pass ")?;
    Some(rest.split(" on ").next()?.to_owned())
}

impl PartialEq for Failure {
    fn eq(&self, other: &Self) -> bool {
        (&self.tool, self.status, &self.pass) == (&other.tool, other.status, &other.pass)
            && self.words().eq(other.words())
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = self.pass.iter().map(|pass| format!(" in pass {pass}"));
        let place = String::from_iter(place);
        let text = format!("{}: {}{place}: {}", self.tool, self.status, self.message);
        f.write_str(&printable(text.trim_end_matches([':', ' '])))
    }
}
