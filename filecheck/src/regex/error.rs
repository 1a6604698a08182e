//! Why a regex is invalid, in the words of POSIX's `regerror`.

use crate::limits;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Error {
    #[error("invalid collating element")]
    Collation,
    #[error("invalid character class")]
    Class,
    #[error("trailing backslash (\\)")]
    Escape,
    #[error("invalid backreference number")]
    Backreference,
    #[error("brackets ([ ]) not balanced")]
    Brackets,
    #[error("parentheses not balanced")]
    Parentheses,
    #[error("braces not balanced")]
    Braces,
    #[error("invalid repetition count(s)")]
    Bound,
    #[error("invalid character range")]
    Range,
    #[error("repetition-operator operand invalid")]
    Repetition,
    #[error("empty (sub)expression")]
    Empty,
    #[error("parentheses pass the limit of {} levels", limits::NESTING)]
    TooDeep,
    #[error("repeats pass the limit of {} pieces", limits::REGEX_INSTRUCTIONS)]
    TooLarge,
}
