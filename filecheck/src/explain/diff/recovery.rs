//! Matches the directives as a check does, but records each error and recovers from it.
//!
//! A `CHECK-NEXT` that fails is [aligned](super::align) with the next lines. Any other directive
//! is paired with the most similar line before the next directive's match, or else is missing.
//!
//! ```text
//! CHECK: load i32      %x = load i64      no match; the most similar line before `ret`
//! CHECK: call @log                        no match, and no similar line: missing
//! CHECK: ret           ret void           matches
//! ```

use std::ops::Range;

use super::align::{Fits, Move};
use super::finding::{Findings, Hypothesis};
use super::recorder::{Recorder, reason};
use crate::check::{Block, DagGroup, LineFault, Matcher, Miss, Step, line_fault};
use crate::limits;
use crate::llvm_output::near_miss::half_match;
use crate::parse::tables::{Checks, Kind};
use crate::text::Text;

/// The diff is cut short after this many.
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
            checks,
            input,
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
    checks: &'a Checks,
    input: &'a Text,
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
            self.hypotheses.sort_by_key(|it| std::cmp::Reverse(it.0));
            let likeliest = self.hypotheses.iter().take(MAX_HYPOTHESES);
            findings.hypotheses.extend(likeliest.map(|it| it.1));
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
        self.checks.directive(index).kind
    }

    /// The first ordered directive after the one at hand.
    fn next_ordered(&self) -> Option<usize> {
        let mut later = self.block.directives.clone();
        later.find(|&next| self.kind(next).is_ordered())
    }

    /// The line that the last match ended on.
    fn line(&self) -> usize {
        self.input.line_of(self.block.rest.start)
    }

    /// The first line that no match has touched.
    fn next_line(&self) -> usize {
        self.line() + usize::from(self.block.rest.start > 0)
    }

    /// The input that is left in the block.
    fn rest(&self) -> Range<usize> {
        self.block.rest.clone()
    }

    /// Records that a directive has no line, and belongs right after the last match.
    fn missing(&mut self, index: usize, note: &str) {
        self.recorder.missing(index, self.next_line(), note);
    }

    /// Records each line up to `until` that a waiting `CHECK-NOT` matches.
    fn exclude(&mut self, until: usize) {
        for index in std::mem::take(&mut self.block.excluded) {
            let mut from = self.block.rest.start;
            while from <= until && self.recorder.findings.mismatches.len() < MAX_MISMATCHES {
                match self.recorder.search(index, from..until) {
                    Ok(found) => {
                        from = self.input.line_range(self.input.line_of(found.end)).end + 1;
                        self.recorder.misplaced(index, found, "must not match");
                        continue;
                    }
                    Err(Miss::NotFound) => {}
                    Err(miss) => self.missing(index, &reason(&miss)),
                }
                break;
            }
        }
    }

    fn dag_group(&mut self, directives: Range<usize>) {
        let mut group = DagGroup::new(self.rest());
        let mut misses = Vec::new();
        for index in directives {
            let (matcher, unknown) = (&mut self.recorder.matcher, &mut self.recorder.unknown);
            let directive = self.checks.directive(index);
            // A match that is discarded still sets its variables.
            let find = |matcher: &mut Matcher<'_>, range| {
                let found = unknown.search(matcher, directive, range)?;
                matcher.bind().map(|()| found).map_err(Miss::Exceeded)
            };
            match group.place(matcher, directive, find, None) {
                Ok(found) => self.recorder.matched(index, &found),
                Err((miss, _)) => {
                    unknown.add_definitions(self.checks, index);
                    misses.push((index, miss));
                }
            }
        }
        let extent = group.extent();
        // Only now is it known which lines are left over.
        self.recorder.findings.truncated |= misses.len() > MAX_MISMATCHES;
        for (index, miss) in misses.into_iter().take(MAX_MISMATCHES) {
            let is_free = |line: &Range<usize>| group.overlap(line).is_none();
            match self.recorder.most_similar(index, self.rest(), is_free) {
                Some(line) => {
                    group.take(line.clone());
                    self.recorder.changed(index, line);
                }
                None => self.missing(index, &reason(&miss)),
            }
        }
        if let Some(extent) = extent {
            self.exclude(extent.start);
            self.block.rest.start = extent.end;
        }
    }

    fn ordered(&mut self, index: usize) {
        let (kind, input) = (self.kind(index), self.input);
        let result = self.recorder.search(index, self.rest());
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
                let note = "matches on the line of the previous match";
                self.recorder.misplaced(index, found, note);
                let next_line = self.recorder.clip(self.line() + 1, &self.block.rest);
                let found = self.recorder.search(index, next_line);
                if let Ok(found) = found.or_else(|_| self.recorder.search(index, self.rest())) {
                    self.accept(index, found);
                }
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
        let count = self.checks.directive(index).count;
        let mut end = first.end;
        for done in 1..count {
            let Ok(found) = self.recorder.search(index, end..self.block.rest.end) else {
                let line = self.input.line_of(end) + 1;
                self.recorder
                    .missing(index, line, &format!("found {done} of {count}"));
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
            return self.missing(index, &format!("matches too early, on line {line}"));
        }
        let next = self.next_ordered();
        let bound = next.and_then(|next| self.start_without(index, next));
        let near = self.block.rest.start..bound.unwrap_or(self.block.rest.end);
        // Labels look alike, so leave out the line that the next label has matched.
        let (input, is_label) = (self.input, self.kind(index) == Kind::Label);
        let taken = self.recorder.findings.labels.last().copied();
        let is_free = |line: &Range<usize>| !is_label || Some(input.line_of(line.start)) != taken;
        let mut line = self.recorder.most_similar(index, near.clone(), is_free);
        if line.is_none()
            && next.is_some_and(|next| matches!(self.kind(next), Kind::Next | Kind::Same))
        {
            // A `CHECK-NEXT` or `CHECK-SAME` may have matched too early, so try without that bound.
            line = self.recorder.most_similar(index, self.rest(), is_free);
        }
        let gone = line.take_if(|_| self.accepted.contains(&Hypothesis::Pairing(index)));
        self.is_unanchored = line.is_none();
        let Some(line) = line else {
            let has_hint = gone.is_none() && !is_label && matches!(miss, Miss::NotFound);
            return match has_hint.then(|| self.near_miss(index, near)).flatten() {
                Some(line) => {
                    self.recorder
                        .missing(index, line, "not found; the next line comes closest")
                }
                None => self.missing(index, &reason(miss)),
            };
        };
        self.hypotheses
            .push((usize::MAX, Hypothesis::Pairing(index)));
        self.recorder.changed(index, line.clone());
        self.exclude(line.start);
        self.continue_from(line);
    }

    /// The line with text most like a pattern that is too short to be paired with a whole line.
    fn near_miss(&self, index: usize, range: Range<usize>) -> Option<usize> {
        let text = &self.input.bytes()[range.clone()];
        let offset = half_match(self.checks, self.checks.directive(index), text)?;
        Some(self.input.line_of(range.start + offset)).filter(|&line| line >= self.next_line())
    }

    /// Where the directive `next` matches, with any word for the variables that `failed` defines.
    fn start_without(&mut self, failed: usize, next: usize) -> Option<usize> {
        let directive = Some(self.checks.directive(next)).filter(|it| it.kind != Kind::Empty)?;
        let (mut unknown, rest) = (self.recorder.unknown.clone(), self.rest());
        unknown.add_definitions(self.checks, failed);
        let found = unknown.search(&mut self.recorder.matcher, directive, rest);
        Some(found.ok()?.start)
    }

    /// An earlier line of the block that the directive matches, and that no other has matched.
    fn skipped_match(&mut self, index: usize) -> Option<usize> {
        let passed = self.block.range.start..self.block.rest.start;
        let found = self.recorder.search(index, passed).ok()?;
        let line = self.input.line_of(found.start);
        (line < self.line() && !self.recorder.findings.matches.contains_key(&line)).then_some(line)
    }

    /// Continues after `line`, or from its start if a `CHECK-SAME` is to match on it too.
    fn continue_from(&mut self, line: Range<usize>) {
        let is_same = self.next_ordered().map(|next| self.kind(next)) == Some(Kind::Same);
        self.block.rest.start = if is_same { line.start } else { line.end };
    }

    /// The next line is not what a `CHECK-NEXT` wants. `later` is where it matches instead.
    fn realign(&mut self, later: Option<Range<usize>>) {
        let input = self.input;
        let first_line = self.line() + 1;
        let last_line = input.line_of(self.block.rest.end).min(input.line_count());
        let lines = first_line..(last_line + 1).min(first_line + WINDOW);
        let starts_line = |&next: &usize| {
            self.kind(next).is_ordered() && !matches!(self.kind(next), Kind::Same | Kind::End)
        };
        let later_lines = self.block.directives.clone().filter(starts_line);
        let window = Vec::from_iter(later_lines.take(WINDOW));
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
            // Any other kind of directive is left to `ordered` and `dag_group`.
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
                    self.continue_from(range);
                }
                Move::Drop => self.recorder.missing(index, line, &reason(&Miss::NotFound)),
            }
            line += usize::from(step != Move::Drop);
        }
    }
}
