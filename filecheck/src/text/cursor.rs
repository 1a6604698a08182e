//! The reading position that all parsers share.

use std::ops::Range;

use crate::text::is_blank;

/// Reads a range of a text from the left. Positions are those of the whole text.
#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a> {
    /// The text up to the end of the range.
    text: &'a [u8],
    at: usize,
}

impl<'a> Cursor<'a> {
    pub(crate) fn new(text: &'a [u8], range: Range<usize>) -> Self {
        Self {
            text: &text[..range.end],
            at: range.start,
        }
    }

    pub(crate) fn at(&self) -> usize {
        self.at
    }

    pub(crate) fn range(&self) -> Range<usize> {
        self.at..self.text.len()
    }

    pub(crate) fn rest(&self) -> &'a [u8] {
        &self.text[self.at..]
    }

    /// The text between this cursor and one further on.
    pub(crate) fn up_to(&self, later: Self) -> &'a [u8] {
        &self.text[self.at..later.at]
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.at == self.text.len()
    }

    pub(crate) fn peek(&self) -> Option<u8> {
        self.text.get(self.at).copied()
    }

    pub(crate) fn bump(&mut self) -> Option<u8> {
        self.peek().inspect(|_| self.at += 1)
    }

    #[inline]
    pub(crate) fn sees(&self, expected: &str) -> bool {
        self.rest().starts_with(expected.as_bytes())
    }

    #[inline]
    pub(crate) fn eat(&mut self, expected: &str) -> bool {
        let seen = self.sees(expected);
        if seen {
            self.at += expected.len();
        }
        seen
    }

    pub(crate) fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a [u8] {
        let count = self.rest().iter().take_while(|&&byte| wanted(byte)).count();
        self.take(count).rest()
    }

    /// Splits off the next `count` bytes.
    pub(crate) fn take(&mut self, count: usize) -> Self {
        let front = Self::new(self.text, self.at..self.at + count);
        self.at += count;
        front
    }

    /// Splits off what stands before the first `separator`, and steps over that.
    pub(crate) fn take_before(&mut self, separator: u8) -> Option<Self> {
        let count = self.rest().iter().position(|&byte| byte == separator)?;
        let front = self.take(count);
        self.at += 1;
        Some(front)
    }

    pub(crate) fn skip_blanks(&mut self) {
        self.take_while(is_blank);
    }

    pub(crate) fn trim_end(&mut self) {
        let blanks = self
            .rest()
            .iter()
            .rev()
            .take_while(|&&byte| is_blank(byte))
            .count();
        self.text = &self.text[..self.text.len() - blanks];
    }

    /// Reads decimal digits. Stays in place if there are none, or too many for 64 bits.
    pub(crate) fn decimal(&mut self) -> Option<u64> {
        let mut ahead = *self;
        let digits = ahead.take_while(|byte| byte.is_ascii_digit());
        let value = std::str::from_utf8(digits).ok()?.parse().ok()?;
        *self = ahead;
        Some(value)
    }
}
