//! What the input dump says below the lines of the input.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::notes::variable_notes;
use super::printer::Color;
use crate::check::event::{Event, Verdict};
use crate::check::report::Report;
use crate::parse::tables::{Checks, Kind};
use crate::text::Position;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Marker {
    pub(super) lead: u8,
    pub(super) color: Color,
    pub(super) note: &'static str,
}

impl Marker {
    pub(super) const FOUND: Self = Self {
        lead: b'^',
        color: Color::Green,
        note: "",
    };
    const NEAR_MISS: Self = Self {
        lead: b'?',
        color: Color::Magenta,
        note: "possible intended match",
    };

    fn of(verdict: &Verdict) -> Self {
        let (lead, color, note) = match verdict {
            Verdict::Found => return Self::FOUND,
            Verdict::Excluded => (b'!', Color::Red, "error: no match expected"),
            Verdict::WrongLine { .. } => (b'!', Color::Red, "error: match on wrong line"),
            Verdict::Discarded(_) => (b'!', Color::Cyan, "discard: overlaps earlier match"),
            Verdict::Absent => (b'X', Color::Green, ""),
            Verdict::Missing => (b'X', Color::Red, "error: no match found"),
            Verdict::Invalid(_) | Verdict::Exceeded(_) => {
                (b'X', Color::Red, "error: match failed for invalid pattern")
            }
        };
        Self { lead, color, note }
    }

    pub(super) fn is_error(self) -> bool {
        matches!(self.color, Color::Red | Color::Magenta)
    }
}

pub(super) struct Annotation {
    directive: usize,
    /// Such as `next:12'1`.
    pub(super) label: String,
    pub(super) marker: Marker,
    /// What it says in place of the marker's note.
    pub(super) note: Option<Vec<u8>>,
    pub(super) start: Position,
    pub(super) end: Position,
}

impl Annotation {
    pub(super) fn last_line(&self) -> usize {
        // A range that ends with a newline does not reach into the next line.
        self.start
            .line
            .max(self.end.line - usize::from(self.end.column == 1))
    }

    /// The columns that it covers on one of its lines.
    pub(super) fn columns(&self, line: usize) -> Range<usize> {
        let start = if line == self.start.line {
            self.start.column
        } else {
            1
        };
        start..if line == self.end.line {
            self.end.column.max(start + 1)
        } else {
            usize::MAX
        }
    }
}

/// All annotations, in the order of their events.
pub(super) fn annotate(report: &Report, near_misses: &[Option<usize>]) -> Vec<Annotation> {
    let mut all: Vec<Annotation> = Vec::new();
    for (event, near_miss) in report.record.events.iter().zip(near_misses) {
        let marker = Marker::of(&event.verdict);
        if matches!(
            event.verdict,
            Verdict::WrongLine { .. } | Verdict::Discarded(_)
        ) {
            // These replace the marker of the match that they reject, if that was annotated.
            let previous = all
                .iter_mut()
                .rev()
                .take_while(|earlier| earlier.directive == event.directive);
            if previous.map(|earlier| earlier.marker = marker).count() > 0 {
                continue;
            }
        }
        let annotation = |marker, range: Range<usize>, note| Annotation {
            directive: event.directive,
            label: String::new(),
            marker,
            note,
            start: report.input.position(range.start),
            end: report.input.position(range.end),
        };
        for (range, note) in marks(&report.checks, event) {
            all.push(annotation(marker, range, note));
        }
        all.extend(near_miss.map(|at| annotation(Marker::NEAR_MISS, at..at, None)));
    }
    label(&report.checks, &mut all);
    all
}

fn marks(checks: &Checks, event: &Event) -> Vec<(Range<usize>, Option<Vec<u8>>)> {
    let mut marks = vec![(event.range.clone(), None)];
    let start = event.range.start;
    match &event.verdict {
        Verdict::WrongLine { .. } => return marks,
        Verdict::Invalid(errors) => marks.extend(
            errors
                .iter()
                .map(|error| (start..start, Some(error.message.clone().into()))),
        ),
        Verdict::Exceeded(limit) => marks.push((start..start, Some(limit.to_string().into()))),
        _ => {}
    }
    marks.extend(variable_notes(checks, event).map(|(range, note)| (range, Some(note))));
    marks
}

/// Names each annotation after its directive, and numbers those that share a place.
fn label(checks: &Checks, annotations: &mut [Annotation]) {
    let place = |annotation: &Annotation| checks.directive(annotation.directive).pattern.start();
    let mut counts: FxHashMap<usize, (usize, usize)> = FxHashMap::default();
    for annotation in &*annotations {
        counts.entry(place(annotation)).or_default().0 += 1;
    }
    for annotation in annotations {
        let directive = checks.directive(annotation.directive);
        let kind = match directive.kind {
            Kind::Plain if directive.count > 1 => "count".to_owned(),
            Kind::Plain => "check".to_owned(),
            Kind::End => "eof".to_owned(),
            kind => kind.suffix().to_ascii_lowercase(),
        };
        annotation.label = match checks.sources.file_line(place(annotation)) {
            Some(line) => format!("{kind}:{line}"),
            None => format!("{kind}:imp{}", annotation.directive + 1),
        };
        if let Some((2.., next)) = counts.get_mut(&place(annotation)) {
            annotation.label += &format!("'{next}");
            *next += 1;
        }
    }
}
