//! A check that did not pass, for callers of the library.

use std::fmt;

use bstr::BString;

use crate::check::event::Verdict;
use crate::check::report::Report;
use crate::explain::diff::{self, Diff};
use crate::explain::hints::{self, Hint};
use crate::parse::{ParseError, Style};
use crate::text::sources::Sources;

/// An error or a hint.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Its line in the check file, from 1. One about a flag or a whole file has none.
    pub line: Option<usize>,
    /// Its column there, from 1, counting each run of blanks as one.
    pub column: Option<usize>,
    /// The line of the input where the text was found, or where the search for it began.
    pub input_line: Option<usize>,
    /// One line of text. That of an error is LLVM's.
    pub message: String,
}

/// Why a check did not pass.
///
/// `Display` and `Debug` both give the errors, the diff and the hints, so `unwrap` and `?` in a
/// test show all there is to know.
pub struct Failure(Box<Cause>);

pub(crate) enum Cause {
    /// The check could not start.
    Unusable {
        sources: Sources,
        errors: Vec<ParseError>,
        hints: Vec<Hint>,
    },
    Mismatch(Report),
}

impl Failure {
    pub(crate) fn unusable(sources: Sources, errors: Vec<ParseError>) -> Self {
        let hints = errors
            .iter()
            .filter_map(|error| hints::for_parse_error(&sources, error))
            .collect();
        Self(Box::new(Cause::Unusable {
            sources,
            errors,
            hints,
        }))
    }

    /// A failure that has no place in the check text.
    pub(crate) fn general(style: Style, message: impl Into<BString>) -> Self {
        let error = ParseError::general(style, message);
        Self::unusable(Sources::default(), vec![error])
    }

    pub(crate) fn mismatch(report: Report) -> Self {
        Self(Box::new(Cause::Mismatch(report)))
    }

    pub(crate) fn cause(&self) -> &Cause {
        &self.0
    }

    /// Whether the input is what is wrong, as against the check text, a flag or a limit.
    pub fn is_mismatch(&self) -> bool {
        matches!(self.cause(), Cause::Mismatch(report) if !report.record.passed_a_limit())
    }

    /// The errors that LLVM's FileCheck reports: the first of each block between labels.
    pub fn errors(&self) -> Vec<Diagnostic> {
        let report = match self.cause() {
            Cause::Mismatch(report) => report,
            Cause::Unusable { errors, .. } => {
                return errors
                    .iter()
                    .map(|error| self.diagnostic(error.at, error.message.to_string()))
                    .collect();
            }
        };
        let mut errors = Vec::new();
        for event in report.record.events.iter().filter(|event| event.is_error()) {
            let input_line = (!matches!(event.verdict, Verdict::Invalid(_)))
                .then(|| report.input.line_of(event.range.start));
            let headlines = event.headlines(&report.checks).into_iter();
            errors.extend(headlines.map(|(at, message)| Diagnostic {
                input_line,
                ..self.diagnostic(Some(at), message)
            }));
        }
        errors
    }

    /// Likely causes, such as `\d` in a regex.
    pub fn hints(&self) -> Vec<Diagnostic> {
        let hints = match self.cause() {
            Cause::Unusable { hints, .. } => hints,
            Cause::Mismatch(report) => &report.record.hints,
        };
        hints
            .iter()
            .map(|hint| self.diagnostic(hint.at, hint.message.clone()))
            .collect()
    }

    /// Works out the diff of a [mismatch](Self::is_mismatch).
    pub fn diff(&self) -> Option<Diff> {
        match self.cause() {
            Cause::Unusable { .. } => None,
            Cause::Mismatch(report) => diff::diff(report),
        }
    }

    fn sources(&self) -> &Sources {
        match self.cause() {
            Cause::Unusable { sources, .. } => sources,
            Cause::Mismatch(report) => &report.checks.sources,
        }
    }

    fn diagnostic(&self, at: Option<usize>, message: String) -> Diagnostic {
        let position = at.and_then(|at| self.sources().file_position(at));
        Diagnostic {
            line: position.map(|position| position.line),
            column: position.map(|position| position.column),
            input_line: None,
            message,
        }
    }

    fn write_all(
        &self,
        out: &mut fmt::Formatter<'_>,
        label: &str,
        diagnostics: &[Diagnostic],
    ) -> fmt::Result {
        for diagnostic in diagnostics {
            if let (Some(line), Some(column)) = (diagnostic.line, diagnostic.column) {
                write!(out, "{}:{line}:{column}: ", self.sources().file_name)?;
            }
            writeln!(out, "{label}: {}", diagnostic.message)?;
        }
        Ok(())
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_all(out, "error", &self.errors())?;
        self.diff().iter().try_for_each(|diff| diff.fmt(out))?;
        self.write_all(out, "hint", &self.hints())
    }
}

impl fmt::Debug for Failure {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "\n{self}")
    }
}

impl std::error::Error for Failure {}
