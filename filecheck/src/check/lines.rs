//! Whether a match is on the line where `CHECK-NEXT` or `CHECK-SAME` wants it.

use std::ops::Range;

use crate::parse::tables::Kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LineFault {
    /// It belongs on the next line, and is on the same.
    TooEarly,
    /// It belongs on the next line, which starts here, and is further down.
    TooLate(usize),
    /// It belongs on the same line.
    NotSame,
}

/// Judges a match by the `gap` between the previous one and it.
#[inline]
pub(crate) fn line_fault(kind: Kind, input: &[u8], gap: Range<usize>) -> Option<LineFault> {
    let input = &input[..gap.end];
    match kind {
        Kind::Same => after_break(input, gap.start).map(|_| LineFault::NotSame),
        Kind::Next | Kind::Empty => match after_break(input, gap.start) {
            None => Some(LineFault::TooEarly),
            Some(next_line) => after_break(input, next_line).map(|_| LineFault::TooLate(next_line)),
        },
        _ => None,
    }
}

/// The end of the next line break. A lone CR is one, and so is a CR beside an LF.
fn after_break(input: &[u8], from: usize) -> Option<usize> {
    let is_break = |&byte: &u8| byte == b'\n' || byte == b'\r';
    let at = from + input[from..].iter().position(is_break)?;
    let is_pair = matches!(input[at..], [b'\n', b'\r', ..] | [b'\r', b'\n', ..]);
    Some(at + if is_pair { 2 } else { 1 })
}
