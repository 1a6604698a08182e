//! Messages about a place in a file.

use std::path::{Path, PathBuf};

use crate::shell::record::{Mismatch, StageRecord};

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
    pub(crate) fn error_at(path: &Path, line: Option<usize>, message: &str) -> Self {
        Self {
            path: path.to_owned(),
            line,
            message: message.to_owned(),
            is_error: true,
        }
    }

    /// Reads `/file:line:column: error: message`, as an external FileCheck and compilers write it.
    fn parse(text: &str) -> Option<Self> {
        let (place, message) = text.split_once(": error: ")?;
        let (path, line) = place.rsplit_once(':')?.0.rsplit_once(':')?;
        let error = Self::error_at(path.as_ref(), Some(line.parse().ok()?), message);
        path.starts_with('/').then_some(error)
    }

    /// The errors of a failed check, or else the first error in the stage's stderr.
    pub(super) fn of_stage(stage: &StageRecord) -> Vec<Self> {
        match &stage.mismatch {
            Some(mismatch) => Self::of_mismatch(mismatch).collect(),
            None => Vec::from_iter(stage.stderr.lines().find_map(Self::parse)),
        }
    }

    pub(super) fn of_mismatch(mismatch: &Mismatch) -> impl Iterator<Item = Self> {
        let errors = mismatch.errors.iter();
        errors.map(|error| Self::error_at(&mismatch.check_file, error.line, &error.message))
    }
}
