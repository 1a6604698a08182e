//! The diff as data, and as text.

use std::fmt::{self, Write};
use std::ops::Range;

use anstyle::{AnsiColor, Style};

/// Every mismatch between the CHECK lines and the input.
///
/// `Display` gives the text without colour.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diff {
    /// The name of the check file.
    pub check_file: String,
    /// The name of the input.
    pub input_file: String,
    /// Groups of mismatches that are near each other, in the order of the input.
    pub hunks: Vec<Hunk>,
    /// Whether there are hundreds of mismatches, and the rest were left out.
    pub truncated: bool,
}

/// Mismatches with the lines around them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hunk {
    /// The line that the last `CHECK-LABEL` before it matched.
    pub label: Option<String>,
    /// Its rows. A pattern comes right before the line that it is meant for.
    pub rows: Vec<Row>,
}

/// What a [`Row`] shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowKind {
    /// A line of the input with nothing wrong.
    Context,
    /// A pattern that fails, with its variables filled in.
    Expected,
    /// A line of the input that makes a pattern fail.
    Actual,
}

/// A pattern or a line of the input.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Row {
    /// What it shows.
    pub kind: RowKind,
    /// The line of the directive that fails, or that matches here.
    pub check_line: Option<usize>,
    /// That directive's name, such as `CHECK-NEXT`.
    pub directive: Option<String>,
    /// The line of the input.
    pub input_line: Option<usize>,
    /// The text, with control characters spelled out and a long line cut short.
    pub text: String,
    /// The ranges of `text` that differ.
    pub marks: Vec<Range<usize>>,
    /// What is wrong with a pattern, where no mark can say it.
    pub note: Option<String>,
}

/// The widths of the columns before the text.
struct Gutter {
    check_line: usize,
    directive: usize,
    input_line: usize,
}

impl Diff {
    /// The diff as lines of text. Words that differ are highlighted if `color` is set, and have
    /// carets below them if not.
    pub fn render(&self, color: bool) -> String {
        let mut text = String::new();
        self.write(&mut text, color)
            .expect("a string takes any text");
        text
    }

    fn write(&self, out: &mut dyn Write, color: bool) -> fmt::Result {
        let paint = |style: Style| if color { style } else { Style::new() };
        let widest = |width: fn(&Row) -> Option<usize>| {
            self.hunks
                .iter()
                .flat_map(|hunk| &hunk.rows)
                .filter_map(width)
                .max()
        };
        let gutter = Gutter {
            check_line: widest(|row| Some(row.check_line?.to_string().len())).unwrap_or(0),
            directive: widest(|row| Some(row.directive.as_ref()?.len())).unwrap_or(0),
            input_line: widest(|row| Some(row.input_line?.to_string().len())).unwrap_or(0),
        };
        let (expected, actual) = (
            paint(RowKind::Expected.style().bold()),
            paint(RowKind::Actual.style().bold()),
        );
        writeln!(
            out,
            "{expected}--- expected: {}{expected:#}",
            self.check_file
        )?;
        writeln!(out, "{actual}+++ actual:   {}{actual:#}", self.input_file)?;
        let heading = paint(AnsiColor::Cyan.on_default());
        for hunk in &self.hunks {
            match &hunk.label {
                Some(label) => writeln!(out, "{heading}@@ {label}{heading:#}")?,
                None => writeln!(out, "{heading}@@{heading:#}")?,
            }
            hunk.rows
                .iter()
                .try_for_each(|row| row.write(out, &gutter, color))?;
        }
        if self.truncated {
            writeln!(out, "{heading}@@ more mismatches follow{heading:#}")?;
        }
        Ok(())
    }
}

impl fmt::Display for Diff {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(formatter, false)
    }
}

impl RowKind {
    fn sign(self) -> char {
        match self {
            Self::Context => ' ',
            Self::Expected => '-',
            Self::Actual => '+',
        }
    }

    fn style(self) -> Style {
        match self {
            Self::Context => Style::new().dimmed(),
            Self::Expected => AnsiColor::Red.on_default(),
            Self::Actual => AnsiColor::Green.on_default(),
        }
    }
}

impl Row {
    fn write(&self, out: &mut dyn Write, gutter: &Gutter, color: bool) -> fmt::Result {
        let number = |line: Option<usize>| line.map(|line| line.to_string()).unwrap_or_default();
        let Gutter {
            check_line,
            directive,
            input_line,
        } = *gutter;
        let margin = format!(
            "{} {:>check_line$} {:directive$} {:>input_line$} |",
            self.kind.sign(),
            number(self.check_line),
            self.directive.as_deref().unwrap_or_default(),
            number(self.input_line),
        );
        let style = if color {
            self.kind.style()
        } else {
            Style::new()
        };
        let marked = if color { style.bold().invert() } else { style };
        write!(
            out,
            "{style}{margin}{}",
            if self.text.is_empty() { "" } else { " " }
        )?;
        let (mut position, mut carets) = (0, String::new());
        for mark in &self.marks {
            let (same, different) = (&self.text[position..mark.start], &self.text[mark.clone()]);
            write!(out, "{same}{marked}{different}{marked:#}{style}")?;
            carets.extend(
                same.chars()
                    .map(|_| ' ')
                    .chain(different.chars().map(|_| '^')),
            );
            position = mark.end;
        }
        write!(out, "{}", &self.text[position..])?;
        if let Some(note) = &self.note {
            write!(out, "  <- {note}")?;
        }
        writeln!(out, "{style:#}")?;
        if !color && !carets.is_empty() {
            writeln!(out, "{:>1$} {carets}", "|", margin.len())?;
        }
        Ok(())
    }
}
