//! Findings to hunks of rows.

use std::ops::Range;

use bstr::ByteSlice;

use super::finding::{Expected, Findings, Mismatch};
use super::rows::{Diff, Hunk, Row, RowKind};
use crate::check::report::Report;

/// Lines of input shown around a mismatch.
const CONTEXT: usize = 3;
/// Bytes shown of a line, and how many of them stand before its first mark.
const WIDTH: usize = 240;
const LEAD: usize = 80;

pub(super) fn lay_out(report: &Report, mut findings: Findings) -> Diff {
    let mut mismatches = std::mem::take(&mut findings.mismatches);
    mismatches.sort_by_key(|mismatch| (mismatch.line, mismatch.actual.is_some()));
    let layout = Layout {
        report,
        findings: &findings,
    };
    let hunks = mismatches
        .chunk_by(|a, b| b.line <= a.line + 2 * CONTEXT + 1)
        .map(|group| layout.hunk(group));
    Diff {
        check_file: report.checks.sources.file_name.clone(),
        input_file: report.input_name.clone(),
        hunks: hunks.collect(),
        truncated: findings.truncated,
    }
}

struct Layout<'a> {
    report: &'a Report,
    findings: &'a Findings,
}

impl Layout<'_> {
    fn hunk(&self, mismatches: &[Mismatch]) -> Hunk {
        let first = mismatches[0].line;
        let line_count = self.report.input.line_count();
        let mut next = first.saturating_sub(CONTEXT).max(1);
        let mut rows = Vec::new();
        for mismatch in mismatches {
            rows.extend((next..mismatch.line.min(line_count + 1)).map(|line| self.context(line)));
            if let Some(expected) = &mismatch.expected {
                rows.push(self.expected(expected, mismatch.line));
            }
            if let Some(marks) = &mismatch.actual {
                rows.push(self.input_row(RowKind::Actual, mismatch.line, marks));
            }
            next = next.max(mismatch.line + usize::from(mismatch.actual.is_some()));
        }
        rows.extend((next..(next + CONTEXT).min(line_count + 1)).map(|line| self.context(line)));
        let label = self.findings.labels.iter().rfind(|&&line| line < first);
        Hunk {
            label: label.map(|&line| self.context(line).text),
            rows,
        }
    }

    /// A line without the indentation that matching ignores.
    fn shown(&self, line: usize) -> Range<usize> {
        let range = self.report.input.line_range(line);
        let line = &self.report.input.bytes()[range.clone()];
        let is_ignored = line.starts_with(b" ") && !self.report.checks.options.strict_whitespace;
        range.start + usize::from(is_ignored)..range.end
    }

    fn context(&self, line: usize) -> Row {
        let row = self.input_row(RowKind::Context, line, &[]);
        match self.findings.matches.get(&line) {
            Some(&directive) => self.with_directive(row, directive),
            None => row,
        }
    }

    fn input_row(&self, kind: RowKind, line: usize, marks: &[Range<usize>]) -> Row {
        let shown = self.shown(line);
        let within = |at: usize| at.clamp(shown.start, shown.end) - shown.start;
        let marks = marks.iter().map(|it| within(it.start)..within(it.end));
        Row {
            input_line: Some(line),
            ..row(kind, &self.report.input.bytes()[shown.clone()], marks)
        }
    }

    fn expected(&self, expected: &Expected, line: usize) -> Row {
        // Indented to stand above the text that it is about.
        let shown = self.shown(line);
        let before = expected
            .starts_at
            .and_then(|at| self.report.input.bytes().get(shown.start..at));
        let indent = before
            .filter(|before| before.len() <= LEAD)
            .map_or(0, |before| printable(before).chars().count());
        let text = [&b" ".repeat(indent), &expected.text[..]].concat();
        let marks = expected.marks.iter();
        let marks = marks.map(|mark| indent + mark.start..indent + mark.end);
        let row = Row {
            note: expected.note.clone(),
            ..row(RowKind::Expected, &text, marks)
        };
        self.with_directive(row, expected.directive)
    }

    fn with_directive(&self, row: Row, index: usize) -> Row {
        let checks = &self.report.checks;
        let directive = checks.directive(index);

        Row {
            check_line: checks.sources.file_line(directive.start as usize),
            directive: Some(checks.title(directive)),
            ..row
        }
    }
}

/// A row of printable text, cut down to the part around its first mark if it is long.
fn row(kind: RowKind, text: &[u8], marks: impl Iterator<Item = Range<usize>>) -> Row {
    let mut marks = marks.peekable();
    let first_mark = marks.peek().filter(|_| text.len() > WIDTH);
    let start = first_mark.map_or(0, |mark| mark.start.saturating_sub(LEAD));
    let end = text.len().min(start + WIDTH);
    let (check_line, input_line, directive, note) = Default::default();
    let mut row = Row {
        kind,
        check_line,
        input_line,
        directive,
        note,
        text: String::new(),
        marks: Vec::new(),
    };
    if start > 0 {
        row.text += "...";
    }
    let mut position = start;
    for mark in marks.filter(|mark| mark.start < end && !mark.is_empty()) {
        row.text += &printable(&text[position..mark.start]);
        let marked = row.text.len();
        position = mark.end.min(end);
        row.text += &printable(&text[mark.start..position]);
        row.marks.push(marked..row.text.len());
    }
    row.text += &printable(&text[position..end]);
    if end < text.len() {
        row.text += "...";
    }
    row
}

/// Escapes control characters, invisible characters and invalid UTF-8.
fn printable(text: &[u8]) -> String {
    let mut shown = String::with_capacity(text.len());
    for chunk in ByteSlice::utf8_chunks(text) {
        for character in chunk.valid().chars() {
            if character.is_control()
                || matches!(character, '\u{A0}' | '\u{200B}'..='\u{200F}' | '\u{FEFF}')
            {
                shown.extend(character.escape_default());
            } else {
                shown.push(character);
            }
        }
        shown += &chunk.invalid().escape_ascii().to_string();
    }
    shown
}
