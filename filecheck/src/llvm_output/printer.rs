//! `file:line:column: error: message`, with the line and a caret below.

use std::io::{self, Write};

use bstr::ByteSlice;

use crate::text::sources::Place;
use crate::text::{printed_line_end, printed_line_start};

const TAB_STOP: usize = 8;

/// Not `anstyle`'s colours, since tests of coloured output match LLVM's exact escape sequences.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Color {
    Reset,
    Bold,
    Grey,
    Red,
    Green,
    Blue,
    Magenta,
    Cyan,
    OnCyan,
}

impl Color {
    fn escape(self) -> &'static str {
        match self {
            Self::Reset => "\x1b[0m",
            Self::Bold => "\x1b[1m",
            Self::Grey => "\x1b[0;1;30m",
            Self::Red => "\x1b[0;1;31m",
            Self::Green => "\x1b[0;1;32m",
            Self::Blue => "\x1b[0;1;34m",
            Self::Magenta => "\x1b[0;1;35m",
            Self::Cyan => "\x1b[0;1;36m",
            Self::OnCyan => "\x1b[0;1;46m",
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Severity {
    Error,
    Remark,
    Note,
    Hint,
}

pub(crate) struct Printer<'a> {
    pub(crate) out: &'a mut dyn Write,
    pub(crate) color: bool,
}

impl Printer<'_> {
    pub(super) fn switch(&mut self, color: Color) -> io::Result<()> {
        if self.color {
            self.out.write_all(color.escape().as_bytes())
        } else {
            Ok(())
        }
    }

    pub(super) fn paint(&mut self, color: Color, pieces: &[&[u8]]) -> io::Result<()> {
        self.switch(color)?;
        pieces
            .iter()
            .try_for_each(|piece| self.out.write_all(piece))?;
        self.switch(Color::Reset)
    }

    /// The first line of a message.
    pub(super) fn headline(
        &mut self,
        place: Option<&Place<'_>>,
        severity: Severity,
        message: &[u8],
    ) -> io::Result<()> {
        if let Some(Place { name, position, .. }) = place {
            let place = format!("{name}:{}:{}: ", position.line, position.column);
            self.paint(Color::Bold, &[place.as_bytes()])?;
        }
        let (color, label) = match severity {
            Severity::Error => (Color::Red, "error: "),
            Severity::Remark => (Color::Blue, "remark: "),
            Severity::Note => (Color::Grey, "note: "),
            Severity::Hint => (Color::Cyan, "hint: "),
        };
        self.paint(color, &[label.as_bytes()])?;
        self.paint(Color::Bold, &[message, b"\n"])
    }

    /// A message with its line, in which `len` bytes are underlined.
    pub(super) fn message(
        &mut self,
        place: &Place<'_>,
        len: usize,
        severity: Severity,
        message: &[u8],
    ) -> io::Result<()> {
        self.headline(Some(place), severity, message)?;
        let start = printed_line_start(place.section, place.offset);
        let line = &place.section[start..printed_line_end(place.section, place.offset)];
        self.out
            .write_all(&expand_tabs(line, &line.replace("\t", " ")))?;
        self.out.write_all(b"\n")?;
        // Past ASCII, bytes no longer tell the column.
        if !line.is_ascii() {
            return Ok(());
        }
        let column = place.offset - start;
        let mut marks = vec![b' '; column];
        marks.push(b'^');
        marks.resize((column + len).min(line.len()).max(column + 1), b'~');
        self.paint(Color::Green, &[&expand_tabs(line, &marks), b"\n"])
    }
}

/// Repeats each of `shown` that stands at a tab of `line`, up to the next tab stop.
fn expand_tabs(line: &[u8], shown: &[u8]) -> Vec<u8> {
    let mut expanded = Vec::with_capacity(line.len());
    for (at, &byte) in shown.iter().enumerate() {
        let width = if line.get(at) == Some(&b'\t') {
            TAB_STOP - expanded.len() % TAB_STOP
        } else {
            1
        };
        expanded.extend(std::iter::repeat_n(byte, width));
    }
    expanded
}
