//! What is wrong with a check file or a flag.

use bstr::BString;

#[derive(Clone, Debug)]
pub(crate) struct ParseError {
    /// An offset into the sources.
    pub(crate) at: Option<usize>,
    pub(crate) message: BString,
    pub(crate) style: Style,
}

/// How LLVM reports an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    Plain,
    /// With an empty line after it.
    Spaced,
    /// Without the word `error`.
    Bare,
    /// With exit code 1 in place of 2.
    Abort,
}

/// The errors of one pattern. Most stop the parser, but an expression can have several.
pub(super) type Parsed<T> = Result<T, Vec<ParseError>>;

impl ParseError {
    pub(crate) fn general(style: Style, message: impl Into<BString>) -> Self {
        Self {
            at: None,
            message: message.into(),
            style,
        }
    }

    pub(super) fn at(at: usize, style: Style, message: impl Into<BString>) -> Self {
        Self {
            at: Some(at),
            message: message.into(),
            style,
        }
    }
}

#[cold]
pub(super) fn fail<T>(at: usize, message: impl Into<BString>) -> Parsed<T> {
    Err(vec![ParseError::at(at, Style::Plain, message)])
}

/// Fails without a place in the check text.
pub(super) fn fail_general<T>(message: String) -> Parsed<T> {
    Err(vec![ParseError::general(Style::Plain, message)])
}

/// Fails within a variable's name or a numeric expression, where LLVM adds an empty line.
#[cold]
pub(super) fn fail_spaced<T>(at: usize, message: impl Into<BString>) -> Parsed<T> {
    Err(vec![ParseError::at(at, Style::Spaced, message)])
}

/// A message around text that need not be UTF-8.
pub(super) fn quoting(before: &str, text: &[u8], after: &str) -> Vec<u8> {
    [before.as_bytes(), b"'", text, b"'", after.as_bytes()].concat()
}
