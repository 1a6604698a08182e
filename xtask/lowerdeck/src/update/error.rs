//! Why a test was not updated, and what the user should know about one that was.

use super::collect::limits::Excess;
use crate::text::printable;
use crate::{Annotation, RunError, ScriptError, Test};

/// Why a test cannot be updated.
#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
#[non_exhaustive]
pub struct Refusal {
    /// The place, and the first line of the cause.
    pub headline: Annotation,
    /// Further lines: a tool's own messages, and what to change.
    pub details: String,
    /// The cause as data, for a program to match on.
    pub cause: Box<Cause>,
}

/// A reason to leave a test as it is. Each message says what to change.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum Cause {
    #[error("{}", .0.message)]
    Script(ScriptError),
    #[error("the file {0}")]
    FileTooLarge(Excess),
    #[error("FileCheck cannot run: its input {0}")]
    OutputTooLarge(Excess),
    #[error("the file is UTF-16; save it as UTF-8")]
    Utf16,
    #[error("this line is not UTF-8; save the file as UTF-8")]
    NotUtf8,
    #[error("cannot make a temporary file: {0}")]
    TemporaryFile(std::io::Error),
    #[error("`--tool-binary {binary}` is not named like `{tool}`; name another tool with `--tool`")]
    WrongBinary { binary: String, tool: String },
    #[error("a RUN line failed, so the checks stay as they are\n{0}")]
    Tool(RunError),
    #[error("cannot read Clang's syntax tree: {0}\nhelp: `--include-generated-funcs` needs none")]
    SyntaxTree(std::io::Error),
    #[error("FileCheck cannot run: {0}")]
    FileCheckFlags(String),
    #[error("no RUN line has FileCheck read this file\nhelp: end one with `| FileCheck %s`")]
    NoFileCheck,
    #[error("cannot read the flags after UTC_ARGS: {0}")]
    RecordedFlags(String),
    #[error(
        "this RUN line and the one on line {other} share the prefix {prefix}, but {subject} differs \
         between them\nhelp: give each a prefix of its own too, as in `--check-prefixes={prefix},ONE`"
    )]
    Conflict {
        other: usize,
        prefix: String,
        subject: String,
    },
    #[error(
        "FileCheck gets bytes that are not UTF-8 text\nhelp: `opt` writes bitcode unless it is given `-S`"
    )]
    BinaryOutput,
    #[error("FileCheck gets nothing to check\nhelp: `2>&1` sends it a tool's messages too")]
    NoOutput,
    #[error(
        "the new checks would change what the RUN lines print\n\
         help: write this test's checks by hand, or keep its comments from the tools"
    )]
    Feedback,
    #[error("there is no function named `{0}` to update")]
    NoSuchFunction(String),
    #[error("the output has no functions, so it is all checked at once\nhelp: drop `--function`")]
    NoFunctions,
    #[error(
        "the output has none of the file's functions, so nothing would be checked\n\
         help: `--include-generated-funcs` checks new functions, and `--check-globals all` globals"
    )]
    NothingChecked,
    #[error("the filters leave no line of the output, so only labels would be checked")]
    AllFiltered,
    #[error(
        "a tool did not understand its command line: {0}\n\
         help: fix the RUN line, or write the check by hand if the test is about this message"
    )]
    Usage(String),
    #[error("the new checks would fail on this RUN line\n{report}\nhelp: {help}")]
    Fails { report: String, help: &'static str },
    #[error("the checks change on every update\nhelp: try `--reset-variable-names`")]
    Unstable,
}

/// A cause, and the line of the test that it is about.
#[derive(Debug)]
pub(crate) struct Error {
    pub line: Option<usize>,
    pub cause: Box<Cause>,
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Cause {
    pub(crate) fn at(self, line: impl Into<Option<usize>>) -> Error {
        let (line, cause) = (line.into(), Box::new(self));
        Error { line, cause }
    }
}

impl From<Cause> for Error {
    fn from(cause: Cause) -> Self {
        cause.at(None)
    }
}

impl From<ScriptError> for Error {
    fn from(error: ScriptError) -> Self {
        let line = error.line;
        Cause::Script(error).at(line)
    }
}

impl Error {
    pub(crate) fn in_test(self, test: &Test) -> Refusal {
        let message = self.cause.to_string();
        let (headline, details) = message.split_once('\n').unwrap_or((&message, ""));
        Refusal {
            headline: Severity::Remark.at(self.line, headline).in_test(test, true),
            details: String::from_iter(details.lines().map(|line| printable(line) + "\n")),
            cause: self.cause,
        }
    }
}

/// Something that an update did or left undone, which the user might not expect.
pub(crate) struct Warning {
    pub severity: Severity,
    /// In the text before the update.
    line: Option<usize>,
    message: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Severity {
    Remark,
    /// A hand-written check is replaced by generated ones that cover it. That needs the user's
    /// consent, but is just what someone expects who names the file.
    Conversion,
    /// Something is no longer checked. That needs the user's consent.
    Loss,
}

impl Severity {
    pub(crate) fn at(self, line: impl Into<Option<usize>>, message: impl Into<String>) -> Warning {
        Warning {
            severity: self,
            line: line.into(),
            message: message.into(),
        }
    }
}

impl Warning {
    pub(crate) fn in_test(self, test: &Test, is_error: bool) -> Annotation {
        Annotation {
            path: test.path().to_owned(),
            line: self.line,
            message: self.message,
            is_error,
        }
    }
}
