//! Texts as FileCheck sees them: whitespace made canonical, and positions as lines and columns.

mod canonical;
pub(crate) mod cursor;
mod near;
mod source;
pub(crate) mod sources;

use std::ops::Range;
use std::sync::OnceLock;

pub(crate) use near::{find_either, find_text};
pub use source::Source;

/// The byte order mark of UTF-8.
pub(crate) const BOM: &[u8] = "\u{FEFF}".as_bytes();

/// A range of the check text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    start: u32,
    end: u32,
}

impl Span {
    pub(crate) fn new(range: Range<usize>) -> Self {
        Self {
            start: range.start as u32,
            end: range.end as u32,
        }
    }

    pub(crate) fn start(self) -> usize {
        self.start as usize
    }

    pub(crate) fn is_empty(self) -> bool {
        self.start == self.end
    }

    pub(crate) fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A line and a column, both counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Position {
    pub(crate) line: usize,
    pub(crate) column: usize,
}

/// Bytes with an index of their lines. The index is built on first use, so a passing check usually
/// does not pay for it.
#[derive(Default)]
pub(crate) struct Text {
    bytes: Vec<u8>,
    newlines: OnceLock<Vec<u32>>,
}

impl Text {
    pub(crate) fn new(bytes: Vec<u8>) -> Self {
        Self {
            bytes,
            newlines: OnceLock::new(),
        }
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    fn newlines(&self) -> &[u32] {
        self.newlines.get_or_init(|| {
            memchr::memchr_iter(b'\n', self.bytes())
                .map(|at| at as u32)
                .collect()
        })
    }

    /// The number of lines, counting a last one that has no newline.
    pub(crate) fn line_count(&self) -> usize {
        self.newlines().len() + usize::from(self.bytes.last().is_some_and(|&last| last != b'\n'))
    }

    /// The number of the line that holds `offset`.
    pub(crate) fn line_of(&self, offset: usize) -> usize {
        self.newlines()
            .partition_point(|&at| (at as usize) < offset)
            + 1
    }

    /// Where line `number` stands, without its newline. Lines past the end are empty.
    pub(crate) fn line_range(&self, number: usize) -> Range<usize> {
        let (newlines, len) = (self.newlines(), self.bytes().len());
        let start = match number {
            0 | 1 => 0,
            _ => newlines.get(number - 2).map_or(len, |&at| at as usize + 1),
        };
        start
            ..newlines
                .get(number.saturating_sub(1))
                .map_or(len, |&at| at as usize)
    }

    pub(crate) fn position(&self, offset: usize) -> Position {
        let column = offset - printed_line_start(self.bytes(), offset) + 1;
        Position {
            line: self.line_of(offset),
            column,
        }
    }
}

/// Where the line around `offset` starts in a message. There a lone CR ends a line too.
pub(crate) fn printed_line_start(text: &[u8], offset: usize) -> usize {
    memchr::memrchr2(b'\n', b'\r', &text[..offset]).map_or(0, |at| at + 1)
}

/// Where the line around `offset` ends, at a newline, a lone CR or the end of the text.
#[inline]
pub(crate) fn printed_line_end(text: &[u8], offset: usize) -> usize {
    find_either(text, offset..text.len(), *b"\n\r").unwrap_or(text.len())
}

pub(crate) fn is_blank(byte: u8) -> bool {
    byte == b' ' || byte == b'\t'
}

/// Whether the text starts with the byte order mark of UTF-16.
pub(crate) fn is_utf16(text: &[u8]) -> bool {
    text.starts_with(b"\xFF\xFE") || text.starts_with(b"\xFE\xFF")
}
