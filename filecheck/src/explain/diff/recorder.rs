//! Matches directives that may depend on ones that failed, and writes down how they fare.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::finding::{Expected, Findings, Mismatch};
use super::words::Pattern;
use crate::check::{Matcher, Miss};
use crate::parse::tables::{Checks, Directive, Kind, Part, Variable};
use crate::text::Text;

/// Below this, a line is not taken for the one that a pattern means.
const MIN_SIMILARITY: f64 = 0.5;
/// How many lines are weighed for one pattern.
const CANDIDATE_LINES: usize = 5000;

/// The variables whose definition failed. Any word may stand for one, and gives it its value, so
/// that one wrong line does not make all later ones wrong.
#[derive(Clone, Default)]
pub(super) struct Unknown(pub(super) FxHashSet<Variable>);

impl Unknown {
    pub(super) fn covers(&self, checks: &Checks, part: Part) -> bool {
        !self.0.is_empty() && checks.uses(part).any(|variable| self.0.contains(&variable))
    }

    pub(super) fn search(
        &self,
        matcher: &mut Matcher<'_>,
        directive: &Directive,
        range: Range<usize>,
    ) -> Result<Range<usize>, Miss> {
        let checks = matcher.checks;
        matcher.search(directive, range, |part| self.covers(checks, part))
    }

    /// Binds what the last search captured.
    pub(super) fn learn(&mut self, matcher: &mut Matcher<'_>) {
        if matcher.bind().is_ok() {
            for variable in matcher
                .captures()
                .filter_map(|(capture, _)| capture.variable)
            {
                self.0.remove(&variable);
            }
        }
    }
}

pub(super) struct Recorder<'a> {
    pub(super) checks: &'a Checks,
    pub(super) input: &'a Text,
    pub(super) matcher: Matcher<'a>,
    pub(super) unknown: Unknown,
    pub(super) findings: Findings,
}

impl<'a> Recorder<'a> {
    pub(super) fn new(checks: &'a Checks, input: &'a Text) -> Self {
        let matcher = Matcher::new(checks, input.bytes());
        Self {
            checks,
            input,
            matcher,
            unknown: Unknown::default(),
            findings: Findings::default(),
        }
    }

    pub(super) fn search(
        &mut self,
        index: usize,
        range: Range<usize>,
    ) -> Result<Range<usize>, Miss> {
        self.unknown
            .search(&mut self.matcher, self.checks.directive(index), range)
    }

    pub(super) fn pattern(&mut self, index: usize) -> Pattern {
        let (checks, unknown) = (self.checks, &self.unknown);
        Pattern::new(&mut self.matcher, checks.directive(index), |part| {
            matches!(part, Part::Reuse { .. }) || unknown.covers(checks, part)
        })
    }

    /// Takes the match that the last search found.
    pub(super) fn matched(&mut self, index: usize, found: &Range<usize>) {
        self.unknown.learn(&mut self.matcher);
        if self.checks.directive(index).kind != Kind::End {
            self.findings
                .matches
                .entry(self.input.line_of(found.start))
                .or_insert(index);
        }
    }

    /// The part of a line that lies in `range`.
    pub(super) fn clip(&self, line: usize, range: &Range<usize>) -> Range<usize> {
        let line = self.input.line_range(line);
        let start = line.start.clamp(range.start, range.end);
        start..line.end.clamp(start, range.end)
    }

    /// The part in `range` of the line that looks most like the pattern, if any does.
    pub(super) fn most_similar(
        &mut self,
        index: usize,
        range: Range<usize>,
        is_free: impl Fn(&Range<usize>) -> bool,
    ) -> Option<Range<usize>> {
        let pattern = self.pattern(index);
        let lines =
            (self.input.line_of(range.start)..=self.input.line_of(range.end)).take(CANDIDATE_LINES);
        let mut best = (MIN_SIMILARITY, None);
        for line in lines.map(|line| self.clip(line, &range)).filter(is_free) {
            let similarity = pattern.similarity(&self.input.bytes()[line.clone()]);
            if similarity > best.0 {
                best = (similarity, Some(line));
            }
        }
        best.1
    }

    /// The directive is meant for this range of one line, and does not match it.
    pub(super) fn changed(&mut self, index: usize, range: Range<usize>) {
        let (checks, directive) = (self.checks, self.checks.directive(index));
        let pattern = self.pattern(index);
        self.unknown.0.extend(checks.definitions(directive));
        let mut comparison = pattern.compare(&mut self.matcher, range.clone(), |matcher| {
            self.unknown.learn(matcher)
        });
        if checks
            .parts(directive)
            .iter()
            .any(|part| matches!(part, Part::Reuse { .. }))
        {
            // Only now do the captures that the line reuses have their values.
            let pattern = Pattern::new(&mut self.matcher, directive, |part| match part {
                Part::Reuse { variable, .. } => {
                    self.unknown.0.contains(&Variable::String(variable))
                }
                _ => self.unknown.covers(checks, part),
            });
            comparison = pattern.compare(&mut self.matcher, range.clone(), |_| {});
        }
        let (text, marks, starts_at) = (
            comparison.expected,
            comparison.expected_marks,
            comparison.starts_at,
        );
        let expected = Expected {
            directive: index,
            text,
            marks,
            starts_at,
            note: None,
        };
        self.push(
            self.input.line_of(range.start),
            Some(expected),
            Some(comparison.actual_marks),
        );
    }

    /// The directive has no line, and belongs before `line`.
    pub(super) fn missing(&mut self, index: usize, line: usize, note: String) {
        let expected = self.expected(index, None, note);
        self.unknown
            .0
            .extend(self.checks.definitions(self.checks.directive(index)));
        self.push(line, Some(expected), None);
    }

    /// The directive matches where it must not.
    pub(super) fn misplaced(&mut self, index: usize, found: Range<usize>, note: &str) {
        let expected = self.expected(index, Some(found.start), note.to_owned());
        self.push(
            self.input.line_of(found.start),
            Some(expected),
            Some(vec![found]),
        );
    }

    /// No directive is meant for this line, which stands in the way of one.
    pub(super) fn extra(&mut self, line: usize) {
        self.push(line, None, Some(Vec::new()));
    }

    fn expected(&mut self, index: usize, starts_at: Option<usize>, note: String) -> Expected {
        Expected {
            directive: index,
            text: self.pattern(index).text(),
            marks: Vec::new(),
            starts_at,
            note: Some(note),
        }
    }

    fn push(&mut self, line: usize, expected: Option<Expected>, actual: Option<Vec<Range<usize>>>) {
        self.findings.mismatches.push(Mismatch {
            line,
            expected,
            actual,
        });
    }
}

/// The note for a directive without a line.
pub(super) fn reason(miss: &Miss) -> String {
    match miss {
        Miss::NotFound => "not found".to_owned(),
        Miss::Invalid(errors) => errors
            .first()
            .map(|error| error.message.clone())
            .unwrap_or_default(),
        Miss::Exceeded(limit) => limit.to_string(),
    }
}
