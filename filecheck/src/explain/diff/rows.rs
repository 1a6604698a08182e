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
        let rows = || self.hunks.iter().flat_map(|hunk| &hunk.rows);
        let widest = |column: usize| rows().map(|row| row.gutter()[column].len()).max();
        let widths = std::array::from_fn(|column| widest(column).unwrap_or(0));
        let red = paint(RowKind::Expected.style().bold());
        let green = paint(RowKind::Actual.style().bold());
        writeln!(out, "{red}--- expected: {}{red:#}", self.check_file)?;
        writeln!(out, "{green}+++ actual:   {}{green:#}", self.input_file)?;
        let heading = paint(AnsiColor::Cyan.on_default());
        for hunk in &self.hunks {
            match &hunk.label {
                Some(label) => writeln!(out, "{heading}@@ {label}{heading:#}")?,
                None => writeln!(out, "{heading}@@{heading:#}")?,
            }
            for row in &hunk.rows {
                row.write(out, widths, color)?;
            }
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
    /// The columns before the text: the directive's line and name, and the input's line.
    fn gutter(&self) -> [String; 3] {
        let number = |line: Option<usize>| line.map(|line| line.to_string()).unwrap_or_default();
        let directive = self.directive.clone().unwrap_or_default();
        [number(self.check_line), directive, number(self.input_line)]
    }

    fn write(&self, out: &mut dyn Write, [a, b, c]: [usize; 3], color: bool) -> fmt::Result {
        let (sign, [check_line, directive, input_line]) = (self.kind.sign(), self.gutter());
        let margin = format!("{sign} {check_line:>a$} {directive:b$} {input_line:>c$} |");
        let style = if color {
            self.kind.style()
        } else {
            Style::new()
        };
        let marked = if color { style.bold().invert() } else { style };
        let space = if self.text.is_empty() { "" } else { " " };
        write!(out, "{style}{margin}{space}")?;
        let (mut position, mut carets) = (0, String::new());
        for mark in &self.marks {
            let (same, different) = (&self.text[position..mark.start], &self.text[mark.clone()]);
            write!(out, "{same}{marked}{different}{marked:#}{style}")?;
            carets += &" ".repeat(same.chars().count());
            carets += &"^".repeat(different.chars().count());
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
