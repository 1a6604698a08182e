//! Why a test was not updated, and what the user should know about one that was.

use crate::script::directives::ScriptError;

/// A reason to leave a test as it is. Each message says what to change.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("{}", .0.message)]
    Script(#[from] ScriptError),
    #[error("the file {0}")]
    TooLarge(String),
    #[error("the file is UTF-16; save it as UTF-8")]
    Utf16,
    #[error("this line is not UTF-8; save the file as UTF-8")]
    Encoding { line: usize },
    #[error("cannot make a temporary copy: {0}")]
    Copy(std::io::Error),
    #[error("`--tool-binary {binary}` is not named like `{tool}`; name another tool with `--tool`")]
    WrongBinary { binary: String, tool: String },
    #[error("a RUN line failed, so the checks stay as they are\n{0}")]
    Tool(String),
    #[error("FileCheck cannot run: {reason}")]
    FileCheck { line: usize, reason: String },
    #[error("no RUN line has FileCheck read this file\nhelp: end one with `| FileCheck %s`")]
    NoFileCheck,
    #[error("cannot read the flags after UTC_ARGS: {reason}")]
    RecordedFlags { line: usize, reason: String },
    #[error(
        "this RUN line and the one on line {other} share the prefix {prefix}, but {subject} differs \
         between them\nhelp: give each a prefix of its own too, as in `--check-prefixes={prefix},ONE`"
    )]
    Conflict {
        line: usize,
        other: usize,
        prefix: String,
        subject: String,
    },
    #[error(
        "FileCheck gets bytes that are not UTF-8 text\nhelp: `opt` writes bitcode unless it is given `-S`"
    )]
    Binary { line: usize },
    #[error("FileCheck gets nothing to check\nhelp: `2>&1` sends it a tool's messages too")]
    NoOutput { line: usize },
    #[error(
        "the new checks would change what the RUN lines print\n\
         help: write this test's checks by hand, or keep its comments from the tools"
    )]
    Feedback,
    #[error("there is no function named `{0}` to update")]
    NoSuchFunction(String),
    #[error("the output is not IR, so its checks are all written at once\nhelp: drop `--function`")]
    FunctionOfListing,
    #[error(
        "the output has none of the file's functions, so nothing would be checked\n\
         help: `--include-generated-funcs` checks new functions, and `--check-globals all` globals"
    )]
    NothingChecked,
    #[error("the filters leave no line of the output, so only labels would be checked")]
    AllFiltered,
    #[error(
        "a tool did not understand its command line: {message}\n\
         help: fix the RUN line, or write the check by hand if the test is about this message"
    )]
    Usage { line: usize, message: String },
    #[error("the new checks would fail on this RUN line\n{report}\nhelp: {help}")]
    Fails {
        line: usize,
        report: String,
        help: &'static str,
    },
    /// Cuts a draft short that is bound to fail. The next one repairs the names.
    #[error("two values would share a capture")]
    Clash,
    #[error("the checks change on every update\nhelp: try `--reset-variable-names`")]
    Restless,
}

impl Error {
    /// The line of the test that the message is about.
    pub(crate) fn line(&self) -> Option<usize> {
        match *self {
            Self::Script(ScriptError { line, .. }) => line,
            Self::Encoding { line }
            | Self::FileCheck { line, .. }
            | Self::RecordedFlags { line, .. }
            | Self::Conflict { line, .. }
            | Self::Binary { line }
            | Self::NoOutput { line }
            | Self::Usage { line, .. }
            | Self::Fails { line, .. } => Some(line),
            _ => None,
        }
    }
}

/// Something that an update did or left undone, which the user might not expect.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Warning {
    /// In the text before the update.
    pub line: Option<usize>,
    pub message: String,
    pub severity: Severity,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Severity {
    Remark,
    /// A hand-written check gives way to a function's first block. That needs the user's consent,
    /// but is just what someone expects who names the file.
    Conversion,
    /// Something is no longer checked. That needs the user's consent.
    Loss,
}

impl Warning {
    pub(crate) fn new(line: Option<usize>, message: impl Into<String>) -> Self {
        Self {
            line,
            message: message.into(),
            severity: Severity::Remark,
        }
    }
}
