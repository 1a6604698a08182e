//! What can be wrong with a test's directives.

use super::directives::Keyword;
use super::pattern::PatternError;
use super::substitution::MAX_LINE_BYTES;
use super::syntax::SyntaxError;

/// How deeply parentheses and `%if` may nest.
pub(super) const MAX_NESTING: usize = 100;

/// What is wrong with a test's directives, and where.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}{message}", line.map(|line| format!("line {line}: ")).unwrap_or_default())]
pub struct ScriptError {
    /// The line of the test, counted from 1, if the problem has one.
    pub line: Option<usize>,
    /// The cause.
    pub message: String,
}

impl ScriptError {
    /// Line 0 stands for a place outside the test, such as a lit suite's preamble.
    pub(crate) fn at(line: usize, cause: impl ToString) -> Self {
        let (line, message) = ((line > 0).then_some(line), cause.to_string());
        Self { line, message }
    }

    pub(crate) fn new(cause: impl ToString) -> Self {
        Self::at(0, cause)
    }
}

/// The cause of a [`ScriptError`].
#[derive(Debug, thiserror::Error)]
pub(crate) enum Malformed {
    #[error("the {0} line is not UTF-8")]
    NotUtf8(Keyword),
    #[error("the line ends with `\\`, but no {0} line continues it")]
    NoContinuation(Keyword),
    #[error("the continuation line is empty")]
    EmptyContinuation,
    #[error("ALLOW_RETRIES takes a number, not `{0}`")]
    BadRetries(String),
    #[error("the test has more than one ALLOW_RETRIES line")]
    RepeatedRetries,
    #[error("expected `{0}: %{{name}} = value`")]
    BadDefinition(Keyword),
    #[error("`{0}` is not of the form `%{{name}}`, with letters, digits, `-`, `_` and `:`")]
    BadName(String),
    #[error("`{0}` is already defined; use REDEFINE to change it")]
    AlreadyDefined(String),
    #[error("`{0}` is not defined yet; use DEFINE first")]
    Undefined(String),
    #[error("`{0}` is part of another substitution's pattern")]
    Overlapping(String),
    #[error("substitutions make the line longer than {} MiB", MAX_LINE_BYTES >> 20)]
    TooLong,
    #[error("substitutions still change the line after {0} rounds, the recursion limit")]
    Endless(usize),
    #[error("%T is no longer supported; make a folder with `mkdir %t.dir`")]
    TempDirSubstitution,
    #[error("{0} nests more than {MAX_NESTING} deep")]
    TooDeep(&'static str),
    #[error("'{0}' is missing for {1} substitution")]
    MissingBrace(&'static str, &'static str),
    #[error("{0}, in `{1}`")]
    Syntax(SyntaxError, String),
    #[error(transparent)]
    Pattern(#[from] PatternError),
    #[error(transparent)]
    Match(#[from] Box<fancy_regex::Error>),
}
