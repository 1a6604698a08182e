//! Matches directives that may depend on ones that failed, and records the matches and mismatches.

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
pub(super) struct Unknown(FxHashSet<Variable>);

impl Unknown {
    /// Adds the variables that the directive at `index` defines.
    pub(super) fn add_definitions(&mut self, checks: &Checks, index: usize) {
        self.0.extend(checks.definitions(checks.directive(index)));
    }

    fn covers(&self, checks: &Checks, part: Part) -> bool {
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
            for variable in matcher.captures().filter_map(|(it, _)| it.variable) {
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
        Pattern::new(&mut self.matcher, index, |part| {
            matches!(part, Part::Reuse { .. }) || unknown.covers(checks, part)
        })
    }

    /// Takes the match that the last search found.
    pub(super) fn matched(&mut self, index: usize, found: &Range<usize>) {
        self.unknown.learn(&mut self.matcher);
        if self.checks.directive(index).kind != Kind::End {
            let line = self.input.line_of(found.start);
            self.findings.matches.entry(line).or_insert(index);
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
        self.unknown.add_definitions(checks, index);
        let learn = |matcher: &mut Matcher<'_>| self.unknown.learn(matcher);
        let (mut expected, mut marks) = pattern.compare(&mut self.matcher, range.clone(), learn);
        let is_reuse = |part: &Part| matches!(part, Part::Reuse { .. });
        if checks.parts(directive).iter().any(is_reuse) {
            // Only now do the captures that the line reuses have their values.
            let pattern = Pattern::new(&mut self.matcher, index, |part| match part {
                Part::Reuse { variable, .. } => {
                    self.unknown.0.contains(&Variable::String(variable))
                }
                _ => self.unknown.covers(checks, part),
            });
            (expected, marks) = pattern.compare(&mut self.matcher, range.clone(), |_| {});
        }
        self.push(self.input.line_of(range.start), Some(expected), Some(marks));
    }

    /// The directive has no line, and belongs before `line`.
    pub(super) fn missing(&mut self, index: usize, line: usize, note: &str) {
        let expected = self.pattern(index).with_note(note, None);
        self.unknown.add_definitions(self.checks, index);
        self.push(line, Some(expected), None);
    }

    /// The directive matches where it must not.
    pub(super) fn misplaced(&mut self, index: usize, found: Range<usize>, note: &str) {
        let expected = self.pattern(index).with_note(note, Some(found.start));
        let line = self.input.line_of(found.start);
        self.push(line, Some(expected), Some(vec![found]));
    }

    /// No directive is meant for this line, and it makes a `CHECK-NEXT` fail.
    pub(super) fn extra(&mut self, line: usize) {
        self.push(line, None, Some(Vec::new()));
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
        Miss::Invalid(errors) => errors[0].message.clone(),
        Miss::Exceeded(limit) => limit.to_string(),
    }
}
