//! Errors, remarks and hints.

use std::io;
use std::ops::Range;

use super::near_miss::NearMisses;
use super::notes::variable_notes;
use super::printer::{Printer, Severity};
use crate::check::LineFault;
use crate::check::event::{Event, Verdict};
use crate::check::report::Report;
use crate::explain::hints::Hint;
use crate::parse::{ParseError, Style};
use crate::text::sources::Sources;

pub(crate) fn write_parse_errors(
    printer: &mut Printer<'_>,
    sources: &Sources,
    errors: &[ParseError],
) -> io::Result<()> {
    for ParseError { at, message, style } in errors {
        match at {
            Some(at) => printer.message(&sources.place(*at), 0, Severity::Error, message)?,
            None if *style == Style::Bare => {
                printer.out.write_all(&[message, &b"\n"[..]].concat())?
            }
            None => writeln!(printer.out, "error: {message}")?,
        }
        if *style == Style::Spaced {
            writeln!(printer.out)?;
        }
    }
    Ok(())
}

pub(crate) fn write_hints(
    printer: &mut Printer<'_>,
    sources: &Sources,
    hints: &[Hint],
) -> io::Result<()> {
    hints.iter().try_for_each(|hint| {
        printer.headline(
            hint.at.map(|at| sources.place(at)).as_ref(),
            Severity::Hint,
            hint.message.as_bytes(),
        )
    })
}

/// Writes the errors and, unless a dump will show them, the successes that were recorded.
pub(crate) fn write_events(
    printer: &mut Printer<'_>,
    report: &Report,
    near_misses: &NearMisses,
    with_successes: bool,
) -> io::Result<()> {
    for (index, event) in report.record.events.iter().enumerate() {
        if !event.is_error() && !with_successes {
            continue;
        }
        let severity = if event.is_error() {
            Severity::Error
        } else {
            Severity::Remark
        };
        for (at, message) in event.headlines(&report.checks) {
            printer.message(
                &report.checks.sources.place(at),
                0,
                severity,
                message.as_bytes(),
            )?;
        }
        let near_miss = near_misses
            .of_event(index)
            .map(|at| (at..at, b"possible intended match here".to_vec()));
        for (range, note) in notes(report, event).into_iter().chain(near_miss) {
            printer.message(
                &report.input_place(range.start),
                range.len(),
                Severity::Note,
                &note,
            )?;
        }
    }
    Ok(())
}

fn notes(report: &Report, event: &Event) -> Vec<(Range<usize>, Vec<u8>)> {
    let note = |range, text: &str| (range, text.as_bytes().to_vec());
    let start = event.range.start;
    let first = match event.verdict {
        Verdict::Found | Verdict::Excluded => Some(note(event.range.clone(), "found here")),
        Verdict::Absent | Verdict::Missing | Verdict::Exceeded(_) => {
            Some(note(start..start, "scanning from here"))
        }
        Verdict::Invalid(_) => None,
        Verdict::Discarded(ref earlier) => {
            return vec![note(
                earlier.clone(),
                "match discarded, overlaps earlier DAG match here",
            )];
        }
        Verdict::WrongLine {
            fault,
            previous_end,
        } => {
            let mut notes = vec![
                note(start..start, "'next' match was here"),
                note(previous_end..previous_end, "previous match ended here"),
            ];
            if let LineFault::TooLate(line) = fault {
                notes.push(note(
                    line..line,
                    "non-matching line after previous match is here",
                ));
            }
            return notes;
        }
    };
    first
        .into_iter()
        .chain(variable_notes(&report.checks, event))
        .collect()
}
