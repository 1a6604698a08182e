//! Errors, remarks and hints.

use std::io;
use std::ops::Range;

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
    for hint in hints {
        let place = hint.at.map(|at| sources.place(at));
        printer.headline(place.as_ref(), Severity::Hint, hint.message.as_bytes())?;
    }
    Ok(())
}

/// Writes the errors and, unless a dump will show them, the successes that were recorded.
pub(crate) fn write_events(
    printer: &mut Printer<'_>,
    report: &Report,
    near_misses: &[Option<usize>],
    with_successes: bool,
) -> io::Result<()> {
    for (event, near_miss) in report.record.events.iter().zip(near_misses) {
        let severity = match (event.is_error(), with_successes) {
            (true, _) => Severity::Error,
            (false, true) => Severity::Remark,
            (false, false) => continue,
        };
        for (at, message) in event.headlines(&report.checks) {
            let place = report.checks.sources.place(at);
            printer.message(&place, 0, severity, message.as_bytes())?;
        }
        let near_miss = near_miss.map(|at| (at..at, b"possible intended match here".to_vec()));
        for (range, note) in notes(report, event).into_iter().chain(near_miss) {
            let place = report.input_place(range.start);
            printer.message(&place, range.len(), Severity::Note, &note)?;
        }
    }
    Ok(())
}

fn notes(report: &Report, event: &Event) -> Vec<(Range<usize>, Vec<u8>)> {
    let mut notes = Vec::new();
    let mut note = |range, text: &str| notes.push((range, text.as_bytes().to_vec()));
    let start = event.range.start;
    match event.verdict {
        Verdict::Found | Verdict::Excluded => note(event.range.clone(), "found here"),
        Verdict::Absent | Verdict::Missing | Verdict::Exceeded(_) => {
            note(start..start, "scanning from here")
        }
        Verdict::Invalid(_) => {}
        Verdict::Discarded(ref earlier) => {
            let text = "match discarded, overlaps earlier DAG match here";
            note(earlier.clone(), text);
            return notes;
        }
        Verdict::WrongLine {
            fault,
            previous_end,
        } => {
            note(start..start, "'next' match was here");
            note(previous_end..previous_end, "previous match ended here");
            if let LineFault::TooLate(line) = fault {
                note(line..line, "non-matching line after previous match is here");
            }
            return notes;
        }
    }
    notes.extend(variable_notes(&report.checks, event));
    notes
}
