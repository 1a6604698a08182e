//! Matches the directives as a check does, but records each error and recovers from it.
//!
//! A `CHECK-NEXT` that fails is [aligned](super::align) with the next lines. Any other directive
//! is paired with the most similar line before the next directive's match, or else is missing.

use std::ops::Range;

use super::align::{Fits, Move};
use super::finding::{Findings, Hypothesis};
use super::recorder::{Recorder, reason};
use crate::check::{Block, DagGroup, LineFault, Matcher, Miss, Step, line_fault};
use crate::limits;
use crate::parse::tables::{Checks, Kind};
use crate::text::Text;

/// A longer diff helps nobody.
const MAX_MISMATCHES: usize = 500;
/// How many hypotheses one block may offer.
const MAX_HYPOTHESES: usize = 12;
/// How many directives and lines are lined up at a time.
const WINDOW: usize = 48;

/// One pass over all directives, which takes the `accepted` hypotheses for true.
pub(super) fn walk(checks: &Checks, input: &Text, accepted: &[Hypothesis]) -> Findings {
    let mut recorder = Recorder::new(checks, input);
    let mut left = Block::whole(checks, input.bytes());
    while !left.directives.is_empty() && !recorder.findings.truncated {
        // A label that is missing stays in its block, as one more directive that does not match.
        let search = |index| Some((index, recorder.search(index, left.rest.clone()).ok()?));
        let label = left.labels().take(MAX_MISMATCHES).find_map(search);
        if let Some((_, found)) = &label {
            // A label can capture a number, which the block before it already sees.
            recorder.unknown.learn(&mut recorder.matcher);
            recorder.findings.labels.push(input.line_of(found.start));
        }
        Walk {
            block: left.split_off(label, &mut recorder.matcher),
            recorder: &mut recorder,
            is_unanchored: false,
            accepted,
            hypotheses: Vec::new(),
        }
        .run();
    }
    recorder.findings
}

/// The pass over one block.
struct Walk<'r, 'a> {
    recorder: &'r mut Recorder<'a>,
    block: Block<'a>,
    /// Whether the last directive has no line, so that a `CHECK-NEXT` has nothing to follow.
    is_unanchored: bool,
    accepted: &'r [Hypothesis],
    /// Each with the number of lines that it skipped, which tells how likely it is.
    hypotheses: Vec<(usize, Hypothesis)>,
}

impl Walk<'_, '_> {
    fn run(&mut self) {
        let before = self.recorder.findings.mismatches.len();
        self.all_directives();
        let findings = &mut self.recorder.findings;
        if findings.mismatches.len() > before + 1 {
            self.hypotheses
                .sort_by_key(|&(skipped, _)| std::cmp::Reverse(skipped));
            findings.hypotheses.extend(
                self.hypotheses
                    .iter()
                    .take(MAX_HYPOTHESES)
                    .map(|&(_, hypothesis)| hypothesis),
            );
        }
    }

    fn all_directives(&mut self) {
        while let Some(step) = self.block.next_step() {
            if self.recorder.findings.mismatches.len() >= MAX_MISMATCHES {
                self.recorder.findings.truncated = true;
                return;
            }
            match step {
                Step::Ordered(index) => self.ordered(index),
                Step::DagGroup(directives) => self.dag_group(directives),
            }
        }
    }

    fn kind(&self, index: usize) -> Kind {
        self.recorder.checks.directive(index).kind
    }

    /// The first ordered directive after the one at hand.
    fn next_ordered(&self) -> Option<usize> {
        self.block
            .directives
            .clone()
            .find(|&next| self.kind(next).is_ordered())
    }

    /// The line that the last match ended on.
    fn line(&self) -> usize {
        self.recorder.input.line_of(self.block.rest.start)
    }

    /// The first line that no match has touched.
    fn next_line(&self) -> usize {
        self.line() + usize::from(self.block.rest.start > 0)
    }

    fn exclude(&mut self, until: usize) {
        for index in std::mem::take(&mut self.block.excluded) {
            let mut from = self.block.rest.start;
            while from <= until && self.recorder.findings.mismatches.len() < MAX_MISMATCHES {
                match self.recorder.search(index, from..until) {
                    Ok(found) => {
                        from = self
                            .recorder
                            .input
                            .line_range(self.recorder.input.line_of(found.end))
                            .end
                            + 1;
                        self.recorder.misplaced(index, found, "must not match");
                        continue;
                    }
                    Err(Miss::NotFound) => {}
                    Err(miss) => self
                        .recorder
                        .missing(index, self.next_line(), reason(&miss)),
                }
                break;
            }
        }
    }

    fn dag_group(&mut self, directives: Range<usize>) {
        let mut group = DagGroup::new(self.block.rest.clone());
        let mut misses = Vec::new();
        for index in directives {
            let Recorder {
                checks,
                matcher,
                unknown,
                ..
            } = &mut *self.recorder;
            let directive = checks.directive(index);
            // A match that is discarded still sets its variables.
            let find = |matcher: &mut Matcher<'_>, range| {
                let found = unknown.search(matcher, directive, range)?;
                matcher.bind().map(|()| found).map_err(Miss::Exceeded)
            };
            match group.place(matcher, directive, find, None) {
                Ok(found) => self.recorder.matched(index, &found),
                Err((miss, _)) => {
                    unknown.0.extend(checks.definitions(directive));
                    misses.push((index, miss));
                }
            }
        }
        let extent = group.extent();
        // Only now is it known which lines are left over.
        self.recorder.findings.truncated |= misses.len() > MAX_MISMATCHES;
        for (index, miss) in misses.into_iter().take(MAX_MISMATCHES) {
            match self
                .recorder
                .most_similar(index, self.block.rest.clone(), |line| {
                    group.overlap(line).is_none()
                }) {
                Some(line) => {
                    group.take(line.clone());
                    self.recorder.changed(index, line);
                }
                None => self
                    .recorder
                    .missing(index, self.next_line(), reason(&miss)),
            }
        }
        if let Some(extent) = extent {
            self.exclude(extent.start);
            self.block.rest.start = extent.end;
        }
    }

    fn ordered(&mut self, index: usize) {
        let (kind, input) = (self.kind(index), self.recorder.input);
        let result = self.recorder.search(index, self.block.rest.clone());
        let fault = result
            .as_ref()
            .ok()
            .and_then(|found| line_fault(kind, input.bytes(), self.block.rest.start..found.start));
        match (result, fault.filter(|_| !self.is_unanchored)) {
            (Ok(_), None) if self.accepted.contains(&Hypothesis::Match(index)) => {
                self.unmatched(index, &Miss::NotFound)
            }
            (Ok(found), None) => {
                let skipped = input.line_of(found.start).saturating_sub(self.next_line());
                if kind == Kind::Plain && skipped > 0 {
                    self.hypotheses.push((skipped, Hypothesis::Match(index)));
                }
                self.accept(index, found);
            }
            (Ok(found), Some(LineFault::TooEarly)) => {
                self.recorder.misplaced(
                    index,
                    found.clone(),
                    "matches on the line of the previous match",
                );
                let next_line = self.recorder.clip(self.line() + 1, &self.block.rest);
                let found = self
                    .recorder
                    .search(index, next_line)
                    .or_else(|_| self.recorder.search(index, self.block.rest.clone()));
                found
                    .into_iter()
                    .for_each(|found| self.accept(index, found));
            }
            (Err(miss), _) if self.is_unanchored || matches!(kind, Kind::Plain | Kind::Label) => {
                self.unmatched(index, &miss)
            }
            _ if kind == Kind::Same => self
                .recorder
                .changed(index, self.recorder.clip(self.line(), &self.block.rest)),
            (result, _) => {
                self.block.directives.start = index;
                self.realign(result.ok());
            }
        }
    }

    /// Takes a directive's first match, and its repeats if it has a count.
    fn accept(&mut self, index: usize, first: Range<usize>) {
        self.recorder.matched(index, &first);
        let count = self.recorder.checks.directive(index).count;
        let mut end = first.end;
        for done in 1..count {
            let Ok(found) = self.recorder.search(index, end..self.block.rest.end) else {
                let line = self.recorder.input.line_of(end) + 1;
                self.recorder
                    .missing(index, line, format!("found {done} of {count}"));
                break;
            };
            self.recorder.matched(index, &found);
            if std::mem::replace(&mut end, found.end) == end && done >= limits::EMPTY_REPEATS {
                break;
            }
        }
        self.exclude(first.start);
        (self.block.rest.start, self.is_unanchored) = (end, false);
    }

    /// Looks for the line that a directive means, up to where the next one matches.
    fn unmatched(&mut self, index: usize, miss: &Miss) {
        if let Some(line) = self.skipped_match(index) {
            self.is_unanchored = true;
            return self.recorder.missing(
                index,
                self.next_line(),
                format!("matches too early, on line {line}"),
            );
        }
        let mut unknown = self.recorder.unknown.clone();
        unknown.0.extend(
            self.recorder
                .checks
                .definitions(self.recorder.checks.directive(index)),
        );
        let next = self.next_ordered();
        let bound = next
            .filter(|&next| self.kind(next) != Kind::Empty)
            .and_then(|next| {
                unknown
                    .search(
                        &mut self.recorder.matcher,
                        self.recorder.checks.directive(next),
                        self.block.rest.clone(),
                    )
                    .ok()
            });
        let near = self.block.rest.start..bound.map_or(self.block.rest.end, |found| found.start);
        // Labels look alike, but the line where another has matched is not the one that is missed.
        let (input, is_label) = (self.recorder.input, self.kind(index) == Kind::Label);
        let taken = self
            .recorder
            .findings
            .labels
            .last()
            .copied()
            .filter(|_| is_label);
        let is_free = |line: &Range<usize>| Some(input.line_of(line.start)) != taken;
        let mut line = self.recorder.most_similar(index, near, is_free);
        if line.is_none()
            && next.is_some_and(|next| matches!(self.kind(next), Kind::Next | Kind::Same))
        {
            // What must follow it closely may have matched too early to be a bound.
            line = self
                .recorder
                .most_similar(index, self.block.rest.clone(), is_free);
        }
        line.take_if(|_| self.accepted.contains(&Hypothesis::Pairing(index)));
        self.is_unanchored = line.is_none();
        let Some(line) = line else {
            return self.recorder.missing(index, self.next_line(), reason(miss));
        };
        self.hypotheses
            .push((usize::MAX, Hypothesis::Pairing(index)));
        self.recorder.changed(index, line.clone());
        self.exclude(line.start);
        self.stay_on(line);
    }

    /// A line that the directive matches, and that the walk has passed without a use for it.
    fn skipped_match(&mut self, index: usize) -> Option<usize> {
        let found = self
            .recorder
            .search(index, self.block.range.start..self.block.rest.start)
            .ok()?;
        let line = self.recorder.input.line_of(found.start);
        (line < self.line() && !self.recorder.findings.matches.contains_key(&line)).then_some(line)
    }

    /// Goes on after a line, or within it if a `CHECK-SAME` wants its share.
    fn stay_on(&mut self, line: Range<usize>) {
        let next = self.next_ordered();
        self.block.rest.start = if next.is_some_and(|next| self.kind(next) == Kind::Same) {
            line.start
        } else {
            line.end
        };
    }

    /// The next line is not what a `CHECK-NEXT` wants. `later` is where it matches instead.
    fn realign(&mut self, later: Option<Range<usize>>) {
        let input = self.recorder.input;
        let first_line = self.line() + 1;
        let last_line = input.line_of(self.block.rest.end).min(input.line_count());
        let lines = first_line..(last_line + 1).min(first_line + WINDOW);
        let starts_line = |&next: &usize| {
            self.kind(next).is_ordered() && !matches!(self.kind(next), Kind::Same | Kind::End)
        };
        let window: Vec<_> = self
            .block
            .directives
            .clone()
            .filter(starts_line)
            .take(WINDOW)
            .collect();
        let lines = Vec::from_iter(lines.map(|line| self.recorder.clip(line, &self.block.rest)));
        let fits = Fits::new(self.recorder, &window, &lines);
        let moves = match later.map(|found| input.line_of(found.start)) {
            Some(line) if !fits.has_match() && line >= first_line + WINDOW => {
                vec![Move::Insert; line - first_line]
            }
            _ => fits.moves_to_next_match(),
        };
        let mut line = first_line;
        for step in moves {
            // Those that start no line, or are free to match anywhere, go the usual way.
            let index = self.block.directives.start;
            if !matches!(self.kind(index), Kind::Next | Kind::Empty) {
                return;
            }
            self.block.directives.start += usize::from(step != Move::Insert);
            let range = self.recorder.clip(line, &self.block.rest);
            match step {
                Move::Insert => {
                    self.recorder.extra(line);
                    self.block.rest.start = range.end;
                }
                Move::Change => {
                    self.recorder.changed(index, range.clone());
                    self.stay_on(range);
                }
                Move::Drop => self.recorder.missing(index, line, reason(&Miss::NotFound)),
            }
            line += usize::from(step != Move::Drop);
        }
    }
}
