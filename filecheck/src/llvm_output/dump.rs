//! `--dump-input`: the input, with annotations below its lines.

use std::collections::BTreeSet;
use std::io;
use std::ops::RangeInclusive;

use super::annotations::{Annotation, Marker, annotate};
use super::printer::{Color, Printer};
use crate::check::report::Report;
use crate::text::Text;

/// Lines are only left out if that is shorter than showing them.
const ELLIPSIS_LINES: usize = 3;

/// Which lines to show. Of several, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum DumpFilter {
    Error,
    Annotation,
    AnnotationFull,
    All,
}

pub(crate) struct DumpOptions {
    pub(crate) filter: DumpFilter,
    pub(crate) context: usize,
    /// Whether colour sets off the text that nothing matched.
    pub(crate) verbose: bool,
}

pub(crate) fn write_dump(
    printer: &mut Printer<'_>,
    report: &Report,
    near_misses: &[Option<usize>],
    options: &DumpOptions,
) -> io::Result<()> {
    let (input, check_file) = (&report.input_name, &report.checks.sources.file_name);
    write!(
        printer.out,
        "\nInput file: {input}\nCheck file: {check_file}\n\n\
         -dump-input=help explains the following input dump.\n\nInput was:\n<<<<<<\n"
    )?;
    printer.paint(Color::Bold, &[])?;

    let annotations = annotate(report, near_misses);
    let line_count = report.input.line_count();
    let labels = annotations.iter().map(|annotation| annotation.label.len());
    let width = labels.fold(line_count.to_string().len(), usize::max) + 3;
    let last_lines = annotations.iter().map(Annotation::last_line);
    let last_line = last_lines.fold(line_count, usize::max);
    let mut dump = Dump {
        printer,
        input: &report.input,
        sweep: Sweep::new(&annotations),
        width,
        verbose: options.verbose,
    };

    let mut next = 1;
    for shown in shown_lines(&annotations, options, last_line) {
        dump.hidden(next..=shown.start() - 1)?;
        next = shown.end() + 1;
        shown.into_iter().try_for_each(|line| dump.line(line))?;
    }
    dump.hidden(next..=last_line)?;
    writeln!(printer.out, ">>>>>>")
}

/// The lines that pass the filter, with their context, in order and apart.
fn shown_lines(
    annotations: &[Annotation],
    options: &DumpOptions,
    last_line: usize,
) -> Vec<RangeInclusive<usize>> {
    let span = |annotation: &Annotation| match options.filter {
        DumpFilter::All => None,
        DumpFilter::Error if !annotation.marker.is_error() => None,
        DumpFilter::AnnotationFull => Some((annotation.start.line, annotation.last_line())),
        _ => Some((annotation.start.line, annotation.start.line)),
    };
    let mut spans = Vec::from_iter(annotations.iter().filter_map(span));
    spans.extend((options.filter == DumpFilter::All).then_some((1, last_line)));
    spans.sort_unstable();
    let mut shown: Vec<RangeInclusive<usize>> = Vec::new();
    for (first, last) in spans {
        let first = first.saturating_sub(options.context).max(1);
        let last = last.saturating_add(options.context).min(last_line);
        match shown.last_mut() {
            Some(previous) if first <= *previous.end() => {
                *previous = *previous.start()..=last.max(*previous.end())
            }
            _ => shown.push(first..=last),
        }
    }
    shown
}

/// Finds the annotations that cover each line. Lines must be asked for in ascending order.
struct Sweep<'a> {
    annotations: &'a [Annotation],
    /// Those that start on a later line, sorted so that the earliest is popped first.
    waiting: Vec<usize>,
    open: BTreeSet<usize>,
}

impl<'a> Sweep<'a> {
    fn new(annotations: &'a [Annotation]) -> Self {
        let mut waiting = Vec::from_iter(0..annotations.len());
        waiting.sort_by_key(|&index| std::cmp::Reverse(annotations[index].start.line));
        Self {
            annotations,
            waiting,
            open: BTreeSet::new(),
        }
    }

    fn on_line(&mut self, line: usize) -> Vec<&'a Annotation> {
        while let Some(index) = self
            .waiting
            .pop_if(|index| self.annotations[*index].start.line <= line)
        {
            self.open.insert(index);
        }
        self.open
            .retain(|&index| self.annotations[index].last_line() >= line);
        self.open
            .iter()
            .map(|&index| &self.annotations[index])
            .collect()
    }
}

struct Dump<'a, 'p> {
    printer: &'a mut Printer<'p>,
    input: &'a Text,
    sweep: Sweep<'a>,
    width: usize,
    verbose: bool,
}

impl Dump<'_, '_> {
    fn hidden(&mut self, lines: RangeInclusive<usize>) -> io::Result<()> {
        let first_few = lines.clone().take(ELLIPSIS_LINES + 1);
        let rows: Vec<_> = first_few
            .map(|line| (line, self.sweep.on_line(line)))
            .collect();
        let height = rows.iter().map(|(_, annotations)| 1 + annotations.len());
        if height.sum::<usize>() <= ELLIPSIS_LINES {
            return rows
                .iter()
                .try_for_each(|(line, annotations)| self.annotated_line(*line, annotations));
        }
        let dot = format!("{:>1$}", ".", self.width);
        for _ in 0..ELLIPSIS_LINES {
            self.printer.paint(Color::Grey, &[dot.as_bytes()])?;
            writeln!(self.printer.out)?;
        }
        Ok(())
    }

    fn line(&mut self, line: usize) -> io::Result<()> {
        let annotations = self.sweep.on_line(line);
        self.annotated_line(line, &annotations)
    }

    fn annotated_line(&mut self, line: usize, annotations: &[&Annotation]) -> io::Result<()> {
        let range = self.input.line_range(line);
        let mut text = self.input.bytes()[range.clone()].to_vec();
        if range.end < self.input.bytes().len() {
            // The newline shows as a space, so that a marker can point at it.
            text.push(b' ');
        }
        let number = format!("{line:>0$}: ", self.width);
        self.printer.paint(Color::Grey, &[number.as_bytes()])?;
        self.printer.switch(Color::Bold)?;
        if self.verbose && self.printer.color {
            self.highlighted(line, &text, annotations)?;
        } else {
            self.printer.out.write_all(&text)?;
        }
        self.printer.switch(Color::Reset)?;
        writeln!(self.printer.out)?;
        annotations
            .iter()
            .try_for_each(|annotation| self.annotation(annotation, line, text.len()))
    }

    fn highlighted(
        &mut self,
        line: usize,
        text: &[u8],
        annotations: &[&Annotation],
    ) -> io::Result<()> {
        let mut matched = vec![false; text.len()];
        for annotation in annotations.iter().filter(|it| it.marker == Marker::FOUND) {
            let columns = annotation.columns(line);
            let index = |column: usize| (column - 1).min(text.len());
            matched[index(columns.start)..index(columns.end)].fill(true);
        }
        self.printer.switch(Color::OnCyan)?;
        let mut in_match = false;
        for (byte, matched) in text.iter().zip(matched) {
            if std::mem::replace(&mut in_match, matched) != matched {
                self.printer
                    .switch(if matched { Color::Reset } else { Color::OnCyan })?;
            }
            self.printer.out.write_all(&[*byte])?;
        }
        Ok(())
    }

    fn annotation(
        &mut self,
        annotation: &Annotation,
        line: usize,
        line_len: usize,
    ) -> io::Result<()> {
        let (lead, note) = match &annotation.note {
            _ if line > annotation.start.line => (b'~', &[][..]),
            Some(note) if annotation.start == annotation.end => (b' ', &note[..]),
            Some(note) => (annotation.marker.lead, &note[..]),
            None => (annotation.marker.lead, annotation.marker.note.as_bytes()),
        };
        let columns = annotation.columns(line);
        let mut marks = vec![b' '; columns.start - 1];
        marks.push(lead);
        marks.resize((columns.end - 1).min(line_len).max(marks.len()), b'~');
        if !note.is_empty() {
            marks.resize(marks.len().max(line_len) + 1, b' ');
        }
        let label = format!("{:1$}  ", annotation.label, self.width);
        self.printer.paint(
            annotation.marker.color,
            &[label.as_bytes(), &marks, note, b"\n"],
        )
    }
}
